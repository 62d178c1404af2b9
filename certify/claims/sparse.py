"""Coordinatewise global-local priors, and claims about their risk under sparsity."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from certify.claims.certificate import exact_number, require_keys
from certify.claims.errors import BadInput
from certify.claims.language.meaning import rational, suggestion
from certify.claims.language.syntax import excerpt, join_hyphens, number_text, parse

KIND = "sparse-risk"
MAX_N = 10**100
_MAX_MISMATCH = 10**6
_SHAPES = (Fraction(1, 10**6), Fraction(10**4))
_SCALES = (Fraction(1, 10**100), Fraction(10**100))
_LIMITS = {"a": _SHAPES, "b": _SHAPES, "shape": _SHAPES, "tau": (_SCALES[0], Fraction(1))}
#: The parameters of each variance model, and how a statement describes it.
_NOISES = {
    "known": (("sigma",), "`σ = {sigma}` is known"),
    "exponential": ((), "`σ²` is exponential with mean 2"),
    "inverse-gamma": (
        ("shape", "scale"),
        "`σ²` is inverse gamma with shape `{shape}` and scale `{scale}`",
    ),
}
_SETTING = ("a", "b", "tau", "variance", "n", "q", "sigma0")
_BOUNDS = ("total_lower", "total_upper", "posterior_variance_lower", "posterior_variance_upper")


def read_number(name: str, text: str) -> Fraction:
    """An exact number. A refusal names the parameter."""
    try:
        return rational(text)
    except BadInput as error:
        raise BadInput(f"{name} must be a number such as 0.01, 1e-6 or 1/3: {error}") from None


def _positive(name: str, value: Fraction) -> Fraction:
    low, high = _LIMITS.get(name, _SCALES)
    if value <= 0:
        raise BadInput(f"{name} must be positive, not {excerpt(number_text(value))}")
    if not low <= value <= high:
        side = f"at least {number_text(low)}" if value < low else f"at most {number_text(high)}"
        raise BadInput(f"{name} must be {side}, not {excerpt(number_text(value))}")
    return value


class Noise(NamedTuple):
    """What the prior assumes about each error variance σ². Unused parameters are 1."""

    kind: str
    sigma: Fraction = Fraction(1)
    shape: Fraction = Fraction(1)
    scale: Fraction = Fraction(1)

    @property
    def texts(self) -> dict[str, str]:
        return {key: number_text(getattr(self, key)) for key in _NOISES[self.kind][0]}

    def __str__(self) -> str:
        values = ", ".join(f"{key}={text}" for key, text in self.texts.items())
        return f"{self.kind}({values})" if values else self.kind


def read_noise(text: str) -> Noise:
    """Read a variance model. `known` alone has σ = 1.

    >>> str(read_noise("Inverse_Gamma(scale=0.5, shape=3)"))
    'inverse-gamma(shape=3, scale=1/2)'
    """
    tree = parse(join_hyphens(text))
    kind = tree.text.replace("_", "-")
    if tree.op not in ("name", "call") or kind not in _NOISES:
        raise BadInput(f"unknown variance model {excerpt(text)}; {suggestion(kind, _NOISES)}")
    keys = _NOISES[kind][0]
    given = sorted(arg.text if arg.op == "=" else "" for arg in tree.args)
    if given != sorted(keys) and (given or kind != "known"):
        form = f"{kind}({', '.join(f'{key}=…' for key in keys)})" if keys else kind
        raise BadInput(f"write the variance model as {form}, not {excerpt(text)}")
    return Noise(kind, **{x.text: _positive(x.text, rational(x.args[0])) for x in tree.args})


class GlobalLocal(NamedTuple):
    """θ ~ N(0, σ²τ²t), where t has density ∝ t^(b-1)·(1+t)^(-a-b)."""

    a: Fraction
    b: Fraction
    tau: Fraction
    noise: Noise

    def fields(self) -> dict[str, str]:
        a, b, tau = map(number_text, (self.a, self.b, self.tau))
        return {"a": a, "b": b, "tau": tau, "variance": str(self.noise)}


def read_prior(fields: Mapping[str, str]) -> GlobalLocal:
    """Read the fields a, b, tau and variance."""
    a, b, tau = (_positive(key, read_number(key, fields[key])) for key in ("a", "b", "tau"))
    return GlobalLocal(a, b, tau, read_noise(fields["variance"]))


class Experiment(NamedTuple):
    """A prior, used on n observations N(θᵢ, σ₀²) of which at most q have θᵢ ≠ 0."""

    prior: GlobalLocal
    n: int
    q: int
    sigma0: Fraction

    def fields(self) -> dict[str, str]:
        sizes = {"n": str(self.n), "q": str(self.q), "sigma0": number_text(self.sigma0)}
        return {**self.prior.fields(), **sizes}


def read_setting(fields: Mapping[str, str]) -> Experiment:
    """Read the fields of a prior, and n, q and sigma0."""
    n, q, sigma0 = (read_number(key, fields[key]) for key in ("n", "q", "sigma0"))
    if n.denominator != 1 or not 1 <= n <= MAX_N:
        raise BadInput(f"n must be an integer from 1 to 1e100, not {excerpt(fields['n'])}")
    if q.denominator != 1 or not 0 <= q <= n:
        raise BadInput(f"q must be an integer from 0 to n = {n}, not {excerpt(fields['q'])}")
    prior = read_prior(fields)
    if (
        _positive("sigma0", sigma0) ** 2
        > _MAX_MISMATCH**2 * prior.noise.sigma**2 * prior.noise.scale
    ):
        raise BadInput("sigma0 must be at most 1e6 times the scale that the variance model assumes")
    return Experiment(prior, int(n), int(q), sigma0)


class Bounds(NamedTuple):
    """Claimed bounds, as exact text. Both are "inf" if the quantity is infinite."""

    lower: str
    upper: str

    @property
    def ends(self) -> tuple[Fraction, Fraction] | None:
        """None if the quantity is claimed to be infinite."""
        if self.lower == self.upper == "inf":
            return None
        what = 'a bound, unless both ends are "inf",'
        return exact_number(self.lower, what), exact_number(self.upper, what)

    def __str__(self) -> str:
        return f"between {self.lower} and {self.upper}" if self.ends else "infinite"


class SparseClaim(NamedTuple):
    """Bounds on the worst total risk, and on the worst expected total posterior variance."""

    setting: Experiment
    total: Bounds
    posterior_variance: Bounds

    @property
    def kind(self) -> str:
        return KIND

    @property
    def subject(self) -> str:
        values = self.setting.fields()
        return "global-local, " + ", ".join(f"{key} = {values[key]}" for key in _SETTING)

    def fields(self) -> dict[str, str]:
        bounds = dict(zip(_BOUNDS, (*self.total, *self.posterior_variance), strict=True))
        return {"kind": KIND, **self.setting.fields(), **bounds}

    def statement(self, verdict: str, finding: str) -> str:
        """`finding` bounds the ratio to the benchmark, and is empty where there is no ratio."""
        (a, b, tau, noise), n, q, sigma0 = self.setting
        density = "t^({})*(1+t)^({})".format(*map(number_text, (b - 1, -a - b)))
        model = _NOISES[noise.kind][1].format(**noise.texts)
        ratio = f", and its ratio to `2σ₀²q·log(n/q)` is {finding}" if finding else ""
        return (
            "Let `δ` be the posterior mean under the model in which the coordinates are "
            "independent, each with its own `t` and `σ²`, and `Xᵢ ~ N(θᵢ, σ²)`, "
            f"`θᵢ ~ N(0, σ²τ²t)`. Here `τ = {number_text(tau)}`, `t` has density `{density}` on "
            f"`t > 0`, up to a positive constant, and {model}. Apply `δ` to `n = {n}` independent "
            f"observations `Xᵢ ~ N(θᵢ, σ₀²)` with `σ₀ = {number_text(sigma0)}`. Over all vectors "
            f"`θ` with at most `q = {q}` nonzero coordinates, the supremum of the total risk "
            f"`E‖δ(X) - θ‖²` is {self.total}{ratio}. "
            f"The supremum of the expected total posterior variance is {self.posterior_variance}. "
            "This is about this `n`, `q` and `τ` only, and asserts nothing asymptotic."
        )


def read(fields: Mapping[str, str]) -> SparseClaim:
    require_keys(fields, "the claim", ("kind", *_SETTING, *_BOUNDS))
    texts = [fields[key] for key in _BOUNDS]
    return SparseClaim(read_setting(fields), Bounds(*texts[:2]), Bounds(*texts[2:]))
