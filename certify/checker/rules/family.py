"""A claim about a range of dimensions or a family of priors."""

from fractions import Fraction

from certify.checker.numbers.signs import constant_sign
from certify.checker.rules.single import verify_member
from certify.claims.certificate import Step, exact_number, require_keys
from certify.claims.errors import Malformed, require
from certify.claims.meaning import meaning
from certify.claims.members import member
from certify.claims.prior_claim import MAX_K, PriorClaim
from certify.claims.syntax import number_text


def name_of(point: dict[str, Fraction]) -> str:
    return ", ".join(f"{name} = {number_text(value)}" for name, value in point.items())


def contains(claim: PriorClaim, point: dict[str, Fraction]) -> bool:
    if not claim.k.first <= point["k"] <= (claim.k.last or point["k"]):
        return False
    for name, lower, upper in claim.prior.ranges:
        for end, side in ((lower, 1), (upper, -1)):
            gap = (point[name] - meaning(end.value, point, [])) * side if end else Fraction(1)
            if constant_sign(gap) <= 0 and (gap != 0 or (end and end.open)):
                return False
    return True


def _member(claim: PriorClaim, verdict: str, step: Step) -> tuple[dict[str, Fraction], str]:
    step.keys("at", "proof")
    at, names = step.data["at"], ["k", *(r.name for r in claim.prior.ranges)]
    if step.rule != "member" or not isinstance(at, dict):
        raise Malformed("expected a member step")
    require_keys(at, "a member", names)
    point = {name: exact_number(at[name], name) for name in names}
    require(point["k"].denominator == 1 and point["k"] <= MAX_K, "k is an integer")
    require(contains(claim, point), f"{name_of(point)} is in the family")
    prior = member(claim.prior, point["k"], point)
    return point, verify_member(claim.kind, prior, verdict, step.steps("proof"))


def verify(claim: PriorClaim, verdict: str, steps: list[Step]) -> str:
    if verdict == "refuted":
        require(len(steps) == 1, "the refutation is one member step")
        point, finding = _member(claim, verdict, steps[0])
        return ", ".join(filter(None, [f"for {name_of(point)}", finding]))
    done = {_member(claim, verdict, step)[0]["k"] for step in steps}
    first, last = claim.k
    require(not claim.prior.ranges and len(done) == (last or 0) - first + 1, "all cases are covered")
    return ""
