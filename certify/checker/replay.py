"""The checker's entry point: rebuild the claim, replay the proof, and word what it shows."""

from collections.abc import Callable
from typing import Any, NamedTuple

from certify.checker import registry
from certify.claims.certificate import VERDICTS, Certificate
from certify.claims.claim import Claim, read_claim
from certify.claims.context import BUDGET, job, state
from certify.claims.errors import BadInput, Malformed


class Theorem(NamedTuple):
    """A certificate that the checker has accepted."""

    certificate: Certificate
    claim: Claim
    #: The statement, with its formulas between backticks.
    marked_statement: str
    #: The units of work that the replay spent.
    work: int = 0
    #: What the proof adds to the statement, such as the counterexample.
    finding: str = ""

    @property
    def verdict(self) -> str:
        return self.certificate.verdict

    @property
    def statement(self) -> str:
        return self.marked_statement.replace("`", "")


def replay(certificate: Certificate, load: Callable[[], Any] | None = None) -> Theorem:
    """Accept the certificate or raise a `CertifyError`: `Unproved` if its proof does not hold.

    The replay runs on integers, unless `load` gives another `Arithmetic`.
    """
    if certificate.verdict not in VERDICTS:  # A certificate need not have come through `loads`.
        raise Malformed('the verdict must be "proved" or "refuted"')
    with job(BUDGET, load):
        try:
            claim = read_claim(certificate.claim)
        except BadInput as error:
            raise Malformed(f"in the claim: {error}") from None
        verify = registry.load(registry.VERIFIERS[claim.kind])
        finding, limits = verify(claim, certificate.verdict, certificate.proof)
        statement = claim.statement(certificate.verdict, finding)
        if limits:
            statement += f" Where {' or '.join(limits)}, the formula for m stands for its limit."
        return Theorem(certificate, claim, statement, BUDGET - (state.work_left or 0), finding)
