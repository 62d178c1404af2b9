"""Two functions of one variable that enclose an expression for all values of its parameters.

This is interval arithmetic in which the ends of an interval are formulas.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from certify.checker.algebra.walker import Intervals
from certify.checker.analysis import boxes
from certify.checker.analysis.boxes import Box, Side
from certify.checker.arithmetic.interval import Interval
from certify.claims.context import spend
from certify.claims.errors import Unproved, require
from certify.claims.language import expr, functions
from certify.claims.language.calculus import derivative, substitute
from certify.claims.language.expr import (
    HALF,
    ONE,
    ZERO,
    Call,
    E,
    Expr,
    Product,
    Sum,
    Symbol,
    variables,
)

#: A lower and an upper bound.
Ends = tuple[Expr, Expr]


def extremes(f: Expr, box: Box, x: Symbol) -> list[Expr]:
    """Expressions whose least and greatest enclose f at each point of the box.

    A + y·B lies between its values at the two ends of y, even if y stays inside A and B.
    """
    found = [f]
    for y in sorted(variables(f) - {x}, key=lambda y: y.name):
        ends = [end for end in box[y][:2] if end is not None]
        if len(ends) == 2 and not boxes.is_affine(f, y):
            pairs = (_linear_part(g, y) for g in found)
            found = list(dict.fromkeys(a + end * b for a, b in pairs for end in ends))
    return found


def _linear_part(f: Expr, y: Symbol) -> Ends:
    """A and B with f = A + y·B."""
    spend(10)
    if isinstance(f, Sum):
        rows = [(c, _linear_part(term, y)) for term, c in expr.terms_of(f)]
        first, second = (expr.add(*(c * pair[i] for c, pair in rows)) for i in (0, 1))
        return first, second
    for base, p in f.factors if isinstance(f, Product) else ():
        if p == 1 and (pair := _linear_part(base, y))[1] != 0:
            return f / base * pair[0], f / base * pair[1]
    return (ZERO, ONE) if f is y else (f, ZERO)


class Brackets:
    """Bounds that depend on x alone. They hold in the box wherever the expression is defined."""

    def __init__(self, box: Box, x: Symbol) -> None:
        self._box, self._x, self._known = box, x, dict[Expr, Ends]()

    def __call__(self, f: Expr) -> Ends:
        if f not in self._known:
            spend(50)
            free = sorted(variables(f) - {self._x}, key=lambda y: y.name)
            self._known[f] = self._combine(f, {y: self._ends(y) for y in free}) if free else (f, f)
        return self._known[f]

    def _ends(self, y: Symbol) -> tuple[Fraction, Fraction]:
        lower, upper = self._box[y][:2]
        if lower is None or upper is None:
            raise Unproved("a parameter is unbounded")
        return lower, upper

    def _holds(self, f: Expr, strict: bool = False) -> bool:
        return boxes.holds(f, {self._x: self._box[self._x]}, strict)

    def _combine(self, f: Expr, ranges: Mapping[Symbol, tuple[Fraction, Fraction]]) -> Ends:
        for y, ends in ranges.items():
            for side in (1, -1) if boxes.is_affine(f, y) else ():
                if boxes.holds(derivative(f, y) * side, self._box):
                    low, high = (self(substitute(f, {y: end})) for end in ends[::side])
                    return low[0], high[1]
        if isinstance(f, Sum):
            terms = [self._times((c, c), self(term)) for term, c in expr.terms_of(f)]
            return expr.add(*(low for low, _ in terms)), expr.add(*(high for _, high in terms))
        if isinstance(f, Product):
            return reduce(self._times, (self._power(*factor) for factor in f.factors))
        if not isinstance(f, Call) or f.name == "mass" or variables(*f.args[:-1]):
            raise Unproved("the order of a special function depends on a parameter")
        if f.name == "log":
            return self._log(f.args[0])
        if self._x not in f.free:
            value = Intervals({y: Interval.hull(*ends) for y, ends in ranges.items()})(f)
            return value.lower, value.upper
        return self._monotone(f)

    def _times(self, a: Ends, b: Ends) -> Ends:
        """If neither keeps its sign, z·y is z₀·y₀ + (z - z₀)·y + (y - y₀)·z₀."""
        for first, second in sorted([(a, b), (b, a)], key=lambda pair: bool(variables(*pair[0]))):
            if self._holds(first[0]):
                return self._least(first, second[0]), -self._least(first, -second[1])
            if self._holds(-first[1]):
                return self._times((-first[1], -first[0]), (-second[1], -second[0]))
        rise = self._times((ZERO, a[1] - a[0]), b)
        turn = self._times((ZERO, b[1] - b[0]), (a[0], a[0]))
        return a[0] * b[0] + rise[0] + turn[0], a[0] * b[0] + rise[1] + turn[1]

    def _least(self, ends: Ends, y: Expr) -> Expr:
        """A lower bound on z·y for z between the ends, as max(-y, 0) ≤ (√(y² + 1) - y)/2."""
        low, high = ends
        if low == high or self._holds(y):
            return low * y
        if self._holds(-y):
            return high * y
        return low * y - (high - low) * (expr.power(y * y + 1, HALF) - y) / 2

    def _log(self, f: Expr) -> Ends:
        low, high = self(f)
        require(self._holds(low, True), "the argument of a logarithm stays positive")
        return expr.log(low), expr.log(high)

    def _power(self, base: Expr, p: Expr) -> Ends:
        if variables(base, p) <= {self._x} or p == 1:
            return self(expr.power(base, p))
        if not isinstance(p, Fraction):
            low, high = self(p) if base is E else self._times(self(p), self._log(base))
            return expr.exp(low), expr.exp(high)
        (low, high), sign = self(base), ONE
        if not self._holds(low, p < 0):
            if p == 2 and not self._holds(-high):
                return self._times((low, high), (low, high))
            signed = expr.is_integer(p) and self._holds(-high, p < 0)
            require(signed, "the base of a power keeps its sign")
            low, high, sign = -high, -low, Fraction(-1 if expr.is_odd(p) else 1)
        first, second = (expr.power(end, p) * sign for end in (low, high))
        return (first, second) if p * sign > 0 else (second, first)

    def _monotone(self, f: Call) -> Ends:
        """A special function that moves one way on the half-line where its argument lies."""
        (low, high), z = self(f.args[-1]), expr.symbol("[z]", positive=True)
        half = 1 if self._holds(low, f.name != "hyp1f1") else -1
        require(half > 0 or (f.name == "hyp1f1" and self._holds(-high)), "an argument has one sign")
        slope = functions.slope(expr.apply(f.name, *f.args[:-1], z * half))
        for side in (1, -1):
            if boxes.holds(slope * side, {z: Side(ZERO, None, True)}):
                first, second = (functions.call(f.name, *f.args[:-1], end) for end in (low, high))
                return (first, second) if side > 0 else (second, first)
        raise Unproved(f"{f.name} is not seen to be monotone")
