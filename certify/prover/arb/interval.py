"""Intervals as Arb's balls.

A ball is a poor hull: that of 0 and 1/3 reaches below 0, and the square of [1, 3] does too. So a
wide interval also keeps its two ends, and arithmetic on it works with those.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from flint import arb, ctx, fmpq

from certify.checker.arithmetic.interval import Interval, Real
from certify.claims.context import MAX_BITS, spend, state
from certify.claims.errors import Imprecise

#: An interval whose ends share this many bits is a ball alone.
NARROW_BITS = 12
_ZERO = arb(0)


class Ball(Interval):
    """`ball` holds the interval and is finite. `wide` is its exact ends, or None."""

    __slots__ = ("ball", "wide")

    def __init__(self, ball: arb, wide: tuple[arb, arb] | None = None) -> None:
        self.ball, self.wide = ball, wide

    def ends(self) -> tuple[arb, arb]:
        """Exact numbers below and above the interval."""
        x = self.ball
        return self.wide or ((x, x) if x.is_exact() else (x.lower(), x.upper()))

    def dyadic(self) -> tuple[int, int, int]:
        """Exact whatever the precision, unless the parts of the ball are far apart in size."""
        parts = (
            (*self.wide, _ZERO)
            if self.wide
            else (middle := self.ball.mid(), middle, self.ball.rad())
        )
        (lo, low), (hi, high), (radius, own) = pairs = [*map(_mantissa_and_exponent, parts)]
        longest = max(lo.bit_length(), hi.bit_length(), min(self.accuracy, 4 * MAX_BITS), ctx.prec)
        e = max(
            min((exponent for n, exponent in pairs if n), default=0), self.magnitude - 2 * longest
        )
        slack = _floor(-radius, own - e)
        return _floor(lo, low - e) + slack, -_floor(-hi, high - e) - slack, e

    def join(self, other: Real) -> Ball:
        (a, b), (c, d) = self.ends(), enclosed(other).ends()
        return between(min(a, c), max(b, d))

    def __add__(self, other: Real) -> Ball:
        y = other if type(other) is Ball else Ball(ball_of(other))
        if self.wide or y.wide:
            (a, b), (c, d) = self.ends(), y.ends()
            return between(a + c, b + d)
        return Ball(self.ball + y.ball)

    def __neg__(self) -> Ball:
        wide = self.wide and (self.wide[1].neg(True), self.wide[0].neg(True))
        return Ball(self.ball.neg(True), wide)

    def __mul__(self, other: Real) -> Ball:
        y = other if type(other) is Ball else Ball(ball_of(other))
        product = self.ball * y.ball
        if product.rel_accuracy_bits() >= NARROW_BITS:
            return Ball(product)
        (a, b), (c, d) = self.ends(), y.ends()
        if a >= _ZERO and c >= _ZERO:
            return between(a * c, b * d)
        corners = (a * c, a * d, b * c, b * d)
        return between(min([x.lower() for x in corners]), max([x.upper() for x in corners]))

    def inverse(self) -> Ball:
        if not self.sign:
            raise Imprecise("a divisor may be zero")
        if self.ball.rel_accuracy_bits() >= NARROW_BITS:
            return Ball(1 / self.ball)
        low, high = self.ends()
        return between(1 / high, 1 / low)

    def __abs__(self) -> Ball:
        if self.sign:
            return self if self.positive else -self
        low, high = self.ends()
        return between(_ZERO, max(high, low.neg(True)))

    def sqrt(self) -> Ball:
        if not self.nonnegative:
            raise Imprecise("the argument of a square root may be negative")
        return self.rising(arb.sqrt, self.ball.rel_accuracy_bits() >= NARROW_BITS)

    def rising(self, function: Callable[[arb], arb], narrow: bool) -> Ball:
        """An increasing function of the ball if that is narrow enough, or else of its ends."""
        if narrow:
            return Ball(finite(function(self.ball)))
        low, high = self.ends()
        return between(finite(function(low)), finite(function(high)))

    def scaled(self, exponent: int) -> Ball:
        return self * Ball(arb((1, exponent)))

    @property
    def top(self) -> Ball:
        return Ball(self.ends()[1])

    @property
    def bottom(self) -> Ball:
        return Ball(self.ends()[0])

    @property
    def sign(self) -> int:
        low, high = self.wide or (self.ball, self.ball)
        return 1 if low > _ZERO else -1 if high < _ZERO else 0

    @property
    def nonnegative(self) -> bool:
        return bool((self.wide[0] if self.wide else self.ball) >= _ZERO)

    @property
    def nonpositive(self) -> bool:
        return bool((self.wide[1] if self.wide else self.ball) <= _ZERO)

    @property
    def is_point(self) -> bool:
        return bool(self.ball.is_exact())

    @property
    def magnitude(self) -> int:
        mantissa, exponent = self.ball.abs_upper().man_exp()
        return int(mantissa.bit_length() + exponent)

    @property
    def accuracy(self) -> int:
        return state.bits if self.ball.is_exact() else max(0, int(self.ball.rel_accuracy_bits()))


def _mantissa_and_exponent(x: arb) -> tuple[int, int]:
    mantissa, exponent = x.man_exp()
    return int(mantissa), int(exponent)


def _floor(n: int, exponent: int) -> int:
    """The floor of n·2^exponent."""
    return n << exponent if exponent >= 0 and n else n >> abs(exponent)


def finite(x: arb) -> arb:
    """The ball, unless it is infinite or NaN. Those must not spread: Arb takes NaN^0 to be 1."""
    if not x.is_finite():
        raise Imprecise("a value may be infinite or undefined")
    return x


def between(low: arb, high: arb) -> Ball:
    """The interval from the bottom of one finite ball to the top of another."""
    low, high = low.lower(), high.upper()
    ball = low.union(high)
    return Ball(ball, None if ball.rel_accuracy_bits() >= NARROW_BITS else (low, high))


def ball_of(x: Real) -> arb:
    """A ball that holds an exact number or an interval."""
    if type(x) is Ball:
        return x.ball
    if isinstance(x, int):
        return arb(x)
    if isinstance(x, Fraction):
        return arb(fmpq(*x.as_integer_ratio()))
    raise TypeError(f"not an exact number: {x!r}")


def enclosed(x: Real) -> Ball:
    return x if type(x) is Ball else Ball(ball_of(x))


def exp(value: Interval) -> Ball:
    """Arb gives up on an argument much longer than its precision, so that rises with it."""
    x = enclosed(value)
    spend(8)
    narrow, size = x.ball.rad() * 4096 < 1, x.magnitude
    if size < 32:
        return x.rising(arb.exp, narrow)
    with ctx.workprec(ctx.prec + size):
        return x.rising(arb.exp, narrow)


def log(value: Interval) -> Ball:
    x = enclosed(value)
    spend(8)
    return x.rising(arb.log, x.ball.rel_accuracy_bits() >= NARROW_BITS)


def pi() -> Ball:
    return Ball(arb.pi())
