"""Any spherical prior, given by its density."""

from fractions import Fraction
from math import comb

from certify.checker.algebra.walker import enclose
from certify.checker.analysis.ends import divergent_point, diverges
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.marginals import radial_window
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.radial_profile import Profile
from certify.checker.normal.marginals.radial_series import Series
from certify.claims.errors import BadInput, Unproved, require
from certify.claims.language.expr import Expr, exp, power, variables
from certify.claims.language.syntax import roughly
from certify.claims.normal.forms import R, Spherical

_ALMOST_HALF = Fraction(1, 2) - Fraction(1, 2**30)
_FAR = 10**10


class Radial(Marginal):
    """m(x) = ∫ N(x; θ, I)·density(‖θ‖) dθ, for a density ≥ 0 that is positive near a point.

    Construction proves that m is finite.
    """

    def __init__(self, form: Spherical, k: int) -> None:
        _require_finite(form.density * power(R, k - 1), form.lower, form.upper)
        self.k, self.profile = k, Profile(form, k)
        self.flat = not (variables(form.density) or form.lower or form.upper)
        self.series = Series(self.profile)

    def moments(self, s: Fraction, count: int) -> list[Interval]:
        edge = self.profile.upper
        if edge is None or s < 256 * edge or s * edge < _FAR:
            return self.absolute(s, count)
        # Far beyond a bounded support the series is long, but 0 ≤ Dᵢ₊₁/Dᵢ ≤ √(edge/s).
        ratio = Interval.hull(0, Interval.of(edge / s).sqrt())
        terms = ((comb(j, i) * (-ratio) ** i for i in range(j + 1)) for j in range(count))
        return [sum(row, Interval.of(0)) for row in terms]

    def absolute(self, s: Fraction, count: int) -> list[Interval]:
        """G₀, G₁, ... at s with no further factor, so that G₀ is m for the density as typed."""
        return [g.bounds() for g in self._derivatives(s, s, count, 1)]

    def models(self, s0: Fraction, s1: Fraction, order: int) -> list[Model]:
        return [g.truncated(order) for g in self._derivatives(s0, s1, 3, order)]

    def _derivatives(self, s0: Fraction, s1: Fraction, count: int, order: int) -> list[Model]:
        if self.flat:
            return [Model.of([0 if j else enclose(self.profile.g)], 1) for j in range(count)]
        found = radial_window.derivatives(self.profile, s0, s1, count, order)
        return found or self.series.derivatives(s0, s1, count)


def as_radial(marginal: Marginal) -> Radial:
    if not isinstance(marginal, Radial):
        raise Unproved("this rule holds only for a density that is not read as a scale mixture")
    return marginal


def _require_finite(radial: Expr, lower: Fraction, upper: Fraction | None) -> None:
    """The density of r is locally integrable, and grows more slowly than e^(cr²) for a c < 1/2."""
    if (r := divergent_point(radial, R, lower, upper)) is not None:
        raise BadInput(f"the marginal diverges: the prior has infinite mass at r = {roughly(r)}")
    if upper is None and diverges(radial * exp(-_ALMOST_HALF * R * R), R, None, 1):
        if diverges(radial * exp(R * 2**30 - R * R / 2), R, None, 1):
            raise BadInput(
                "the marginal diverges: as r → ∞ the density grows about as fast as exp(r²/2), "
                "or faster"
            )
        require(False, "the marginal is finite, as the density grows almost as fast as exp(r²/2)")
