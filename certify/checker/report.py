"""The outcome of checking one certificate, whatever that outcome is."""

import os
from typing import NamedTuple

from certify.checker.replay import Theorem, replay
from certify.claims.certificate import Certificate, FilePath, Json, load
from certify.claims.errors import CertifyError, LimitReached, Malformed

#: The exit code for each status. Over several files, the first status here that occurs decides.
EXIT_CODES = {"invalid": 3, "unexpected": 3, "malformed": 2, "stopped": 4, "valid": 0}


class Report(NamedTuple):
    """True only if the certificate is valid and as expected. It may be a valid refutation."""

    path: str
    status: str
    message: str = ""
    theorem: Theorem | None = None

    def __bool__(self) -> bool:
        return self.valid

    @property
    def valid(self) -> bool:
        return self.status == "valid"

    @property
    def verdict(self) -> str | None:
        return self.theorem.verdict if self.theorem else None

    @property
    def statement(self) -> str | None:
        return self.theorem.statement if self.theorem else None

    @property
    def identifier(self) -> str | None:
        return self.theorem.certificate.identifier if self.theorem else None

    @property
    def headline(self) -> str:
        if self.theorem and self.valid:
            what = "proof" if self.verdict == "proved" else "refutation"
            claim = self.theorem.claim
            return f"valid {what} ({claim.kind} {self.verdict}): {claim.subject}"
        return f"{self.status.upper()}: {self.message}"

    def to_json(self) -> Json:
        keys = ("path", "status", "valid", "verdict", "statement", "identifier", "message")
        claim = self.theorem.claim.fields() if self.theorem else None
        return {**{key: getattr(self, key) for key in keys}, "claim": claim}


def examine(source: FilePath | Certificate) -> Report:
    """Read and replay a certificate. A bad one gives a report, not an exception."""
    path = "" if isinstance(source, Certificate) else os.fspath(source)
    try:
        theorem = replay(source if isinstance(source, Certificate) else load(source))
    except Malformed as error:
        return Report(path, "malformed", str(error))
    except LimitReached as error:
        return Report(path, "stopped", str(error))
    except CertifyError as error:
        return Report(path, "invalid", str(error))
    return Report(path, "valid", theorem=theorem)


def exit_code(statuses: list[str]) -> int:
    """The exit code for a set of checks. Having nothing to check is an error."""
    return next((code for status, code in EXIT_CODES.items() if status in statuses), 2)
