"""The search for a claim about the predictive density: over its family, or for a θ that refutes."""

from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import ceil, exp, floor, log, sqrt

from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.comparing.prediction import both_ends, log_mean, marginal_at
from certify.checker.normal.families.region import Region
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.proof import Point
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, precision
from certify.claims.errors import Unproved
from certify.claims.language.expr import ZERO, log2
from certify.claims.normal.prediction import Prediction
from certify.prover.choices import Proof, short, step_of
from certify.prover.normal.comparing import ranges
from certify.prover.normal.curves import Curves
from certify.prover.normal.families.search import search as search_family
from certify.prover.normal.risk import steps as risk
from certify.prover.normal.risk.surveys import Curve, lengths
from certify.prover.normal.risk.values import MAX_RATE

#: The nodes and weights of Gauss's rule with three points on [0, 1].
_GAUSS = ((0.1127016654, 5 / 18), (0.5, 8 / 18), (0.8872983346, 5 / 18))


def search(claim: Prediction) -> Proof:
    if claim.about.kind == "stein":
        return search_family(claim.family)
    try:
        verdict, steps = search_family(claim.family._replace(kind="stein"))
        if verdict == "proved":
            return verdict, steps
        reason = "Stein's condition fails for some of the variances involved"
    except Unproved as error:
        reason = str(error)
    if steps := ranges.counterexample(Region.whole(claim.about), partial(_refute, claim)):
        return "refuted", steps
    with suppress(Unproved):
        verdict, steps = search_family(claim.family)
        if verdict == "proved":
            return verdict, steps
    raise Unproved(f"{reason}, but no θ was found at which the predictive risk is too large")


def excess_curve(claim: Prediction, point: Point) -> Curve:
    """In floats: the integral over log c of half the excess risk at √c·θ, for the member c."""
    span, nodes = log(1 + 1 / claim.variance), []
    panels = ceil(span / 2)
    for place, weight in ((i + x, w) for i in range(panels) for x, w in _GAUSS):
        c = short(Fraction(exp(span * place / panels)), 30)
        nodes.append((sqrt(c), weight * span / panels / 2, Curves(marginal_at(claim, point, c))))
    return lambda theta: sum(w * curves.excess_risk(root * theta) for root, w, curves in nodes)


def _refute(claim: Prediction, point: Point) -> Proof:
    curve, best, theta, since = excess_curve(claim, point), 0.0, ZERO, ZERO
    for x in lengths(int(point["k"])):
        here = short(Fraction(x), 5) if x else ZERO
        if here * here * (1 + 1 / claim.variance) > 2 * MAX_RATE:
            break
        value = curve(float(here))
        if best and (value < best or here > 3 * since / 2 + 2):
            break
        if value > best:
            best, theta, since = value, here, since if best else here
    for extra in (8, 20) if best else ():
        with suppress(Unproved):
            accuracy = extra + max(0, -log2(Fraction(best)))
            excess, steps = excess_at(both_ends(claim, point), theta, accuracy)
            if excess.lower > Fraction(best) / 2:
                return "refuted", steps
    raise Unproved("the predictive risk was not seen to be too large")


def excess_at(
    ends: list[tuple[Fraction, Marginal]], theta: Fraction, accuracy: int
) -> tuple[Interval, list[Step]]:
    """The predictive risk less the flat prior's, to about 2^-accuracy, and the steps for that."""
    (first, steps), (second, more) = (_mean(marginal, c, theta, accuracy) for c, marginal in ends)
    with precision(accuracy + DEFAULT_BITS):
        return first - second, steps + more


def _mean(
    marginal: Marginal, c: Fraction, theta: Fraction, accuracy: int
) -> tuple[Interval, list[Step]]:
    rate = c * theta * theta / 2
    accuracy += log2(rate + marginal.k)
    depth = 0.7 * accuracy + 4
    start, stop = (risk.edge(marginal.problem, rate, side, depth + 8) for side in (-1, 1))
    cover = risk.Cover(marginal, start, accuracy, -accuracy - 8)
    cover.extend(stop)
    reach = sqrt(2 * depth * rate)
    step = step_of(
        "log-mean",
        theta=theta,
        first=max(0, floor(rate - reach)),
        last=ceil(rate + reach + depth / 2) if rate else 0,
        order=risk.order_for(accuracy),
        bits=risk.bits_for(accuracy + 24),
    )
    with precision(step.bits):
        return log_mean(c, marginal, cover.cells, step), [*cover.steps, step]
