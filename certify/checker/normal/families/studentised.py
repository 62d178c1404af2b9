"""The stand-in of the comparisons when the variance is unknown."""

from collections.abc import Callable
from fractions import Fraction

from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.families.stand_in import StandIn
from certify.checker.normal.marginals.base import ScaleMixture
from certify.checker.normal.marginals.studentised import Studentised
from certify.checker.normal.problem import Value
from certify.checker.normal.unknown_variance import Compared, UnknownVariance


def studentised(bound: ScaleMixture, problem: UnknownVariance) -> Studentised:
    parts = tuple(part for part in bound.form.parts if part.density != 0)
    return Studentised(bound.form._replace(parts=parts), problem)


class RatioBounds(StandIn):
    """Its moments bound every member's r from both sides, a₀ from below and a₁ from above.

    The lower bounds are those of L, a₁ is that of U, and r that of `top`. Without `top`, the
    members' moments themselves lie between those of L and U.
    """

    problem: Compared

    def __init__(
        self, below: Studentised | None, above: Studentised, top: Studentised | None
    ) -> None:
        super().__init__(below, above)
        own, self._top = above.problem, top
        kappa, c = Fraction(own.kappa), own.terms.variance_prior
        self.problem = Compared(own.k, kappa, own.n, c, own.setting)

    def _bounds(self, s: Value, of: Callable[[ScaleMixture], list[Value]]) -> list[Value]:
        def ratios(bound: ScaleMixture) -> list[Value]:
            return self.problem.ratios(s, moments := of(bound), moments)

        if self.below and not self._top:
            return self.problem.ratios(s, of(self.below), of(self.above))
        low, high = ratios(self.below) if self.below else [s * 0] * 4, ratios(self.above)
        top = ratios(self._top) if self._top and self._top is not self.above else high
        return [low[0], top[1], low[2], high[3]]

    def moments(self, s: Fraction, count: int) -> list[Interval]:
        return self._bounds(Interval.of(s), lambda bound: bound.moments(s, 3))

    def models(self, s0: Fraction, s1: Fraction, order: int) -> list[Model]:
        return self._bounds(Model.line(s0, s1, order), lambda bound: bound.models(s0, s1, order))

    def derivatives(self, s: Fraction, order: int) -> list[list[Interval]]:
        """Those of U. No rule reads them."""
        return self.above.derivatives(s, order)
