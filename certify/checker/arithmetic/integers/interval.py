"""Intervals with integer end points, rounded outward."""

from __future__ import annotations

from fractions import Fraction
from math import isqrt

from certify.checker.arithmetic.interval import Interval, Real
from certify.claims.context import state
from certify.claims.errors import Imprecise


class Dyadic(Interval):
    """The real numbers from lo·2^e to hi·2^e."""

    __slots__ = ("e", "hi", "lo")

    def __init__(self, lo: int, hi: int, e: int = 0) -> None:
        excess = (hi if hi > -lo else lo).bit_length() - state.bits
        if excess > 0:
            lo, hi, e = lo >> excess, -(-hi >> excess), e + excess
        self.lo, self.hi, self.e = lo, hi, e

    def dyadic(self) -> tuple[int, int, int]:
        return self.lo, self.hi, self.e

    def join(self, other: Real) -> Dyadic:
        alo, ahi, blo, bhi, e = _aligned(self, enclosed(other))
        return Dyadic(min(alo, blo), max(ahi, bhi), e)

    def __add__(self, other: Real) -> Dyadic:
        alo, ahi, blo, bhi, e = _aligned(self, other if type(other) is Dyadic else enclosed(other))
        return Dyadic(alo + blo, ahi + bhi, e)

    def __neg__(self) -> Dyadic:
        return Dyadic(-self.hi, -self.lo, self.e)

    def __mul__(self, other: Real) -> Dyadic:
        b = other if type(other) is Dyadic else enclosed(other)
        if self.lo >= 0 and b.lo >= 0:
            return Dyadic(self.lo * b.lo, self.hi * b.hi, self.e + b.e)
        corners = (self.lo * b.lo, self.lo * b.hi, self.hi * b.lo, self.hi * b.hi)
        return Dyadic(min(corners), max(corners), self.e + b.e)

    def inverse(self) -> Dyadic:
        if self.lo <= 0 <= self.hi:
            raise Imprecise("a divisor may be zero")
        shift = state.bits + max(self.hi, -self.lo).bit_length()
        one = 1 << shift
        return Dyadic(one // self.hi, -(-one // self.lo), -shift - self.e)

    def __abs__(self) -> Dyadic:
        return Dyadic(max(self.lo, -self.hi, 0), max(self.hi, -self.lo), self.e)

    def sqrt(self) -> Dyadic:
        if self.lo < 0:
            raise Imprecise("the argument of a square root may be negative")
        shift = 2 * state.bits + self.e % 2
        root = isqrt(self.hi << shift)
        top = root + 1 if root * root < self.hi << shift else root
        return Dyadic(isqrt(self.lo << shift), top, (self.e - shift) // 2)

    def scaled(self, exponent: int) -> Dyadic:
        return Dyadic(self.lo, self.hi, self.e + exponent)

    @property
    def magnitude(self) -> int:
        return (self.hi if self.hi > -self.lo else self.lo).bit_length() + self.e

    @property
    def top(self) -> Dyadic:
        end = Dyadic(self.hi, self.hi, self.e)
        return end if end.lo == end.hi else end.top

    @property
    def bottom(self) -> Dyadic:
        end = Dyadic(self.lo, self.lo, self.e)
        return end if end.lo == end.hi else end.bottom


def enclosed(x: Real) -> Dyadic:
    """Enclose an exact number."""
    if type(x) is Dyadic:
        return x
    if isinstance(x, int):
        return Dyadic(x, x)
    if not isinstance(x, Fraction):
        raise TypeError(f"not an exact number: {x!r}")
    top, bottom = x.as_integer_ratio()
    shift = max(0, state.bits + bottom.bit_length() - top.bit_length())
    floor, rest = divmod(top << shift, bottom)
    return Dyadic(floor, floor + 1 if rest else floor, -shift)


def _aligned(a: Dyadic, b: Dyadic) -> tuple[int, int, int, int, int]:
    """The ends of two intervals, in either order, rounded outward to one exponent."""
    if a.e < b.e:
        a, b = b, a
    if not (a.lo or a.hi):
        return 0, 0, b.lo, b.hi, b.e
    up = a.e - b.e
    if up <= 2 * state.bits:
        return a.lo << up, a.hi << up, b.lo, b.hi, b.e
    up, down = 2 * state.bits, up - 2 * state.bits
    return a.lo << up, a.hi << up, b.lo >> down, -(-b.hi >> down), a.e - up
