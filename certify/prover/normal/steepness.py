"""With an unknown variance: how fast a mixture's moments fall, and the cells that this allows.

They fall like s^(-k/2) for large s. As functions of 1/s they fall only like s^(n/2).
"""

from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, precision
from certify.claims.errors import Imprecise

if TYPE_CHECKING:
    from certify.checker.normal.unknown_variance import UnknownVariance


class Steepness(NamedTuple):
    """What suits the cells near one s. Widths are shares of s."""

    #: The keys of a Taylor cell, which choose its variable.
    keys: dict[str, str]
    #: The logarithmic slope of the moments in that variable.
    fall: Fraction
    #: About the widest cell of order 0 that shows Q ≤ κ.
    plain_width: Fraction

    def width(self, order: int) -> Fraction:
        """About the widest Taylor cell that is worth a try."""
        return min(Fraction(1), Fraction(order, 4) / self.fall)


def steepness(marginal: Marginal, s: Fraction, last: Step | None) -> Steepness | None:
    """That at s or, to spare an integral, where the last cell has evaluated the moments."""
    if not s or marginal.problem.terms.df is None:
        return None
    from certify.checker.normal.marginals.studentised import Studentised

    if last and last.text("order") != "0" and "variable" not in last.data:
        s = last.number("from")
    with suppress(Imprecise), precision(last.bits if last else DEFAULT_BITS):
        if isinstance(marginal, Studentised):
            return _from_moments(marginal.problem, s, marginal.moments(s, 3))
    return None


def _from_moments(problem: "UnknownVariance", s: Fraction, j: list[Interval]) -> Steepness:
    _, r, a0, a1 = problem.ratios(Interval.of(s), j, j)
    q = problem.q(Interval.of(s), r, a0, a1).upper
    w, gamma = s / problem.m, problem.m + 1
    share = min(w * a0.upper, 1 - 1 / (16 * gamma))  # The mean of tw/(1 + tw).
    plain_width = (problem.kappa - q) / (q + 2 * gamma * (1 + w * r.upper) * share)
    if 3 * share > 2:
        return Steepness({"variable": "1/s"}, gamma * (1 - share), plain_width)
    return Steepness({}, gamma * share, plain_width)
