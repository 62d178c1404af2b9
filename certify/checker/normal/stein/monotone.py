"""The rule `monotone`. For a beta prior, it needs no analysis and loads none."""

from fractions import Fraction

from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.kummer import Kummer
from certify.claims.certificate import Step


def monotone(marginal: Marginal, step: Step) -> tuple[Fraction, None]:
    """The shape of ψ on the whole support gives the condition for every s."""
    step.keys("tau", "lo", "hi", optional=["rise"])
    bounds = tuple(step.number(key) for key in ("tau", "lo", "hi"))
    if not isinstance(marginal, Kummer) or bounds != marginal.falling_shape or "rise" in step.data:
        from certify.checker.normal.stein import cell, shape, tail

        shape.require_monotone(tail.cases_of(marginal), cell.as_mixture(marginal).form, step)
    return Fraction(0), None
