"""The search for Stein's condition, for a marginal that is given as an expression."""

from contextlib import suppress
from fractions import Fraction

from certify.checker.marginals.given import Formula
from certify.claims.certificate import Step
from certify.claims.errors import Imprecise, Unproved
from certify.claims.forms import S
from certify.prover.cells import probe
from certify.prover.choices import approximately
from certify.prover.cover import Goal, Violated, find_cover


def steps_from(start: Fraction, marginal: Formula) -> list[Step]:
    """Steps that prove the condition for all s ≥ start. Raises `Fails` at a witness there."""
    try:
        return find_cover(marginal.margin, Goal(S, start, None, False, {}))
    except Violated as found:
        s, least = found.point, found.bits
    if not isinstance(s, Fraction):
        raise Unproved("the condition seems to fail, but no rational witness was found")
    for bits in (least, 2 * least, 4 * least, 16 * least):
        with suppress(Imprecise):
            probe(marginal, s, min(bits, 8000))
    raise Unproved(f"the condition seems to fail at s = {approximately(s)}, but very narrowly")
