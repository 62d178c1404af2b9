"""UNCERTIFIED curves in floating point, for plots and to guide searches. Nothing here is a proof.

>>> from certify.claims.normal.members import member
>>> from certify.claims.normal.priors import parse_prior
>>> curves = Curves.of(member(parse_prior("normal(v=1)"), 4))
>>> round(curves.shrinkage(3.0), 6), round(curves.condition(3.0), 6), round(curves.risk(2.0), 6)
(0.5, 1.5, 2.0)
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from math import exp, expm1, floor, frexp, hypot, inf, lgamma, log, log1p, nan, pi, sqrt
from typing import TYPE_CHECKING, NamedTuple

from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.marginals.kummer import Kummer
from certify.checker.normal.problem import Problem
from certify.claims.context import DEFAULT_BITS, precision
from certify.claims.errors import Imprecise, Unproved, require
from certify.claims.normal.forms import Member
from certify.prover.normal import float_laws
from certify.prover.normal.chebyshev import Chebyshev, nodes

if TYPE_CHECKING:
    from certify.prover.normal.rough import Rough

_NODES = 12
_TOLERANCE = 1e-4
_AGREEMENT = 1e-5
_MAX_DEPTH = 6
_MAX_BITS = 512
_STEP = 0.25
#: Beyond this ‖θ‖ the spread of ‖X‖ is too small, next to its size, to matter.
_FAR = 1e6
#: r, U and the uncertainty of U.
_Values = tuple[float, float, float]


def point_values(marginal: Marginal, s: Fraction, bits: int) -> tuple[Interval, Interval]:
    """Enclose r₀ and U, the unbiased estimate of risk - k, with at least so many bits."""
    while True:
        with precision(bits):
            try:
                g = marginal.moments(s, 3)
                r0, pull = marginal.problem.shrinkage(Interval.of(s), g)
                if g[0].accuracy > 20 or bits >= _MAX_BITS:
                    return r0, pull - r0 * (2 * marginal.problem.kappa)
            except Imprecise:
                if bits >= _MAX_BITS:
                    raise
        bits = more_bits(bits)


def more_bits(bits: int) -> int:
    return bits + 32 * (bits // 64)


def _float(x: Interval) -> float:
    """The midpoint, or 0 where even the sign is unknown."""
    if x.magnitude > 1000:
        return x.sign * inf
    return float((x.lower + x.upper) / 2) if x.sign and x.magnitude > -1070 else 0.0


class _Panel(NamedTuple):
    r0: Chebyshev
    estimate: Chebyshev
    #: Whether the last coefficients of the estimate are small.
    resolved: bool


class Curves:
    """Curves for one marginal, as functions of s = ‖x‖²/2 or of ‖θ‖.

    They interpolate values at Chebyshev points of ‖x‖, on panels that are made as needed.
    More bits than the default serve only to follow a U that is tiny. For a scale mixture, a rule in
    floats gives the values wherever it agrees with one enclosure, or everywhere if `unchecked`.
    """

    #: The size from which a Bessel function is taken from Debye's expansion.
    _DEBYE = 40

    def __init__(
        self, marginal: Marginal, bits: int = DEFAULT_BITS, unchecked: bool = False
    ) -> None:
        self._unchecked = unchecked
        self.marginal, self.k, self.bits = marginal, marginal.k, bits
        self.kappa = float(marginal.problem.kappa)
        self._panels: dict[tuple[float, float], _Panel] = {}
        self._at = cache(self._interpolate)

    @staticmethod
    def of(prior: Member, problem: Problem | None = None) -> Curves:
        return Curves(marginal_of(prior, problem))

    def _enclosed(self, s: float) -> _Values:
        r0, value = point_values(self.marginal, Fraction(s), self.bits)
        return _float(r0), _float(value), abs(_float(value.top) - _float(value.bottom))

    @cached_property
    def _rough(self) -> Rough | None:
        """None where enclosures are cheap, or floats cannot serve."""
        marginal = self.marginal
        if isinstance(marginal, Kummer) or self.bits > DEFAULT_BITS:
            return None
        from certify.prover.normal.rough import Rough

        with suppress(Unproved, OverflowError, ValueError):
            if isinstance(marginal, ScaleMixture):
                return Rough(marginal.form, marginal.k, {})
        require(not self._unchecked, "floats can evaluate the prior")
        return None

    def _by_floats(self, points: list[float]) -> list[_Values]:
        """The values at falling points, or none. The rule is at its worst at the largest."""
        if not self._rough:
            return []
        found = [self._rough.values(s, self.marginal.problem) for s in points]
        size = _AGREEMENT * max(abs(value) for _, value in found)
        if self._unchecked or abs(self._enclosed(points[0])[1] - found[0][1]) <= size:
            return [(r, value, size) for r, value in found]
        return []

    def _panel(self, a: float, b: float) -> _Panel:
        if (a, b) not in self._panels:
            points = [u * u / 2 for u in nodes(a, b, _NODES)]
            found = self._by_floats(points) or list(map(self._enclosed, points))
            noise, values = sum(row[2] for row in found), [row[1] for row in found]
            r0 = Chebyshev.through(a, b, [row[0] for row in found])
            estimate = Chebyshev.through(a, b, values)
            allowed = (_TOLERANCE * sum(map(abs, values)) + 2 * noise) * 2 / _NODES
            self._panels[a, b] = _Panel(r0, estimate, estimate.tail(2) <= allowed)
        return self._panels[a, b]

    def _interpolate(self, u: float) -> tuple[float, float]:
        b = 2.0 ** max(1, frexp(u)[1])
        a, depth = b / 2 if b > 2 else 0.0, 0
        while not self._panel(a, b).resolved and depth < _MAX_DEPTH and b > 1e-6:
            depth += a > 0
            a, b = (a, (a + b) / 2) if 2 * u < a + b else ((a + b) / 2, b)
        panel = self._panel(a, b)
        return panel.r0(u), panel.estimate(u)

    @cached_property
    def _jumps(self) -> list[float]:
        """The radii at which U jumps, which only the formula of an estimator has."""
        if not isinstance(self.marginal, Formula):
            return []
        from certify.prover.normal.kinks import holes_of

        return [sqrt(2 * s) for s in sorted(holes_of(self.marginal))]

    def _near(self, u: float, width: float) -> float:
        """U at a node that stands for a stretch of that width, or its mean if it jumps there."""
        if not (inside := [x for x in self._jumps if 2 * abs(x - u) < width]):
            return self._at(u)[1]
        cuts = pairwise([u - width / 2, *inside, u + width / 2])
        return sum((b - a) * self._at((a + b) / 2)[1] for a, b in cuts) / width

    def shrinkage(self, s: float) -> float:
        """1 - r₀(s), the factor by which the estimator multiplies x."""
        return 1 - self._at(sqrt(2 * s))[0]

    def estimate(self, s: float) -> float:
        """U(s), the unbiased estimate of risk - k. Stein's condition is U ≤ 0."""
        return self._at(sqrt(2 * s))[1]

    def condition(self, s: float) -> float:
        """Q(s), or nan where r₀ ≤ 0. Where r₀ > 0, Stein's condition is Q ≤ κ."""
        r0, value = self._at(sqrt(2 * s))
        return self.kappa + value / (2 * r0) if r0 > 0 else nan

    def excess_risk(self, theta: float) -> float:
        """risk - k, by the trapezoid rule in x, where ‖X‖ = log(1 + e^x)."""
        if not self.marginal.problem.is_plain:
            return self._excess_by_index(theta * theta / 2)
        if theta > _FAR:
            return self._at(sqrt(theta * theta + self.k - 1))[1]
        step = _STEP / 4 if self._jumps else _STEP
        rule = _radial_rule(self.k, theta, step, 0.7 * self.bits - 14, self._DEBYE)
        if self._jumps:
            return sum(self._near(u, -step * expm1(-u)) * weight for u, weight in rule)
        return sum(self._at(u)[1] * weight for u, weight in rule)

    def _excess_by_index(self, rate: float) -> float:
        """The mean of Uⱼ over j and s, in the units of the problem."""
        total, step = (
            0.0,
            float_laws.spacing(self.marginal.problem, rate) / (2 if self._jumps else 1),
        )
        for s, weight, share in float_laws.nodes(self.marginal.problem, rate, step):
            u = sqrt(2 * s)
            r, value = self._at(u)[0], self._near(u, u * step / 2)
            total += weight * value - share * (value + 2 * self.kappa * r)
        return total

    def risk(self, theta: float) -> float:
        """The risk at ‖θ‖ = theta, in the default model."""
        return self.k + self.excess_risk(theta)

    def extent(self) -> float:
        """A radius by which the curves have shown their shape.

        That is well past the radius √k of the noise, and past the first failure of the condition.
        """
        base = 2 * sqrt(self.k) + 6
        for u in (base * 1.1**i for i in range(-12, 30)):
            if self._at(u)[1] > 0:
                return max(base, 1.6 * u)
        return base


class FineCurves(Curves):
    """For a scale mixture in the default model: many digits, from floats with no interpolation."""

    _DEBYE = 300

    def __init__(self, marginal: ScaleMixture) -> None:
        from certify.prover.normal.rough import Rough

        super().__init__(marginal)
        self._fine = Rough(marginal.form, marginal.k, {}, fine=True)

    def _interpolate(self, u: float) -> tuple[float, float]:
        return self._fine.values(u * u / 2, self.marginal.problem)


@lru_cache(512)
def _radial_rule(
    k: int, theta: float, step: float, depth: float, debye: int
) -> list[tuple[float, float]]:
    """Values of ‖X‖ with weights that add up to 1. Those below e^-depth are left out."""
    centre, reach, points = sqrt(theta * theta + k - 1), sqrt(2 * depth), []
    start = centre - reach if centre > reach else -6 - 8 / (k - 2)
    for i in range(floor(start / step), floor((centre + min(reach, 8)) / step)):
        x = i * step
        u = max(x, 0) + log1p(exp(-abs(x)))
        points.append((u, _log_density(k, theta, u, debye) + x - u))
    top = max(weight for _, weight in points)
    kept = [(u, exp(weight - top)) for u, weight in points if weight > top - depth]
    total = sum(weight for _, weight in kept)
    return [(u, weight / total) for u, weight in kept]


def _log_density(k: int, theta: float, u: float, debye: int) -> float:
    """The log density of ‖X‖ at u: Bessel's series, or Debye's expansion where that is long."""
    order, z = k / 2 - 1, theta * u
    size, head = hypot(order, z), (k - 1) * log(u) - (u - theta) ** 2 / 2
    if size < debye:
        total = term = 1.0
        for j in range(1, int(z) + 12):
            term *= z * z / (4 * j * (order + j))
            total += term
        return head + log(total) - z - lgamma(order + 1) - order * log(2)
    p = (order / size) ** 2
    first, second = (3 - 5 * p) / 24, (81 - 462 * p + 385 * p * p) / 1152
    third = (30375 - 369603 * p + 765765 * p**2 - 425425 * p**3) / 414720
    series = 1 + (first + (second + third / size) / size) / size
    growth = order * order / (size + z) - order * log(order + size)
    return head + growth + log(series / sqrt(2 * pi * size))
