"""Bounds on two functions of one mean θ ≥ 0: the risk, and the expected posterior variance.

Each is an expectation over X = θ + σ₀z. `reach` is the Z of the manual: only |z| ≤ Z is looked at.
"""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cache

from certify.checker.arithmetic.elementary import exp, pi
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.sparse.cells import Cells, Extent, MomentCell
from certify.checker.sparse.tail import beyond
from certify.claims.errors import require
from certify.claims.language.expr import HALF


class Curve(ABC):
    """The rules that both functions share. A proof takes lower bounds from `integral` alone."""

    #: The constant c in f″ ≥ -c - f/σ₀².
    bend: int

    def __init__(self, cells: Cells) -> None:
        self.cells, self.sigma0, self.posterior = cells, cells.unit, cells.posterior
        self.integral, self._posterior_at = cache(self._integral), cache(self.posterior.at)

    @property
    def finite(self) -> bool:
        """Whether the values are finite. If not, no rule below may be used."""
        return True

    @property
    @abstractmethod
    def unbounded(self) -> bool:
        """Whether the supremum over θ is infinite (Lemma 9)."""

    @abstractmethod
    def head(self, upper: Fraction) -> Interval:
        """Its top bounds the function on [0, upper] (Lemma 4)."""

    @abstractmethod
    def ceiling(self, size: Interval) -> Interval:
        """Times e^(-Z²/2), a bound on what |z| > Z adds, if θ + σ₀Z ≤ size (Lemma 4)."""

    @abstractmethod
    def _integrand(self, cell: MomentCell, theta: Fraction) -> Model:
        """The function of x whose expectation is taken."""

    @abstractmethod
    def _from_extent(self, extent: Extent, size: Interval, outside: Interval) -> Interval:
        """Enclose the function, if `extent` holds wherever |z| ≤ Z (Lemma 5)."""

    def _integral(self, theta: Fraction, reach: int) -> Interval:
        """Enclose the value at θ. Negative observations are reflected."""
        sigma0, total = self.sigma0, Interval.of(0)
        for centre in (theta, -theta):
            for cell in self.cells.cover(centre - reach * sigma0, centre + reach * sigma0, 0):
                lower, upper = (cell.lower - centre) / sigma0, (cell.upper - centre) / sigma0
                density = _gaussian(lower, upper, self.cells.order)
                total += (self._integrand(cell, centre) * density).integral()
        rest = self.ceiling(Interval.of(theta + reach * sigma0)) * outside_weight(reach)
        return total / (2 * pi()).sqrt() + Interval.hull(0, rest)

    def window(self, lower: Fraction, upper: Fraction, reach: int) -> Interval:
        """Enclose every value on [lower, upper], from bounds near it (Lemma 5)."""
        margin = reach * self.sigma0
        extent = self.cells.extent(lower - margin, upper + margin)
        return self._from_extent(
            extent, abs(extent.psi).top + (upper + margin), outside_weight(reach)
        )

    def tail(self, lower: Fraction, reach: int, cut: Fraction) -> Interval:
        """Its top bounds the function on [lower, ∞) (Lemmas 5 and 6)."""
        start = lower - reach * self.sigma0
        require(start > 0, "a tail starts more than its reach from 0")
        moments = self._posterior_at(start)
        extent = beyond(self.posterior, start, moments, cut, isinstance(self, Variance))
        return self._from_extent(
            extent, extent.psi.top + (2 * lower - start), outside_weight(reach)
        )

    def smooth(self, lower: Fraction, upper: Fraction, reach: int) -> Interval:
        """Its top bounds the function on [lower, upper], from the values at the ends (Lemma 7)."""
        sag = (upper - lower) ** 2 / 8
        require(sag < self.sigma0**2, "a smooth step is shorter than √8·σ₀")
        ends = Interval.hull(self.integral(lower, reach), self.integral(upper, reach))
        return (ends + self.bend * sag) / (1 - sag / self.sigma0**2)


class Risk(Curve):
    """R(θ) = E(δ(X) - θ)²."""

    bend = 2

    @property
    def unbounded(self) -> bool:
        p = self.posterior.kernel.p
        return p is not None and p < self.posterior.prior.a + 1

    def head(self, upper: Fraction) -> Interval:
        return Interval.of(upper**2 + self.sigma0**2)

    def ceiling(self, size: Interval) -> Interval:
        return 3 * size**2

    def _integrand(self, cell: MomentCell, theta: Fraction) -> Model:
        found = cell.moments
        if (cell.extent.shrunk - HALF).positive:
            return (found.x * found.kept - theta) ** 2
        noise = Model.line(cell.lower - theta, cell.upper - theta, self.cells.order)
        return (noise - found.x * found.shrunk) ** 2

    def _from_extent(self, extent: Extent, size: Interval, outside: Interval) -> Interval:
        sigma0, psi, p = self.sigma0, extent.psi, self.posterior.kernel.p
        fall = rise = (psi.top - psi.bottom) * (sigma0 * Fraction(4, 5))
        if p is not None:
            by_parts = (extent.shrunk.top + outside) * ((4 * p - 2) * sigma0**2)
            rise = by_parts if (rise - by_parts).positive else rise
        rest = (self.ceiling(size) * outside).spread
        return psi**2 + sigma0**2 + Interval.hull(-fall, rise) + rest


class Variance(Curve):
    """W(θ) = E Var(θ | X)."""

    bend = 0

    @property
    def finite(self) -> bool:
        return self.posterior.kernel.line is not None

    @property
    def unbounded(self) -> bool:
        p = self.posterior.kernel.p
        return p is not None and p <= self.posterior.prior.a + 1 + HALF

    def head(self, upper: Fraction) -> Interval:
        return self.ceiling(Interval.of(upper**2 + self.sigma0**2).sqrt())

    def ceiling(self, size: Interval) -> Interval:
        return self.posterior.kernel.variance_ceiling(size)

    def _integrand(self, cell: MomentCell, theta: Fraction) -> Model:
        assert cell.moments.variance is not None
        return cell.moments.variance

    def _from_extent(self, extent: Extent, size: Interval, outside: Interval) -> Interval:
        assert extent.variance is not None
        return extent.variance + ((self.ceiling(size) + extent.variance.top) * outside).spread


def outside_weight(reach: int) -> Interval:
    """e^(-Z²/2)."""
    require(reach >= 2, "the reach is at least 2")
    return exp(Fraction(-(reach**2), 2))


def _gaussian(lower: Fraction, upper: Fraction, order: int) -> Model:
    """e^(-z²/2) on a cell, times half its width."""
    z = Model.line(lower, upper, order)
    return (z * z * -HALF).exp() * ((upper - lower) / 2)
