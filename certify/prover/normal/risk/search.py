"""The search for minimaxity: Stein's condition if it holds, and otherwise the risk itself.

The risk is a local average of U, so it can exceed k only near a failure of the condition. Floats
explore each failure in turn, until one yields a witness or the condition holds beyond the last.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import frexp, sqrt

from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.problem import Problem
from certify.checker.normal.risk.bound import MayExceed
from certify.claims.certificate import Step
from certify.claims.errors import Unproved
from certify.claims.language.expr import log2
from certify.claims.normal.forms import Given, Member, Shrinking
from certify.prover.choices import Proof, approximately, holds, short, step_of
from certify.prover.normal.curves import Curves, point_values
from certify.prover.normal.float_laws import stretch
from certify.prover.normal.risk import modelled
from certify.prover.normal.risk import steps as risk
from certify.prover.normal.risk.peaks import FLOAT_BITS, hump_of
from certify.prover.normal.stein.cells import Fails
from certify.prover.normal.stein.search import steps_from
from certify.runtime.progress import note

_ACCURACIES = (6, 12, 22, 40, 72, 128, 224)
_MAX_FAILURES = 12
#: Beyond this s, U is sampled directly, as it hardly changes over the spread of ‖X‖²/2.
_FAR = 10**6
#: Beyond this s, a scale mixture has a cheaper far witness than any other.
_CHEAPER_FAR = 2000


def search(prior: Member, problem: Problem | None = None) -> Proof:
    marginal = marginal_of(prior, problem, searching=True)
    if isinstance(prior.form, Given | Shrinking):
        from certify.checker.normal.risk.growth import infinite

        if holds(infinite, marginal, step := step_of("infinite")):
            return "refuted", [step]
    if isinstance(prior.form, Shrinking) and (steps := _without_identity(marginal)):
        return "refuted", steps
    curves, start, seeds = Curves(marginal), Fraction(0), []
    for _ in range(_MAX_FAILURES):
        try:
            tail = steps_from(start, prior, marginal)
            break
        except Fails as failure:
            seed = failure.s
        except Unproved:
            if (found := _first_failure(curves, start)) is None:
                raise
            seed = found
        if (bits := risk.estimate(marginal, seed, 10)[1]) > curves.bits:
            curves = Curves(marginal, bits)
        with suppress(Unproved):
            if steps := _witness_near(curves, seed):
                return "refuted", steps
        start = _end_of_failure(curves, seed)
        seeds.append(seed)
    else:
        raise Unproved(f"Stein's condition fails again and again, up to s = {approximately(start)}")
    if not seeds:
        return "proved", tail
    verdict, steps = _settle(curves, min(seeds), start)
    if verdict == "refuted":
        return verdict, steps
    reached = steps[-2].number("to")
    if isinstance(prior.form, Given | Shrinking):  # Its steps start just where the cells end.
        return verdict, steps + steps_from(reached, prior, marginal)
    return verdict, steps + [s for s in tail if s.rule != "cell" or s.number("to") >= reached]


def _without_identity(marginal: Marginal) -> list[Step]:
    """A refutation of an estimator for which U is not unbiased; no steps for any other."""
    from certify.checker.normal.marginals.shrinker import require_tame

    try:
        require_tame(marginal)
    except Unproved:
        for theta in (0, 2, 4, 8, 16, 32):
            with suppress(Unproved):
                return modelled.witness(marginal, Fraction(theta), 4, _ACCURACIES[0])
        raise
    return []


def _radii(start: float, stop: float) -> Iterator[float]:
    """Values of s, close enough together to show any feature of the risk."""
    u = sqrt(2 * start)
    while u * u < 2 * stop:
        u += max(0.2, u / 100)
        yield u * u / 2


def _first_failure(curves: Curves, start: Fraction) -> Fraction | None:
    """A point beyond `start` at which U seems positive."""
    points = _radii(float(min(start, Fraction(_FAR))), min(_FAR, 4096 * curves.k))
    return next((short(Fraction(s), 20) for s in points if curves.estimate(s) > 0), None)


def _end_of_failure(curves: Curves, seed: Fraction) -> Fraction:
    """A point a little beyond the failure at `seed`, where U no longer seems positive."""
    s, step = seed, risk.spread(seed) / 8
    while log2(s) < max(0, log2(seed)) + 12:
        s, step = short(s + step, 10 + max(0, log2(s)) // 2), step * Fraction(3, 2)
        if not point_values(curves.marginal, s, curves.bits)[1].positive:
            return s
    raise Unproved(
        f"Stein's condition fails from ‖x‖²/2 = {approximately(seed)} on, but the risk could not "
        "be shown to exceed k"
    )


def _witness_near(curves: Curves, seed: Fraction) -> list[Step]:
    """A refutation from the failure at `seed`; no steps if the risk seems to stay below k."""
    note(f"looking for a risk above k near s = {approximately(seed)}")
    if not curves.marginal.problem.is_plain:
        return modelled.witness_near(curves, seed)
    if seed > (_CHEAPER_FAR if isinstance(curves.marginal, ScaleMixture) else _FAR):
        steps = _far_witness(curves.marginal, seed)
        if steps or seed > _FAR:
            return steps
    low, half = float(seed), curves.k / 2
    while low > max(half, float(seed) / 4) and curves.estimate(low) > 0:
        low *= 0.9
    best, theta, since = 0.0, 0.0, 0.0
    for s in _radii(max(0.0, low - 2 * sqrt(low)), 4 * _FAR):
        here = sqrt(2 * max(0.0, s - half))
        value = curves.excess_risk(here)
        if value > best:
            best, theta, since = value, here, since or s
        behind = s - sqrt(s)
        passed = behind > max(float(seed), half) and curves.estimate(behind) < 0 and value < 0
        if passed or (best and (value < best or s > since + min(since, 8 * sqrt(since)))):
            break
    else:
        return _far_witness(curves.marginal, Fraction(_FAR))
    if not best:
        return []
    rounded = (short(Fraction(theta), bits) if theta else Fraction(0) for bits in range(2, 64, 3))
    choice = next(x for x in rounded if curves.excess_risk(float(x)) > 0.95 * best)
    for accuracy in _ACCURACIES[1:4]:
        with suppress(Unproved):
            return risk.witness(curves.marginal, choice, -frexp(best)[1], accuracy)
    return []


def _far_witness(marginal: Marginal, seed: Fraction) -> list[Step]:
    accuracy = _ACCURACIES[1]
    # In a high dimension, only at a huge θ is Q flat enough for one cell of order 0.
    huge = [(100 * marginal.k) ** 2 / seed] * (marginal.k > _CHEAPER_FAR and seed < _FAR)
    for factor in (*huge, *map(Fraction, ("2", "5/4", "1", "4/5", "16", "1024"))):
        theta = risk.radius(seed * factor, 8)
        value = risk.estimate(marginal, theta * theta / 2 + Fraction(marginal.k, 2), 4)[0]
        if value.positive:
            with suppress(Unproved):
                return risk.witness(marginal, theta, -value.magnitude, accuracy, far_only=True)
    return []


def _settle(curves: Curves, seed: Fraction, high: Fraction) -> Proof:
    """Bound the risk ever more sharply, or find the θ at which it cannot be bounded."""
    marginal = curves.marginal
    if high / stretch(marginal.problem) > risk.MAX_SERIES_RATE:
        raise Unproved(f"the risk near ‖θ‖²/2 = {approximately(seed)} is too close to k to settle")
    peak = hump_of(curves, high)
    if peak and peak.height > 0:
        theta = short(Fraction(peak.place), 4 + peak.bits // 2) if peak.place else Fraction(0)
        with suppress(Unproved):
            smallness = -frexp(peak.height)[1]
            return "refuted", risk.witness(marginal, theta, smallness, max(12, peak.bits - 2))
    try:
        low = risk.first_doubt(marginal, seed)
    except Unproved:  # U may have a pole at 0 that is too narrow for floats to notice.
        for smallness in (32, 128, 512):
            with suppress(Unproved):
                return "refuted", modelled.witness(marginal, Fraction(0), smallness, _ACCURACIES[1])
        raise
    first = peak.bits + 2 if peak and peak.bits > 7 else _ACCURACIES[0]
    for accuracy in (first, *(x for x in _ACCURACIES if x > first)):
        try:
            return "proved", risk.bound(marginal, low, high, accuracy)
        except MayExceed as doubt:
            theta = risk.radius(doubt.rate, accuracy)
            trouble = f"the risk near ‖θ‖ = {approximately(theta)} is too close to k to settle"
            if not (peak and peak.height < 0 and accuracy == first < FLOAT_BITS):
                with suppress(Unproved):
                    return "refuted", modelled.witness(marginal, theta, accuracy, accuracy)
        except Unproved as error:
            trouble = str(error)
    raise Unproved(trouble)
