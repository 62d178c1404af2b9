"""What the search has covered of a family and what it has not, in words."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from certify.checker.analysis.boxes import Side
from certify.checker.normal.families.region import Region, coordinate
from certify.claims.certificate import Step
from certify.claims.language.calculus import is_rational_function, together
from certify.claims.language.expr import Expr, symbol
from certify.claims.language.meaning import meaning
from certify.claims.language.ranges import Range
from certify.claims.language.syntax import parse, show
from certify.claims.normal.forms import K
from certify.claims.normal.prior_claim import Dimensions
from certify.prover.choices import step_of
from certify.prover.formulas import text

#: The dimensions, and the range of each coordinate.
Extent = tuple[Dimensions, tuple[Side, ...]]
_MAX_LISTED = 4


def region_step(region: Region, proof: list[Step]) -> Step:
    box = {
        name: ["-inf" if side.lower is None else side.lower, side.upper]
        for name, side in region.sides.items()
    }
    return step_of("region", k=str(region.k), box=box, proof=proof)


class Done(NamedTuple):
    region: Region
    step: Step

    @staticmethod
    def of(region: Region, proof: list[Step]) -> "Done":
        return Done(region, region_step(region, proof))


class Ledger:
    def __init__(self, whole: Region) -> None:
        self.whole = whole
        self.steps: list[tuple[int, Step]] = []
        self.covered: list[Extent] = []
        #: The regions that were given up, and why the first one was.
        self.failed: list[Region] = []
        self.reason = ""
        #: Those that were left untried, as they lie in the same dimensions.
        self.skipped: list[Region] = []

    def add(self, region: Region, step: Step) -> None:
        self.steps.append((region.k.first, step))
        self.covered = _merged(self.covered, [_extent(region)])

    def give_up(self, region: Region, reason: str) -> None:
        self.failed.append(region)
        self.reason = self.reason or reason

    def proof(self) -> list[Step]:
        return [step for _, step in sorted(self.steps, key=lambda pair: pair[0])]

    def report(self, pending: Iterable[Region]) -> str:
        """The two lists, and a command that would certify some of the first."""
        if not self.covered:
            return "the search covered no part of the family"
        left = _merged([], map(_extent, [*self.failed, *self.skipped, *pending]))
        report = f"the search covered {self._listed(self.covered)}, but not {self._listed(left)}"
        sides = _extent(self.whole)[1]
        full = [k for k, box in self.covered if box == sides]
        if not full:
            return report
        if full == [(first := self.whole.k.first, first)] and self.whole.k.last is None:
            return f"{report}; so a finite range of k may be proved"
        widest = max(full, key=lambda k: (k.last is None, (k.last or 0) - k.first))
        return f"{report}; -k {widest} gives a certificate for {widest.phrase}"

    def conclusion(self, pending: Iterable[Region]) -> str:
        return f"{self.reason}; {self.report(pending)}"

    def _listed(self, extents: list[Extent]) -> str:
        words = [self._phrase(extent) for extent in sorted(extents, key=lambda x: x[0].first)]
        more = len(words) - _MAX_LISTED
        return " and ".join([*words[:_MAX_LISTED], *[f"{more} more such parts"] * (more > 0)])

    def _phrase(self, extent: Extent) -> str:
        """The dimensions, and the parameters whose ranges are narrower than in the claim."""
        k, sides = extent
        scope = {"k": K, **{name: symbol(f"${name}") for name in self.whole.sides}}
        found = []
        for bounds, side in zip(self.whole.ranges, sides, strict=True):
            if side != coordinate(bounds)[0]:
                lower, upper = (x if x is None else _value(bounds, x, scope) for x in side[:2])
                left = f"{lower} {'<' if side.open_lower else '≤'} " if lower else ""
                right = f" {'<' if side.open_upper else '≤'} {upper}" if upper else ""
                found.append(left + bounds.name + right)
        return k.phrase + f" (with {', '.join(found)})" * bool(found)


def _value(bounds: Range, x: Fraction, scope: Mapping[str, Expr]) -> str:
    """The parameter at a value of its coordinate."""
    if coordinate(bounds)[1]:
        return str(x)
    ends = [end.value for end in bounds[1:] if end]
    if x == 0 or (x == 1 and len(ends) == 2):
        return show(ends[int(x)])
    texts = [f"({show(end)})" for end in ends]
    tree = parse(f"{1 - x}*{texts[0]}+{x}*{texts[1]}" if len(ends) == 2 else f"{texts[0]}+({x})")
    value = meaning(tree, scope).unchecked
    return text(together(value)) if is_rational_function(value) else show(tree)


def _extent(region: Region) -> Extent:
    return region.k, tuple(region.sides.values())


def _merged(known: list[Extent], new: Iterable[Extent]) -> list[Extent]:
    """The same members, with neighbours joined."""
    found, pending = list(known), list(new)
    while pending:
        extent = pending.pop()
        for other in found:
            if union := _joined(extent, other) or _joined(other, extent):
                found.remove(other)
                pending.append(union)
                break
        else:
            found.append(extent)
    return found


def _joined(first: Extent, second: Extent) -> Extent | None:
    """The union, if the second begins where the first ends along one axis, and is alike."""
    (k, left), (later, right) = first, second
    differing = [i for i, (a, b) in enumerate(zip(left, right, strict=True)) if a != b]
    if not differing and k.last == later.first - 1:
        return Dimensions(k.first, later.last), left
    if k != later or len(differing) != 1:
        return None
    a, b = left[i := differing[0]], right[i]
    if a.upper is None or a.upper != b.lower:
        return None
    return k, (*left[:i], Side(a.lower, b.upper, a.open_lower, b.open_upper), *left[i + 1 :])
