"""The search for a construction with a range of dimensions or parameters."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from certify.checker.normal.constructions.family import replay_region
from certify.checker.normal.families.proof import name_of
from certify.checker.normal.families.region import Region
from certify.checker.normal.proof import Point
from certify.claims.certificate import Step
from certify.claims.context import budget
from certify.claims.errors import BadInput, LimitReached, Unproved
from certify.claims.normal.construction import ConstructionFamily
from certify.prover.choices import Proof, step_of
from certify.prover.normal.constructions import search as single
from certify.prover.normal.families import members
from certify.prover.normal.families.cuts import between, halves_of_widest
from certify.prover.normal.families.ledger import Ledger, region_step
from certify.prover.normal.families.members import Refuted
from certify.runtime.progress import note, offer

#: The most dimensions that are split off from a range, and the most cuts that lead to one box.
_MAX_DIMENSIONS = 200
_MAX_DEPTH = 6
_TRIAL = 3_000_000


def search(claim: ConstructionFamily) -> Proof:
    whole = Region.whole(claim.cases)
    with suppress(Unproved):
        whole.require_member()
    if step := _at_once(claim, whole):
        return "proved", [step]
    try:
        for k in members.dimensions(claim.k)[: 3 if claim.k.last else 6]:
            _hunt(claim, members.samples(whole, k))
        return "proved", _cover(claim, whole)
    except Refuted as found:
        return "refuted", [found.step]


def _member(claim: ConstructionFamily, point: Point) -> Step:
    """The `member` step that proves the claim at the point. Raises `Refuted` if it is false."""
    note(name_of(point))
    with members.naming(point):
        proof = single.search(claim.member(point))
    return members.member_step(point, proof)


def _hunt(claim: ConstructionFamily, points: Iterable[Point]) -> None:
    for point in points:
        with suppress(Unproved, LimitReached), budget(_TRIAL):
            _member(claim, point)


def _at_once(claim: ConstructionFamily, region: Region) -> Step | None:
    sign = step_of("sign")
    endings = (
        [[]] if claim.form == "mixture" else [[step_of("powers")], [step_of("riccati", slope="0")]]
    )
    if region.is_empty:
        return region_step(region, [])
    for proof in ([sign, *ending] for ending in endings):
        with suppress(BadInput, Unproved):
            replay_region(claim, region, proof)
            return region_step(region, proof)
    return None


def _first_easy(claim: ConstructionFamily, region: Region) -> int | None:
    """A k after the first from which the steps hold at once, found by doubling."""
    first, last = region.k
    starts = (first + 2**n for n in range(_MAX_DIMENSIONS.bit_length()))
    return next(
        (k for k in starts if k <= (last or k) and _at_once(claim, between(region, k, last))), None
    )


def _cover(claim: ConstructionFamily, whole: Region) -> list[Step]:
    ledger, pending = Ledger(whole), [(whole, 0)]
    while pending and not ledger.failed:
        offer(ledger.report(region for region, _ in pending))
        region, depth = pending.pop()
        (first, last), parts = region.k, []
        if step := _at_once(claim, region):
            ledger.add(region, step)
        elif first == last and not region.sides:
            try:
                ledger.add(region, _member(claim, {"k": Fraction(first)}))
            except Unproved as error:
                ledger.give_up(region, str(error))
        elif first != last and (start := _first_easy(claim, region)):
            parts = [between(region, first, start - 1), between(region, start, last)]
        elif last and 0 < last - first < _MAX_DIMENSIONS:
            parts = [between(region, first + 1, last), between(region, first, first)]
        elif region.sides and depth < _MAX_DEPTH and claim.asked == "stein":
            parts, depth = halves_of_widest(region)[::-1], depth + 1
        elif not region.sides and last is None and not depth:
            parts, depth = [between(region, first + 1, None), between(region, first, first)], 1
        else:
            _hunt(claim, members.samples(region, first))
            ledger.give_up(region, "no rule covers these constructions at once")
        pending += [(part, depth) for part in parts]
    if ledger.failed:
        raise Unproved(ledger.conclusion(region for region, _ in pending))
    return ledger.proof()
