"""`construct`: build a function m from φ, and find out what is true of it."""

from functools import partial
from typing import NamedTuple

from certify.api.deciding import Result, decide
from certify.api.display import typeset
from certify.checker.normal.constructions.proof import root_of
from certify.checker.replay import Theorem
from certify.claims.certificate import Certificate, FilePath, Json
from certify.claims.context import BUDGET, job
from certify.claims.errors import BadInput, CertifyError
from certify.claims.language.syntax import excerpt
from certify.claims.normal.construction import (
    FORMS,
    PROPERTIES,
    Construction,
    ConstructionFamily,
    read,
)
from certify.notation.constructions import translate
from certify.notation.reading import typed_dimensions
from certify.prover.arb.jobs import on_arb
from certify.prover.choices import Proof
from certify.prover.normal.constructions.inversion import Inverse, invert, marginal_formula
from certify.prover.normal.constructions.search import search
from certify.runtime.isolation import limited
from certify.runtime.progress import note

#: c₁ and c₂ for the least singular spherical solution, and for the mixture that vanishes at ∞.
DEFAULT_CONSTANTS = {"spherical": (0, 1), "mixture": (1, 0)}


@typeset
class Constructed(NamedTuple):
    """Three separate findings about m. True only if the claim that was asked for is proved."""

    #: Which of the first two findings gives the verdict: "stein" or "is-marginal".
    asked: str
    #: Whether m is positive and meets Stein's condition.
    stein: Result
    #: Whether some prior has the marginal m.
    is_marginal: Result
    prior: Inverse
    #: m in the input language, where it is elementary.
    marginal: str | None

    def __bool__(self) -> bool:
        return bool(self.result)

    def __repr__(self) -> str:
        return f"<stein {self.stein.verdict}, is-marginal {self.is_marginal.verdict}>"

    @property
    def result(self) -> Result:
        return self.stein if self.asked == "stein" else self.is_marginal

    @property
    def verdict(self) -> str:
        return self.result.verdict

    @property
    def theorem(self) -> Theorem | None:
        return self.result.theorem

    @property
    def statement(self) -> str | None:
        return self.result.statement

    @property
    def certificate(self) -> Certificate | None:
        return self.result.certificate

    @property
    def path(self) -> str | None:
        return self.result.path

    def saved(self, path: FilePath | None, force: bool = False) -> "Constructed":
        """Write the certificate of the claim that was asked for, if there is one."""
        result = self.result.saved(path, force)
        if self.asked == "stein":
            return self._replace(stein=result)
        return self._replace(is_marginal=result)

    def to_json(self) -> Json:
        return {
            **self.result.to_json(),
            "stein": self.stein.to_json(),
            "is_marginal": self.is_marginal.to_json(),
            "prior": self.prior.to_json(),
            "marginal": self.marginal,
        }


def _search(claim: Construction | ConstructionFamily) -> Proof:
    if isinstance(claim, Construction):
        return search(claim)
    from certify.prover.normal.constructions import family

    return family.search(claim)


def _examine(claim: Construction | ConstructionFamily) -> Constructed:
    results = {claim.asked: decide(claim, partial(_search, claim))}
    for asked in set(PROPERTIES) - {claim.asked}:
        note(f"deciding {asked}")
        other = claim._replace(asked=asked)
        try:
            results[asked] = decide(other, partial(_search, other))
        except CertifyError as error:
            results[asked] = Result(other, None, str(error))
    has_arb = any(result.search == "arb" for result in results.values())
    inverse = _invert(claim, results["is-marginal"].verdict, has_arb)
    return Constructed(claim.asked, results["stein"], results["is-marginal"], *inverse)


def _invert(
    claim: Construction | ConstructionFamily, verdict: str, has_arb: bool
) -> tuple[Inverse, str | None]:
    """Arb is quicker, but worth loading only if a search needed it."""
    if isinstance(claim, ConstructionFamily):
        return Inverse("none", "A marginal is inverted only for one φ in one dimension."), None
    note("inverting the marginal")
    formula = None
    try:
        with (on_arb if has_arb else job)(BUDGET // 30):
            formula = marginal_formula(root := root_of(claim))
            return invert(root, verdict), formula
    except CertifyError as error:
        return Inverse("none", f"The marginal was not inverted: {error}."), formula


def construct(
    form: str,
    phi: object,
    k: object,
    c1: object = None,
    c2: object = None,
    claim: str = "stein",
    *,
    where: object = None,
    output: FilePath | None = None,
    force: bool = False,
    time_limit: float | None = None,
) -> Constructed:
    """Build m from φ, in the "spherical" or the "mixture" form. Bad input raises `BadInput`.

    >>> construct("mixture", "k/s", k=5)
    <stein proved, is-marginal refuted>

    k may be a range, and `where` gives ranges to the parameters of φ, c₁ and c₂.

    >>> construct("spherical", "-2*b/u^2", k="3..", where="0 <= b <= (k-2)^2/4").verdict
    'proved'
    """
    if (kind := form.lower()) not in FORMS:
        raise BadInput(f"unknown form {excerpt(form)}; choose from {', '.join(FORMS)}")
    first, second = DEFAULT_CONSTANTS[kind]
    with job():
        constants = first if c1 is None else c1, second if c2 is None else c2
        fields = translate(kind, FORMS[kind].name, phi, *constants, where)
        fields |= {"kind": "construction", "form": kind, "k": str(typed_dimensions(k))}
        asked = read(fields | {"property": claim.lower()})
    return limited(partial(_examine, asked), time_limit).saved(output, force)
