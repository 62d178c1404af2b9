"""An inequality in one variable: its domain, and then a cover for each link or one witness."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from certify.checker.algebra.germ import Coefficient
from certify.checker.algebra.walker import enclose, value_at
from certify.checker.analysis import signs
from certify.checker.arithmetic.interval import Interval
from certify.checker.inequality.cover import (
    ExactEnd,
    compare,
    germs_on,
    point_of,
    require_cover,
)
from certify.checker.registry import Found
from certify.claims.certificate import Step
from certify.claims.context import precision
from certify.claims.errors import BadInput, Imprecise, Unproved, require
from certify.claims.inequality import Inequality
from certify.claims.language.calculus import expand
from certify.claims.language.expr import ZERO, Expr, Symbol, log2, symbol
from certify.claims.language.meaning import Obligation, Reading, meaning
from certify.claims.language.syntax import excerpt, number_text, parse, roughly, show

#: Next to an irrational end, a germ checks the domain on a stretch of about this relative length.
_SLIVER_BITS = 32
_END_BITS = 256


class Link(NamedTuple):
    """margin > 0 if `strict`, else margin ≥ 0."""

    margin: Expr
    strict: bool


class Unbounded(BadInput):
    """A side is infinite at `point`."""

    def __init__(self, message: str, point: Expr) -> None:
        super().__init__(message)
        self.point = point


class Problem:
    """A claim whose sides are proved continuous on its interval, with limits at `gaps`."""

    def __init__(self, claim: Inequality) -> None:
        self.claim, on = claim, claim.on
        ends = (
            end and signs.constant(meaning(end.value, claim.scope)) for end in (on.lower, on.upper)
        )
        self.lower, self.upper = lower, upper = tuple(ends)
        if lower is not None and upper is not None and compare(lower, upper) >= 0:
            raise BadInput(f"the lower end of {on} must be less than the upper end")
        #: The ends that belong to the interval, and how the claim writes them.
        pairs = ((lower, on.lower), (upper, on.upper))
        self.closed = {
            p: show(end.value) for p, end in pairs if p is not None and end and not end.open
        }
        start = -1 if lower is None else compare(lower, ZERO)
        self.x = symbol(on.name, positive=start >= 0)
        self._inner = self._rational_end(lower, 1), self._rational_end(upper, -1)
        self._readings = self._read(self.x)
        sides = [side.discharged(self._discharge) for side in self._readings]
        self.sides = [side.value for side in sides]
        inside = sorted({point for side in sides for point in side.gaps})
        #: The points at which a formula may be undefined.
        self.gaps = [*inside, *(p for p in self.closed if not self._is_defined_at(p))]
        self.links = [
            Link(right - left if relation[0] == "<" else left - right, "=" not in relation)
            for left, relation, right in zip(
                self.sides, claim.relations, self.sides[1:], strict=False
            )
        ]

    def _read(self, x: Symbol) -> list[Reading]:
        return [meaning(side, {**self.claim.scope, x.name: x}, of=x) for side in self.claim.sides]

    @staticmethod
    def _rational_end(end: ExactEnd, side: int) -> Fraction | None:
        """The end itself or, if it is irrational, a rational just inside it."""
        if end is None or isinstance(end, Fraction):
            return end
        with precision(_END_BITS):
            near = enclose(end).lower
        step = side * Fraction(2) ** min(log2(near) - _SLIVER_BITS, -6)
        return (near // step + 2) * step

    def _discharge(self, obligation: Obligation) -> set[Fraction]:
        """Prove the obligation between the ends, outside the set returned."""
        a, b = self._inner
        require(a is None or b is None or a < b, "the ends of the interval are far enough apart")
        for end, edge, side in ((self.lower, a, 1), (self.upper, b, -1)):
            if end is not None and edge is not None and end != edge:
                with precision(_END_BITS):
                    sign = germs_on(self.x, end, side, edge, 8)(obligation.value).sign()
                if sign == 0 or (sign < 0 and obligation.positive):
                    raise BadInput(f"{obligation}, but it is not next to {self.place(end)}")
        return signs.discharge(obligation, self.x, a, b)

    def _is_defined_at(self, point: Expr) -> bool:
        """True only if every obligation holds strictly at the point."""
        x = symbol(self.x.name) if point == 0 else self.x  # A positive variable is never 0.
        readings = self._readings if x is self.x else self._read(x)
        obligations = [obligation for side in readings for obligation in side.obligations]
        with suppress(Imprecise, BadInput):
            return all(
                value_at(value, x, enclose(point)).sign in ((1,) if positive else (1, -1))
                for value, positive, *_ in obligations
            )
        return False

    def text(self, point: Expr) -> str:
        """Exact text for a rational or a closed end; otherwise a few digits."""
        exact = number_text(point) if isinstance(point, Fraction) else self.closed.get(point)
        return exact or roughly(enclose(point).lower)

    def place(self, point: Expr) -> str:
        return f"{self.x.name} = {self.text(point)}"

    def contains(self, point: Expr) -> bool:
        """Whether the point lies in the interval. Undecided, it raises."""
        above = self.lower is None or compare(point, self.lower) > 0
        return point in self.closed or (
            above and (self.upper is None or compare(point, self.upper) < 0)
        )

    def limits(self, f: Expr, point: Expr) -> list[Coefficient]:
        """The limits of f at the point, from each side on which the interval lies."""
        sides = [side for side, end in ((1, self.upper), (-1, self.lower)) if point != end]
        return [signs.limit(f, self.x, point, side) for side in sides]

    def require_continuous(self) -> None:
        """At each gap, every side has one finite limit."""
        for point in self.gaps:
            for tree, side in zip(self.claim.sides, self.sides, strict=True):
                self._require_limit(side, point, excerpt(show(tree)))

    def _require_limit(self, f: Expr, point: Expr, name: str) -> None:
        try:
            first, last = (values := self.limits(f, point))[0], values[-1]
        except signs.Infinite as found:
            what = "tends to infinity" if found.slowly else "has a pole"
            raise Unbounded(f"{name} {what} at {self.place(point)}", point) from None
        exact = not (isinstance(first, Interval) or isinstance(last, Interval))
        if not (exact and first == last):
            if len(values) == 2 and (enclose(first) - enclose(last)).sign:
                raise BadInput(f"{name} jumps at {self.place(point)}")
            raise Unproved(f"could not find the limit of {name} at {self.place(point)}")

    def sign_at(self, f: Expr, point: Expr) -> int:
        """The sign of a margin at a point of the interval; 0 only if it is exactly zero."""
        with suppress(Imprecise):
            if point not in self.gaps and (sign := value_at(f, self.x, enclose(point)).sign):
                return sign
        value = self.limits(f, point)[0]
        if not isinstance(value, Interval) and expand(value) == 0:
            return 0
        return signs.constant_sign(value)

    def fails_at(self, link: Link, point: Expr) -> bool:
        """Whether the point lies in the interval and the link fails there. Undecided, it raises."""
        failing = (-1, 0) if link.strict else (-1,)
        return self.contains(point) and self.sign_at(link.margin, point) in failing


def verify(claim: Inequality, verdict: str, steps: list[Step]) -> Found:
    """Replay a cover for each link, or one witness. Returns what the statement must add."""
    problem = Problem(claim)
    problem.require_continuous()
    if verdict == "refuted":
        require([step.rule for step in steps] == ["witness"], "the refutation is one witness step")
        return Found(_witness(problem, steps[0]))
    groups: list[list[Step]] = [[]]
    for step in steps:
        if step.rule == "next":
            step.keys()
            groups.append([])
        else:
            groups[-1].append(step)
    require(len(groups) == len(problem.links), "there is one proof for each link of the chain")
    for link, group in zip(problem.links, groups, strict=True):
        ends = problem.lower, problem.upper
        left_out = require_cover(link.margin, problem.x, *ends, group, link.strict)
        for point in (
            dict.fromkeys([*left_out, *problem.gaps, *problem.closed]) if link.strict else ()
        ):
            with precision(max([step.bits for step in group], default=64)):
                require(
                    not problem.fails_at(link, point), f"it is strict at {problem.place(point)}"
                )
    places = " or ".join(f"`{problem.text(point)}`" for point in problem.gaps)
    remark = f"Where `{problem.x.name}` is {places}, each side stands for its limit."
    return Found(remark if places else "")


def _witness(problem: Problem, step: Step) -> str:
    step.keys("at", optional=["link"])
    index = step.integer("link", 1, len(problem.links)) if "link" in step.data else 1
    link, point = problem.links[index - 1], point_of(step, "at")
    name, text = problem.x.name, show(parse(step.text("at")))
    with precision(step.bits):
        require(problem.fails_at(link, point), f"the inequality fails at {name} = {excerpt(text)}")
        equal = problem.sign_at(link.margin, point) == 0
    notes = ", where the two sides are equal" if equal else ""
    notes += " (as limits)" if point in problem.gaps else ""
    what = "it" if len(problem.links) == 1 else f"link {index}"
    return f"{what} fails at `{name}` = `{text}`{notes}"
