"""The trapezoidal rule in log(τ²t), with a relative error that is the same for every x (Lemma 1).

Write c = 1 - κ. Every list of four here belongs to the integrands κ², κc, c² and cρ.
"""

from fractions import Fraction
from functools import cache
from math import ceil, isqrt
from operator import add

from certify.checker.arithmetic.elementary import exp, log, pi, power
from certify.checker.arithmetic.interval import Interval
from certify.claims.context import spend
from certify.claims.errors import Imprecise
from certify.claims.language.expr import HALF
from certify.claims.sparse import GlobalLocal


class Block:
    """Some nodes of the rule: an interval that holds the ρ of each, and their summed weights."""

    def __init__(self, rho: Interval, weights: list[Interval]) -> None:
        self.rho, self.weights = rho, weights
        self.sizes = [weight.magnitude for weight in weights]


class Trapezoid:
    """Nodes τ²t = e^(j·step) for all integers j. The full sum times `factor` holds the integral."""

    def __init__(self, prior: GlobalLocal, degree: int, bits: int) -> None:
        self._prior, self._degree, self.below = prior, degree, cache(self._below)
        self.node, self.span, self.above = cache(self._node), cache(self._span), cache(self._above)
        a, b = prior.a, prior.b
        top = a + Fraction(5, 2)
        y = min(Fraction(9, 8), Fraction(isqrt(int(bits * 2**19 / (top + b / 8))) + 1, 2**10))
        growth = power(1 - y * y / 8, -top - b) * power(2 / (1 - y * y / 2) - 1, top)
        self.step = Fraction(int((pi() * y * 2**21 / log(growth.scaled(bits))).lower), 2**20)
        error = 2 * growth / (exp(pi() * (2 * y / self.step)) - 1)
        self.factor = (1 + error.spread).inverse()
        self._log_tau = log(prior.tau)
        # Far out, each step multiplies a weight by at least these.
        self._right = [exp(-self.step * (a + HALF + i)) for i in (2, 1, 0, Fraction(degree, 2))]
        self._left = [exp(-self.step * (b + j)) for j in (0, 1, 2, 1)]
        far = log((top + b + 1) / b) + 1 + bits / (1 + b) - 2 * self._log_tau
        self._first = -ceil(far.upper / self.step)
        start = self._geometric(self._first, -1, self._left)
        if start is None:
            raise Imprecise("the weights of the quadrature do not decrease")
        self._sums = [start]

    def _node(self, j: int) -> Block:
        a, b = self._prior.a, self._prior.b
        spend(60)
        odds, log_t = exp(j * self.step), -2 * self._log_tau + j * self.step
        kappa = (odds + 1).inverse()
        root, c = kappa.sqrt(), odds * kappa
        rho = kappa if self._degree == 2 else root
        base = exp(log_t * b) * power(odds / self._prior.tau**2 + 1, -a - b) * root * self.step
        first, second = base * kappa, base * c
        return Block(rho, [first * kappa, first * c, second * c, second * rho])

    def _span(self, j: int, count: int) -> Block:
        """The nodes from j down to j - count + 1, where `count` is a power of 2."""
        if count == 1:
            return self.node(j)
        spend(10)
        first, second = self.span(j, count // 2), self.span(j - count // 2, count // 2)
        weights = list(map(add, first.weights, second.weights))
        return Block(Interval.hull(first.rho, second.rho), weights)

    def _geometric(self, j: int, way: int, limits: list[Interval]) -> list[Interval] | None:
        """The weights of nodes j, j + way, … summed, or None if they do not yet decrease.

        They are log-concave in j, so each ratio lies between the first and the limit.
        """
        spend(60)
        sums = []
        weights, following = self.node(j).weights, self.node(j + way).weights
        for weight, after, limit in zip(weights, following, limits, strict=True):
            rest = 1 - Interval.hull(after / weight, limit)
            if not rest.positive:
                return None
            sums.append(weight / rest)
        return sums

    def _above(self, j: int) -> Block | None:
        """All nodes from the j-th up."""
        sums = self._geometric(j, 1, self._right)
        return Block(Interval.hull(0, self.node(j).rho), sums) if sums else None

    def _below(self, j: int) -> Block | None:
        """All nodes from the j-th down."""
        if j <= self._first:
            sums = self._geometric(j, -1, self._left)
        else:
            for i in range(self._first + len(self._sums), j + 1):
                self._sums.append(list(map(add, self._sums[-1], self.node(i).weights)))
            sums = self._sums[j - self._first]
        return Block(Interval.hull(self.node(j).rho, 1), sums) if sums else None
