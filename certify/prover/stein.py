"""The search for Stein's condition, for one prior in one dimension."""

from fractions import Fraction
from importlib import import_module

from certify.checker.marginals import marginal_of
from certify.checker.marginals.base import Marginal, ScaleMixture
from certify.checker.marginals.kummer import Kummer
from certify.claims.certificate import Step
from certify.claims.forms import Member, Spherical
from certify.prover.cells import Fails
from certify.prover.search import Proof


def search(prior: Member) -> Proof:
    try:
        return "proved", steps_from(Fraction(0), prior, marginal_of(prior))
    except Fails as failure:
        return "refuted", [failure.step]


def steps_from(start: Fraction, prior: Member, marginal: Marginal) -> list[Step]:
    """Steps that prove the condition for all s ≥ start. Raises `Fails` at a witness there."""
    if isinstance(marginal, ScaleMixture):
        module = "beta" if isinstance(marginal, Kummer) else "mixture"
    else:
        module = "radial" if isinstance(prior.form, Spherical) else "given"
    steps: list[Step] = import_module(f"certify.prover.{module}").steps_from(start, marginal)
    return steps
