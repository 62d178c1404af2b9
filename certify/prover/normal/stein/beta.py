"""The search for the beta family: barriers between the roots of the cubic P, and a cell at each.

The margin, suitably weighted, is monotone between those roots. So it is enough to close in on
each root until a cell bridges it or a witness turns up, however thin the margin is there.
"""

from fractions import Fraction

from certify.checker.normal.marginals.kummer import Kummer
from certify.checker.normal.stein.barrier import barrier, cubic, ratio
from certify.checker.normal.stein.cell import cell
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, MAX_BITS, precision
from certify.claims.errors import Unproved
from certify.claims.language.expr import log2, size_in_bits
from certify.prover.choices import approximately, holds, short, step_of
from certify.prover.normal.stein.cells import origin_of, probe
from certify.runtime.progress import note

_MAX_SIZE = 7000
#: Once the ends of a bracket share this many bits, a secant is better than halving.
_SECANT_BITS = 16


def steps_from(start: Fraction, marginal: Kummer) -> list[Step]:
    if shape := marginal.falling_shape:
        tau, lo, hi = shape
        return [step_of("monotone", tau=tau, lo=lo, hi=hi)]
    steps = [step_of("origin")] if start < origin_of(marginal) else []
    start = max(start, origin_of(marginal))
    whole = step_of("barrier", from_=start, to=None)
    if holds(barrier, marginal, whole):
        return [*steps, whole]

    from certify.prover.arb.roots import roots_between

    bits = _bits_for(marginal, start)
    with precision(bits):
        top = ratio(marginal, start)[1]
    _settle(marginal, start, bits)
    bridges = [_bridge(marginal, start, root, bits) for root in roots_between(cubic(marginal), top)]
    if next((c for c in cubic(marginal) if c), 0) < 0:
        _look_beyond(marginal, bridges[-1].number("to") if bridges else start, bits)
    reached, reached_bits = start, bits
    for bridge in bridges:
        if reached < bridge.number("from"):
            needed = max(reached_bits, bridge.bits)
            steps.append(step_of("barrier", from_=reached, to=bridge.number("from"), bits=needed))
        steps.append(bridge)
        reached, reached_bits = bridge.number("to"), bridge.bits
    return [*steps, step_of("barrier", from_=reached, to=None, bits=reached_bits)]


def _bits_for(marginal: Kummer, start: Fraction) -> int:
    return DEFAULT_BITS + log2(start) // 16 * 32 + log2(1 + 1 / marginal.b) // 16 * 32


def _settle(marginal: Kummer, s: Fraction, bits: int) -> int:
    """The precision at which the margin at s is clearly positive. Raises `Fails` if negative."""
    while probe(marginal, s, bits).accuracy < 24 and bits < MAX_BITS:
        bits = min(2 * bits, MAX_BITS)
    return bits


def _bridge(marginal: Kummer, start: Fraction, root: tuple[Fraction, Fraction], bits: int) -> Step:
    """A cell around the s at which r(s) is the root, given by its two bounds."""

    def is_before(s: Fraction, bits: int) -> bool:
        with precision(bits):
            return ratio(marginal, s)[0] > root[1]

    s0, s1 = start, max(2 * start, short(marginal.alpha / root[0], 8))
    while is_before(s1, bits + log2(s1)):
        s0, s1 = s1, 2 * s1
    base = bits + log2(s1) // 16 * 32
    while (needed := base + max(0, log2(s1 / (s1 - s0))) // 32 * 32) <= MAX_BITS:
        step = step_of("cell", from_=s0, to=s1, order=0, bits=needed)
        if holds(cell, marginal, step) and 4 * (s1 - s0) < s1:
            return step
        note(f"closing in on s = {approximately(s0)} at {needed} bits")
        known = log2(s1 / (s1 - s0))
        sharper = min(needed + known // 64 * 32, MAX_BITS)
        with precision(sharper):
            points = _secant(marginal, s0, s1, root[0]) if known > _SECANT_BITS else []
        for point in [*points, short((s0 + s1) / 2, 5 + known)]:
            if s0 < point < s1:
                probe(marginal, point, sharper)
                s0, s1 = (point, s1) if is_before(point, sharper) else (s0, point)
    raise Unproved(f"the margin near ‖x‖²/2 = {approximately(s0)} is too thin to settle")


def _secant(marginal: Kummer, s0: Fraction, s1: Fraction, root: Fraction) -> list[Fraction]:
    """Two points that likely hold the root's s between them, and share a quarter more digits."""
    left, right = (ratio(marginal, s)[0] for s in (s0, s1))
    if left <= right:
        return []
    guess, known = s0 + (s1 - s0) * (left - root) / (left - right), log2(s1 / (s1 - s0))
    gap = (s1 - s0) / 2 ** (known // 4)
    return [short(s, 5 + known * 5 // 4) for s in (guess - gap, guess + gap) if s > 0]


def _look_beyond(marginal: Kummer, s: Fraction, bits: int) -> None:
    """P < 0 for all large s, so the condition fails there. Raise `Fails` at a witness."""
    bits += sum(size_in_bits(x) for x in (marginal.a, marginal.b)) // 32 * 32
    while log2(s) < _MAX_SIZE:
        s = short(s * (2 if log2(s) < 24 else s), 4)
        probe(marginal, s, min(bits + log2(s) // 32 * 32, MAX_BITS))
    raise Unproved("the condition fails only at radii too large to write down")
