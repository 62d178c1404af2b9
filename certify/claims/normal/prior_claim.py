"""A claim about a prior, or a family of priors, in a range of dimensions."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from certify.claims.certificate import require_keys
from certify.claims.errors import BadInput
from certify.claims.normal.integers import Integers, parse_range
from certify.claims.normal.priors import Prior, parse_prior
from certify.claims.normal.wording import (
    MODEL,
    describe,
    new_names,
    renamed,
    renamed_in,
    scope,
    sentence,
)

if TYPE_CHECKING:
    from certify.claims.normal.models import Reduction

MAX_K = 100_000
Dimensions = Integers


def parse_dimensions(text: str) -> Dimensions:
    """Read "7", "7..12" or "7..".

    >>> parse_dimensions("7..").phrase
    'k ≥ 7'
    """
    first, last = parse_range(text, "k")
    if first < 3:
        raise BadInput(f"k must be at least 3: in dimension {first} nothing improves on X itself")
    if max(first, last or 0) > MAX_K:
        raise BadInput(f"k is past the limit of {MAX_K}; a range such as 7.. covers every larger k")
    return Dimensions(first, last)


class PriorClaim(NamedTuple):
    kind: str
    prior: Prior
    k: Dimensions
    #: Only inside a proof or a search: the model of the `ModelClaim` that this is reduced from.
    within: "Reduction | None" = None

    @property
    def single(self) -> bool:
        """Whether this is one prior in one dimension."""
        return self.k.first == self.k.last and not self.prior.ranges

    @property
    def subject(self) -> str:
        return f"{self.prior}, {self.k.phrase}"

    def fields(self) -> dict[str, str]:
        return {"kind": self.kind, "prior": str(self.prior), "k": str(self.k)}

    def setting(self) -> str:
        """The model and the prior. Claims with one setting can share a theorem."""
        return f"{MODEL} {describe(self.prior)}"

    def statement(self, verdict: str, finding: str) -> str:
        new = new_names(self.prior)
        prior = renamed(self.prior, new)
        cases, finding = scope(self.k, prior.ranges), renamed_in(finding, new)
        conclusion = sentence(self.kind, verdict, prior.is_prior, self.single, cases, finding)
        return f"{self._replace(prior=prior).setting()} {conclusion}"


def read(fields: Mapping[str, str]) -> PriorClaim:
    require_keys(fields, "the claim", ("kind", "prior", "k"))
    return PriorClaim(fields["kind"], parse_prior(fields["prior"]), parse_dimensions(fields["k"]))
