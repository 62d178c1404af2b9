"""What the rules may ask of a marginal m(x) = G(s), where s = ‖x‖²/2 and Gⱼ = (-1)^j·G^(j)."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.problem import Problem
from certify.claims.context import remembered, spend, state
from certify.claims.normal.forms import Mixture


class Marginal:
    """A marginal in dimension k that has been proved finite, positive and continuous for s > 0.

    Its derivative is absolutely continuous between the `kinks`, which only a given formula has.
    """

    k: int
    #: The sign of the jump of G′ at each value of s where it has one.
    kinks: Mapping[Fraction, int] = {}

    @cached_property
    def problem(self) -> Problem:
        """What the moments are for. Only a scale mixture is given any but the plain problem."""
        return Problem(self.k)

    def moments(self, s: Fraction, count: int) -> list[Interval]:
        """G₀, G₁, ... at s, all times one positive factor, which may depend on s."""
        raise NotImplementedError

    def ratio_at(self, s: Fraction) -> Interval:
        """The r for which the estimator is (1 - r)·x."""
        return self.problem.shrinkage(Interval.of(s), self.moments(s, 3))[0]

    def models(self, s0: Fraction, s1: Fraction, order: int) -> list[Model]:
        """G₀, G₁ and G₂ on [s0, s1], all times one positive factor, which may depend on s."""
        raise NotImplementedError


class ScaleMixture(Marginal):
    """Gⱼ(s) = ∫ t^j·e^(-st)·f(t) dt over 0 < t ≤ 1, for a measure f ≥ 0."""

    def __init__(self, form: Mixture, k: int, problem: Problem | None = None) -> None:
        self.form, self.k, self.problem = form, k, problem or Problem(k)
        self._known: dict[tuple[Fraction, int], list[Interval]] = {}

    def _compute(self, s: Fraction, count: int) -> list[Interval]:
        raise NotImplementedError

    def moments(self, s: Fraction, count: int) -> list[Interval]:
        if len(self._known.get((s, state.bits), ())) < count:
            self._known[s, state.bits] = self._compute(s, count)
        return self._known[s, state.bits][:count]

    def derivatives(self, s: Fraction, order: int) -> list[list[Interval]]:
        """Row i holds (-1)^i times the i-th derivatives of G₀, G₁ and G₂, with one factor."""
        g = self.moments(s, order + 2)
        return [g[i : i + 3] for i in range(order)]

    def models(self, s0: Fraction, s1: Fraction, order: int) -> list[Model]:
        """Taylor's theorem at s0. The remainder uses that each row is positive and falls."""
        spend(20 * order)
        g, weights = self.derivatives(s0, order), _taylor_weights(s0 - s1, order)
        rows = ([w * g[i][j] for i, w in enumerate(weights)] for j in range(3))
        return [Model.of(row, order).half(1) for row in rows]


@remembered(16)
def _taylor_weights(step: Fraction, order: int) -> list[Interval]:
    """stepⁱ/i!. The last, for the remainder, reaches to 0."""
    weights = [Interval.of(1)]
    for i in range(1, order):
        weights.append(weights[-1] * (step / i))
    return [*weights[:-1], Interval.hull(0, weights[-1])]
