"""The search for Stein's condition, for a marginal that is given as an expression."""

from contextlib import suppress
from fractions import Fraction
from typing import NoReturn

from certify.checker.algebra.walker import enclose
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.stein.given import as_beta
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, MAX_BITS, precision
from certify.claims.errors import Imprecise, Unproved
from certify.claims.language.expr import Expr
from certify.claims.normal.forms import S
from certify.prover.choices import approximately, step_of
from certify.prover.normal.stein.cells import Fails, probe


def steps_from(start: Fraction, marginal: Formula) -> list[Step]:
    """Steps that prove the condition for all s ≥ start. Raises `Fails` at a witness there."""
    if found := as_beta(marginal):
        from certify.prover.normal.stein import beta

        kummer, scale = found
        try:
            return [step_of("beta"), *beta.steps_from(start * scale, kummer)]
        except Fails as failure:
            _fail_near(marginal, failure.s / scale, failure.step.bits)
    return _covered_from(start, marginal)


def _covered_from(start: Fraction, marginal: Formula) -> list[Step]:
    from certify.checker.normal.marginals.shrinker import Shrinker
    from certify.prover.inequality.cover import Goal, Violated, find_cover
    from certify.prover.normal.kinks import holes_of

    # Over one denominator, the formula for an estimator would seem to vanish at each kink.
    has_kink = isinstance(marginal, Shrinker) and bool(holes_of(marginal))
    try:
        steps = find_cover(marginal.margin, Goal(S, start, None, False, {}), has_kink)
    except Violated as violated:
        _fail_near(marginal, violated.point, violated.bits)
    for s, jump in marginal.kinks.items():
        if jump > 0 and s >= start:
            raise Fails(s, DEFAULT_BITS)
    return steps


def _fail_near(marginal: Formula, point: Expr, least: int) -> NoReturn:
    for bits in (min(least * factor, MAX_BITS - 32) for factor in (1, 2, 4, 16)):
        with precision(bits):
            s = point if isinstance(point, Fraction) else enclose(point).lower
        with suppress(Imprecise):
            probe(marginal, s, bits)
    raise Unproved(f"the condition seems to fail at s = {approximately(s)}, but very narrowly")
