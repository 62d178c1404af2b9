"""Stein's condition for a marginal that is given as an expression."""

from fractions import Fraction

from certify.checker.marginals.given import Formula
from certify.checker.rules.cover import require_cover
from certify.claims.certificate import Step
from certify.claims.forms import S


def require_holds_from(start: Fraction, marginal: Formula, steps: list[Step]) -> None:
    """Verify N ≥ 0 for s > start, and so by continuity for every positive s ≥ start."""
    require_cover(marginal.margin, S, start, None, steps)
