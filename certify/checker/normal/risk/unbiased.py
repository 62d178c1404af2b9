"""The unbiased estimate U = 2r·(Q - κ) on cells of s, and its integrals against the laws of s.

Given the Poisson index j, the excess risk is the mean of Uⱼ = U - 2r·Q·(k - κ)/(k + 2j).
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from math import ceil
from operator import mul
from typing import NamedTuple

from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.problem import Problem
from certify.checker.normal.risk import given
from certify.checker.normal.risk.laws import law_of
from certify.checker.normal.stein.cell import as_mixture, in_variable
from certify.claims.certificate import MAX_ORDER, Step
from certify.claims.context import precision, spend
from certify.claims.errors import Unproved, require

_MAX_INDEX = 10**12


class Cell(NamedTuple):
    """A model of U on lower ≤ s ≤ upper."""

    lower: Fraction
    upper: Fraction
    excess: Model
    #: A model of r.
    ratio: Model
    #: A model of 2r·Q, which is not negative. It is needed only if κ < k.
    pull: Model | None = None


Mean = Callable[[Marginal, list[Cell], Step], Interval]


def discount(problem: Problem, j: int) -> Fraction:
    """The multiple of 2r·Q by which Uⱼ is below U. It falls with j, from less than 1."""
    return Fraction(problem.k - problem.kappa, problem.k + 2 * j)


def risk_cell(marginal: Marginal, step: Step) -> Cell:
    """Enclose U by a Taylor model or, at order 0, by an interval."""
    step.keys("from", "to", "order", optional=["variable"])
    s0, s1, order = step.number("from"), step.number("to"), step.integer("order", 0, MAX_ORDER)
    require(0 < s0 < s1, "a risk cell has 0 < from < to")
    require(not marginal.problem.setting.has_spread, "the model has no spread")
    modelled = in_variable(marginal, step)
    with precision(step.bits):
        if order:
            return cell_on(modelled, s0, s1, order)
        if isinstance(marginal, Formula):
            return Cell(s0, s1, *(Model.of([x], 1) for x in given.across(marginal, s0, s1)))
        return _plain_cell(as_mixture(marginal), s0, s1)


def _plain_cell(marginal: Marginal, s0: Fraction, s1: Fraction) -> Cell:
    problem, ends = marginal.problem, [(s, marginal.moments(s, 3)) for s in (s0, s1)]
    r = Interval.hull(*(problem.shrinkage(Interval.of(s), g)[0] for s, g in ends))
    q = Interval.hull(problem.bound(*ends[0], *ends[1]), problem.bound(*ends[1], *ends[0]))
    return Cell(s0, s1, *(Model.of([x], 1) for x in (2 * r * (q - problem.kappa), r, 2 * r * q)))


def cell_on(marginal: Marginal, s0: Fraction, s1: Fraction, order: int) -> Cell:
    r, pull = marginal.problem.shrinkage(Model.line(s0, s1, order), marginal.models(s0, s1, order))
    return Cell(s0, s1, pull - r * (2 * marginal.problem.kappa), r, pull)


def read_cells(marginal: Marginal, steps: list[Step]) -> list[Cell]:
    """The `risk-cell` steps, which must follow one another without gap or overlap."""
    require({step.rule for step in steps} == {"risk-cell"}, "the risk rests on risk-cell steps")
    cells = [risk_cell(marginal, step) for step in steps]
    joined = all(left.upper == right.lower for left, right in pairwise(cells))
    require(joined, "each risk cell starts where the one before it ends")
    return cells


def least_gap(steps: list[Step], rule: str, both: Iterable[tuple[Marginal, Mean]]) -> Fraction:
    """A lower bound on one mean less another, each from its cells and one step, at the same θ."""
    rules, found = [step.rule for step in steps], []
    require(rules.count(rule) == 2 and rules[-1] == rule, f"there are two {rule} steps")
    at = rules.index(rule) + 1
    require(steps[at - 1].number("theta") == steps[-1].number("theta"), "both are at one θ")
    for (marginal, mean), (*others, step) in zip(both, (steps[:at], steps[at:]), strict=True):
        cells = read_cells(marginal, others)
        with precision(step.bits):
            found.append(mean(marginal, cells, step))
    return found[0].lower - found[1].upper


def read_terms(step: Step) -> tuple[range, int]:
    """The indices j that a step treats one by one, and the order of its densities."""
    first = step.integer("first", 0, _MAX_INDEX)
    last = step.integer("last", first, _MAX_INDEX)
    spend(20 * (last - first))
    return range(first, last + 1), step.integer("order", 2, MAX_ORDER)


def read_rate(step: Step) -> Fraction:
    """λ = ‖θ‖²/2."""
    theta = step.number("theta")
    require(theta >= 0, "‖θ‖ is not negative")
    return theta * theta / 2


def shares(cell: Cell, f: Model, problem: Problem, terms: range, order: int) -> Iterator[Interval]:
    """For each j, the integral over the cell of f times the density of s.

    Each density comes from the one before. Starting afresh now and then keeps them accurate.
    """
    law, half = law_of(problem), Fraction(problem.k, 2)
    ramp = law.ramp(cell.lower, cell.upper, order)
    stride = max(32, ceil(4 * cell.upper / (cell.upper - cell.lower)))
    for start in terms[::stride]:
        integrand = law.density(cell.lower, cell.upper, half + start, order) * f
        scale = Interval.of(1)
        for j in range(start, min(start + stride, terms.stop)):
            yield integrand.integral() * scale
            integrand, scale = integrand * ramp, scale * law.growth(cell.upper, half + j)


def means(
    cells: list[Cell], models: Iterable[Model], problem: Problem, terms: range, order: int
) -> list[Interval]:
    """For each j, the integral of a function over the cells, against the density of s."""
    rows = [shares(cell, f, problem, terms, order) for cell, f in zip(cells, models, strict=True)]
    return [sum(column, Interval.of(0)) for column in zip(*rows, strict=True)]


def average(weights: Iterable[Interval], values: Iterable[Interval]) -> Interval:
    return sum(map(mul, weights, values), Interval.of(0))


def discounts(cells: list[Cell], problem: Problem, terms: range, order: int) -> list[Interval]:
    """For each j, the integral over the cells of U - Uⱼ times the density of s."""
    if problem.kappa == problem.k:
        return [Interval.of(0)] * len(terms)
    pulls = means(cells, map(pull_of, cells), problem, terms, order)
    return [pull * discount(problem, j) for j, pull in zip(terms, pulls, strict=True)]


def pull_of(cell: Cell) -> Model:
    if cell.pull is None:
        raise Unproved("a model other than the default needs a scale mixture")
    return cell.pull
