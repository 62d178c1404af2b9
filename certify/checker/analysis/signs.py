"""The sign of an expression on an open interval, by Taylor models and, at the ends, germs.

The interval is cut at the simplest rational near its middle, so every rational zero or singular
point becomes a cut in the end, and germs take over on both sides of it. An end that is None is
infinite.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import floor
from typing import TypeVar

from certify.checker.algebra.germ import Coefficient, Germ, Germs
from certify.checker.algebra.monomial import MAX_WIDTH
from certify.checker.algebra.walker import Models, enclose, unforked, value_at
from certify.checker.arithmetic.interval import Interval
from certify.claims.context import precision, remembered, state
from certify.claims.errors import BadInput, Imprecise, Unproved, require
from certify.claims.language import expr
from certify.claims.language.calculus import nodes
from certify.claims.language.expr import ONE, Call, Expr, Node, Product, Sum, Symbol, log2
from certify.claims.language.meaning import Obligation, Reading
from certify.claims.language.syntax import roughly

End = Fraction | None
_ORDER = 14
_GERM_ORDERS = (4, 10)
_NARROW = Fraction(1, 2**16)
_MAX_CELLS = 3000
_MAX_SINGULAR_POINTS = 60
_MAX_END_BITS = 2100
#: The germs that are tried at an end, in turn: the width is 2^-bits, and then the order.
_GERMS = ((8, 3), (8, 4), (32, 8), (256, 16), (256, 48), (2000, 16))
_T = TypeVar("_T")
_Test = Callable[[Expr], bool]


class Negative(Unproved):
    """The expression is certainly negative at `point`."""

    def __init__(self, message: str, point: Fraction) -> None:
        super().__init__(message)
        self.point = point


class Unsettled(Imprecise):
    """The sign could not be settled near `point`. If `crossing`, it certainly changes there."""

    def __init__(self, variable: Symbol, point: Fraction, crossing: bool = False) -> None:
        super().__init__(f"could not settle a sign near {variable.name} = {roughly(point)}")
        self.point, self.crossing = point, crossing


class Infinite(Unproved):
    """A limit is infinite. If `slowly`, it is reached more slowly than by any power."""

    def __init__(self, slowly: bool) -> None:
        super().__init__("a limit is infinite")
        self.slowly = slowly


def simplest(a: Fraction, b: Fraction) -> Fraction:
    """The rational of least denominator in [a, b]."""
    if b <= 0:
        return -simplest(-b, -a) if b else b
    whole = max(0, -floor(-a))
    return Fraction(whole) if whole <= b else whole - 1 + 1 / simplest(1 / (b % 1), 1 / (a % 1))


def extra_bits(a: Fraction, b: Fraction) -> int:
    """The bits that are lost to cancellation on a short cell far from zero, in steps of 32."""
    return max(0, log2(max(-a, b) / (b - a)) + 24) // 32 * 32


def cut(a: End, b: End, stuck_at_a: bool = False, stuck_at_b: bool = False) -> Fraction:
    """A point inside (a, b): near the middle, or near the one end that is singular."""
    if b is None:
        return Fraction(0) if a is None or a < 0 else max(Fraction(16), 16 * a, a * a)
    if a is None or (b <= 0 and not (stuck_at_a or stuck_at_b)):
        return -cut(-b, None if a is None else -a)
    width = b - a
    if stuck_at_a != stuck_at_b:
        step = Fraction(2) ** (min(log2(width) - 3, 2 * log2(width)) if width < 1 else -4)
        return a + step if stuck_at_a else b - step
    if a > 0 and b > 8 * a:
        return Fraction(2) ** ((log2(a) + log2(b) + 1) // 2)
    return simplest(a + width / 3, b - width / 3)


def cell_sign(f: Expr, x: Symbol, a: Fraction, b: Fraction, order: int) -> int:
    """The strict sign of f on [a, b], or 0 if one Taylor model does not show it."""
    with suppress(Imprecise):
        return Models(x, a, b, order)(f).bounds().sign
    return 0


def _piece_sign(f: Expr, x: Symbol, a: End, b: End, at_a: bool, at_b: bool) -> int:
    """The strict sign of f on (a, b), where `at_a` and `at_b` mark the singular ends; or 0."""
    if a is not None and b is not None:
        if not (at_a or at_b):
            with precision(state.bits + 2 * extra_bits(a, b)):
                return cell_sign(f, x, a, b, _ORDER + state.bits // 16)
        point, side, width = (a, 1, b - a) if at_a else (b, -1, b - a)
    elif (far := b if a is None else a) and (far > 0) == (b is None):
        point, side, width = None, 1 if b is None else -1, 1 / abs(far)
    else:
        return 0
    if at_a == at_b or width > MAX_WIDTH:
        return 0
    short, long = _GERM_ORDERS
    if sign := _germ_sign(f, x, point, side, width, short):
        return sign
    if width > _NARROW and _germ_sign(f, x, point, side, _NARROW, short):
        return 0  # Cutting further costs less than a longer germ.
    return _germ_sign(f, x, point, side, width, long)


@remembered(64)
def _germ_sign(f: Expr, x: Symbol, point: End, side: int, width: Fraction, order: int) -> int:
    with suppress(Imprecise):
        return Germs(x, point, side, width, order)(f).sign()
    return 0


def scan(f: Expr, x: Symbol, lower: End, upper: End) -> Iterator[tuple[Fraction, int]]:
    """Yield points with the sign of f at each, or 0 where f may be zero or undefined.

    If the scan ends, f is continuous and nonzero on (lower, upper) away from the points yielded
    with 0, and each stretch between those holds a point yielded with its sign.
    """

    @cache
    def sign_at(point: End) -> int:
        if point is not None:
            with suppress(Imprecise):
                extra = 2 * expr.size_in_bits(point)
                return resolved_sign(lambda: value_at(f, x, point), rungs=2, extra=extra)
        return 0

    pending, budget = [(lower, upper)], _MAX_CELLS
    while pending:
        a, b = pending.pop(0)
        at_a, at_b = not sign_at(a), not sign_at(b)
        point = cut(a, b, at_a and b is not None, at_b and a is not None)
        if sign_at(a) * sign_at(b) >= 0 and (sign := _piece_sign(f, x, a, b, at_a, at_b)):
            yield point, sign
            continue
        budget -= 1 if sign_at(point) else _MAX_CELLS // _MAX_SINGULAR_POINTS
        tiny = a is not None and b is not None and extra_bits(a, b) > state.bits + 64
        if budget < 0 or expr.size_in_bits(point) > _MAX_END_BITS or (tiny and at_a == at_b):
            raise Unsettled(x, point, sign_at(a) * sign_at(b) < 0)
        yield point, sign_at(point)
        pending += [(a, point), (point, b)]


def plainly_positive(f: Expr) -> bool:
    """Whether the form of f shows it positive wherever it is analytic."""
    if isinstance(f, Fraction) or f.positive:
        return expr.is_positive(f)
    if isinstance(f, Sum):
        return f.constant >= 0 and all(c > 0 and plainly_positive(term) for term, c in f.terms)
    if isinstance(f, Product):
        return all(plainly_positive(base) for base, _ in f.factors)
    fixed = isinstance(f, Call) and not expr.variables(*f.args[:2])
    return fixed and is_positive_kummer(f, expr.is_nonnegative, expr.is_positive)


def is_positive_kummer(f: Expr, nonnegative: _Test, positive: _Test) -> bool:
    """True only if f is a positive ₁F₁ or U, given two tests that are True only of such values.

    ₁F₁(a; b; z) is a series of positive terms, before or after Kummer's transformation, or an
    integral of a positive function. So is U(a, b, z), or z^(b-1) times it.
    """
    if not isinstance(f, Call) or f.name not in ("hyp1f1", "hyperu"):
        return False
    a, b, z = f.args
    if f.name == "hyperu":  # Its argument is positive or the number 0, and there it may vanish.
        return z != 0 and (nonnegative(a) or nonnegative(a - b + 1))
    plain = positive(b) and (nonnegative(a) or nonnegative(-z))
    return plain and (nonnegative(b - a) or nonnegative(z))


def deciding_part(f: Expr, strict: bool = False) -> Expr:
    """f without factors that are plainly positive or, unless `strict`, nonnegative."""
    scale, factors = expr.factors_of(f)
    kept = [(base, p) for base, p in factors if not plainly_positive(base)]
    if not strict:
        kept = [(base, ONE) for base, p in kept if expr.is_odd(p) and not expr.is_nonnegative(base)]
    return expr.product(kept) * scale


def require_nonnegative(f: Expr, x: Symbol, lower: End, upper: End) -> None:
    """Prove f ≥ 0 on (lower, upper) wherever it is defined, apart from finitely many points."""
    core = deciding_part(f)
    if expr.is_nonnegative(core):
        return
    if isinstance(core, Node) and core.fork and core.fork.name == "abs":  # It may vanish on a side.
        for a, b, sign in stretches(core.fork.args[0], x, lower, upper):
            require_nonnegative(unforked(core, core.fork, sign > 0), x, a, b)
        return
    for point, sign in scan(core, x, lower, upper):
        if sign < 0:
            raise Negative(f"a quantity is negative at {x.name} = {roughly(point)}", point)


def stretches(f: Expr, x: Symbol, lower: End, upper: End) -> list[tuple[End, End, int]]:
    """Open intervals that make up (lower, upper) but for their ends, with the sign of f on each."""
    found, start, sign = [], lower, 0
    for point, here in sorted(scan(f, x, lower, upper)):
        if not here:
            require(sign != 0, "each stretch has a sign")
            found.append((start, point, sign))
            start = point
        sign = here
    return [*found, (start, upper, sign)]


def zeros(f: Expr, x: Symbol, lower: End, upper: End) -> set[Fraction]:
    """A finite set outside which f, where it is defined, has no zero in (lower, upper)."""
    if f == 0:
        raise Unproved("an expression is identically zero")
    bases = [base for base, _ in expr.factors_of(f)[1] if not plainly_positive(base)]
    return {point for base in bases for point, sign in scan(base, x, lower, upper) if not sign}


def critical_values(f: Expr, x: Symbol) -> list[Expr]:
    """Expressions such that f, if defined, is analytic in x wherever none of them is zero."""
    critical: list[Expr] = []
    for node in nodes(f):
        if isinstance(node, Product):
            natural = {p for _, p in node.factors if expr.is_integer(p) and expr.is_positive(p)}
            critical += [base for base, p in node.factors if p not in natural]
        elif isinstance(node, Call) and node.free and node.name != "mass":
            require(x not in expr.variables(*node.args[:-1]), f"the order of {node.name} is fixed")
            z = 1 - node.args[-1] if node.name in ("hyp2f1", "gauss") else node.args[-1]
            critical += [] if node.name in ("hyp1f1", "sine", "atan", "erf", "erfc") else [z]
    return list(dict.fromkeys(critical))


def singular_points(f: Expr, x: Symbol, lower: End, upper: End) -> set[Fraction]:
    """A finite set outside which f is analytic in (lower, upper)."""
    return {point for base in critical_values(f, x) for point in zeros(base, x, lower, upper)}


def read_germ(
    f: Expr, x: Symbol, point: Expr | None, side: int, read: Callable[[Germ], _T], what: str
) -> _T:
    """What `read` finds in the first of ever narrower germs for which it raises no `Imprecise`."""
    for bits, order in _GERMS:
        with suppress(Imprecise):
            return read(Germs(x, point, side, Fraction(1, 2**bits), order)(f))
    raise Unproved(f"could not find {what}")


def limit(f: Expr, x: Symbol, point: Expr | None, side: int) -> Coefficient:
    """The finite limit of f as x nears the point from that side; exact, if that can be had.

    An interval holds every limit point. If f oscillates, there may be more than one.
    """

    def read(germ: Germ) -> Coefficient:
        large, constant, _ = germ.split()
        if large.terms and enclose(large.terms[0][1]).sign:
            raise Infinite(slowly=large.terms[0][0].p == 0 and not large.terms[0][0].inner)
        if large.terms or (isinstance(constant, Interval) and germ.order < 16):
            raise Imprecise("a narrower germ may show the limit")
        return constant

    return read_germ(f, x, point, side, read, "a finite limit")


def resolved_sign(compute: Callable[[], Interval], rungs: int = 3, extra: int = 0) -> int:
    """1 or -1, from the first of `rungs` rising precisions that shows it; or `Imprecise`."""
    for bits in [state.bits * 4**rung + extra for rung in range(rungs)]:
        with precision(bits), suppress(Imprecise):
            if sign := compute().sign:
                return sign
    raise Imprecise("a constant is zero or too close to zero to tell its sign")


def constant_sign(c: Coefficient) -> int:
    """The sign of a constant: 0 only if it is exactly zero. An undecided sign raises."""
    if isinstance(c, Fraction) and not c:
        return 0
    return resolved_sign(lambda: enclose(c))


def is_proved_positive(c: Coefficient) -> bool:
    """True only if the constant is positive. False proves nothing."""
    with suppress(Imprecise):
        return constant_sign(c) > 0
    return False


def discharge(obligation: Obligation, x: Symbol, lower: End, upper: End) -> set[Fraction]:
    """Prove the obligation on (lower, upper), outside the set returned."""
    if not expr.variables(obligation.value):
        return discharge_constant(obligation)
    try:
        if obligation.positive:
            require_nonnegative(obligation.value, x, lower, upper)
        return zeros(obligation.value, x, lower, upper)
    except Negative as found:
        where = f"{x.name} = {roughly(found.point)}"
        raise BadInput(f"{obligation}, but it is negative at {where}") from None
    except Unsettled as found:
        if found.crossing:
            where = f"{x.name} = {roughly(found.point)}"
            raise BadInput(f"{obligation}, but it is zero or undefined near {where}") from None
        raise Unproved(f"{obligation}, and the checker {found}") from None


def discharge_constant(obligation: Obligation) -> set[Fraction]:
    """Prove an obligation that has no variables. No point is left out."""
    with suppress(Imprecise):
        sign = constant_sign(obligation.value)
        if sign < 0 and obligation.positive:
            raise BadInput(f"{obligation}, but it is negative")
        if sign:
            return set()
    raise BadInput(f"{obligation}, but it is zero or too close to zero")


def constant(reading: Reading) -> Expr:
    """The value of a formula without variables, which is proved to be defined."""
    return reading.discharged(discharge_constant).value
