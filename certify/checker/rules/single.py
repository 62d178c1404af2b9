"""A claim about one prior in one dimension."""

from importlib import import_module

from certify.claims.certificate import Step
from certify.claims.forms import Member
from certify.claims.members import member
from certify.claims.prior_claim import PriorClaim


def verify(claim: PriorClaim, verdict: str, steps: list[Step]) -> str:
    return verify_member(claim.kind, member(claim.prior, claim.k.first), verdict, steps)


def verify_member(kind: str, prior: Member, verdict: str, steps: list[Step]) -> str:
    """Replay the steps, and return what the statement should add, such as the counterexample.

    Each kind has a module here of the same name, with `verify(member, verdict, steps)`.
    """
    module = import_module(f"certify.checker.rules.{kind.replace('-', '_')}")
    finding: str = module.verify(prior, verdict, steps)
    return finding
