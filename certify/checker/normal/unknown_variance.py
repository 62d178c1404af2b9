"""The problem when σ² is estimated. docs/proofs/models.md has the argument.

With w = ‖x‖²/S and m = γ - 1 = (k + n)/2 + c, the statistic is s = m·w. As n grows, every formula
here tends to that for a known variance.
"""

from collections.abc import Sequence
from fractions import Fraction

from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.problem import Moments, Problem, Setting, Value
from certify.claims.normal.forms import cut_point


class UnknownVariance(Problem):
    """The moments are Jⱼ = ∫ t^j·(1 + tw)^(-γ-1) df. Here n ≥ 2 and m > 0."""

    def __init__(
        self, k: int, kappa: Fraction | None, n: int, c: Fraction, setting: Setting | None = None
    ) -> None:
        super().__init__(k, kappa, setting)
        self.n, self.m = n, Fraction(k + n, 2) + c
        self.scale = self.m
        self.terms = self.terms._replace(df=Fraction(n), variance_prior=c)

    @property
    def origin(self) -> Fraction:
        """Q ≤ w·(n - 2 + 4γ)/2."""
        return 2 * self.m * self.kappa / (self.n + 2 + 4 * self.m)

    def _parts(self, s: Value, j: Sequence[Value]) -> tuple[Value, Value, Value]:
        """K₀ and K₁, whose ratio is r, and 2Q·K₀²·K₁."""
        w = s * (1 / self.m)
        k0, k1 = j[0] + w * j[1], j[1] + w * j[2]
        bend = (k0 + w * k1) * (j[0] * j[2] - j[1] * j[1]) * (4 * self.m + 4)
        return k0, k1, w * (k0 * k1 * k1 * (self.n - 2) + bend)

    def margin(self, s: Value, g: Sequence[Value]) -> Value:
        k0, k1, top = self._parts(s, g)
        return k0 * k0 * k1 * (2 * self.kappa) - top

    def shrinkage(self, s: Value, g: Sequence[Value]) -> tuple[Value, Value]:
        inverse = (g[0] + s * g[1] * (1 / self.m)).inverse()
        _, r, pull = self._parts(s, [x * inverse for x in g[:3]])
        return r, pull

    def ratios(self, s: Value, low: Sequence[Value], high: Sequence[Value]) -> list[Value]:
        """r, r, a₀ = J₁/K₀ and a₁ = J₂/K₁, which all fall with s.

        For moments between `low` and `high`, these are bounds: below, above, below and above.
        """
        w = s * (1 / self.m)
        (k0, k1), (top0, top1) = ((j[0] + w * j[1], j[1] + w * j[2]) for j in (low, high))
        over = top0.inverse()
        return [k1 * over, top1 / k0, low[1] * over, high[2] / k1]

    def q(self, s: Value, r: Value, a0: Value, a1: Value) -> Value:
        """Q. As a₀ ≤ a₁, it rises with s, r and a₁, and falls with a₀."""
        w = s * (1 / self.m)
        return w * (r * Fraction(self.n - 2, 2) + (w * r + 1) * (a1 - a0) * (2 * self.m + 2))

    def bound(self, s: Fraction, g: Moments, end: Fraction, at_end: Moments) -> Interval:
        _, r, _, a1 = self.ratios(Interval.of(s), g, g)
        return self.q(Interval.of(end), r, self.ratios(Interval.of(end), at_end, at_end)[2], a1)

    def closes(self, lo: Fraction, hi: Fraction, share: Interval, gain: Interval) -> bool:
        """True only if (n-2)·F/2 + 2·(1 + F)·(1 + hi - lo + γ·share) ≤ κ, for hi < m and
        F = (1 + share)·hi/(m - hi + gain). Cleared of fractions, its constant term is the slack."""
        slack, width = cut_point(self.terms.slack(lo, hi)), 1 + hi - lo
        cost = (self.m + share * hi + gain) * (2 * self.m + 2) + hi * (
            2 * width + Fraction(self.n, 2) - 1
        )
        return (gain * (self.kappa - 2 * width) - share * cost + slack).nonnegative


class Compared(UnknownVariance):
    """The same problem for a stand-in, whose moments are bounds on every member's `ratios`."""

    def margin(self, s: Value, g: Sequence[Value]) -> Value:
        return -self.q(s, *g[1:]) + self.kappa

    def shrinkage(self, s: Value, g: Sequence[Value]) -> tuple[Value, Value]:
        """A bound on r from below, and on 2r·Q from above."""
        return g[0], g[1] * self.q(s, *g[1:]) * 2

    def bound(self, s: Fraction, g: Moments, end: Fraction, at_end: Moments) -> Interval:
        return self.q(Interval.of(end), g[1], at_end[2], g[3])
