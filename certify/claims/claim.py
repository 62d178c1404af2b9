"""Claims. Each kind is read by one module, which also words its statement."""

from collections.abc import Mapping
from importlib import import_module
from typing import Protocol

from certify.claims.errors import Malformed
from certify.claims.syntax import excerpt

PRIOR_KINDS = ("stein", "minimax", "proper", "admissible", "is-marginal")
#: The module whose `read(fields)` gives the claim, for each kind.
_READERS = {
    **dict.fromkeys(PRIOR_KINDS, "prior_claim"),
    "inequality": "inequality",
    "construction": "construction",
    "sparse-risk": "sparse",
}


class Claim(Protocol):
    @property
    def kind(self) -> str: ...

    @property
    def subject(self) -> str:
        """A short name for tables, such as "half-cauchy(scale=1), k = 7"."""

    def fields(self) -> dict[str, str]:
        """The claim as a certificate stores it."""

    def statement(self, verdict: str, finding: str) -> str:
        """What the verdict asserts, in full. `finding` is the text that the replay returned.

        Text between backticks is a formula, or a chain of inequalities, in the input language.
        """


def read_claim(fields: Mapping[str, str]) -> Claim:
    kind = fields.get("kind", "")
    if kind not in _READERS:
        raise Malformed(f"unknown kind of claim {excerpt(kind)}; choose from {', '.join(_READERS)}")
    claim: Claim = import_module(f"certify.claims.{_READERS[kind]}").read(fields)
    return claim
