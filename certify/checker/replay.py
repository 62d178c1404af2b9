"""The checker's entry point: rebuild the claim, replay the proof, and word what it shows."""

from importlib import import_module
from typing import NamedTuple

from certify.claims.certificate import VERDICTS, Certificate
from certify.claims.claim import Claim, read_claim
from certify.claims.context import job
from certify.claims.errors import BadInput, Malformed
from certify.claims.prior_claim import PriorClaim

#: The modules whose `verify(claim, verdict, steps)` replays the kinds that are not about a prior.
_VERIFIERS = {
    "inequality": "rules.inequality",
    "construction": "rules.construction",
    "sparse-risk": "sparse",
}


class Theorem(NamedTuple):
    """A certificate that the checker has accepted."""

    certificate: Certificate
    claim: Claim
    #: The statement, with its formulas between backticks.
    marked_statement: str

    @property
    def verdict(self) -> str:
        return self.certificate.verdict

    @property
    def statement(self) -> str:
        return self.marked_statement.replace("`", "")


def replay(certificate: Certificate) -> Theorem:
    """Accept the certificate or raise a `CertifyError`: `Unproved` if its proof does not hold."""
    if certificate.verdict not in VERDICTS:  # A certificate need not have come through `loads`.
        raise Malformed('the verdict must be "proved" or "refuted"')
    with job():
        try:
            claim = read_claim(certificate.claim)
        except BadInput as error:
            raise Malformed(f"in the claim: {error}") from None
        if isinstance(claim, PriorClaim):
            module = "rules.single" if claim.single else "rules.family"
        else:
            module = _VERIFIERS[claim.kind]
        verify = import_module(f"certify.checker.{module}").verify
        finding = verify(claim, certificate.verdict, certificate.proof)
        return Theorem(certificate, claim, claim.statement(certificate.verdict, finding))
