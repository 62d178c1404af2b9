"""Minimaxity for one prior: by Stein's condition, by bounding the risk, or refuted at one θ."""

from fractions import Fraction
from typing import TYPE_CHECKING

from certify.checker import registry
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.existence import Existing
from certify.checker.normal.problem import Setting
from certify.checker.normal.stein.proof import require_holds_from
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import require
from certify.claims.language.syntax import number_text
from certify.claims.normal.prior_claim import PriorClaim

if TYPE_CHECKING:
    from certify.claims.normal.model_claim import NormalClaim


def verify(prior: Existing, verdict: str, steps: list[Step]) -> str:
    """Verify that the risk is at most that of X for every θ, or exceeds it at one."""
    marginal, rules = prior.marginal, [step.rule for step in steps]
    if verdict == "refuted":
        return _refutation(marginal, steps)
    if "risk" not in rules:
        require_holds_from(Fraction(0), prior, steps)
        return f"because {marginal.problem.setting.condition} holds"

    from certify.checker.normal.risk.bound import require_bounded
    from certify.checker.normal.risk.unbiased import read_cells

    at = rules.index("risk")
    cells = read_cells(marginal, steps[:at])
    require_holds_from(cells[-1].upper, prior, steps[at + 1 :])
    with precision(steps[at].bits):
        require_bounded(marginal, cells, steps[at])
    return "proved by bounding the exact risk"


def valid(claim: "NormalClaim") -> "NormalClaim":
    """The claim, once the matrices of its model are verified."""
    if not isinstance(claim, PriorClaim):
        from certify.checker.normal.matrices import require_valid

        require_valid(claim.model)
    return claim


def least_excess(marginal: Marginal, steps: list[Step], place: str) -> Fraction | None:
    """A number that the excess risk reaches at some θ, in the problem's units; None is infinity."""
    from certify.checker.normal.risk.unbiased import read_cells

    ends_well = bool(steps) and steps[-1].rule in registry.RULES[place]
    require(ends_well, "the refutation ends with a risk-witness or far-witness step, or the like")
    *others, step = steps
    if step.rule in ("infinite", "unbounded"):
        require(not others, f"an {step.rule} step stands alone")
        registry.apply(place, step, marginal)
        return None
    bound: Fraction = registry.apply(place, step, marginal, read_cells(marginal, others)).lower
    return bound


def exceeding(setting: Setting, step: Step, limit: str, excess: Fraction) -> str:
    """Require a positive excess over the limit at the step's θ, and put that in words."""
    from decimal import MAX_EMAX, MIN_EMIN, ROUND_FLOOR, Context

    exact, bound = step.number("theta"), excess * setting.unit
    decimal = Context(prec=12).divide(exact.numerator, exact.denominator).normalize()
    place = setting.place.format(f"{decimal:f}" if decimal == exact < 10**9 else number_text(exact))
    require(bound > 0 and setting.unit > 0, f"the risk exceeds {limit} at {place}")
    shown = Context(3, ROUND_FLOOR, MIN_EMIN, MAX_EMAX).divide(bound.numerator, bound.denominator)
    return f"at {place} its risk exceeds {limit} by at least {shown:g}"


def _refutation(marginal: Marginal, steps: list[Step]) -> str:
    setting, excess = marginal.problem.setting, least_excess(marginal, steps, "not-minimax")
    if excess is None:
        return "its risk is infinite at every θ"
    return exceeding(setting, steps[-1], setting.minimax_risk, excess)
