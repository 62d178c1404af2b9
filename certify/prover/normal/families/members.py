"""Single members of a family: proving one, and hunting for one that is invalid or false."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction

from certify.checker.algebra.walker import enclose
from certify.checker.normal.families.proof import contains, name_of
from certify.checker.normal.families.region import Region
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.proof import Point, case_of, problem_in
from certify.checker.normal.stein.cell import margin_at
from certify.claims.certificate import Step
from certify.claims.context import budget, remembered
from certify.claims.errors import BadInput, LimitReached, Unproved
from certify.claims.language.calculus import substitute
from certify.claims.language.expr import Symbol
from certify.claims.normal.forms import Mixture
from certify.claims.normal.members import member
from certify.claims.normal.prior_claim import MAX_K, Dimensions, PriorClaim
from certify.prover.choices import Proof, short, step_of
from certify.prover.normal import rough
from certify.prover.normal.families.sketch import lattice
from certify.prover.normal.single import find_for_member
from certify.runtime.progress import note

#: The work that one sample member may take, in a hunt for a counterexample.
_TRIAL = 5_000_000
#: A margin in floats that leaves no doubt.
_CLEAR = 0.05


class Refuted(Exception):
    """The claim is false for the member at `point`; `step` shows it."""

    def __init__(self, point: Point, step: Step) -> None:
        self.point, self.step = point, step


@contextmanager
def naming(point: Point) -> Iterator[None]:
    """An error inside the block says which member it is about."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"for {name_of(point)}: {error}") from None
    except Unproved as error:
        raise Unproved(f"for {name_of(point)}: {error}") from None


def prove(claim: PriorClaim, point: Point) -> Step:
    """The `member` step that proves the claim at the point. Raises `Refuted` if it is false."""
    note(name_of(point))
    with naming(point):
        prior, problem = case_of(claim, point)
        return member_step(point, find_for_member(claim.kind, prior, problem))


def member_step(point: Point, found: Proof) -> Step:
    """The step for a member that was proved. Raises `Refuted` for one that was refuted."""
    verdict, proof = found
    at = {name: value for name, value in point.items() if name != "k"}
    step = step_of("member", k=point["k"], at=at, proof=proof)
    if verdict == "refuted":
        raise Refuted(point, step)
    return step


def hunt(claim: PriorClaim, points: Iterable[Point]) -> None:
    """Raise `Refuted` if the claim is soon seen to be false at one of the points."""
    for point in points:
        if (claim, point) not in _hunted() and not seems_true(claim, point):
            with suppress(Unproved, LimitReached), budget(_TRIAL):
                prove(claim, point)
            _hunted().append((claim, point))


@remembered(1)
def _hunted() -> list[tuple[PriorClaim, Point]]:
    """The members that this job has tried in vain to refute."""
    return []


def rough_margin(claim: PriorClaim, point: Point) -> float | None:
    """About the least k - Q of a scale mixture, if Stein's condition bears on the claim."""
    if claim.kind in ("stein", "minimax"):
        with suppress(BadInput, Unproved, OverflowError):
            form = member(claim.prior, point["k"], point).form
            if isinstance(form, Mixture):
                prior = rough.Rough(form, int(point["k"]), {})
                return rough.margin(prior, prior, problem_in(claim, prior.k))[0]
    return None


def seems_true(claim: PriorClaim, point: Point) -> bool:
    return (rough_margin(claim, point) or 0) > _CLEAR


def require_valid(claim: PriorClaim, points: Iterable[Point]) -> None:
    """Raise `BadInput` if the member at one of the points is soon seen to be no prior."""
    for point in points:
        with suppress(Unproved, LimitReached), budget(_TRIAL), naming(point):
            marginal_of(member(claim.prior, point["k"], point), searching=True)


def fails_at(claim: PriorClaim, point: Point, s: Fraction) -> bool:
    """Whether the member seems to fail Stein's condition, at s or elsewhere."""
    if abs(margin := rough_margin(claim, point) or 0) > _CLEAR:
        return margin < 0
    with suppress(Unproved), naming(point):
        return margin_at(marginal_of(*case_of(claim, point)), s).negative
    return False


def point_at(region: Region, coordinates: dict[Symbol, Fraction]) -> Point | None:
    """A member with rational parameters at or next to the coordinates, if there is one."""
    values = {name: substitute(x, coordinates) for name, x in region.scope.items()}
    for side in (1, -1):
        point = {
            name: x if isinstance(x, Fraction) else side * short((enclose(x) * side).lower, 20)
            for name, x in values.items()
        }
        if contains(region.claim, point):
            return point
    return None


def in_dimension(region: Region, k: int) -> Region:
    return Region(region.claim, Dimensions(k, k), region.sides)


def samples(region: Region, k: int, nudge: Fraction = Fraction(1, 100)) -> list[Point]:
    """Members in dimension k at the corners, on the edges and inside."""
    flat = in_dimension(region, k)
    points = filter(None, (point_at(flat, at) for at in lattice(flat, nudge)))
    return list({name_of(point): point for point in points}.values())


def dimensions(k: Dimensions) -> list[int]:
    """The first few dimensions, then ever fewer up to the last."""
    found, last = [k.first], k.last or MAX_K
    while found[-1] < last:
        size = found[-1]
        found.append(min(last, size + 1 if len(found) < 3 else size * (2 if size < 200 else 8)))
    return found
