"""Taylor models with integer coefficients.

Each operation computes a polynomial in any way it likes and then bounds its defect exactly.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from operator import add, mul

from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.integers.interval import Dyadic, enclosed
from certify.checker.arithmetic.interval import Interval, Real
from certify.checker.arithmetic.model import Model
from certify.checker.arithmetic.polynomial import convolve, shifted_by_one, unit_bounds
from certify.claims.context import spend, state
from certify.claims.errors import Imprecise


class DyadicModel(Model):
    """The functions f with |f(z)/2^e - Σ c[i]·z^i| ≤ error. So |f| ≤ norm·2^e."""

    __slots__ = ("c", "e", "error", "norm")

    def __init__(self, c: list[int], error: int, e: int, order: int) -> None:
        if len(c) > order:
            c, error = c[:order], error + sum(map(abs, c[order:]))
        excess = max(max(c), -min(c), error).bit_length() - state.bits
        if excess > 0:
            half = 1 << (excess - 1)
            c = [(x + half) >> excess for x in c]
            error, e = (error >> excess) + 1 + (len(c) + 1) // 2, e + excess
        while len(c) > 1 and not c[-1]:
            c = c[:-1]
        self.c, self.error, self.e, self.order = c, error, e, order
        self.norm = sum(map(abs, c)) + error

    def _lift(self, other: Model | Real) -> DyadicModel:
        return own(other) if isinstance(other, Model) else model_of([other], self.order)

    def _at(self, e: int) -> tuple[list[int], int]:
        """The coefficients and the error in units of 2^e."""
        by = self.e - e
        if by >= 0:
            return [x << by for x in self.c], self.error << by
        return [x >> -by for x in self.c], (self.error >> -by) + 1 + len(self.c)

    def bounds(self) -> Interval:
        right, left = unit_bounds(self.c), unit_bounds(self._mirrored())
        low, high = min(left[0], right[0]), max(left[1], right[1])
        return Dyadic(low - self.error, high + self.error, self.e)

    def _mirrored(self) -> list[int]:
        return [-x if i % 2 else x for i, x in enumerate(self.c)]

    def half(self, side: int) -> DyadicModel:
        degree, c = len(self.c) - 1, self.c if side > 0 else self._mirrored()
        moved = shifted_by_one([x << degree - i for i, x in enumerate(c)])
        c = [x * side**i for i, x in enumerate(moved)]
        return DyadicModel(c, self.error << degree, self.e - degree, self.order)

    def truncated(self, order: int) -> DyadicModel:
        return DyadicModel(self.c, self.error, self.e, order)

    def sizes(self) -> tuple[int, Interval, Interval]:
        norm, error = self.norm - self.error, self.error
        return len(self.c), Dyadic(norm, norm, self.e), Dyadic(error, error, self.e)

    def at(self, z: Fraction | int) -> Interval:
        """Horner's rule, which loses less than one unit a step, and nothing at an integer."""
        top, bottom = z.as_integer_ratio()
        total, error = 0, self.error + (len(self.c) if bottom > 1 else 0)
        for coefficient in reversed(self.c if top else self.c[:1]):
            total = total * top // bottom + coefficient
        return Dyadic(total - error, total + error, self.e)

    def primitive(self) -> DyadicModel:
        """Each division loses less than one unit, once in its own term and once in the constant."""
        spend(len(self.c))
        c = [x // i for i, x in enumerate(self.c, 1)]
        return DyadicModel(
            [sum(c[::2]) - sum(c[1::2]), *c], 2 * (self.error + len(c)), self.e, self.order
        )

    def integral(self) -> Interval:
        total = sum(x // (2 * i + 1) for i, x in enumerate(self.c[::2]))
        return Dyadic(total - self.error, total + self.error + len(self.c), self.e + 1)

    def __add__(self, other: Model | Real) -> DyadicModel:
        b = self._lift(other)
        if not (self.norm and b.norm):
            return self if self.norm else b
        spend(4 + len(self.c) // 2)
        e = max(self.norm.bit_length() + self.e, b.norm.bit_length() + b.e) - state.bits - 8
        (x, first), (y, second) = self._at(e), b._at(e)
        total = [*map(add, x, y), *x[len(y) :], *y[len(x) :]]
        return DyadicModel(total, first + second, e, self.order)

    def __neg__(self) -> DyadicModel:
        return DyadicModel([-x for x in self.c], self.error, self.e, self.order)

    def __mul__(self, other: Model | Real) -> DyadicModel:
        b = self._lift(other)
        error = self.error * b.norm + b.error * (self.norm - self.error)
        return DyadicModel(convolve(self.c, b.c), error, self.e + b.e, self.order)

    def inverse(self) -> DyadicModel:
        """If f·g = 1 - r with |r| < 1, then |1/f - g| ≤ |g|·|r|/(1 - |r|)."""
        head, rest = self.c[0], self.c[1:]
        if abs(head) <= self.error:
            raise Imprecise("a divisor may be zero")
        w = state.bits + head.bit_length()
        spend(self.order * (2 + len(rest) // 8))
        g = [(1 << w) // head]
        for _ in range(self.order - 1 if rest else 0):
            g.append(-sum(map(mul, rest, reversed(g))) // head)
        product, size = convolve(self.c, g), sum(map(abs, g))
        product[0] -= 1 << w
        defect = sum(map(abs, product)) + self.error * size
        if 2 * defect >= 1 << w:
            return self._lift(self.bounds().inverse())
        return DyadicModel(g, size * defect // ((1 << w) - defect) + 1, -w - self.e, self.order)

    def exp(self) -> DyadicModel:
        """If p(0) = 0, g(0) = 1 and d = g′ - p′·g, then |g - e^p| ≤ e^‖p‖·Σ|d[i]|/(i+1)."""
        w = state.bits
        if (self.norm - abs(self.c[0])).bit_length() + self.e >= self.order.bit_length():
            return self._lift(elementary.exp(self.bounds()))
        head = elementary.exp(Dyadic(self.c[0], self.c[0], self.e))
        p, error = DyadicModel([0, *self.c[1:]], self.error, self.e, self.order)._at(-w)
        slope = [i * x for i, x in enumerate(p)][1:] or [0]
        spend(self.order * (2 + len(slope) // 8))
        g = [1 << w]
        for m in range(1, self.order):
            g.append((sum(map(mul, slope, reversed(g))) >> w) // m)
        defect = convolve(slope, g)
        for m in range(1, self.order):
            defect[m - 1] -= m * g[m] << w
        total = sum(abs(x) // m + 1 for m, x in enumerate(defect, 1))
        # e^x ≤ 2^(3x/2), and the error ε of f changes e^f by at most e^(‖p‖+ε)·ε.
        growth = (3 * (sum(map(abs, p)) + error) >> (w + 1)) + 1
        error = ((total >> w) + 1 + error) << growth
        if error >> w:
            return self._lift(elementary.exp(self.bounds()))
        return DyadicModel(g, error, -w, self.order) * head

    def log(self) -> DyadicModel:
        """log f = log p(0) + ∫ p′/p + log(f/p), where p is the polynomial part of f."""
        if self.c[0] <= 0:
            raise Imprecise("the argument of log may not be positive")
        p = DyadicModel(self.c, 0, self.e, self.order)
        inverse = p.inverse()
        ratio = Dyadic(-self.error, self.error, self.e) * Dyadic(0, inverse.norm, inverse.e)
        head = elementary.log(Dyadic(self.c[0], self.c[0], self.e)) + elementary.log(1 + ratio)
        if len(self.c) == 1:
            return self._lift(head)
        slope = (
            DyadicModel([i * x for i, x in enumerate(self.c)][1:], 0, self.e, self.order) * inverse
        )
        e = slope.norm.bit_length() + slope.e - state.bits
        c, error = slope._at(e)
        primitive = [0, *(x // i for i, x in enumerate(c, 1))]
        return DyadicModel(primitive, error + len(c), e, self.order) + head


def model_of(coefficients: Sequence[Real], order: int) -> DyadicModel:
    """The midpoints become the polynomial, and the radii add up to the error."""
    spend(2 * len(coefficients))
    parts = [enclosed(x) for x in coefficients]
    e = max((x.magnitude for x in parts if x.lo or x.hi), default=0) - state.bits
    ends = [x.fixed(e) for x in parts]
    return DyadicModel([lo + hi for lo, hi in ends], sum(hi - lo for lo, hi in ends), e - 1, order)


def own(f: Model) -> DyadicModel:
    """The model, which must belong to this arithmetic."""
    if not isinstance(f, DyadicModel):
        raise TypeError("a model of another arithmetic")
    return f
