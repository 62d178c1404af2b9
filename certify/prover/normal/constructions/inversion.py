"""The prior behind a constructed marginal. Nothing here is certified."""

from fractions import Fraction
from typing import Any, NamedTuple

from certify.checker.analysis import signs
from certify.checker.normal.constructions.base import cauchy_product
from certify.checker.normal.constructions.mixture import MixtureRoot
from certify.checker.normal.constructions.spherical import SphericalRoot
from certify.checker.normal.properties.exhibit import exponential_terms, normal_density
from certify.claims.certificate import Json
from certify.claims.context import precision
from certify.claims.errors import Unproved
from certify.claims.language.calculus import derivative, together
from certify.claims.language.expr import (
    HALF,
    ONE,
    PI,
    ZERO,
    Expr,
    add,
    exp,
    gamma,
    log,
    power,
    variables,
)
from certify.claims.normal.forms import R, S, T, U
from certify.prover.formulas import text

_ABSENT = "No prior has this marginal."
_T_VALUES = ("0.1", "0.2", "0.4", "0.6", "0.8", "1.5", "2")
_RADII = ("0", "0.5", "1", "1.5", "2", "3", "4")
_STEHFEST_TERMS = (12, 16)
_LAGUERRE_TERMS = (24, 32)


class Inverse(NamedTuple):
    """What is known of the prior. `method` is "closed form", "numerical" or "none"."""

    method: str
    description: str
    #: The prior in the input language, where that can express it.
    formula: str | None = None
    #: For a numerical inversion, rows of text under `columns`.
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    def to_json(self) -> Json:
        table = [dict(zip(self.columns, row, strict=True)) for row in self.rows]
        fields = {"method": self.method, "description": self.description, "formula": self.formula}
        return {**fields, "certified": False, "values": table}


def marginal_formula(root: SphericalRoot | MixtureRoot) -> str | None:
    """m in the input language, where it is elementary."""
    m = root.elementary_marginal()
    if m is None and isinstance(root, SphericalRoot) and (z := _powers(root)) is not None:
        m = power(z, 2)
    if m is None and isinstance(root, MixtureRoot) and (j := _one_pole(root)):
        m = power(j.scale * power(S + j.shift, -j.exponent) + root.c2, 2)
    try:
        return None if m is None else text(m)
    except Unproved:
        return None


def _powers(z: SphericalRoot) -> Expr | None:
    if variables(z.potential) or (z.nu_squared != 0 and signs.constant_sign(z.nu_squared) <= 0):
        return None
    first = power(U, -z.h - z.nu) * (-log(U) if z.nu == 0 else 1)
    return z.c1 * first + z.c2 * power(U, z.nu - z.h)


class _Power(NamedTuple):
    """c₁J = scale·(s + shift)^(-exponent)."""

    scale: Expr
    shift: Expr
    exponent: Expr

    def kernel(self, n: int) -> Expr:
        """The inverse Laplace transform of the nth power."""
        p = n * self.exponent
        return power(self.scale, n) * power(T, p - 1) * exp(-self.shift * T) / gamma(p)


def _one_pole(g: MixtureRoot) -> _Power | None:
    """For φ = c/(s + d), E is ((s + d)/(1 + d))^(-c/2)."""
    line = together(power(g.phi, -1))
    if variables(slope := together(derivative(line, S))):
        return None
    c = power(slope, -1)
    if variables(d := together(line * c - S)):
        return None
    return _Power(g.c1 * power(1 + d, c / 2) / (c / 2 - 1), d, c / 2 - 1)


def invert(root: SphericalRoot | MixtureRoot, is_marginal: str) -> Inverse:
    """The prior, given the verdict on whether there is one."""
    formula, refuted = root.elementary_marginal(), is_marginal == "refuted"
    if is_marginal == "proved" and formula is not None:
        return _closed_form(formula, root.k)
    if refuted and (isinstance(root, SphericalRoot) or formula is not None):
        return Inverse("none", _ABSENT)
    try:
        if refuted and isinstance(root, MixtureRoot) and (j := _one_pole(root)):
            kernel = text(j.kernel(2) + 2 * root.c2 * j.kernel(1))
            what = f"m - {root.c2**2}" if root.c2 else "m"
            return Inverse(
                "none",
                f"{_ABSENT} The inverse Laplace transform of {what} is {kernel} on all of t > 0, "
                "but a scale mixture has t = 1/(1+v) ≤ 1.",
            )
        found = _laguerre(root) if isinstance(root, SphericalRoot) else _stehfest(root)
    except Unproved as error:
        return Inverse("none", _ABSENT if refuted else f"The numerical inversion failed: {error}.")
    caveat = _ABSENT if refuted else "It is not known whether a prior has this marginal."
    return found._replace(description=f"{caveat} {found.description}")


def _closed_form(m: Expr, k: Fraction) -> Inverse:
    """The marginal e^(-ts) belongs to the normal law of variance 1/t - 1."""
    terms = exponential_terms(m)
    if len(terms) == 1 and (t := terms[0][2]) != 0 and signs.constant_sign(t) > 0:
        v = text(power(t, -1) - 1)
        law = "is the point mass at 0" if t == 1 else f"is N(0, vI) with v = {v}"
        return Inverse("closed form", f"The prior {law}.", f"normal(v={v})")
    mass = add(*(w * power(2 * PI, k * HALF) for w, _, t in terms if t == ONE))
    parts = (normal_density(w, n, t, k, R * R / 2) for w, n, t in terms if t != ONE)
    density = text(add(*parts))
    law = f"The prior is improper. With r = ‖θ‖, θ has the density {density}"
    if mass != ZERO:
        return Inverse("closed form", f"{law}, and a point mass of {text(mass)} at 0.")
    return Inverse("closed form", f"{law}.", f"density({density})")


def _table(points: tuple[str, ...], estimates: list[list[Any]]) -> tuple[tuple[str, ...], ...]:
    """Each point, the finer of its two estimates, and how far apart they are."""
    from mpmath import nstr

    pairs = zip(points, estimates, strict=True)
    return tuple((x, nstr(fine, 5), nstr(abs(fine - rough), 1)) for x, (rough, fine) in pairs)


def _stehfest(g: MixtureRoot) -> Inverse:
    import mpmath

    def marginal(s: Any) -> Any:
        value = g.value(Fraction(int(s * 2**64), 2**64)).upper
        return (mpmath.mpf(value.numerator) / value.denominator) ** 2

    def kernel(t: str, terms: int) -> Any:
        return mpmath.invertlaplace(marginal, mpmath.mpf(t), method="stehfest", degree=terms)

    with precision(128), mpmath.workdps(30):
        estimates = [[kernel(t, terms) for terms in _STEHFEST_TERMS] for t in _T_VALUES]
    description = (
        "UNCERTIFIED numerical inversion (Stehfest's method) of m = ∫ f(t)·e^(-st) dt. A scale "
        "mixture needs f ≥ 0, and f = 0 beyond t = 1; then v = 1/t - 1 has density t^(2-k/2)·f(t)."
    )
    return Inverse(
        "numerical", description, None, ("t", "f", "rough_error"), _table(_T_VALUES, estimates)
    )


def _laguerre(z: SphericalRoot) -> Inverse:
    """The marginal sⁿ belongs to the density (-1)ⁿ·n!·Lₙ(r²/2), of Laguerre index k/2 - 1."""
    import mpmath

    with precision(256), mpmath.workdps(40):
        root = z.taylor(_LAGUERRE_TERMS[-1])
        series = [(c * z.c2**2).upper for c in cauchy_product(root, root)]
        weights = [(-1) ** n * mpmath.factorial(n) * c for n, c in enumerate(series)]
        index, estimates = mpmath.mpf(int(z.k)) / 2 - 1, []
        for r in _RADII:
            y = mpmath.mpf(r) ** 2 / 2
            terms = [w * mpmath.laguerre(n, index, y, zeroprec=200) for n, w in enumerate(weights)]
            estimates.append([sum(terms[:count]) for count in _LAGUERRE_TERMS])
    description = (
        "UNCERTIFIED numerical inversion (a Laguerre series): the density of θ at r = ‖θ‖."
    )
    columns = ("r", "density", "rough_error")
    return Inverse("numerical", description, None, columns, _table(_RADII, estimates))
