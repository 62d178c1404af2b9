"""The solution z = c₁z₁ + c₂z₂ of z″ + (k-1)z′/u = φz/2.

With h = k/2 - 1 and D = u·d/du, the function y = u^h·z solves D²y = P·y, where P = h² + u²φ/2.
At 0, P tends to ν², and y₁ and y₂ start with u^(-ν) and u^ν.
"""

from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from certify.checker.algebra.monomial import MAX_WIDTH, Monomial, exact_sign
from certify.checker.algebra.walker import Models, enclose
from certify.checker.analysis import analytic
from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.constructions.base import Root, convolution
from certify.claims.errors import BadInput, Unproved, require
from certify.claims.language.calculus import substitute, together
from certify.claims.language.expr import HALF, ONE, ZERO, Expr, exp, power
from certify.claims.normal.construction import Construction
from certify.claims.normal.forms import S, U

_TWO = Fraction(2)


class State(NamedTuple):
    """y and Dy at the radius u, with the sign that makes y positive near 0."""

    u: Fraction
    y: Interval
    slope: Interval


class SphericalRoot(Root):
    def __init__(self, claim: Construction) -> None:
        super().__init__(claim)
        self.h = self.k / 2 - 1
        self.potential = self.h**2 + together(U * U * self.phi / 2)
        large, constant, small = analytic.germ_at(self.potential, U, ZERO).split()
        slow = small.terms and small.terms[0][0].p == 0 and not small.terms[0][0].inner
        if analytic.final_sign(large) or (slow and analytic.final_sign(small)):
            raise BadInput(
                "phi must be a generalized series: u^2*phi must near a finite limit as u tends "
                "to 0, at least as fast as a power of u"
            )
        if isinstance(constant, Interval):
            raise Unproved("could not find the limit of u^2*phi at 0 exactly")
        self.nu_squared = constant

    @cached_property
    def nu(self) -> Expr:
        require(exact_sign(self.nu_squared) >= 0, "the indices at 0 are real")
        return power(self.nu_squared, HALF)

    def elementary_marginal(self) -> Expr | None:
        if self.c1 or self.nu_squared != self.h**2:
            return None
        terms = analytic.germ_at(self.phi, U, ZERO).terms
        t = dict(terms).get(Monomial(), ZERO)
        if isinstance(t, Interval):
            return None
        t = -t / self.k
        gaussian = together(self.phi - t * t * U * U / 2 + self.k * t) == 0
        return self.c2**2 * exp(-t * S) if gaussian else None

    def taylor(self, count: int) -> list[Interval]:
        require(not self.c1 and self.nu_squared == self.h**2, "z is finite and nonzero at 0")
        d = analytic.series(self.potential - self.nu_squared, U, _TWO, count)[0]
        scaled = [enclose(c).scaled(n) for n, c in enumerate(d)]  # u² = 2s
        return self._frobenius(scaled, _TWO, 1)[0]

    def _frobenius(
        self, d: list[Interval], unit: Fraction, side: int
    ) -> tuple[list[Interval], list[Interval]]:
        """a and b in y = Σ (a[n] + b[n]·log u)·u^(side·ν + n·unit), from the series of P - ν²."""
        zero, one, index = Interval.of(0), Interval.of(1), side * self.nu
        a, b = ([zero], [-one]) if side < 0 and self.nu == 0 else ([one], [zero])
        for n in range(1, len(d)):
            p, plain, logged = n * unit, convolution(d[1:], a), convolution(d[1:], b)
            gap, twice = enclose(p * (p + 2 * index)), enclose(2 * (index + p))
            resonant = p + 2 * index == 0
            b.append(plain / twice if resonant else logged / gap)
            a.append(zero if resonant else (plain - twice * b[n]) / gap)
        return a, b

    def start(self, width: Fraction, unit: Fraction, count: int) -> State:
        """The state at u = width, and a proof that y has at most one zero up to there."""
        zoom = max(ONE, width / MAX_WIDTH)
        change = substitute(self.potential - self.nu_squared, {U: zoom * U})
        exact, rest = analytic.series(change, U, unit, count, width / zoom)
        shrink, log_width = elementary.power(width / zoom, unit), elementary.log(width)
        d = [c * shrink**n for n, c in enumerate([*map(enclose, exact), rest])]
        sizes, zero = [abs(c) for c in d], Interval.of(0)
        y = slope = zero
        for side, weight in ((-1, self.c1), (1, self.c2))[0 if self.c1 else 1 :]:
            a, b = self._frobenius(d[:-1], unit, side)
            terms = [x + w * log_width for x, w in zip(a, b, strict=True)]
            bounds = [abs(x) + abs(w) * (abs(log_width) + 1) for x, w in zip(a, b, strict=True)]
            residual = sum((convolution(sizes[i:], bounds) for i in range(1, count + 1)), zero)
            index, nu = enclose(side * self.nu), enclose(self.nu)
            decay = index + count * unit - (HALF if side < 0 else 0)
            room = decay**2 - nu**2 - sum(sizes, zero)
            require(decay.positive and room.positive, "the series has enough terms")
            error = (residual / room).spread
            require(side < 0 or (1 - sum(bounds[1:], -error)).positive, "z₂ > 0 near 0")
            scale = elementary.exp(index * log_width) * weight
            slopes = (x * (index + n * unit) + b[n] for n, x in enumerate(terms))
            y, slope = y + scale * sum(terms, error), slope + scale * sum(slopes, error * decay)
        return State(width, y, slope) if (self.c1 or self.c2) > 0 else State(width, -y, -slope)

    def transfer(self, a: Fraction, b: Fraction, order: int) -> list[State]:
        """The states at b that come from (1, 0) and (0, 1) at a.

        This also proves that no solution has two zeros in [a, b].
        """
        require(0 < a < b, "a cell runs to the right")
        cell = Models(U, a, b, order)
        potential, measure = cell(self.potential), cell((b - a) / 2 / U)
        rate = (abs(potential.bounds()).top + 1).sqrt()
        reach = rate * elementary.log(b / a)
        require((reach - 3).negative, "the cell is short enough")
        rest = elementary.exp(reach)
        for n in range(1, order + 1):
            rest *= reach / n
        kernels, columns = (potential * measure, measure), []
        for first in (0, 1):  # Picard's terms belong to y and to Dy in turn.
            size = rest.spread * (rate if first == 0 else 1)
            term, sums = Model.of([ONE], order), [size / rate, size]
            for n in range(first, first + order):
                sums[n % 2] += term.at(1)
                term = (term * kernels[n % 2]).primitive()
            columns.append(State(b, *sums))
        return columns


def carried(state: State, columns: list[State]) -> State:
    """The state at the end of a cell with that `transfer`."""
    p, q = columns
    return State(p.u, p.y * state.y + q.y * state.slope, p.slope * state.y + q.slope * state.slope)
