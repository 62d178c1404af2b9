"""The rules `risk-witness` and `far-witness`: a lower bound on the excess risk at one θ.

In the plain problem, both integrate by parts on the shell that the cells cover, and outside it
use only that a loss is not negative. In another, they use that Uⱼ ≥ -2κ·r.
"""

from fractions import Fraction
from functools import reduce
from math import floor
from operator import sub

from certify.checker.arithmetic.elementary import exp
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.problem import Problem
from certify.checker.normal.risk import unbiased
from certify.checker.normal.risk.laws import law_of, poisson_weights
from certify.checker.normal.risk.unbiased import Cell
from certify.claims.certificate import Step
from certify.claims.errors import require


def risk_witness(marginal: Marginal, cells: list[Cell], step: Step) -> Interval:
    """Sum the Poisson series over a range of j, and bound U from below for the other j."""
    step.keys("theta", "first", "last", "order")
    (terms, order), rate = unbiased.read_terms(step), unbiased.read_rate(step)
    weights, omitted = poisson_weights(rate, terms)
    problem = marginal.problem
    means = unbiased.means(cells, (cell.excess for cell in cells), problem, terms, order)
    less = unbiased.discounts(cells, problem, terms, order)
    total = unbiased.average(weights, map(sub, means, less))
    return total + _floor(problem, cells) * omitted - _outside(marginal, cells, rate)[1]


def far_witness(marginal: Marginal, cells: list[Cell], step: Step) -> Interval:
    """Uⱼ is positive on all the cells for j ≥ λ/2, and that is nearly certain to be the case."""
    step.keys("theta")
    problem, rate = marginal.problem, unbiased.read_rate(step)
    least = _least(problem, cells, floor(rate / 2))
    require(least.positive, "U is positive on the cells of a far witness")
    probability, cost = _outside(marginal, cells, rate)
    if problem.kappa != problem.k:  # By Chernoff's bound, P(j < λ/2) ≤ e^(-λ/8).
        cost += (least - _floor(problem, cells)) * exp(-min(rate / 8, Fraction(2**20)))
    return least * (1 - probability) - cost


def _least(problem: Problem, cells: list[Cell], j: int) -> Interval:
    """A lower bound on Uⱼ over the cells, and so on every later one."""
    share = unbiased.discount(problem, j)
    models = (c.excess - unbiased.pull_of(c) * share if share else c.excess for c in cells)
    return reduce(lambda a, b: Interval.hull(a, b).bottom, (f.bounds().bottom for f in models))


def _floor(problem: Problem, cells: list[Cell]) -> Interval:
    """A lower bound on 0, and on every Uⱼ over the cells."""
    return Interval.hull(0, _least(problem, cells, 0)).bottom


def _outside(marginal: Marginal, cells: list[Cell], rate: Fraction) -> tuple[Interval, Interval]:
    """Bound the probability that s misses the cells, and what that and the shell's edges cost.

    Both come from tilting X to N(yθ, yI). Any y ≤ 1 serves the inner edge, any y ≥ 1 the outer.
    """
    problem, probability, cost = marginal.problem, Interval.of(0), Interval.of(0)
    for s, side in ((cells[0].lower, -1), (cells[-1].upper, 1)):
        r = marginal.ratio_at(s)
        y, tail = law_of(problem).beyond(s, rate)
        require(side * (y - 1) >= 0, "the cells reach to both sides of the mean of ‖X‖²/2")
        probability += tail
        if problem.is_plain:
            cost += tail * (problem.k * y + 2 * rate * (y - 1) ** 2 + abs(r) * (4 * s / y))
        else:
            require(isinstance(marginal, ScaleMixture), "this witness is for a scale mixture")
            cost += tail * (r if side > 0 else 1) * (2 * problem.kappa)
    return probability, cost
