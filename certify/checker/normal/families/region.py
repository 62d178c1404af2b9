"""Regions of a family, and the proof that some regions cover it.

Each parameter has a coordinate, chosen so that the family is a box in k and the coordinates
even if the parameter's ends depend on k or on other parameters.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import count, product
from typing import TYPE_CHECKING

from certify.checker.analysis import boxes, signs
from certify.checker.analysis.boxes import Side
from certify.checker.analysis.covers import first_gap
from certify.checker.normal.cases import Cases, Span
from certify.claims.certificate import Step
from certify.claims.errors import BadInput, Unproved, require
from certify.claims.language.calculus import substitute
from certify.claims.language.expr import ONE, ZERO, Expr, Symbol, symbol, variables
from certify.claims.language.meaning import meaning
from certify.claims.language.ranges import Range
from certify.claims.language.syntax import Tree, names, number_text, parse
from certify.claims.normal.forms import K
from certify.claims.normal.prior_claim import Dimensions, PriorClaim

if TYPE_CHECKING:
    from certify.claims.normal.models import Reduction

#: The degrees of freedom, where they vary. No formula can name them.
DF = symbol("[df.]", positive=True)
#: The most boxes that are examined in looking for a member.
_MAX_BOXES = 200


def coordinate(bounds: Range) -> tuple[Side, bool]:
    """The range of a parameter's coordinate, and whether that is the parameter itself."""
    ends = bounds.lower, bounds.upper
    opens = [end is None or end.open for end in ends]
    values = [signs.constant(meaning(b.value, {})) for b in ends if b and not names(b.value)]
    numbers = [x for x in values if isinstance(x, Fraction)]
    if len(numbers) == 2 - ends.count(None) and numbers == sorted(set(numbers)):
        return Side(numbers[0] if ends[0] else None, numbers[-1] if ends[1] else None, *opens), True
    if not bounds.lower:
        return Side(None, ZERO, *opens), False
    return Side(ZERO, ONE if bounds.upper else None, *opens), False


class Region(Cases):
    """The members whose k lies in `k` and whose coordinates lie in `sides`.

    `scope` gives k and each parameter in terms of the variables of `box`.
    """

    def __init__(self, claim: PriorClaim, k: Dimensions, sides: Mapping[str, Side]) -> None:
        super().__init__(k.first if k.first == k.last else K)
        self.claim, self.k, self.sides = claim, k, dict(sides)
        self.ranges = claim.prior.ranges
        self.scope: dict[str, Expr] = {"k": self.dimension}
        #: Where a given marginal stands for its limit, once the members are verified.
        self.limits: tuple[str, ...] = ()
        if k.first != k.last:
            self.box[K] = Side(Fraction(k.first), None if k.last is None else Fraction(k.last))
        if claim.within:
            self._take_model(claim.within)
        #: For each parameter with two ends: their distance, and whether an end is open.
        self.widths: list[tuple[Expr, bool]] = []
        for bounds in claim.prior.ranges:
            x = symbol(f"[{bounds.name}]")
            ends = [self.value(end.value) for end in (bounds.lower, bounds.upper) if end]
            side, plain = coordinate(bounds)
            if len(ends) == 2:
                self.widths.append((ends[1] - ends[0], side.open_lower or side.open_upper))
            stretch = ends[1] - ends[0] if len(ends) == 2 else ONE
            self.scope[bounds.name] = x if plain else ends[0] + x * stretch
            self.box[x] = self.sides[bounds.name]

    def _take_model(self, within: "Reduction") -> None:
        """Take κ and df from the model. A range of df is one more side of the box."""
        model, kappa = within
        self.terms = self.terms._replace(kappa=kappa.value if kappa else self.dimension)
        if model.df:
            first, last = model.df
            df = Fraction(first) if first == last else DF
            self.terms = self.terms._replace(df=df, variance_prior=model.variance_prior)
            if first != last:
                self.box[DF] = Side(Fraction(first), None if last is None else Fraction(last))

    @staticmethod
    def whole(claim: PriorClaim) -> "Region":
        return Region(claim, claim.k, {r.name: coordinate(r)[0] for r in claim.prior.ranges})

    @property
    def is_empty(self) -> bool:
        """True only if the region has no member."""
        return self._is_empty(self.box)

    def _is_empty(self, box: boxes.Box) -> bool:
        pinned = {x: lower for x, (lower, upper, *_) in box.items() if lower and lower == upper}
        widths = ((substitute(w, pinned) if pinned else w, is_open) for w, is_open in self.widths)
        return any(boxes.holds(-width, box, not is_open) for width, is_open in widths)

    def require_member(self) -> None:
        """Find a member: an integer k, and coordinates at which no range is empty."""
        used = variables(*(width for width, _ in self.widths))
        pending = [{x: side for x, side in self.box.items() if x in used}]
        for _ in range(_MAX_BOXES):
            box = pending.pop(0)
            if not self._is_empty(box):
                corners = product(*(_marks(x, side) for x, side in box.items()))
                if any(self._has_member_at(dict(zip(box, at, strict=True))) for at in corners):
                    return
                pending += _halves(box)
            if not pending:
                where = self.k.phrase
                raise BadInput(f"the family is empty: no value lies in its ranges for {where}")
        raise Unproved("could not verify that the family has a member")

    def _has_member_at(self, point: Mapping[Symbol, Fraction]) -> bool:
        return all(boxes.holds(substitute(w, point), {}, is_open) for w, is_open in self.widths)

    def value(self, tree: Tree) -> Expr:
        """A formula in k and the parameters, once it is shown to be defined in the region."""
        return meaning(tree, self.scope).discharged(self.discharge).value

    def choice(self, step: Step, key: str) -> Expr:
        """A formula in a step, which may depend on k and the parameters."""
        return self.value(step.parsed(key, parse))

    def curve(self, step: Step, key: str, span: Span) -> Expr:
        return self.function(step.parsed(key, parse), span, self.name_for(span[0]))

    def function(self, tree: Tree, span: Span, name: str) -> Expr:
        """A formula in the variable of that name, once it is shown to be analytic on the span."""
        reading = meaning(tree, self.scope | {name: span[0]}, of=span[0])
        value, gaps = reading.discharged(lambda each: self.discharge(each, span))
        require(not gaps, f"a formula in {name} is defined everywhere")
        return self.analytic(value, span).f

    def name_for(self, x: Symbol) -> str:
        """What a step calls the variable: t, say, or t0 if a parameter is called t."""
        return next(name for n in count() if (name := x.name + "0" * n) not in self.scope)


def _marks(x: Symbol, side: Side) -> list[Fraction]:
    """Values that x takes: one inside its range, unless x is k, and the closed ends."""
    ends = [end or ZERO for end, closed in zip(side[:2], side.closed(), strict=True) if closed]
    return ends if x is K else [signs.cut(side.lower, side.upper), *ends]


def _halves(box: boxes.Box) -> list[dict[Symbol, Side]]:
    """Boxes that hold the same members. The first axis is cut, and then moved to the back."""
    if not box:
        return [{}]
    (x, side), *others = box.items()
    if side.lower is not None and side.lower == side.upper:
        return [{**dict(others), x: side}]
    middle = signs.cut(side.lower, side.upper)
    halves = side.halves(middle)
    if x is K:
        halves = side._replace(upper=middle // 1 * ONE), side._replace(lower=middle // 1 + ONE)
    return [{**dict(others), x: half} for half in halves]


def require_cover(claim: PriorClaim, regions: Sequence[Region]) -> None:
    """Verify that the family has a member, and that every member lies in one of the regions.

    An integer k stands for the stretch from k to k + 1. Closed boxes that leave out no open
    box cover their faces too.
    """

    def extent(region: Region) -> list[tuple[Fraction | int | None, Fraction | int | None]]:
        first, last = region.k
        return [(first, last and last + 1), *(side[:2] for side in region.sides.values())]

    whole = Region.whole(claim)
    if gap := first_gap(extent(whole), [extent(region) for region in regions]):
        starts = ("-inf" if lower is None else number_text(lower) for lower, _ in gap)
        named = zip(["k", *whole.sides], starts, strict=True)
        where = ", ".join(f"{name} from {start}" for name, start in named)
        raise Unproved(f"the proof has a gap: no step covers the members with {where}")
    whole.require_member()


def inside(inner: Side, outer: Side) -> bool:
    """Whether one range lies in another, if the question of open ends is left aside."""
    return all(
        end is None or (own is not None and (own - end) * direction >= 0)
        for own, end, direction in zip(inner[:2], outer[:2], (1, -1), strict=True)
    )
