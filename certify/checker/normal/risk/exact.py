"""The rule `risk-at`: the risk at one θ, from both sides. docs/proofs/risk.md has the argument.

With f = r² - 2r, the excess risk is E[k·f + 4λ·r] in dimension k + 2, plus E[2λ·f] in dimension
k + 4. This needs no integration by parts.
"""

from fractions import Fraction

from certify.checker.arithmetic.elementary import exp, power
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.risk import growth, unbiased
from certify.checker.normal.risk.laws import law_of, poisson_weights
from certify.checker.normal.risk.unbiased import Cell, average, means
from certify.claims.certificate import Step
from certify.claims.errors import require


class Remainder:
    """Bounds what the sums over these cells leave out."""

    def __init__(self, marginal: Marginal, cells: list[Cell], step: Step) -> None:
        self._problem, self._ends = marginal.problem, (cells[0].lower, cells[-1].upper)
        # Both |r| and |f| are at most 1 + 2r², and so at most level + pole·s^(-p)/E[s^(-p)].
        c, p = growth.envelope(marginal, step)
        self._inner, self._tilted = law_of(self._problem, 2), law_of(self._problem, 2, p)
        self._level = 1 + 2 * c
        self._pole = 2 * c * exp(self._tilted.log_mass() - self._inner.log_mass())
        self._far = self._level + 2 * c * power(self._ends[1], -p)
        if isinstance(marginal, ScaleMixture):
            self._far = 2 * cells[-1].ratio.bounds().top

    def __call__(self, rate: Fraction, omitted: Interval) -> Interval:
        """`omitted` bounds the probability of the Poisson indices that are left out."""
        error = self._level * (omitted + self._inner.tail(self._ends[0], rate, -1))
        error += self._pole * (omitted + self._tilted.tail(self._ends[0], rate, -1))
        error += self._far * law_of(self._problem, 4).tail(self._ends[1], rate, 1)
        return (error * (self._problem.k + 6 * rate)).spread


class Risks:
    """Encloses the excess risk at any θ whose Poisson index lies mostly among the step's terms."""

    def __init__(self, marginal: Marginal, cells: list[Cell], step: Step) -> None:
        step.keys("theta", "first", "last", "order", optional=["size", "power", "proof"])
        problem, (self._terms, order) = marginal.problem, unbiased.read_terms(step)
        require(problem.kappa == problem.k, "the risk depends on θ through its length alone")
        later = range(self._terms.start + 1, self._terms.stop + 2)
        self._r = means(cells, (c.ratio for c in cells), problem, later, order)
        self._f = means(cells, (c.ratio * (c.ratio - 2) for c in cells), problem, later, order)
        self._k, self._remainder = problem.k, Remainder(marginal, cells, step)

    def excess(self, rate: Fraction, kappa: Interval | None = None) -> Interval:
        """The risk less k, at λ = rate. With a κ ≤ k, it is that along the worst direction."""
        weights, omitted = poisson_weights(rate, self._terms)
        trace = self._k if kappa is None else kappa
        total = trace * average(weights, self._f) + 4 * rate * average(weights, self._r)
        return total + 2 * rate * average(weights, self._f[1:]) + self._remainder(rate, omitted)


def risk_at(marginal: Marginal, cells: list[Cell], step: Step) -> Interval:
    """Enclose the risk less k at the step's θ."""
    return Risks(marginal, cells, step).excess(unbiased.read_rate(step))
