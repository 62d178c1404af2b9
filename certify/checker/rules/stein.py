"""Stein's condition for one prior: steps that cover [0, ∞), or one witness."""

from collections.abc import Iterable
from fractions import Fraction
from importlib import import_module

from certify.checker.marginals import marginal_of
from certify.checker.marginals.base import Marginal
from certify.checker.rules.cell import witness
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import Malformed, Unproved, require
from certify.claims.forms import Given, Member
from certify.claims.syntax import excerpt, number_text

#: A closed stretch of s on which the condition holds. None is infinity.
Stretch = tuple[Fraction, Fraction | None]

#: Each rule is a function (marginal, step) → stretch, in the module named here.
_RULES = {
    "origin": "cell",
    "cell": "cell",
    "barrier": "barrier",
    "monotone": "tail",
    "tail": "tail",
    "radial-tail": "radial_tail",
}


def verify(prior: Member, verdict: str, steps: list[Step]) -> str:
    marginal = marginal_of(prior)
    if verdict == "proved":
        require_holds_from(Fraction(0), prior, marginal, steps)
        return ""
    require([step.rule for step in steps] == ["witness"], "the refutation is one witness step")
    with precision(steps[0].bits):
        return f"at ‖x‖²/2 = {number_text(witness(marginal, steps[0]))}"


def require_holds_from(
    start: Fraction, prior: Member, marginal: Marginal, steps: list[Step]
) -> None:
    """Verify that the steps prove Stein's condition for all s ≥ start."""
    if isinstance(prior.form, Given):
        import_module("certify.checker.rules.given").require_holds_from(start, marginal, steps)
    else:
        require_cover((apply(marginal, step) for step in steps), start)


def apply(marginal: Marginal, step: Step) -> Stretch:
    """Replay one step, and return the stretch that it proves."""
    if step.rule not in _RULES:
        error = Unproved if step.rule == "witness" else Malformed
        raise error(f"{excerpt(step.rule)} is not a rule that proves Stein's condition")
    module = import_module(f"certify.checker.rules.{_RULES[step.rule]}")
    with precision(step.bits):
        stretch: Stretch = getattr(module, step.rule.replace("-", "_"))(marginal, step)
    return stretch


def require_cover(stretches: Iterable[Stretch], start: Fraction) -> None:
    """Verify that the stretches leave no gap in [start, ∞)."""
    reached: Fraction | None = start
    for lower, upper in sorted(stretches, key=lambda stretch: stretch[0]):
        if reached is None:
            break
        if lower > reached:
            gap = f"{number_text(reached)} < s < {number_text(lower)}"
            raise Unproved(f"the proof has a gap: no step covers {gap}")
        reached = None if upper is None else max(reached, upper)
    if reached is not None:
        raise Unproved(f"the proof has no tail: no step covers s > {number_text(reached)}")
