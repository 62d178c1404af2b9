"""The search for `stein` and `minimax` over a range or a family of estimators."""

from functools import partial

from certify.checker.normal.families.proof import replay_region
from certify.checker.normal.families.region import Region
from certify.checker.normal.proof import Point, case_of
from certify.claims.certificate import Step
from certify.claims.normal.prior_claim import PriorClaim
from certify.prover.choices import Proof, step_of
from certify.prover.normal.comparing import ranges
from certify.prover.normal.single import find_for_member

#: Bounds on |φ|. An estimator that is minimax has no use for a larger one.
SIZES = ("2*k", "100*k")
_GUESSES = [step_of("pieces", size=size) for size in SIZES]


def at_once(region: Region) -> list[Step]:
    return ranges.at_once(region, _GUESSES, replay_region)


def search(claim: PriorClaim) -> Proof:
    return ranges.search(claim, _GUESSES, replay_region, partial(_decide, claim))


def _decide(claim: PriorClaim, point: Point) -> Proof:
    return find_for_member(claim.kind, *case_of(claim, point))
