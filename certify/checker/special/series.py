"""Hypergeometric series, convergent and asymptotic, each with a bound on what is left out."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import ceil, prod
from typing import NamedTuple, TypeVar

from certify.checker.algebra.walker import enclose
from certify.checker.arithmetic.backend import MAX_TERMS, Terms, arithmetic
from certify.checker.arithmetic.interval import Interval
from certify.claims.context import MAX_BITS, precision, spend, state
from certify.claims.errors import Imprecise
from certify.claims.language.expr import Expr
from certify.claims.language.functions import is_pole

_MAX_RATIO = Fraction(15, 16)
_T = TypeVar("_T")


def ends(x: Expr | Interval) -> tuple[Fraction, Fraction]:
    """Rational bounds on a constant."""
    return (x, x) if isinstance(x, Fraction) else (enclose(x).lower, enclose(x).upper)


def ceiling(x: Expr | Interval) -> int:
    """An integer that is at least x."""
    return ceil(ends(x)[1])


def below_reach(x: Interval) -> bool:
    """Whether x < 7/8, which is how far the series of ₂F₁ is used."""
    return (Fraction(7, 8) - x).positive


def sharpened(compute: Callable[[], _T], accuracy: Callable[[_T], int], loss: int = 0) -> _T:
    """Compute with more bits until the working precision is reached, or a limit is.

    `loss` is a guess at the bits that will cancel. Bits come in steps of 32, for the caches.
    """
    wanted, limit = state.bits, state.bits + 2 * MAX_BITS
    bits = wanted + 16 + loss
    while True:
        bits = -(-min(bits, limit) // 32) * 32
        with precision(bits):
            result = compute()
        reached = accuracy(result)
        if reached >= wanted - 2 or bits >= limit:
            return result
        bits += wanted - reached + 16 if reached > 4 else bits


class Series(NamedTuple):
    """Σ tₙ·xⁿ, where t₀ = 1 and tₙ₊₁/tₙ = sign·Π(upper + n)/Π(lower + n).

    It stops after `length` terms, if that is given.
    """

    upper: tuple[Expr, ...]
    lower: tuple[Expr, ...]
    sign: int = 1
    length: int | None = None

    @staticmethod
    def of(upper: tuple[Expr, ...], lower: tuple[Expr, ...], sign: int = 1) -> Series:
        """The series pFq(upper; lower; sign·x)."""
        length = min((ceiling(1 - a) for a in upper if is_pole(a)), default=None)
        return Series(upper, (*lower, Fraction(1)), sign, length)

    def after(self, n: int) -> Series:
        """The terms from the nth on, divided by the nth."""
        upper, lower = (tuple(p + n for p in row) for row in (self.upper, self.lower))
        return Series(upper, lower, self.sign, self.length and self.length - n)

    def _settled(self, n: int, x: Interval) -> bool:
        """Whether from the nth term on each is at most 15/16 of the one before."""
        small, large = sorted(ends(b)[0] + n for b in self.lower)
        if small < 1:
            return False
        pairs = zip(self.upper, (small, large), strict=False)
        top = prod(max(b, max(map(abs, ends(a))) + n) for a, b in pairs)
        return top * abs(x).upper <= _MAX_RATIO * small * large

    def sums(self, x: Interval, weighted: bool = False) -> tuple[Interval, Interval]:
        """Enclose Σ tₙ·xⁿ and, if `weighted`, Σ hₙ·tₙ·xⁿ, for ₀F₁, ₁F₁, ₂F₁ and their tails.

        `Terms` defines the weights hₙ. Their bound needs every upper + n to be at least 1.
        """
        if x.magnitude > 2 * MAX_BITS or (len(self.upper) > 1 and not below_reach(abs(x))):
            raise Imprecise("the argument of a hypergeometric series is too large")
        first = max([0, *(ceiling(1 - a) for a in self.upper)]) if weighted else 0
        upper, lower = (
            [p if isinstance(p, Fraction) else enclose(p) for p in row]
            for row in (self.upper, self.lower)
        )
        terms = Terms(
            upper, lower, x * self.sign, self.length, lambda n: n >= first and self._settled(n, x)
        )
        return arithmetic().hypergeometric(terms, weighted)


class Asymptotic(NamedTuple):
    """A function of w > 0 with the expansion Σ (a)ₙ·(b)ₙ·(sign·w)ⁿ/n!.

    It is the real part of z^a·U(a, a - b + 1, z) at z = -sign/w.
    """

    a: Expr
    b: Expr
    sign: int

    @property
    def series(self) -> Series:
        return Series.of((self.a, self.b), (), self.sign)

    @property
    def fewest(self) -> int:
        """The least number of terms after which `remainder` applies."""
        return max(1, min(ceiling(-self.a), ceiling(-self.b)) + 1)

    def remainder(self, n: int, w: Interval) -> Interval:
        """Enclose what is left after n terms, divided by the next term."""
        p, q = sorted((self.a + n, self.b + n), key=ends)
        if ends(q)[0] <= 0 or ends(p)[0] < 0 < ends(p)[1]:
            raise Imprecise("an asymptotic series has too few terms")
        i, j = ceiling(p), ceiling(q)
        spend(40 + 4 * j.bit_length())
        if i <= 0:
            room = 1 + w.top * enclose(p)
            if not room.positive:
                raise Imprecise("an asymptotic series is taken too far from infinity")
            bound = room**-j
        elif self.sign > 0:
            bound = (
                Interval.of(Fraction(i + j, i)) ** i * Interval.of(Fraction(i + j, j)) ** j
            ).sqrt()
        else:
            bound = Interval.of(1)
        return bound.spread if self.sign > 0 else Interval.hull(0, bound)

    def terms(self, w: Interval) -> list[Interval]:
        """Terms whose sum encloses the function. The last one carries the remainder."""
        a, b, x = enclose(self.a), enclose(self.b), w * self.sign
        length, first = self.series.length, self.fewest
        if min(first, length or first) > MAX_TERMS:
            raise Imprecise("an asymptotic series needs too many terms")
        found, rising, largest, small = [Interval.of(1)], a * b, 1, -state.bits
        while (n := len(found)) != length:
            spend(16)
            ratio = rising * x / n
            term, rising = found[-1] * ratio, (a + n) * (b + n)
            size = term.magnitude
            if n >= first and size < small:
                rest = term * self.remainder(n, w)
                if rest.magnitude < -state.bits:
                    return [*found, rest]
                small = size - rest.magnitude - state.bits - 2
            largest = max(largest, size)
            turned = ratio.magnitude > 0 and rising.positive and n >= first
            endless = largest > MAX_BITS or 16 * n > MAX_TERMS
            if endless or (turned and (n * n - abs(a * b)).positive):
                raise Imprecise("an asymptotic series does not become small")
            found.append(term)
        return [*found, Interval.of(0)]
