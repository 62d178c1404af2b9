"""The search for bounds on the largest risk.

Floats find the peak, enclosures sharpen it, and the `risk` rule bounds the risk just above it.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from math import ceil, floor, log10, sqrt
from typing import NamedTuple

from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.problem import Problem
from certify.checker.normal.risk.bound import MayExceed, require_bounded
from certify.checker.normal.risk.growth import infinite, unbounded
from certify.checker.normal.risk.supremum import with_kappa
from certify.checker.normal.risk.unbiased import Cell, risk_cell
from certify.checker.normal.risk.witness import far_witness
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import Unproved
from certify.claims.language.expr import ZERO, log2
from certify.claims.normal.forms import Member
from certify.prover.choices import holds, short, step_of
from certify.prover.normal.curves import Curves
from certify.prover.normal.float_laws import stretch
from certify.prover.normal.risk import steps as risk
from certify.prover.normal.risk.search import search as search_minimax
from certify.prover.normal.risk.surveys import FARTHEST, last_above, peak_of, summit
from certify.prover.normal.risk.tails import germ_tail, is_light
from certify.prover.normal.risk.values import Evaluator
from certify.prover.normal.stein.cells import Fails
from certify.prover.normal.stein.search import steps_from

#: Beyond this ‖θ‖ the peak is taken to lie at infinity.
_FAR = 600
#: Up to about this ‖θ‖ the series of the risk is cheap.
_NEAR = 32
#: For the s at which the cells end, the steps that bound U from there on.
Tail = Callable[[Fraction], list[Step]]


class _NoRule(Unproved):
    """No rule bounds the risk at a large θ, however wide the gap."""


class Bound(NamedTuple):
    """A bound on the excess risk, where None is infinity, and the steps for it."""

    excess: Fraction | None
    steps: list[Step]


def search(prior: Member, problem: Problem | None, share: Fraction) -> tuple[Bound, Bound]:
    """A lower and an upper bound, which differ by `share` of the excess if that can be had."""
    marginal, endless = marginal_of(prior, problem), Bound(None, [])
    for rule in (infinite, unbounded):
        if holds(rule, marginal, step := step_of(rule.__name__)):
            return Bound(None, [step]), endless
    curves, lower = Curves(marginal), Bound(ZERO, [])
    if is_light(marginal):
        return _lower_alone(curves, share), endless
    theta, height, reach = _peak(curves)
    if _FAR < theta < height:  # The risk seems to grow without bound, and no rule shows that.
        return _lower_alone(curves, share), endless
    if height < 1e-9:
        with suppress(Unproved):
            verdict, steps = search_minimax(prior, problem)
            if verdict == "proved":
                return lower, Bound(ZERO, steps)
        (theta, height), reach = peak_of(curves.excess_risk, marginal.k), FARTHEST
    for gap in _gaps(share, Fraction(max(height, 0)), marginal):
        with suppress(Unproved):
            near = _nearer(curves, theta, height - float(gap) / 4)
            lower = _reached(marginal, near, gap) if height > 0 else lower
        try:
            return _close(prior, curves, reach, lower, gap)
        except _NoRule:
            break
        except Unproved:
            (theta, height), reach = peak_of(curves.excess_risk, marginal.k), FARTHEST
    return lower, endless


def _lower_alone(curves: Curves, share: Fraction) -> Bound:
    """The largest risk that is cheap to show, where no rule could give an upper bound."""
    marginal = curves.marginal
    reach = 2 * sqrt(curves.k) + (_NEAR if marginal.problem.is_plain else 4)
    while reach < _FAR / 2 and curves.excess_risk(reach) <= 0:
        reach *= 2
    theta, height = peak_of(curves.excess_risk, curves.k, reach)
    gap, found = _gaps(share, Fraction(max(height, 0)), marginal)[1], Bound(ZERO, [])
    if marginal.problem.is_plain:
        with suppress(Unproved):
            found = _far(marginal, short(Fraction(16 * reach), 4), max(0, 4 - log2(gap)))
    if height > (found.excess or 0):
        with suppress(Unproved):
            found = _reached(marginal, theta, max(gap, short(Fraction(height / 32), 2)))
    return found


def _nearer(curves: Curves, theta: float, height: float) -> float:
    """Where only the series serves, a θ to stand for a peak at infinity: the first that high."""
    if theta <= _FAR or curves.marginal.problem.is_plain:
        return theta
    places = (_FAR / 2**i for i in range(4, -1, -1))
    return next((x for x in places if curves.excess_risk(x) >= height), _NEAR)


def _peak(curves: Curves) -> tuple[float, float, float]:
    """Its place and height, and how far was looked: only nearby if the risk has faded by then."""
    near = 12 * (sqrt(curves.k) + 4)
    has_faded = abs(curves.excess_risk(near)) < abs(curves.excess_risk(near / 2)) / 3
    reach = near if has_faded else FARTHEST
    return (*peak_of(curves.excess_risk, curves.k, reach), reach)


def _gaps(share: Fraction, height: Fraction, marginal: Marginal) -> list[Fraction]:
    """Distances between the bounds: one that shows the excess, and the widest that will do."""
    widest = share * (marginal.k + height) / 2
    sharp = max(share * height, widest / 2**10)
    if not marginal.problem.is_plain:  # Each bit costs cells in a heavy tail.
        sharp = min(widest, 8 * sharp)
    return [short(sharp, 2), short(widest, 2)]


def _reached(marginal: Marginal, theta: float, gap: Fraction) -> Bound:
    """The risk at the top of the peak that lies near θ."""
    accuracy = max(0, 4 - log2(gap))
    if theta > _FAR and marginal.problem.is_plain:
        with suppress(Unproved):
            return _far(marginal, short(Fraction(theta), 4), accuracy)
    theta = min(theta, _FAR)
    reach = (0.05 + theta / 500) * (theta < _FAR)
    ends = (short(Fraction(x), 16) if x > 0 else ZERO for x in (theta - reach, theta + reach))
    risks, steps = Evaluator(marginal, accuracy).table(low := next(ends), high := next(ends))

    @cache
    def value(x: Fraction) -> Fraction:
        with precision(steps[-1].bits):
            return risks.excess(x * x / 2).lower

    best = summit(value, low, high, gap / 16)
    step = Step(steps[-1].data | step_of("risk-at", theta=best).data)
    return Bound(max(ZERO, value(best) - gap / 32), [*steps[:-1], step])


def _far(marginal: Marginal, theta: Fraction, accuracy: int) -> Bound:
    rate, step = theta * theta / 2, step_of("far-witness", theta=theta)
    start, stop = (risk.edge(marginal.problem, rate, side, accuracy + 40) for side in (-1, 1))
    cover = risk.Cover(marginal, start, accuracy + 4)
    cover.extend(stop)
    excess = far_witness(marginal, cover.cells, step).lower - Fraction(1, 2**accuracy)
    return Bound(max(ZERO, excess), [*cover.steps, step])


def _close(
    prior: Member, curves: Curves, reach: float, lower: Bound, gap: Fraction
) -> tuple[Bound, Bound]:
    """Prove an upper bound next to the lower. Where that fails, the lower one may rise."""
    unit = Fraction(10) ** floor(log10(gap / 8))
    for attempt in range(3):
        excess = ((lower.excess or ZERO) + gap) // unit * unit
        try:
            return lower, Bound(
                excess, _below(prior, curves, reach, excess, 6 * attempt - log2(gap))
            )
        except MayExceed as doubt:
            other = _reached(curves.marginal, sqrt(2 * doubt.rate), gap)
            lower = max(lower, other, key=lambda bound: bound.excess or ZERO)
    raise Unproved("could not bound the risk from above")


class _Lowered(risk.Cover):
    """Cells of U less a constant."""

    excess = ZERO

    def _is_easy(self) -> bool:
        return True

    def _cell(self, step: Step) -> Cell:
        cell = risk_cell(self.marginal, step)
        return cell._replace(excess=cell.excess - self.excess)


def _below(
    prior: Member, curves: Curves, reach: float, excess: Fraction, smallness: int
) -> list[Step]:
    marginal, accuracy = curves.marginal, max(0, smallness) + 8
    high = last_above(lambda s: curves.estimate(s) - float(excess), marginal.k, reach)
    if high / stretch(marginal.problem) > _FAR**2:
        raise Unproved("the risk is too close to its bound at a large θ")
    step, start, stop = risk.plan(marginal.problem, ZERO, high, accuracy)
    far, tail = _tail(prior, marginal, excess, stop)
    with precision(step.bits):
        cover = _Lowered(marginal, risk.head_of(marginal, start, accuracy), accuracy, -accuracy - 4)
    cover.excess = excess
    cover.extend(stop)
    cover.extend(far, sign=-1)
    step = _with_few_terms(marginal, cover.cells, step, high)
    return [*cover.steps, step, *tail(cover.end)]


def _with_few_terms(marginal: Marginal, cells: list[Cell], step: Step, high: Fraction) -> Step:
    """The `risk` step, verified, for a function that is positive only up to s = `high`.

    With an unknown variance the planned terms reach far, and far fewer mostly suffice.
    """
    last = ceil(high / stretch(marginal.problem) * Fraction(5, 4))
    with precision(step.bits):
        if marginal.problem.terms.df is not None and 3 * last < 2 * step.number("last"):
            shorter = Step(step.data | {"last": str(last)})
            with suppress(Unproved):
                require_bounded(marginal, cells, shorter)
                return shorter
        require_bounded(marginal, cells, step)
    return step


def _always(steps: list[Step]) -> Tail:
    return lambda end: steps


def _tail(
    prior: Member, marginal: Marginal, excess: Fraction, start: Fraction
) -> tuple[Fraction, Tail]:
    """How far the cells must reach, and what follows them."""
    if isinstance(marginal, Formula):
        with suppress(Unproved):
            far, step = germ_tail(marginal, excess, start)
            return far, _always([step])
    for far in (start, 16 * start):
        with suppress(Fails, Unproved):
            if not risk.estimate(marginal, far * 2**24, 4)[0].positive:
                steps = steps_from(far, prior, marginal)
                if isinstance(marginal, Formula):  # Its steps start just where the cells end.
                    return far, partial(steps_from, prior=prior, marginal=marginal)
                return far, _always(steps)
    if not isinstance(marginal, ScaleMixture):
        failure = Unproved if isinstance(marginal, Formula) else _NoRule
        raise failure("no rule bounds the risk at a large θ for this prior")
    return _looser(prior, marginal, excess, start)


def _looser(
    prior: Member, marginal: Marginal, excess: Fraction, start: Fraction
) -> tuple[Fraction, Tail]:
    far = start * 2**24
    above = max(ZERO, (risk.estimate(marginal, far, 8)[0] / (2 * marginal.ratio_at(far))).upper)
    for room in (short(factor * (above + 1), 4) for factor in (Fraction(5, 4), 4, 32)):
        far, kappa = start, marginal.k + room
        while (marginal.ratio_at(far) * (3 * room) - excess).positive:
            if (far := short(2 * far, 4)) > start * 2**60:
                raise Unproved("the estimate of the risk does not fade")
        with suppress(Fails, Unproved):
            loose = marginal_of(prior, with_kappa(marginal.problem, kappa))
            steps = [step_of("looser", value=kappa, proof=steps_from(far, prior, loose))]
            break
    else:
        raise Unproved("could not bound Q for large s")
    return far, _always(steps)
