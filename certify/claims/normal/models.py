"""The model of a claim: the law of the data, the loss, and what the prior shrinks toward.

X ~ N(θ, σ²Σ), the loss is (δ - θ)ᵀL(δ - θ)/σ², and θ | v, β ~ N(Zβ, σ²·(A + v·(Σ + A))).
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from certify.claims.certificate import exact_number
from certify.claims.errors import BadInput
from certify.claims.language.syntax import number_text
from certify.claims.normal.integers import Integers, parse_range

#: The optional keys of a claim, in the order in which it stores them.
KEYS = ("df", "variance-prior", "covariance", "loss", "spread", "toward")
MAX_DF = 10**9
MAX_FULL = 200
MAX_REGRESSORS = 50

#: A square matrix is one number, for a multiple of I; one row, for its diagonal; or all its rows.
Matrix = tuple[tuple[Fraction, ...], ...]
IDENTITY: Matrix = ((Fraction(1),),)
NOTHING: Matrix = ((Fraction(0),),)


class NormalModel(NamedTuple):
    """It is a request: `checker.normal.matrices.require_valid` shows that its matrices will do."""

    #: The degrees of freedom of S ~ σ²χ²; None if σ² is known to be 1.
    df: Integers | None = None
    #: The c for which σ² has the density (σ²)^(-1-c).
    variance_prior: Fraction = Fraction(0)
    covariance: Matrix = IDENTITY
    #: None is the invariant loss, L = Σ⁻¹.
    loss: Matrix | None = IDENTITY
    spread: Matrix = NOTHING
    #: The rows of Z. No rows mean no target, and one row means the mean: every row is (1).
    toward: Matrix = ()

    @property
    def q(self) -> int:
        return len(self.toward[0]) if self.toward else 0

    @property
    def squares(self) -> dict[str, Matrix]:
        found = {"covariance": self.covariance, "loss": self.loss, "spread": self.spread}
        return {name: matrix for name, matrix in found.items() if matrix}

    @property
    def sizes(self) -> dict[str, int]:
        """The dimension that each matrix calls for, unless it suits any."""
        found = {name: len(m[0]) for name, m in self.squares.items()} | {"toward": len(self.toward)}
        return {name: size for name, size in found.items() if size > 1}

    @property
    def is_spherical(self) -> bool:
        """True only if M = ΣLΣB is a multiple of a projection, so that κ = k - q."""
        invariant = self.loss is None and self.spread == NOTHING
        return invariant or all(len(matrix[0]) == 1 for matrix in self.squares.values())

    @property
    def has_exact_risk(self) -> bool:
        """Whether the risk is a function of one length."""
        return self.is_spherical and self.spread == NOTHING

    def fields(self) -> dict[str, str]:
        """The keys that differ from their defaults."""
        texts = (
            str(self.df),
            number_text(self.variance_prior),
            matrix_text(self.covariance),
            matrix_text(self.loss) if self.loss else "invariant",
            matrix_text(self.spread),
            "mean" if self.toward == IDENTITY else matrix_text(self.toward),
        )
        rows = zip(KEYS, texts, self, DEFAULT, strict=True)
        return {key: text for key, text, own, default in rows if own != default}

    def require_exact_risk(self, what: str) -> None:
        if not self.has_exact_risk:
            raise BadInput(
                f"{what} is not covered in this model, where the risk depends on more than the "
                "length of θ: it needs a model with no spread, and either the invariant loss or a "
                "covariance and a loss that are multiples of I"
            )

    def require_fits(self, first: int, last: int | None) -> None:
        """Refuse the model unless it makes sense in these dimensions."""
        for name, size in self.sizes.items():
            if (first, last) != (size, size):
                k = f"k is {first}" if first == last else "k is a range"
                raise BadInput(f"{name} has the wrong size: it is for dimension {size}, and {k}")
        if first - self.q < 3:
            raise BadInput(
                f"k less the number of regressors must be at least 3, and it is {first} - {self.q}"
            )
        if self.df and first - self.q + self.df.first + 2 * self.variance_prior <= 0:
            least = number_text(Fraction(self.q - first - self.df.first, 2))
            raise BadInput(f"the posterior is improper: the variance prior must exceed {least}")


DEFAULT = NormalModel()


class Kappa(NamedTuple):
    """A number that stands for κ = tr M/λmax(M), and a lower bound on tr M over that number."""

    value: Fraction
    unit: Fraction


class Reduction(NamedTuple):
    """A valid model, with what stands for κ unless that is k - q."""

    model: NormalModel
    kappa: Kappa | None


def matrix_text(matrix: Matrix) -> str:
    return ";".join(",".join(map(number_text, row)) for row in matrix)


def parse_freedom(text: str) -> Integers:
    """Read "20", "20..40" or "20.."."""
    first, last = parse_range(text, "df")
    if first < 2:
        raise BadInput(f"df must be at least 2, and it is {first}")
    if max(first, last or 0) > MAX_DF:
        raise BadInput(f"df is past the limit of {MAX_DF}; a range such as 20.. has no end")
    return Integers(first, last)


def _matrix(name: str, text: str) -> Matrix:
    what = f"each entry of {name}"
    rows = tuple(tuple(exact_number(x, what) for x in row.split(",")) for row in text.split(";"))
    if len(set(map(len, rows))) > 1:
        raise BadInput(f"the rows of {name} differ in length")
    return rows


def _square(name: str, text: str) -> Matrix:
    """A symmetric matrix, in the shortest of its three forms."""
    rows = _matrix(name, text)
    if len(rows) > 1:
        if len(rows) != len(rows[0]):
            raise BadInput(f"{name} is not square: it has {len(rows)} rows of {len(rows[0])}")
        pairs = [(i, j) for i, row in enumerate(rows) for j, x in enumerate(row) if x and i != j]
        for i, j in pairs:
            if rows[i][j] != rows[j][i]:
                raise BadInput(
                    f"{name} is not symmetric: row {i + 1}, column {j + 1} is "
                    f"{number_text(rows[i][j])}, and row {j + 1}, column {i + 1} is "
                    f"{number_text(rows[j][i])}; if that is rounding, average it with its transpose"
                )
        if pairs and len(rows) > MAX_FULL:
            raise BadInput(f"{name} is past the limit of {MAX_FULL} rows for a full matrix")
        return rows if pairs else (tuple(row[i] for i, row in enumerate(rows)),)
    return rows


def _target(text: str) -> Matrix:
    rows = IDENTITY if text == "mean" else _matrix("toward", text)
    if len(rows) == 1 and text != "mean":
        raise BadInput("toward must be mean, or have one row for each coordinate")
    if len(rows[0]) > MAX_REGRESSORS:
        raise BadInput(f"toward is past the limit of {MAX_REGRESSORS} regressors")
    return rows


def read_model(fields: Mapping[str, str]) -> NormalModel:
    """The model that the optional keys state, as they state it."""
    if "variance-prior" in fields and "df" not in fields:
        raise BadInput("a variance prior needs df: without df the variance is known")
    loss = fields.get("loss", "1")
    return NormalModel(
        parse_freedom(fields["df"]) if "df" in fields else None,
        exact_number(fields.get("variance-prior", "0"), "the variance prior"),
        _square("covariance", fields.get("covariance", "1")),
        None if loss == "invariant" else _square("loss", loss),
        _square("spread", fields.get("spread", "0")),
        _target(fields["toward"]) if "toward" in fields else (),
    )


def canonical(model: NormalModel) -> NormalModel:
    """The same model in its one standard form. Equal entries no longer say what k is."""

    def short(matrix: Matrix) -> Matrix:
        return (matrix[0][:1],) if len(matrix) == 1 == len(set(matrix[0])) else matrix

    covariance, loss = short(model.covariance), model.loss and short(model.loss)
    is_mean = model.q == 1 and len(set(model.toward)) == 1 and model.toward[0][0] != 0
    return model._replace(
        covariance=covariance,
        loss=IDENTITY if loss is None and covariance == IDENTITY else loss,
        spread=short(model.spread),
        toward=IDENTITY if is_mean else model.toward,
    )
