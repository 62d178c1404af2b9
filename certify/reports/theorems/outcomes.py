"""In which dimensions a property of a prior is known to hold, and in which to fail."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from certify.checker.replay import Theorem
from certify.claims.certificate import exact_number
from certify.claims.language.ranges import Range
from certify.claims.normal.model_claim import NormalClaim
from certify.claims.normal.prior_claim import Dimensions, PriorClaim
from certify.reports.theorems.labels import ORDER, is_basic, listed
from certify.reports.typesetting.tidying import numeral

_ALL = Dimensions(3, None)


class Case(NamedTuple):
    """A theorem about a prior. The claim's parameters may have been renamed, in their order."""

    theorem: Theorem
    claim: PriorClaim

    @property
    def proved(self) -> bool:
        return self.theorem.verdict == "proved"

    @property
    def k(self) -> Dimensions:
        """Where the verdict is known. A refuted range has one counterexample, and no more."""
        if self.proved or self.claim.single:
            return self.claim.k
        k = int(self.theorem.certificate.proof[0].number("k"))
        return Dimensions(k, k)

    @property
    def names(self) -> dict[str, str]:
        """For each parameter of the certificate, its name here."""
        assert isinstance(self.theorem.claim, NormalClaim)
        pairs = zip(self.theorem.claim.prior.ranges, self.claim.prior.ranges, strict=True)
        return {old.name: new.name for old, new in pairs}

    @property
    def counterexample(self) -> str:
        """The dimension and the parameters at which a refuted claim fails."""
        values = [f"${self.k.phrase}$"]
        for old, new in self.names.items():
            value = exact_number(self.theorem.certificate.proof[0].data["at"][old], old)
            values.append(f"$`{new}` = {numeral(value)}$")
        return ", ".join(values)


class Outcome(NamedTuple):
    """All that is known of one property, for one prior or one family."""

    kind: str
    ranges: tuple[Range, ...]
    cases: list[Case]
    #: Cases of another kind that decide this one: Stein's condition implies minimaxity.
    implied: list[Case]

    @property
    def holds(self) -> list[Dimensions]:
        return joined(case.k for case in self.cases + self.implied if case.proved)

    @property
    def fails(self) -> list[Dimensions]:
        """For a family, the dimensions in which some member fails."""
        return joined(case.k for case in self.cases + self.implied if not case.proved)

    @property
    def complete(self) -> bool:
        """Whether it holds for some k, and is refuted for each other k ≥ 3."""
        both = bool(self.holds and self.fails)
        return both and not self.ranges and joined(self.holds + self.fails) == [_ALL]

    @property
    def failures(self) -> str:
        if not self.ranges:
            return phrase(self.fails)
        points = dict.fromkeys(case.counterexample for case in self.cases if not case.proved)
        return ", and for ".join(points)


def cases_of(group: Iterable[Theorem]) -> list[Case]:
    """The claims about a prior, without their model, which they must share.

    A wider model's refuted range is left out, since it may fail for just one variant of the model.
    """
    return [
        Case(theorem, PriorClaim(claim.kind, claim.prior, claim.k))
        for theorem in group
        if isinstance(claim := theorem.claim, NormalClaim) and claim.kind in ORDER
        if is_basic(claim) or claim.single or theorem.verdict == "proved"
    ]


def outcomes(cases: Iterable[Case]) -> list[Outcome]:
    """For cases that have one prior, or one family."""
    found: dict[str, list[Case]] = {}
    for case in sorted(cases, key=lambda c: (ORDER.index(c.claim.kind), not c.proved, c.k.first)):
        found.setdefault(case.claim.kind, []).append(case)
    implied = {
        "minimax": [case for case in found.get("stein", []) if case.proved],
        "stein": [c for c in found.get("minimax", []) if not (c.proved or c.claim.prior.ranges)],
    }
    return [
        Outcome(kind, group[0].claim.prior.ranges, group, implied.get(kind, []))
        for kind, group in found.items()
    ]


def joined(ranges: Iterable[Dimensions]) -> list[Dimensions]:
    """The same integers, as ranges that neither meet nor touch."""
    found: list[Dimensions] = []
    for new in sorted(ranges, key=lambda k: k.first):
        if not found or (found[-1].last is not None and found[-1].last + 1 < new.first):
            found.append(new)
        elif found[-1].last is not None:
            found[-1] = Dimensions(found[-1].first, new.last and max(new.last, found[-1].last))
    return found


def phrase(ranges: Sequence[Dimensions], word: str = "and") -> str:
    return listed([f"${k.phrase}$" for k in ranges], word)
