"""Stein's condition for a marginal that is given as an expression."""

from fractions import Fraction

from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.marginals.kummer import Kummer
from certify.checker.normal.stein import stretches
from certify.claims.certificate import Step
from certify.claims.errors import Unproved, require
from certify.claims.language.expr import ONE, ZERO, Call, factors_of, power, variables
from certify.claims.normal.forms import Mixture, Part, S, T


def require_holds_from(start: Fraction, marginal: Formula, steps: list[Step]) -> None:
    """Verify N ≥ 0 for s > start, apart from finitely many points, and that G′ never jumps up."""
    rising = any(jump > 0 for s, jump in marginal.kinks.items() if s >= start)
    require(not rising, "the slope of the marginal falls at each kink")
    if not steps or steps[0].rule != "beta":
        from certify.checker.inequality import cover

        cover.require_cover(marginal.margin, S, start, None, steps)
        return
    steps[0].keys()
    if not (found := as_beta(marginal)):
        raise Unproved("the beta rule needs a multiple of hyp1f1(a, b, -c*s) with 0 < a < b")
    kummer, scale = found
    stretches.require_cover((stretches.apply(kummer, step) for step in steps[1:]), start * scale)


def as_beta(marginal: Formula) -> tuple[Kummer, Fraction] | None:
    """A marginal K of the beta family and a c > 0 such that G(s) is a multiple of K(c·s)."""
    varying = [factor for factor in factors_of(marginal.G0)[1] if variables(*factor)]
    f, exponent = varying[0] if len(varying) == 1 else (None, None)
    if not (isinstance(f, Call) and f.name == "hyp1f1" and exponent == 1):
        return None
    alpha, top, scale = f.args[0], f.args[1], -f.args[2] / S
    if not (isinstance(alpha, Fraction) and isinstance(top, Fraction) and 0 < alpha < top):
        return None
    if not (isinstance(scale, Fraction) and scale > 0):
        return None
    a, b = alpha - Fraction(marginal.k, 2), top - alpha
    form = Mixture((Part(power(T, a - 1) * power(1 - T, b - 1), ZERO, ONE),))
    return Kummer(form, marginal.k, a, b), scale
