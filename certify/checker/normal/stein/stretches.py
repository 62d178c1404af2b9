"""Stretches of s on which Stein's condition holds, and the proof that they leave no gap."""

from collections.abc import Iterable
from fractions import Fraction

from certify.checker import registry
from certify.checker.analysis.covers import first_gap
from certify.checker.normal.marginals.base import Marginal
from certify.claims.certificate import Step
from certify.claims.errors import Unproved
from certify.claims.language.syntax import number_text

#: A closed stretch of s on which the condition holds. None is infinity.
Stretch = tuple[Fraction, Fraction | None]


def apply(marginal: Marginal, step: Step) -> Stretch:
    """Replay one step, and return the stretch that it proves."""
    stretch: Stretch = registry.apply("stein", step, marginal)
    return stretch


def require_cover(stretches: Iterable[Stretch], start: Fraction) -> None:
    """Verify that the stretches leave no gap in [start, ∞)."""
    if gap := first_gap([(start, None)], [[stretch] for stretch in stretches]):
        lower, upper = gap[0]
        if upper is None:
            raise Unproved(f"the proof has no tail: no step covers s > {number_text(lower)}")
        between = f"{number_text(lower)} < s < {number_text(upper)}"
        raise Unproved(f"the proof has a gap: no step covers {between}")
