"""Guessing, in floats alone, the parameter value at which a scale mixture stops being minimax."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import pairwise

from certify.checker.normal.marginals.base import ScaleMixture
from certify.checker.normal.problem import Problem
from certify.claims.errors import Unproved, require
from certify.claims.normal.forms import Member, Mixture
from certify.prover.normal.curves import Curves
from certify.prover.normal.risk.peaks import sharpened
from certify.prover.normal.risk.surveys import peak_of

_MAX_STEPS = 32
#: How well floats place a flip in a model other than the default.
_ROUGHLY = Fraction(1, 10**6)
#: Beyond this ‖θ‖²/k, floats do not tell a peak from the limit at infinity.
_FARTHEST = 2000
Case = Callable[[Fraction], tuple[Member, Problem | None]]


def crossing(case: Case, points: Iterable[Fraction], tolerance: Fraction) -> tuple[Fraction, int]:
    """About where the largest excess risk is 0, between the first points that differ in its sign.

    Also gives the side on which it is positive. This is the Illinois form of false position.
    """
    heights: dict[Fraction, float] = {}
    for x in points:
        heights[x] = _height(*case(x))[1]
        if pairs := [p for p in pairwise(sorted(heights)) if heights[p[0]] * heights[p[1]] < 0]:
            break
    else:
        raise Unproved("the risk seems to stay on one side of k")
    (a, b), (at_a, at_b) = pairs[0], map(heights.__getitem__, pairs[0])
    side, problem = 1 if at_b > 0 else -1, case(a)[1]
    tolerance = tolerance if problem is None or problem.is_plain else max(tolerance, _ROUGHLY)
    for _ in range(_MAX_STEPS):
        x = Fraction(float(b) - float(b - a) * at_b / (at_b - at_a))
        is_peak, height = _height(*case(x))
        if abs(x - b) < tolerance or not height:
            require(is_peak, "the risk first exceeds k at a finite θ")
            return x, side
        a, at_a = (b, at_b) if height * at_b < 0 else (a, at_a / 2)
        b, at_b = x, height
    raise Unproved("the method of false position did not converge")


def _height(prior: Member, problem: Problem | None) -> tuple[bool, float]:
    """Whether the excess risk, scaled so that it does not fade, has a peak; and its height."""
    if not (isinstance(prior.form, Mixture) and isinstance(prior.k, Fraction)):
        raise Unproved("floats alone serve scale mixtures only")
    k = int(prior.k)
    curves = Curves(marginal := ScaleMixture(prior.form, k, problem), unchecked=True)
    farthest = (_FARTHEST * k) ** 0.5
    theta, height = peak_of(lambda x: curves.excess_risk(x) * (1 + x * x / k), k, farthest)
    if is_peak := 2 * theta < farthest:
        scale = 1 + theta * theta / k
        height = sharpened(marginal, theta, height / scale)[1] * scale
    return is_peak, height
