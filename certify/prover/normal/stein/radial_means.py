"""The choices for the rule `radial-means`, which leaves a spherical density few cells or none."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import sqrt

from certify.checker.algebra.walker import Intervals, enclose, value_at
from certify.checker.analysis import signs
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.radial import Radial
from certify.checker.normal.marginals.radial_profile import Profile, Y
from certify.checker.normal.stein import radial_means as rule
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import Unproved
from certify.claims.language.expr import ZERO
from certify.prover.choices import holds, short, step_of
from certify.prover.normal.stein.radial_cells import BITS
from certify.runtime.progress import note

#: The powers tried, as shares of the α for which the density falls like y^-α.
_SHARES = ("0", "1/8", "1/4", "1/2", "3/4", "7/8", "1")
#: Beyond this y the means cost more than cells and the rule `radial-tail`.
_MAX_INNER = 12_000
_FAR = [10**digits for digits in (5, 6, 8, 12, 24)]
_TRIES = 3


def step_by_means(marginal: Radial, start: Fraction) -> Step | None:
    """A step that proves the condition from a small s on, if one is found."""
    p = marginal.profile
    if p.upper is not None:
        return None
    note("closing the tail by the means of the density")
    with precision(BITS), suppress(Unproved):
        for a, lam in sorted(_choices(p))[:_TRIES]:
            step = _step(marginal, start, a, lam)
            if step and holds(rule.radial_means, marginal, step):
                return step
    return None


def _powers(p: Profile) -> set[Fraction]:
    """Those up to α. If a logarithm makes the fall steeper at first, also some beyond it."""
    steepness = -Y * rule.ratios(p).first
    limit = signs.limit(steepness, Y, None, 1)
    alpha = max(ZERO, limit if isinstance(limit, Fraction) else short(enclose(limit).upper, 24))
    found = {alpha * Fraction(share) for share in _SHARES}
    room, early = alpha * (2 * p.nu - 2 - alpha), value_at(steepness, Y, Fraction(_FAR[0])).lower
    if room > 0 and early > alpha + Fraction(1, 64):
        found |= {alpha + short(Fraction(sqrt(room) * share), 4) for share in (0.5, 0.8)}
    return found


def _choices(p: Profile) -> Iterator[tuple[int, Fraction]]:
    """Pairs of `inner` and `power`, such that u seems to be positive from there on."""
    rough = max([p.lower, *signs.singular_points(p.g, Y, p.lower, None)])
    if rough > _MAX_INNER:
        return
    points = [max(4, int(rough) + 2)]
    while points[-1] < _MAX_INNER:
        points.append(points[-1] * 5 // 4 + 1)
    values = {y: Intervals({Y: Interval.of(y)}) for y in reversed(points + _FAR)}
    for lam in _powers(p):
        u, inner = rule.source(p, lam), None
        for y, at_y in values.items():
            with precision(BITS + 3 * y.bit_length()):
                if not at_y(u).positive:
                    break
            inner = y
        if inner is not None and inner <= points[-1]:
            yield inner, lam


def _step(marginal: Radial, start: Fraction, a: int, lam: Fraction) -> Step | None:
    p = marginal.profile
    mean = marginal.series.whole_means(a + 1)[a]
    counts = range(min(4 * a + 4 * marginal.k + 200, rule.MAX_TERMS - 32))
    terms = a + 8
    while not rule.surplus(p, lam, a, terms, mean * 2).positive:
        terms += 4 + (terms - a) // 8
        if terms not in counts:
            return None
    terms += -terms % 32
    b = rule.coefficients(p, lam, marginal.series.whole_means(terms))
    starts = [start, *(short(start + Fraction(5, 4) ** n, 4) for n in range(48))]
    index = bisect_left(starts, True, key=lambda s: rule.adds_up(b, s))
    if index + 1 >= len(starts):
        return None
    first = starts[index + 1] if index else start
    return step_of("radial-means", from_=first, power=lam, inner=a, terms=terms, bits=BITS)
