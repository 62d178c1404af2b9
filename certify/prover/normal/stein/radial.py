"""The search for any spherical prior: close the tail, look for a witness, then cover the rest."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import floor

from certify.checker.algebra.germ import Germs
from certify.checker.algebra.monomial import UNIT
from certify.checker.algebra.walker import enclose
from certify.checker.normal.marginals.radial import Radial
from certify.checker.normal.marginals.radial_profile import Y, root_above
from certify.checker.normal.stein.radial_tail import margin_germ, slope
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import Imprecise, Unproved
from certify.claims.language.expr import Expr, exact, log2
from certify.prover.choices import approximately, short, step_of
from certify.prover.normal.stein.cells import cover, look_far, probe
from certify.prover.normal.stein.radial_cells import BITS, radial_cover
from certify.prover.normal.stein.radial_means import step_by_means
from certify.runtime.progress import note

#: The tail's degree and terms, and how far its root lies from 1, from the cheapest choice on.
_CHOICES = ((10, 6, 2), (16, 10, 3), (16, 10, 2))
_MAX_DIGITS = 64
_NEAR_EDGE = 10_000


def steps_from(start: Fraction, marginal: Radial) -> list[Step]:
    if marginal.flat:
        return [step_of("radial-tail")]
    closing = step_by_means(marginal, start)
    for s in _likely_witnesses(marginal):
        if closing is None or s + start < closing.number("from"):
            note(f"looking for a witness at s = {approximately(s)}")
            with suppress(Imprecise):
                probe(marginal, s + start, BITS)
    try:
        closing = closing or _closing_step(marginal, start)
    except Unproved:
        look_far(marginal, max(start, Fraction(marginal.k, 2)))
        with suppress(Unproved):  # A failure may hide between the far points.
            cover(marginal, start, 4096 * (start + marginal.k))
        raise
    return [*radial_cover(marginal, start, closing.number("from")), closing]


def _likely_witnesses(marginal: Radial) -> Iterator[Fraction]:
    """A few small s, and some at which a bounded support makes Q exceed k."""
    yield from (Fraction(marginal.k * n, 4) for n in (1, 3, 5, 8, 12))
    if (edge := marginal.profile.upper) is not None:
        if edge < _NEAR_EDGE:
            yield Fraction((root_above(edge) + 1) ** 2 + 3 * marginal.k)
        yield short(512 * (edge + marginal.k), 3)


def _decay(derived: Expr) -> Fraction:
    """A γ such that the expression is O(y^-γ), close to the largest."""
    for bits in (16, 64, 256, 1024):
        with suppress(Imprecise):
            terms = Germs(Y, None, 1, Fraction(1, 2**bits), 8)(derived).terms
            m = terms[0][0] if terms else UNIT
            if m.inner:
                break
            if isinstance(m.p, int | Fraction) and m.q == m.r == 0:
                return Fraction(m.p)
            return Fraction(floor(enclose(exact(m.p)).lower * 8) - 1, 8)
    raise Unproved("the density does not behave like a power of r for large r")


def _closing_step(marginal: Radial, start: Fraction) -> Step:
    """A step that proves the condition for all large s, from about the least start that it can."""
    p = marginal.profile
    if p.upper is not None:
        raise Unproved("the support is bounded, so Q is unbounded, but no witness was found")
    least = max(2, log2(4 * max(start, p.lower) + 1) * 3 // 10)
    digits, best = least + _MAX_DIGITS, None
    for degree, terms, shift in _CHOICES:
        decay = _decay(slope(p.g, degree))
        root = 1 - Fraction(1, 2 ** max(2, log2(decay) - shift))
        closes = partial(_closes, marginal, root=root, degree=degree, decay=decay, terms=terms)
        # Walk up from the least start with growing strides, then halve the last stride.
        low, stride = least if best is None or closes(digits - 1) else digits, 1
        while digits - low > 1:
            middle = min(low + stride, (low + digits) // 2)
            if step := closes(middle):
                digits, best = middle, step
            else:
                low, stride = middle, 2 * stride
        if digits <= least + 4:  # A few more decades of cells cost less than a higher degree.
            break
    if best is None:
        raise Unproved("could not close the tail, the stretch of all large radii")
    return best


def _closes(marginal: Radial, digits: int, **choices: object) -> Step | None:
    """The tail step from s = 10^digits with these choices, if it holds."""
    note(f"closing the tail from s = 1e{digits}")
    step, sign = step_of("radial-tail", from_=10**digits, **choices), 0
    with precision(step.bits), suppress(Unproved):
        sign = margin_germ(marginal, step).sign()
    if sign < 0:
        raise Unproved("the condition fails at all large radii, but no witness was found")
    return step if sign else None
