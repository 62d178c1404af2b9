"""Sends each claim about a prior to its search."""

from importlib import import_module

from certify.claims.certificate import Step
from certify.claims.errors import Unproved
from certify.claims.forms import Member
from certify.claims.members import member
from certify.claims.prior_claim import PriorClaim

#: A verdict and the steps for it. A search that finds neither raises `Unproved`, saying why.
Proof = tuple[str, list[Step]]


def find(claim: PriorClaim) -> Proof:
    try:
        if claim.single:
            return find_for_member(claim.kind, member(claim.prior, claim.k.first))
        proof: Proof = import_module("certify.prover.family").search(claim)
    except OverflowError:
        raise Unproved("a number is too large for the floats that guide the search") from None
    return proof


def find_for_member(kind: str, prior: Member) -> Proof:
    """Each kind has a module here of the same name, with `search(member)`."""
    proof: Proof = import_module(f"certify.prover.{kind.replace('-', '_')}").search(prior)
    return proof
