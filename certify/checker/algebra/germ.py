"""Germs: a function on 0 < x ≤ width, as a short sum of monomials.

A coefficient is either an exact constant or an interval. An interval stands for any function of
x with values in it, which is how remainders are carried. Exact coefficients cancel exactly, so a
germ can settle a sign that is decided by a term far below the leading one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce
from math import factorial
from operator import mul

from certify.checker import registry
from certify.checker.algebra.monomial import (
    LOG_L,
    MAX_WIDTH,
    UNIT,
    L,
    Monomial,
    X,
    largest_first,
    size,
)
from certify.checker.algebra.walker import Algebra, enclose
from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.interval import Interval, by_squaring
from certify.claims.context import counted, spend
from certify.claims.errors import Imprecise
from certify.claims.language import expr
from certify.claims.language.expr import ONE, ZERO, Expr, Sum, Symbol, exact

Coefficient = Expr | Interval
#: An exact sum with more terms becomes an interval. A leading coefficient may be longer.
_MAX_SYMBOLIC_TERMS, _MAX_LEADING_TERMS = 3, 24


def plus(a: Coefficient, b: Coefficient, most: int = _MAX_SYMBOLIC_TERMS) -> Coefficient:
    if isinstance(a, Interval) or isinstance(b, Interval):
        return enclose(a) + enclose(b)
    total = counted(a + b)
    too_long = isinstance(total, Sum) and len(total.terms) > most
    return enclose(total) if too_long else total


def times(a: Coefficient, b: Coefficient, most: int = _MAX_SYMBOLIC_TERMS) -> Coefficient:
    if isinstance(a, Interval) or isinstance(b, Interval):
        return enclose(a) * enclose(b)
    if isinstance(a, Sum) and isinstance(b, expr.Node) and len(expr.terms_of(a)) > 1:
        parts = [times(b, term * c, most) for term, c in expr.terms_of(a)]
        return reduce(partial(plus, most=most), parts)
    return counted(a * b)


class Germ:
    """Σ coefficient·monomial on 0 < x ≤ width, the largest first, with at most `order` terms."""

    def __init__(
        self, terms: Iterable[tuple[Monomial, Coefficient]], width: Fraction, order: int
    ) -> None:
        total: dict[Monomial, Coefficient] = {}
        for m, c in terms:
            spend(10)
            total[m] = c if (before := total.get(m)) is None else plus(before, c)
        ranked = largest_first([m for m, c in total.items() if c != 0])
        for m in ranked[order:]:
            last = ranked[order - 1]
            total[last] = plus(total[last], times(total[m], size(m.over(last), width)))
        self.terms = [(m, total[m]) for m in ranked[:order]]
        self.width, self.order = width, order

    def like(self, terms: Iterable[tuple[Monomial, Coefficient]]) -> Germ:
        return Germ(terms, self.width, self.order)

    def constant(self, c: Coefficient) -> Germ:
        return self.like([(UNIT, c)])

    def __add__(self, other: Germ) -> Germ:
        if self.terms and other.terms and self.terms[0][0] == other.terms[0][0]:
            (m, c), (_, d) = self.terms[0], other.terms[0]
            return self.like(
                [(m, plus(c, d, _MAX_LEADING_TERMS)), *self.terms[1:], *other.terms[1:]]
            )
        return self.like(self.terms + other.terms)

    def __neg__(self) -> Germ:
        return self.like((m, -c) for m, c in self.terms)

    def __mul__(self, other: Germ) -> Germ:
        return self.like(
            (m.times(n), times(c, d, _MAX_SYMBOLIC_TERMS if i or j else _MAX_LEADING_TERMS))
            for i, (m, c) in enumerate(self.terms)
            for j, (n, d) in enumerate(other.terms)
        )

    def __pow__(self, n: int) -> Germ:
        if n < 0 or len(self.terms) == 1:
            return self.power(Fraction(n))
        return by_squaring(self, n, mul, lambda x: x * x) if n else self.constant(ONE)

    def bounds(self, scale: Monomial = UNIT) -> Interval:
        """Enclose every value of f/scale."""
        parts = (enclose(c) * size(m.over(scale), self.width) for m, c in self.terms)
        return sum(parts, Interval.of(0))

    def sign(self) -> int:
        """The strict sign of f throughout; 0 only if f is identically zero."""
        if not self.terms:
            return 0
        if not (sign := self.bounds(self.terms[0][0]).sign or self._nested().sign):
            raise Imprecise("the leading term does not settle the sign")
        return sign

    def _nested(self) -> Interval:
        """Enclose f over its leading monomial by Horner's rule."""
        last, total = self.terms[-1][0], Interval.of(0)
        for m, c in reversed(self.terms):
            last, total = m, total * size(last.over(m), self.width) + enclose(c)
        return total

    def split(self) -> tuple[Germ, Coefficient, Germ]:
        """The terms that grow, the constant term, and the terms that vanish."""
        large = self.like((m, c) for m, c in self.terms if m.growth() > 0)
        small = self.like((m, c) for m, c in self.terms if m.growth() < 0)
        return large, dict(self.terms).get(UNIT, ZERO), small

    def factored(self) -> tuple[Coefficient, Monomial, Germ]:
        """f = c·m·(1 + δ), where δ vanishes at the end."""
        if not self.terms:
            raise Imprecise("a divisor is zero")
        (m, c), *rest = self.terms
        if not enclose(c).sign:
            raise Imprecise("a leading term cancels")
        inverse = c.inverse() if isinstance(c, Interval) else expr.power(c, -1)
        return c, m, self.like((n.over(m), times(d, inverse)) for n, d in rest)

    def polynomial(self, coefficients: Sequence[Coefficient]) -> Germ:
        """Σ coefficients[i]·f^i."""
        terms, power = [(UNIT, coefficients[0])], self
        for i, c in enumerate(coefficients[1:]):
            power = power * self if i else power
            terms += [(m, times(c, d)) for m, d in power.terms if c != 0]
        return self.like(terms)

    def taylor(
        self, coefficient: Callable[[int], Coefficient], rest: Callable[[int, Interval], Interval]
    ) -> Germ:
        """F(f) for a vanishing f, by Taylor's theorem.

        `coefficient(i)` is F⁽ⁱ⁾(0)/i!, and `rest(n, y)` encloses F⁽ⁿ⁾/n! on the interval y.
        """
        if not self.terms:
            return self.constant(coefficient(0))
        reach = Interval.hull(0, self.bounds())
        n = max(1, self.order - 1) if reach.magnitude < 0 else 1
        return self.polynomial([*map(coefficient, range(n)), rest(n, reach)])

    def power(self, a: Expr) -> Germ:
        c, m, delta = self.factored()
        if not (expr.is_integer(a) or enclose(c).positive):
            raise Imprecise("a fractional power has a negative base")

        def raised(x: Interval, p: Expr) -> Interval:
            return elementary.power(x, p if isinstance(p, Fraction) else enclose(p))

        binomials: list[Coefficient] = [ONE]
        for i in range(self.order if delta.terms else 0):
            binomials.append(times(binomials[-1], (a - i) / (i + 1)))
        series = delta.taylor(
            binomials.__getitem__, lambda n, y: enclose(binomials[n]) * raised(_past_one(y), a - n)
        )
        head = raised(c, a) if isinstance(c, Interval) else expr.power(c, a)
        return series * self.like([(m.raised(a), head)])

    def log(self) -> Germ:
        c, m, delta = self.factored()
        if m.r != 0 or not enclose(c).positive:
            raise Imprecise("the argument of log is negative or has too many nested logarithms")
        series = delta.taylor(
            lambda i: Fraction(-((-1) ** i), i) if i else ZERO,
            lambda n, y: _past_one(y) ** -n * Fraction(-((-1) ** n), n),
        )
        head = elementary.log(c) if isinstance(c, Interval) else expr.log(c)
        growing = [(term, exact(d)) for term, d in (*m.inner, (L, -m.p), (LOG_L, m.q))]
        return self.like([*growing, (UNIT, head), *series.terms])

    def exp(self) -> Germ:
        large, c, small = self.split()
        monomial = UNIT
        for m, d in large.terms:
            if (
                isinstance(d, Interval)
                or m.inner
                or (m not in (L, LOG_L) and m.over(L).growth() < 0)
            ):
                return self._negligible_exp()
            simple = {L: Monomial(p=-d), LOG_L: Monomial(q=d)}
            monomial = monomial.times(simple.get(m, Monomial(inner=((m, d),))))
        series = small.taylor(
            lambda i: Fraction(1, factorial(i)), lambda n, y: elementary.exp(y) / factorial(n)
        )
        head = elementary.exp(c) if isinstance(c, Interval) else expr.exp(c)
        return series * self.like([(monomial, head)])

    def _negligible_exp(self) -> Germ:
        """If f ≤ -n·L throughout, then 0 < e^f ≤ x^n."""
        n = 4 * self.order
        if (self + self.like([(L, Fraction(n))])).sign() >= 0:
            raise Imprecise("an exponential grows or decays on an unsupported scale")
        return self.like([(Monomial(n), Interval.hull(0, 1))])


def _past_one(y: Interval) -> Interval:
    if not (y + 1).positive:
        raise Imprecise("a series is taken too far from its end")
    return y + 1


class Germs(Algebra[Germ]):
    """Germs in x, where `variable` is point + step·x, or 1/(step·x) if the point is None."""

    def __init__(
        self,
        variable: Symbol,
        point: Expr | None,
        step: Fraction | int,
        width: Fraction,
        order: int,
    ) -> None:
        if not 0 < width <= MAX_WIDTH or not step or order < 2:
            raise Imprecise("the neighbourhood of an end is too wide")
        step = Fraction(step)
        terms = [(X.raised(-1), 1 / step)] if point is None else [(UNIT, point), (X, step)]
        self._variable = Germ(terms, width, order)
        self._powers: dict[tuple[Expr, Expr], Germ] = {}
        super().__init__({variable: self._variable})

    def constant(self, x: Expr) -> Germ:
        return self._variable.constant(x)

    def sign(self, x: Germ) -> int:
        return x.sign()

    def exp(self, x: Germ) -> Germ:
        return x.exp()

    def log(self, x: Germ) -> Germ:
        return x.log()

    def powers(self, factors: list[tuple[Expr, Expr]]) -> Germ:
        for base, p in factors:
            if (base, p) not in self._powers:
                self._powers[base, p] = (
                    super().powers([(base, p)]) if expr.variables(p) else self(base).power(p)
                )
        return reduce(mul, [self._powers[factor] for factor in factors])

    def special(self, name: str, parameters: tuple[Expr, ...], x: Germ) -> Germ:
        value: Germ = registry.load(registry.FUNCTIONS["germ"])(name, parameters, x)
        return value
