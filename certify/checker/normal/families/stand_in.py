"""What stands in for the marginal of every member of a region, made from priors L and U."""

from copy import copy
from fractions import Fraction

from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.marginals.base import ScaleMixture
from certify.checker.normal.problem import Value
from certify.claims.errors import require


class StandIn(ScaleMixture):
    """Stands in for a marginal in `origin` and `cell`, with r₀ from L and r₁ from U."""

    _for_risk = False

    def __init__(self, below: ScaleMixture | None, above: ScaleMixture) -> None:
        super().__init__(above.form, above.k)
        self.below, self.above = below, above

    def mix(self, below: list[Value], above: list[Value]) -> list[Value]:
        """Moments whose 2·r₁ - r₀ is 2·r₁(U) - r₀(L), or 2·r₁(U) if there is no L."""
        if not below:
            return [above[1] * 2, above[1] * 2, above[2] * 2 + above[1]]
        return [below[0] * above[1], below[1] * above[1], below[1] * above[2]]

    def mix_for_risk(self, below: list[Model], above: list[Model]) -> list[Model]:
        """Moments with a lower bound as G₁/G₀, and an upper bound as G₂/G₀."""
        return [below[0] * above[0], below[1] * above[0], below[0] * above[2]]

    def moments(self, s: Fraction, count: int) -> list[Interval]:
        below = self.below.moments(s, count) if self.below else []
        return self.mix(below, self.above.moments(s, count))

    def models(self, s0: Fraction, s1: Fraction, order: int) -> list[Model]:
        below = self.below.models(s0, s1, order) if self.below else []
        require(bool(below) or not self._for_risk, "a bound on the risk has a prior below")
        mix = self.mix_for_risk if self._for_risk else self.mix
        return mix(below, self.above.models(s0, s1, order))

    def ceiling(self) -> "StandIn":
        """The stand-in for `risk-cell`, whose models bound every member's U from above."""
        found = copy(self)
        found._for_risk = True
        return found


class Squeeze(StandIn):
    """The pair of a `sandwich`, in which r₀ ≥ L₁/U₀, r₁ ≤ U₂/L₁ and G₂/G₀ ≤ U₂/L₀."""

    def mix(self, below: list[Value], above: list[Value]) -> list[Value]:
        return [above[0], below[1], above[2]]

    def mix_for_risk(self, below: list[Model], above: list[Model]) -> list[Model]:
        return [below[0] * above[0], below[1] * below[0], above[0] * above[2]]
