"""The search for whether a prior is proper. The rule leaves nothing to choose."""

from certify.checker.rules.proper import is_proper
from certify.claims.certificate import Step
from certify.claims.forms import Member
from certify.prover.search import Proof


def search(prior: Member) -> Proof:
    return "proved" if is_proper(prior) else "refuted", [Step.of("mass")]
