"""What every model comes down to. docs/proofs/models.md has the argument.

The estimator shrinks by a factor r(s) of one statistic s, and the unbiased estimate of its excess
risk is at most a positive multiple of U = 2r·(Q - κ). A problem gives r and Q from three moments
of the prior. Its kernel is in `marginals`, and the law of s is in `risk.laws`.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.claims.language.expr import ONE, ZERO, Expr

#: Values at one point, or on a cell.
Value = TypeVar("Value", Interval, Model)
Moments = Sequence[Interval]


class Terms(NamedTuple):
    """The numbers of a problem, which in a family may be formulas."""

    #: The dimension in which the estimator shrinks.
    k: Expr
    kappa: Expr
    #: The degrees of freedom n, if the variance is unknown, and the c of its prior.
    df: Expr | None = None
    variance_prior: Fraction = ZERO

    @property
    def is_plain(self) -> bool:
        """Whether this is the problem of X ~ N(θ, I) under squared error loss."""
        return self.df is None and self.kappa == self.k

    def slack(self, lo: Expr, hi: Expr) -> Expr:
        """If this is not negative, then the bounds lo ≤ ψ ≤ hi keep Q at most κ."""
        if self.df is None:
            return self.kappa - (2 * hi - lo + 2)
        m = (self.k + self.df) / 2 + self.variance_prior
        return (self.kappa - 2) * (m - hi) - (self.df + 2) * hi / 2 - 2 * m * (hi - lo)


class Setting(NamedTuple):
    """What a problem keeps of its model: the words for a finding, and how far the risk is known."""

    point: str = "‖x‖²/2 = {}"
    place: str = "‖θ‖ = {}"
    minimax_risk: str = "k"
    condition: str = "Stein's condition Δ√m ≤ 0"
    #: The model's excess risk is at least this times the problem's, where that is positive.
    unit: Fraction = ONE
    #: With a spread, s has no law that the rules for the exact risk know.
    has_spread: bool = False


class Problem:
    """A known variance. The moments are Gⱼ = ∫ t^j·e^(-st) df, and 1 ≤ κ ≤ k."""

    #: s over the statistic that a statement names.
    scale = ONE

    def __init__(
        self, k: int, kappa: Fraction | None = None, setting: Setting | None = None
    ) -> None:
        self.k, self.setting = k, setting or Setting()
        self.kappa = k if kappa is None or kappa == k else kappa
        self.terms = Terms(k * ONE, self.kappa * ONE)

    @property
    def is_plain(self) -> bool:
        return self.terms.is_plain

    @property
    def origin(self) -> Fraction:
        """Up to this s, every scale mixture has Q ≤ κ, since Q ≤ 2s."""
        return Fraction(self.kappa, 2)

    def margin(self, s: Value, g: Sequence[Value]) -> Value:
        """N, which is κ - Q times something positive. Stein's condition is N ≥ 0."""
        return g[1] * (g[0] * self.kappa + s * g[1]) - s * g[0] * g[2] * 2

    def shrinkage(self, s: Value, g: Sequence[Value]) -> tuple[Value, Value]:
        """r and 2r·Q. For a scale mixture, 0 < r ≤ 1, r falls with s, and Q ≥ 0."""
        inverse = g[0].inverse()
        r = g[1] * inverse
        return r, s * (g[2] * inverse * 4 - r * r * 2)

    def bound(self, s: Fraction, g: Moments, end: Fraction, at_end: Moments) -> Interval:
        """A bound on a scale mixture's Q between two points: from above if s < end, else below."""
        return (2 * g[2] / g[1] - at_end[1] / at_end[0]) * end
