"""The sign of an expression in several variables, each with its own range.

A rational function is settled exactly, by Bernstein coefficients and subdivision. Anything else
is reduced to one variable, or has its other ingredients replaced by new variables.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import chain, product
from math import lcm
from typing import NamedTuple

from certify.checker.algebra.walker import enclose
from certify.checker.analysis import signs
from certify.checker.arithmetic.polynomial import convolve
from certify.claims.context import remembered, spend
from certify.claims.errors import BadInput, Unproved
from certify.claims.language.calculus import derivative, is_rational_function, substitute, together
from certify.claims.language.expr import (
    HALF,
    ZERO,
    Call,
    Expr,
    Product,
    Sum,
    Symbol,
    add,
    factors_of,
    is_integer,
    is_nonnegative,
    is_odd,
    is_positive,
    power,
    terms_of,
    variables,
)

_MAX_BOXES = 300
_MAX_DEGREE = 100
_MAX_COEFFICIENTS = 50_000
_together = remembered(1024)(together)


class Side(NamedTuple):
    """The range of one variable. An end that is None is infinite, and open."""

    lower: Fraction | None
    upper: Fraction | None
    open_lower: bool = False
    open_upper: bool = False

    def closed(self) -> tuple[bool, bool]:
        return (
            self.lower is not None and not self.open_lower,
            self.upper is not None and not self.open_upper,
        )

    def halves(self, point: Fraction) -> tuple["Side", "Side"]:
        return (
            self._replace(upper=point, open_upper=False),
            self._replace(lower=point, open_lower=False),
        )


Box = Mapping[Symbol, Side]
#: Each key holds the exponents of the variables in one term.
Polynomial = dict[tuple[int, ...], int]


def holds(f: Expr, box: Box, strict: bool = False) -> bool:
    """True only if f ≥ 0, or f > 0 if `strict`, at every point of the box where f is defined."""
    if is_positive(f) or (is_nonnegative(f) and not strict):
        return True
    return _holds(f, strict, *((x, side) for x, side in box.items() if x in variables(f)))


@remembered(4096)
def _holds(f: Expr, strict: bool, *sides: tuple[Symbol, Side]) -> bool:
    box, free = dict(sides), sorted(variables(f), key=lambda x: x.name)
    if not free:
        return signs.is_proved_positive(f)
    if not is_rational_function(f):
        if len(free) == 1:
            return _holds_along(f, free[0], box[free[0]], strict)
        if (least := lowered(f, box)) is not f and holds(least, box, strict):
            return True
        for x in () if strict else free:
            if is_affine(f, x):
                return _affine_holds(f, x, derivative(f, x), box)
        if len(terms_of(f)) == 1:
            return _product_holds(f, box, strict, holds)
    return _product_holds(_together(f), box, strict, _sum_holds)


def lowered(f: Expr, box: Box) -> Expr:
    """A lower bound on f with fewer variables, if one occurs only in terms that are polynomials."""
    for x in sorted(variables(f), key=lambda x: x.name):
        own = add(*(c * term for term, c in terms_of(f) if x in variables(term)))
        plain = is_rational_function(own) and not signs.critical_values(own, x)
        for end in box[x][:2] if plain else ():
            if end is not None and holds(own - (least := substitute(own, {x: end})), box):
                return lowered(f - own + least, box)
    return f


def sign(f: Expr, box: Box) -> int:
    """The strict sign of f on the whole box, or 0 if none is shown."""
    return next((s for s in (1, -1) if holds(f * s, box, True)), 0)


@remembered(4096)
def _holds_along(f: Expr, x: Symbol, side: Side, strict: bool) -> bool:
    try:
        signs.require_nonnegative(f, x, side.lower, side.upper)
        if not strict:
            return True
        ends = [end for end, closed in zip(side[:2], side.closed(), strict=True) if closed]
        at_ends = all(holds(substitute(f, {x: end or ZERO}), {}, True) for end in ends)
        return at_ends and not signs.zeros(f, x, side.lower, side.upper)
    except (BadInput, Unproved):
        return False


def is_affine(f: Expr, x: Symbol) -> bool:
    """Whether f is written as A + B·x. A constant derivative would not rule out a jump."""
    spend(10)
    if isinstance(f, Sum) and x in f.free:
        return all(is_affine(term, x) for term, _ in f.terms)
    if isinstance(f, Product) and x in f.free:
        (base, p), *others = (factor for factor in f.factors if x in variables(*factor))
        return not others and p == 1 and is_affine(base, x)
    return f is x or x not in variables(f)


def _affine_holds(f: Expr, x: Symbol, slope: Expr, box: Box) -> bool:
    """It is enough to look at the ends of x, or at the slope toward an infinite one."""
    lower, upper = box[x][:2]
    for end, side in ((lower, 1), (upper, -1)) if is_rational_function(slope) else ():
        if end is not None and holds(slope * side, box):
            return holds(substitute(f, {x: end}), box)
    tests = [
        slope * side if end is None else substitute(f, {x: end})
        for end, side in ((lower, -1), (upper, 1))
    ]
    tests += [substitute(f, {x: ZERO})] if lower is upper is None else []
    return all(holds(test, box) for test in tests)


def _product_holds(
    f: Expr, box: Box, strict: bool, base_holds: Callable[[Expr, Box, bool], bool]
) -> bool:
    scale, factors = factors_of(f)
    for base, p in factors:
        if is_positive(base) or not (strict or is_odd(p)):
            continue
        if signs.is_positive_kummer(base, lambda x: holds(x, box), lambda x: holds(x, box, True)):
            continue
        test, signed = base_holds, base
        if isinstance(base, Call):  # A logarithm has the sign of its argument less 1.
            test, signed = (holds, base.args[0] - 1) if base.name == "log" else (_sum_holds, base)
        if not test(signed, box, strict):
            if not (is_integer(p) and test(-signed, box, strict)):
                return False
            scale = -scale if is_odd(p) else scale
    return scale > 0 or (scale == 0 and not strict)


def _sum_holds(f: Expr, box: Box, strict: bool) -> bool:
    if len(free := variables(f)) == 1 and not is_rational_function(f):
        (x,) = free
        return _holds_along(f, x, box[x], strict)
    return _terms_hold(f, box, strict) or _root_holds(f, box, strict)


def _root_holds(f: Expr, box: Box, strict: bool) -> bool:
    """Write f as A + C·√B, where the greater of A² and C²·B decides the sign."""
    powers = [factor for term, _ in terms_of(f) for factor in factors_of(term)[1]]
    roots = [base for base, p in powers if is_odd(2 * p)]
    others = [base for base, p in powers if not (is_integer(2 * p) and is_rational_function(base))]
    if not roots or variables(*others, *(p for _, p in powers)):
        return False
    b, terms = roots[0], [term * c for term, c in terms_of(f)]
    rooted = [term for term in terms if is_odd(2 * dict(factors_of(term)[1]).get(b, ZERO))]
    a, c = f - add(*rooted), add(*(term * power(b, -HALF) for term in rooted))
    excess = a * a - c * c * b
    if holds(c, box):
        return holds(a, box, strict) or holds(-excess, box, strict)
    return holds(a, box) and holds(excess, box, strict)


def _terms_hold(f: Expr, box: Box, strict: bool) -> bool:
    """Read f as a polynomial in its variables and in whatever else its terms contain."""
    rows = []
    for term, c in terms_of(f):
        exponents: dict[Expr, int] = {}
        for base, p in factors_of(term)[1]:
            if isinstance(base, Symbol) and isinstance(p, Fraction) and is_integer(p) and p > 0:
                exponents[base] = int(p)
            else:
                exponents[power(base, p)] = 1
        rows.append((exponents, c))
    axes, sides = list(dict.fromkeys(x for exponents, _ in rows for x in exponents)), []
    for axis in axes:
        if isinstance(axis, Symbol):
            sides.append(box[axis])
        elif not variables(axis):
            sides.append(Side(enclose(axis).lower, enclose(axis).upper))
        elif len(rows) > 1 and (found := sign(axis, box)):
            sides.append(Side(ZERO, None, True) if found > 0 else Side(None, ZERO, True, True))
        else:
            return False
    unit = lcm(*(c.denominator for _, c in rows))
    terms = {tuple(exponents.get(x, 0) for x in axes): int(c * unit) for exponents, c in rows}
    return len(terms) == len(rows) and polynomial_holds(terms, sides, strict)


def polynomial_holds(p: Polynomial, sides: list[Side], strict: bool) -> bool:
    """True only if p ≥ 0 on the box, or p > 0 if `strict`.

    >>> polynomial_holds({(0, 0): 1, (1, 1): -1}, [Side(ZERO, Fraction(1), True, True)] * 2, True)
    True
    """
    degrees = [max(column) for column in zip(*p, strict=True)]
    pending = [(sides, [0] * len(sides))]
    for _ in range(_MAX_BOXES if max(degrees, default=0) <= _MAX_DEGREE else 0):
        sides, cuts = pending.pop()
        doubtful = [i for i, side in enumerate(sides) if side[:2] == (None, None)]
        if not doubtful:
            coefficients = _bernstein(p, degrees, sides)
            negative = [index for index, c in coefficients.items() if c < 0]
            inner = [[i for i, d in enumerate(degrees) if 0 < index[i] < d] for index in negative]
            if not all(inner):
                return False  # A coefficient at a corner gives the sign of p next to it.
            if strict and not inner and not _has_no_zero(coefficients, degrees, sides):
                return False
            doubtful = [i for axes in inner for i in axes]
        if doubtful:
            i = min(doubtful, key=lambda i: (cuts[i], i))
            deeper = [*cuts[:i], cuts[i] + 1, *cuts[i + 1 :]]
            for half in sides[i].halves(signs.cut(*sides[i][:2])):
                pending.append(([*sides[:i], half, *sides[i + 1 :]], deeper))
        if not pending:
            return True
        if max(cuts) > 40 or any(x and abs(x) > 1 << 64 for side in sides for x in side[:2]):
            return False
    return False


def _bernstein(p: Polynomial, degrees: list[int], sides: list[Side]) -> Polynomial:
    """p, times a positive factor, once each range has been mapped onto 0 ≤ y ≤ ∞."""
    for axis, (degree, side) in enumerate(zip(degrees, sides, strict=True)):
        if len(p) > _MAX_COEFFICIENTS:
            raise Unproved("a polynomial in the parameters has too many terms")
        rows, mapped = _powers(degree, side), Polynomial()
        bits = max(c.bit_length() for c in chain(p.values(), *rows))
        spend(3 * len(p) * (degree + 1), bits // 8)
        for index, c in p.items():
            for j, weight in enumerate(rows[index[axis]]):
                key = (*index[:axis], j, *index[axis + 1 :])
                mapped[key] = mapped.get(key, 0) + c * weight
        p = {index: c for index, c in mapped.items() if c}
    return p


@remembered(512)
def _powers(degree: int, side: Side) -> list[list[int]]:
    """The polynomials topⁱ·bottom^(degree-i) in y, where x = top/bottom."""
    left = (-1, 0) if side.lower is None else side.lower.as_integer_ratio()
    right = (1, 0) if side.upper is None else side.upper.as_integer_ratio()
    top, bottom = zip(left, right, strict=True)
    rows = [[1]]
    for _ in range(degree):
        rows = [*(convolve(row, bottom) for row in rows), convolve(rows[-1], top)]
    return rows


def _has_no_zero(coefficients: Polynomial, degrees: list[int], sides: list[Side]) -> bool:
    """Given positive coefficients only: whether every face that belongs to the box has one."""
    ends: list[list[int | None]] = [
        [j for j, closed in zip((0, d), side.closed(), strict=True) if closed] or [None]
        for d, side in zip(degrees, sides, strict=True)
    ]
    spend(len(coefficients) << len(sides))
    return all(
        any(all(j in (None, i) for i, j in zip(index, face, strict=True)) for index in coefficients)
        for face in product(*ends)
    )
