"""The Bayes predictive density under Kullback-Leibler loss. See docs/proofs/risk.md."""

from fractions import Fraction
from functools import partial

from certify.checker.arithmetic.elementary import log
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.families import proof as families
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.existence import marginal_of
from certify.checker.normal.problem import Setting
from certify.checker.normal.proof import Point, case_of, verify_case
from certify.checker.normal.risk import unbiased
from certify.checker.normal.risk.laws import law_of, poisson_weights
from certify.checker.normal.risk.proof import exceeding
from certify.checker.normal.risk.unbiased import Cell
from certify.checker.normal.stein.cell import as_mixture
from certify.checker.normal.stein.tail import integrals_of
from certify.checker.registry import Found
from certify.claims.certificate import Step
from certify.claims.errors import require
from certify.claims.normal.forms import Mixture
from certify.claims.normal.members import member
from certify.claims.normal.prediction import Prediction


def verify(claim: Prediction, verdict: str, steps: list[Step]) -> Found:
    """Only Stein's condition is refuted by one member of the family."""
    if verdict == "proved":
        return families.verify(claim.family, verdict, steps)
    if claim.about.kind == "stein":
        return families.verify(claim.family, verdict, steps, partial(_failure, claim))
    return families.verify(claim.about, verdict, steps, partial(_refutation, claim))


def _failure(claim: Prediction, point: Point, steps: list[Step]) -> Found:
    """The prior itself has a finite marginal, and Stein's condition fails for the point's c."""
    marginal_of(*case_of(claim.about, point))
    return verify_case(claim.family, "refuted", point, steps)


def both_ends(claim: Prediction, point: Point) -> list[tuple[Fraction, Marginal]]:
    """The least and the largest c, with the marginal for each. The two share their constant."""
    return [(c, marginal_at(claim, point, c)) for c in (Fraction(1), 1 + 1 / claim.variance)]


def marginal_at(claim: Prediction, point: Point, c: Fraction) -> Marginal:
    prior = member(claim.family.prior, point["k"], {**point, claim.factor: c})
    require(isinstance(prior.form, Mixture), "the prior is given as a scale mixture")
    return marginal_of(prior)


def _refutation(claim: Prediction, point: Point, steps: list[Step]) -> Found:
    both = [(marginal, partial(log_mean, c)) for c, marginal in both_ends(claim, point)]
    excess = unbiased.least_gap(steps, "log-mean", both)
    return Found(exceeding(Setting(), steps[-1], "`(k/2)·log(1 + 1/ρ)`", excess))


def log_mean(c: Fraction, marginal: Marginal, cells: list[Cell], step: Step) -> Interval:
    """The mean of log(c^(k/2)·G(s)) at √c·θ. As 0 < r ≤ 1, log G(0) - log G(s) is in [0, s]."""
    step.keys("theta", "first", "last", "order")
    (terms, order), rate = unbiased.read_terms(step), unbiased.read_rate(step) * c
    mixture, problem = integrals_of(as_mixture(marginal)), marginal.problem
    start, stop, half = cells[0].lower, cells[-1].upper, Fraction(marginal.k, 2)
    top = log(mixture.moments(Fraction(0), 1)[0])
    fall, models = top - log(mixture.moments(start, 1)[0]), []
    for cell in cells:
        models.append(
            cell.ratio.truncated(order).primitive() * ((cell.upper - cell.lower) / 2) + fall
        )
        fall = models[-1].at(1)
    weights, omitted = poisson_weights(rate, terms)
    rest = omitted * stop + law_of(problem).tail(start, rate, -1) * start
    rest += law_of(problem, 4).tail(stop, rate, 1) * (half + rate)
    mean = unbiased.average(weights, unbiased.means(cells, models, problem, terms, order))
    return log(c) * half + top - mean - Interval.hull(0, rest)
