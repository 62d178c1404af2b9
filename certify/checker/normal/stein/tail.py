"""The rule `tail`, which reaches s = ∞ for a scale mixture, from ψ = 1 + t·f′/f."""

from fractions import Fraction

from certify.checker.algebra.walker import value_at
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.cases import Cases
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.marginals.mixture import Quadrature
from certify.checker.normal.stein.cell import as_mixture
from certify.checker.normal.stein.shape import psi, require_shape
from certify.checker.normal.unknown_variance import UnknownVariance
from certify.claims.certificate import Step
from certify.claims.errors import require
from certify.claims.language.expr import ZERO, Expr, add
from certify.claims.normal.forms import Mixture, T, cut_point

_ACCURACY = 6


def first_stretch(form: Mixture) -> tuple[Expr, Fraction]:
    """The density next to t = 0, and the first atom or truncation point."""
    points = [x for part in form.parts for x in part.span] + [cut_point(a.t) for a in form.atoms]
    return add(*(part.density for part in form.parts if part.lower == 0)), min(filter(None, points))


def cases_of(marginal: Marginal) -> Cases:
    return Cases(marginal.k, marginal.problem.terms)


def tail(marginal: Marginal, step: Step) -> tuple[Fraction, None]:
    """The shape holds up to ε, and from s = `from` on it outweighs the mass beyond ε."""
    step.keys("from", "epsilon", "tau", "lo", "hi", optional=["sigma"])
    mixture = as_mixture(marginal)
    slack = cut_point(require_shape(cases_of(mixture), mixture.form, step.number("epsilon"), step))
    closes = outweighs(integrals_of(mixture), slack, step, alone=True)
    require(closes, f"the tail closes from s = {step.text('from')}")
    return step.number("from"), None


def integrals_of(mixture: ScaleMixture) -> Quadrature:
    """The same marginal, in a form that can be split at any t."""
    if isinstance(mixture, Quadrature):
        return mixture
    return Quadrature(mixture.form, mixture.k, mixture.problem)


def outweighs(marginal: Quadrature, slack: Fraction, step: Step, alone: bool = False) -> bool:
    """slack·A₁ + (lo - ψ(σ))·C₁ ≥ 2·S·B₂, at an S beyond which this can only improve.

    With an unknown variance, σ is allowed only if the marginal stands for itself `alone`.
    """
    s, epsilon = step.number("from"), step.number("epsilon")
    if isinstance(marginal.problem, UnknownVariance):
        allowed = alone or "sigma" not in step.data
        return s > 0 and allowed and _fades(marginal, marginal.problem, step)
    if s <= 0 or s * epsilon < step.number("hi") + 2:
        return False
    gain = marginal.between(ZERO, epsilon, s, 2, _ACCURACY)[1] * slack
    if "sigma" in step.data:
        sigma, edge = step.number("sigma"), epsilon - 1 / s
        if (drop := _drop(marginal, step, edge)) is None:
            return False
        gain += marginal.between(sigma, edge, s, 2, _ACCURACY)[1] * drop
    return (gain - marginal.between(epsilon, None, s, 3, _ACCURACY)[2] * (2 * s)).nonnegative


def _drop(marginal: Quadrature, step: Step, edge: Fraction) -> Interval | None:
    """lo - ψ(σ), if that is positive and tau < σ < edge."""
    if not step.number("tau") < (sigma := step.number("sigma")) < edge:
        return None
    drop = value_at(step.number("lo") - psi(first_stretch(marginal.form)[0], marginal.k), T, sigma)
    return drop if drop.positive else None


def _fades(marginal: Quadrature, problem: UnknownVariance, step: Step) -> bool:
    """Q ≤ κ from S on, by the shares of K₁ that lie beyond ε, and between σ and ε, at S."""
    s, epsilon, lo, hi = (step.number(key) for key in ("from", "epsilon", "lo", "hi"))

    def part(lower: Fraction, upper: Fraction | None) -> Interval:
        j = marginal.between(lower, upper, s, 3, _ACCURACY)
        return j[1] + j[2] * (s / problem.m)

    near, gain = part(ZERO, epsilon), Interval.of(0)
    if "sigma" in step.data:
        if (drop := _drop(marginal, step, epsilon)) is None:
            return False
        gain = drop * part(step.number("sigma"), epsilon) / near
    return hi < problem.m and problem.closes(lo, hi, part(epsilon, None) / near, gain)
