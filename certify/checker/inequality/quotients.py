"""Quotients of sums Σ pᵢ(x)·exp(λᵢ·x), with integer polynomials pᵢ and rational λᵢ."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import zip_longest
from math import gcd, lcm
from typing import NamedTuple

from certify.checker.arithmetic.polynomial import convolve
from certify.claims.context import spend
from certify.claims.errors import Unproved, require
from certify.claims.language.syntax import Tree, decimal

#: For each rate λᵢ, the coefficients of pᵢ. The last of them is not zero.
Terms = dict[Fraction | int, list[int]]
ONE: Terms = {0: [1]}
_MAX_POWER, _MAX_COEFFICIENTS, _MAX_BITS = 1000, 1000, 4096
#: Longer rates could all have one hash, and the time that this costs is not counted as work.
_MAX_RATE = 2**30


def collected(pieces: Iterable[tuple[Fraction | int, list[int]]]) -> Terms:
    """The sum of the pieces p(x)·exp(λ·x), each given as (λ, p)."""
    total: Terms = {}
    for rate, p in pieces:
        spend(3 + len(p) // 8)
        row = [a + b for a, b in zip_longest(total.pop(rate, ()), p, fillvalue=0)]
        while row and not row[-1]:
            row.pop()
        if row:
            total[rate] = row
    return total


def times(f: Terms, g: Terms) -> Terms:
    if ONE in (f, g):
        return g if f == ONE else f
    return collected((r + s, convolve(p, q)) for r, p in f.items() for s, q in g.items())


class Quotient(NamedTuple):
    above: Terms
    below: Terms = ONE

    def reduced(self) -> "Quotient":
        """Both parts over one positive integer. Raises if they are past the limits."""
        numbers = [c for part in self for p in part.values() for c in p]
        common = gcd(*numbers)
        bits = (max(map(abs, numbers)) // common).bit_length()
        require(len(numbers) <= _MAX_COEFFICIENTS and bits <= _MAX_BITS, "the formula is short")
        rates = [r for part in self for r in part]
        longest = lcm(*(r.denominator for r in rates)) * max(1, max(rates), -min(rates))
        require(longest <= _MAX_RATE, "the rates are short over their common denominator")
        spend(len(numbers), bits)
        if common == 1:
            return self
        return Quotient(*({r: [c // common for c in p] for r, p in part.items()} for part in self))

    def plus(self, other: "Quotient") -> "Quotient":
        parts = times(self.above, other.below), times(other.above, self.below)
        above = collected(piece for part in parts for piece in part.items())
        return Quotient(above, times(self.below, other.below)).reduced()

    def times(self, other: "Quotient") -> "Quotient":
        return Quotient(times(self.above, other.above), times(self.below, other.below)).reduced()

    def negated(self) -> "Quotient":
        return Quotient({r: [-c for c in p] for r, p in self.above.items()}, self.below)

    def multiple_of_power(self, n: int) -> Fraction:
        """The rational c for which the quotient is c·xⁿ. Raises if its form does not show one."""
        c, d = self.above.get(0, [0])[-1], self.below.get(0, [0])[-1]
        plain = self.above in ({}, {0: [0] * n + [c]}) and self.below == {0: [d]}
        require(plain, "ends and exponents are rational, and exp has a rational multiple of x")
        return Fraction(c, d)


def number(c: Fraction) -> Quotient:
    return Quotient(collected([(0, [c.numerator])]), {0: [c.denominator]})


def constant(tree: Tree, scope: dict[str, Quotient], divisors: list[Terms]) -> Fraction:
    """The value of an end or an exponent. It may not hold the variable, even if that cancels."""
    return read(tree, scope, divisors).multiple_of_power(0)


def read(tree: Tree, scope: dict[str, Quotient], divisors: list[Terms], x: str = "") -> Quotient:
    """The formula's value in x. Appends to `divisors` what must be positive for that to be so.

    Where they all are, the formula as typed is defined and `below` is positive.
    """

    def inverse(u: Quotient) -> Quotient:
        require(bool(u.above), "no divisor is zero")
        if u.above not in divisors:
            divisors.append(u.above)
        return Quotient(u.below, u.above)

    def power(u: Quotient, n: Fraction) -> Quotient:
        require(n.denominator == 1 and abs(n) <= _MAX_POWER, "each exponent is a small integer")
        base, result = inverse(u) if n < 0 else u, Quotient(ONE)
        for digit in f"{abs(n.numerator):b}":
            result = result.times(result)
            result = result.times(base) if digit == "1" else result
        return result

    def value(tree: Tree) -> Quotient:
        match tree:
            case Tree("number", text):
                return number(decimal(text))
            case Tree("name", name) if name == x:
                return Quotient({0: [0, 1]})
            case Tree("name", name) if name in scope:
                return scope[name]
            case Tree("neg", _, (u,)):
                return value(u).negated()
            case Tree("+", _, (u, v)):
                return value(u).plus(value(v))
            case Tree("-", _, (u, v)):
                return value(u).plus(value(v).negated())
            case Tree("*", _, (u, v)):
                return value(u).times(value(v))
            case Tree("/", _, (u, v)):
                return value(u).times(inverse(value(v)))
            case Tree("call", "exp", (u,)) | Tree("^", _, (Tree("name", "e"), u)):
                rate = value(u).multiple_of_power(1)
                return Quotient({rate.numerator if rate.denominator == 1 else rate: [1]}).reduced()
            case Tree("^", _, (u, v)):
                return power(value(u), constant(v, scope, divisors))
            case Tree("call", "sinh" | "cosh" | "tanh" as name, (u,)):
                rate = value(u).multiple_of_power(1)
                odd, even = (collected([(rate, [1]), (-rate, [sign])]) for sign in (-1, 1))
                below: Terms = even if name == "tanh" else {0: [2]}
                return Quotient(even if name == "cosh" else odd, below).reduced()
        raise Unproved("the formula is not a quotient of exponential polynomials")

    return value(tree)
