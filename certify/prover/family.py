"""The search for a range of dimensions or a family of priors."""

from fractions import Fraction

from certify.claims.certificate import Step
from certify.claims.errors import Unproved
from certify.claims.members import member
from certify.claims.prior_claim import PriorClaim
from certify.prover.search import Proof, find_for_member


def search(claim: PriorClaim) -> Proof:
    if claim.prior.ranges:
        raise Unproved("no rule covers this family")
    steps = []
    for k in range(claim.k.first, (claim.k.last or claim.k.first + 3) + 1):
        verdict, proof = find_for_member(claim.kind, member(claim.prior, k))
        steps.append(Step.of("member", at={"k": Fraction(k)}, proof=proof))
        if verdict == "refuted":
            return verdict, steps[-1:]
    return "proved", steps
