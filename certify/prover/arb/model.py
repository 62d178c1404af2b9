"""Taylor models on Arb's polynomials.

Each coefficient is one fixed number, which its ball holds; whatever may vary with z is in `error`.
An inverse takes the midpoints of Arb's power series, and bounds their defect.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from math import comb

from flint import arb, arb_poly, arb_series, ctx

from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.interval import Interval, Real
from certify.checker.arithmetic.model import Model
from certify.claims.context import remembered, spend
from certify.claims.errors import Imprecise
from certify.prover.arb.interval import Ball, ball_of, between, finite

_ZERO, _HALF, _UNIT_BALL = arb(0), arb(1) / 2, arb(0, 1)
#: To compose with these is to put 1 + z, -z, (z + 1)/2 or (z - 1)/2 in place of z.
ONE_PLUS, _MIRROR = arb_poly([1, 1]), arb_poly([0, -1])
_HALVES = {side: arb_poly([side * _HALF, _HALF]) for side in (1, -1)}
_SHORT, _NEGLIGIBLE = 32, arb(2) ** -24


def norm(p: arb_poly) -> arb:
    """A bound on Σ|coefficient|."""
    return p(_UNIT_BALL).abs_upper()


def padded(p: arb_poly, count: int) -> list[arb]:
    """The first `count` coefficients."""
    return [*p.coeffs(), *[_ZERO] * count][:count]


@contextmanager
def _series_of(order: int) -> Iterator[None]:
    """Arb cuts every series at one process-wide length."""
    before, ctx.cap = ctx.cap, order
    try:
        yield
    finally:
        ctx.cap = before


def _midpoints(series: arb_series) -> arb_poly:
    return arb_poly([finite(c).mid() for c in series.coeffs()])


@remembered(64)
def _binomials(degree: int) -> list[arb]:
    return [arb(comb(degree, i)) for i in range(degree + 1)]


class BallModel(Model):
    """The functions f with |f(z) - p(z)| ≤ error. Only the top of that ball matters."""

    __slots__ = ("error", "p")

    def __init__(self, p: arb_poly, error: arb, order: int) -> None:
        if p.length() > order:
            p, error = p.truncate(order), error + norm(p.right_shift(order))
        self.p, self.error, self.order = p, error, order

    def _constant(self, x: Interval) -> BallModel:
        return model_of([x], self.order)

    def _around(self, x: arb) -> Ball:
        return Ball(finite(x + arb(0, self.error.upper())))

    def __add__(self, other: Model | Real) -> BallModel:
        spend(4)
        if isinstance(other, Model):
            b = own(other)
            return BallModel(self.p + b.p, self.error + b.error, self.order)
        x = ball_of(other)
        return BallModel(self.p + x.mid(), self.error + x.rad(), self.order)

    def __neg__(self) -> BallModel:
        return BallModel(-self.p, self.error, self.order)

    def __mul__(self, other: Model | Real) -> BallModel:
        spend(8 + self.order // 2)
        if isinstance(other, Model):
            b = own(other)
            error = self.error * (norm(b.p) + b.error) + b.error * norm(self.p)
            return BallModel(self.p * b.p, error, self.order)
        x = ball_of(other)
        error = self.error * x.abs_upper() + x.rad() * norm(self.p)
        return BallModel(self.p * x.mid(), error, self.order)

    def inverse(self) -> Model:
        """If f·g = 1 - r with |r| < 1, then |1/f - g| ≤ |g|·|r|/(1 - |r|)."""
        if not abs(self.p[0]) > self.error:
            raise Imprecise("a divisor may be zero")
        spend(2 * self.order)
        with _series_of(self.order if self.p.length() > 1 else 1):
            g = _midpoints(1 / arb_series(self.p))
        size = norm(g)
        defect = (norm(self.p * g - 1) + self.error * size).upper()
        if not defect < _HALF:
            return self._constant(self.bounds().inverse())
        return BallModel(g, size * defect / (1 - defect), self.order)

    def exp(self) -> Model:
        """If p(0) = 0, g(0) = 1 and d = g′ - p′·g, then |g - e^p| ≤ e^‖p‖·Σ|d[i]|/(i+1).

        With the first n Taylor coefficients of e^p as g, d is the part of -p′·g from degree n - 1
        on. The error ε of f adds at most ε·e^(‖p‖+ε).
        """
        p = self.p.right_shift(1).left_shift(1)
        reach = (norm(p) + self.error).upper()
        if reach < 2 * self.order:
            spend(2 * self.order)
            with _series_of(self.order):
                g = arb_poly(arb_series(p).exp().coeffs())
            defect = finite(norm((p.derivative() * g).right_shift(self.order - 1)) / self.order)
            if (error := (defect + self.error) * reach.exp()) < 1:
                return BallModel(g, error, self.order) * elementary.exp(Ball(self.p[0]))
        return self._constant(elementary.exp(self.bounds()))

    def log(self) -> Model:
        """log f = log p(0) + ∫ p′/p + log(f/p)."""
        if not self.p[0] > _ZERO:
            raise Imprecise("the argument of log may not be positive")
        inverse = own(BallModel(self.p, _ZERO, self.order).inverse())
        ratio = Ball(self.error * (norm(inverse.p) + inverse.error)).spread
        head = elementary.log(Ball(self.p[0])) + elementary.log(1 + ratio)
        slope = BallModel(self.p.derivative(), _ZERO, self.order) * inverse
        return BallModel(slope.p.integral(), slope.error, self.order) + head

    def primitive(self) -> BallModel:
        p = self.p.integral()
        return BallModel(p - p(-1), 2 * self.error, self.order)

    def half(self, side: int) -> BallModel:
        """The last terms of a long model go into its error once they are negligible beside it."""
        count = self.p.length()
        spend(count**2 // 32)
        p, error = self.p(_HALVES[side]), self.error
        if count > _SHORT:
            negligible = error.upper() * _NEGLIGIBLE
            while count > 1 and p[count - 1].abs_upper() < negligible:
                count -= 1
            p, error = p.truncate(count), error + norm(p.right_shift(count))
        return BallModel(p, error, self.order)

    def truncated(self, order: int) -> BallModel:
        return BallModel(self.p, self.error, order)

    def at(self, z: Fraction | int) -> Ball:
        return self._around(self.p(ball_of(z)))

    def bounds(self) -> Ball:
        """A polynomial lies between its Bernstein coefficients, on each half of the cell."""
        count = self.p.length()
        if count < 2:
            return self._around(self.p[0])
        spend(count + count**2 // 32)
        found = []
        for p in (self.p, self.p(_MIRROR)):
            moved = padded(arb_poly(padded(p, count)[::-1])(ONE_PLUS), count)
            found += [c / n for c, n in zip(moved, _binomials(count - 1), strict=True)]
        error = self.error.upper()
        low, high = reduce(arb.min, found) - error, reduce(arb.max, found) + error
        return between(finite(low), finite(high))

    def integral(self) -> Ball:
        p = self.p.integral()
        return self._around((p(1) - p(-1)) / 2) * 2

    def sizes(self) -> tuple[int, Interval, Interval]:
        return max(1, self.p.length()), Ball(norm(self.p)), Ball(self.error.upper())


def model_of(coefficients: Sequence[Real], order: int) -> BallModel:
    """The midpoints become the polynomial, and the radii add up to the error."""
    spend(2 * len(coefficients))
    balls = [ball_of(x) for x in coefficients]
    return BallModel(
        arb_poly([x.mid() for x in balls]), sum([x.rad() for x in balls], _ZERO), order
    )


def own(f: Model) -> BallModel:
    """The model, which must belong to this arithmetic."""
    if not isinstance(f, BallModel):
        raise TypeError("a model of another arithmetic")
    return f
