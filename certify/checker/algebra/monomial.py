"""The scale on which functions are compared as x → 0+.

With L = log(1/x), a monomial is exp(Σ c·x^a·L^b)·x^p·L^q·(log L)^r, where each x^a·L^b grows
faster than L. All of these are positive for x ≤ 1/16.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cmp_to_key
from typing import NamedTuple

from certify.checker.algebra.walker import enclose
from certify.checker.arithmetic.elementary import exp, log
from certify.checker.arithmetic.interval import Interval
from certify.claims.context import counted, remembered
from certify.claims.errors import Imprecise
from certify.claims.language.expr import Expr, Node, exact

MAX_WIDTH = Fraction(1, 16)
#: Integers are kept as `int`, which is much faster than `Fraction`.
Power = Expr | int


def exact_sign(x: Power) -> int:
    """The sign of a constant; 0 only if it is exactly zero."""
    if not isinstance(x, Node):
        return (x.numerator > 0) - (x.numerator < 0)
    if not (sign := enclose(x).sign):
        raise Imprecise("two constants are too close to tell apart")
    return sign


def _plain(x: Power) -> Power:
    return counted(x.numerator if type(x) is Fraction and x.denominator == 1 else x)


def _product(a: Power, n: Power) -> Power:
    return _plain(a * n) if a else 0


class Monomial(NamedTuple):
    p: Power = 0
    q: Power = 0
    r: Power = 0
    #: The terms of the exponential, as pairs (x^a·L^b, c), the largest first.
    inner: tuple[tuple[Monomial, Power], ...] = ()

    def times(self, other: Monomial) -> Monomial:
        inner = self.inner or other.inner
        if self.inner and other.inner:
            total = dict(self.inner)
            for m, c in other.inner:
                total[m] = total.get(m, 0) + c
            inner = tuple((m, total[m]) for m in largest_first(list(total)) if total[m] != 0)
        return Monomial(_plain(self.p + other.p), self.q + other.q, self.r + other.r, inner)

    def raised(self, n: Power) -> Monomial:
        inner = tuple((m, c * n) for m, c in self.inner) if self.inner and n else ()
        return Monomial(_product(self.p, n), _product(self.q, n), _product(self.r, n), inner)

    def over(self, other: Monomial) -> Monomial:
        return self.times(other.raised(-1))

    def growth(self) -> int:
        """1 if the monomial tends to infinity, -1 if it tends to zero, 0 if it is 1."""
        if self.inner:
            return exact_sign(self.inner[0][1])
        return -exact_sign(self.p) or exact_sign(self.q) or exact_sign(self.r)

    def at(self, big_l: Interval) -> Interval:
        """The value at the point where L = `big_l`."""
        total = big_l * enclose(exact(-self.p))
        if self.q != 0 or self.r != 0:
            total += log(big_l) * enclose(exact(self.q)) + log(log(big_l)) * enclose(exact(self.r))
        for m, c in self.inner:
            total += m.at(big_l) * enclose(exact(c))
        return exp(total)


UNIT, X, L, LOG_L = Monomial(), Monomial(p=1), Monomial(q=1), Monomial(r=1)


def _compare(a: Monomial, b: Monomial) -> int:
    return b.over(a).growth()


def largest_first(monomials: list[Monomial]) -> list[Monomial]:
    if any(m.inner or not {*map(type, m[:3])} <= {int, Fraction} for m in monomials):
        return sorted(monomials, key=cmp_to_key(_compare))
    return sorted(monomials, key=lambda m: (m.p, -m.q, -m.r))


def _log_slope(m: Monomial) -> dict[Monomial, Power]:
    """The derivative of log m with respect to L, as a combination of monomials."""
    slope: dict[Monomial, Power] = {UNIT: -m.p, Monomial(q=-1): m.q, Monomial(q=-1, r=-1): m.r}
    for term, c in m.inner:
        for factor, d in _log_slope(term).items():
            key = term.times(factor)
            slope[key] = slope.get(key, 0) + c * d
    return {term: c for term, c in slope.items() if c != 0}


@remembered(8192)
def size(m: Monomial, width: Fraction) -> Interval:
    """Enclose the values on 0 < x ≤ width of a monomial that is 1 or tends to zero."""
    if m.growth() >= 0:
        if m != UNIT:
            raise Imprecise("a term is unbounded")
        return Interval.of(1)
    if isinstance(m.p, int) and m == Monomial(m.p):
        return Interval.hull(0, Interval.of(width) ** m.p)
    start = -log(width)
    if not m.inner and m.r == 0 and exact_sign(m.q) > 0:  # Its one peak is at L = q/p.
        peak = enclose(exact(m.q)) / enclose(exact(m.p))
        return Interval.hull(0, m.at(start if (start - peak).nonnegative else peak))
    slope = _log_slope(m)
    lead = largest_first(list(slope))[0]
    relative = sum((size(t.over(lead), width) * enclose(exact(c)) for t, c in slope.items()), 0)
    if not Interval.of(relative).nonpositive:
        raise Imprecise("a term is not yet monotone this far from the end")
    return Interval.hull(0, m.at(start))
