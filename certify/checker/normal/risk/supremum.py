"""Bounds on the largest risk over all θ. docs/proofs/risk.md has the argument."""

from fractions import Fraction

from certify.checker.normal.marginals.existence import Existing
from certify.checker.normal.problem import Problem
from certify.checker.normal.proof import case_of, limits_of
from certify.checker.normal.risk import proof
from certify.checker.normal.risk.bound import require_bounded
from certify.checker.normal.risk.tails import risk_tail
from certify.checker.normal.risk.unbiased import read_cells
from certify.checker.normal.stein.proof import require_holds_from
from certify.checker.normal.unknown_variance import UnknownVariance
from certify.checker.registry import Found
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import require
from certify.claims.normal.forms import Member
from certify.claims.normal.risk_claims import MaxRisk


def verify(claim: MaxRisk, verdict: str, steps: list[Step]) -> Found:
    """Verify both bounds. No estimator has a largest risk below that of X."""
    require(verdict == "proved", "a bound on the largest risk is proved, never refuted")
    request, problem = case_of(proof.valid(claim.about), {"k": Fraction(claim.about.k.first)})
    prior = Existing(request, problem)
    lower, upper = (
        None if end is None else end / prior.marginal.problem.setting.unit - claim.about.k.first
        for end in claim.ends
    )
    wanted = ["above"] * (lower is None or lower > 0) + ["below"] * (upper is not None)
    require([step.rule for step in steps] == wanted, f"the steps are {wanted}")
    for step in steps:
        step.keys("proof")
        if step.rule == "above":
            found = proof.least_excess(prior.marginal, step.steps("proof"), "above")
            reached = found is None or (lower is not None and found >= lower)
            require(reached, "the risk reaches the lower bound")
        elif upper is not None:
            _require_below(request, prior, upper, step.steps("proof"))
    return Found("", limits_of(prior.form, prior.gaps))


def _require_below(request: Member, prior: Existing, excess: Fraction, steps: list[Step]) -> None:
    """The `risk` rule for U - excess."""
    rules, marginal = [step.rule for step in steps], prior.marginal
    require(excess >= 0, "the upper bound is at least the risk of X")
    if "risk" not in rules:
        require_holds_from(Fraction(0), prior, steps)
        return
    at = rules.index("risk")
    cells, tail = read_cells(marginal, steps[:at]), steps[at + 1 :]
    with precision(steps[at].bits):
        require_bounded(marginal, [c._replace(excess=c.excess - excess) for c in cells], steps[at])
    if rules[at + 1 :] == ["risk-tail"]:
        with precision(tail[0].bits):
            risk_tail(marginal, excess, cells[-1].upper, tail[0])
    elif rules[at + 1 :] == ["looser"]:
        looser(request, prior, excess, cells[-1].upper, tail[0])
    else:
        require_holds_from(cells[-1].upper, prior, tail)


def with_kappa(problem: Problem, kappa: Fraction) -> Problem:
    if isinstance(problem, UnknownVariance):
        return UnknownVariance(problem.k, kappa, problem.n, problem.terms.variance_prior)
    return Problem(problem.k, kappa)


def looser(request: Member, prior: Existing, excess: Fraction, start: Fraction, step: Step) -> None:
    """For s ≥ start, a scale mixture has Q ≤ κ for a κ > k, and so U ≤ 2·r(start)·(κ - k)."""
    step.keys("value", "proof")
    kappa, marginal = step.number("value"), prior.marginal
    require(kappa > marginal.k, "the value exceeds k")
    loose = Existing(request, with_kappa(marginal.problem, kappa))
    require_holds_from(start, loose, step.steps("proof"))
    with precision(step.bits):
        r = marginal.ratio_at(start)
        require((excess - r * (2 * (kappa - marginal.k))).nonnegative, "the cells reach far enough")
