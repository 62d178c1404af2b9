"""Whether some prior has a given marginal m(x) = G(s). docs/proofs/constructions.md has the proofs.

If one has, H = e^s·G is entire, and its Taylor coefficients are μₙ/(n!·(k/2)ₙ), where the μₙ are
the moments of a measure on [0, ∞). Each refutation contradicts a part of that.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from certify.checker import registry
from certify.checker.algebra.walker import enclose, value_at
from certify.checker.analysis import analytic, signs
from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.existence import Existing
from certify.checker.normal.properties.exhibit import Y, require_prior, signed_density
from certify.claims.certificate import Step, exact_number
from certify.claims.context import spend, state
from certify.claims.errors import BadInput, Imprecise, Malformed, require
from certify.claims.language.calculus import linear_slope, substitute
from certify.claims.language.expr import HALF, ONE, E, Expr, factors_of, power, product
from certify.claims.language.syntax import number_text
from certify.claims.normal.forms import Given, S, U

MAX_TERMS = 200
#: Encloses that many Taylor coefficients of H at 0, on the assumption that G is a marginal.
Coefficients = Callable[[int], list[Interval]]


def verify(prior: Existing, verdict: str, steps: list[Step]) -> str:
    """Verify that m is the marginal of some prior, or of none."""
    require(len(steps) == 1, "the proof is one step")
    if isinstance(prior.form, Given):
        return apply(given_marginal(prior.form), Fraction(prior.k), verdict, steps[0])
    require((verdict, steps[0].rule) == ("proved", "prior"), "the one step is `prior`")
    steps[0].keys()
    return "the stated prior has a finite marginal"


def given_marginal(form: Given) -> Expr:
    """G as a formula in s. One that is negative at s = 1 is taken for a slip."""
    g = substitute(form.marginal, {U: power(2 * S, HALF)})
    with suppress(Imprecise):
        if signs.resolved_sign(lambda: value_at(g, S, ONE)) < 0:
            raise BadInput("the marginal is negative at s = 1")
    return g


def apply(g: Expr, k: Expr, verdict: str, step: Step) -> str:
    """Replay one step about the formula g, and say what it found."""
    place = "is-marginal" if verdict == "proved" else "not-marginal"
    require(step.rule != "prior", "a prior is stated")
    return str(registry.apply(place, step, g, k))


def structure(g: Expr, k: Expr, step: Step) -> str:
    step.keys()
    require_prior(g, k)
    return "its formula is built from transforms of positive measures"


def inverse(g: Expr, k: Expr, step: Step) -> str:
    step.keys("at")
    y = step.number("at")
    require(y > 0 and value_at(signed_density(g, k), Y, y).negative, "the density is negative")
    return f"the density of θ would be negative at ‖θ‖²/2 = {number_text(y)}"


def singular(g: Expr, k: Expr, step: Step) -> str:
    step.keys("at", "order")
    point, order = step.number("at"), step.integer("order", 2, MAX_TERMS)
    analytic.require_no_series(analytic.germ_at(*analytic.continued(g, S, point), point, order))
    return f"a marginal is an entire function of s, and m is singular at s = {number_text(point)}"


def algebraic(g: Expr, k: Expr, step: Step) -> str:
    step.keys("order")
    factors = factors_of(g)[1]
    core = product((b, p) for b, p in factors if b is not E or linear_slope(p, S) is None)
    require(analytic.is_algebraic(core), "m is an algebraic function times an exponential")
    far = analytic.germ_at(core, S, None, step.integer("order", 2, MAX_TERMS))
    analytic.require_no_series(far, -ONE)
    return "a marginal is an entire function of s, and m has a pole or a branch point"


def growth(g: Expr, k: Expr, step: Step) -> str:
    step.keys("at")
    point = step.number("at")
    require(point < 0, "the point is negative")
    far = value_at(*analytic.continued(g, S, 2 * point), point) * elementary.exp(point)
    require((abs(far) - value_at(g, S, ONE) * elementary.exp(1)).positive, "|H| > H(1) there")
    return f"continued to s = {number_text(point)}, m is larger than any marginal can be"


def differences(g: Expr, start: Fraction, gap: Fraction, count: int) -> list[Interval]:
    """The forward differences of H of orders below `count`."""
    spend(count * count)
    points = [start + i * gap for i in range(count)]
    row, found = [value_at(g, S, s) * elementary.exp(s) for s in points], []
    while row:
        found.append(row[0])
        row = [b - a for a, b in pairwise(row)]
    return found


def difference(g: Expr, k: Expr, step: Step) -> str:
    step.keys("at", "gap", "order")
    start, gap, n = step.number("at"), step.number("gap"), step.integer("order", 0, MAX_TERMS)
    require(start > 0 and gap > 0, "the points are positive and increasing")
    require(differences(g, start, gap, n + 1)[n].negative, "the difference is negative")
    where = f"at s = {number_text(start)}"
    if not n:
        return f"m < 0 {where}"
    kind = f"forward difference of order {n} and step `{number_text(gap)}`"
    return f"`exp(s)*m` has a negative {kind} {where}"


def coefficients(g: Expr, count: int) -> list[Interval]:
    """The `Coefficients` of a formula, from divided differences just to the right of 0."""
    gap = Fraction(1, 2 ** max(18, state.bits // (count + 4)))
    excess = Interval.hull(0, value_at(g, S, ONE) * elementary.exp(1) * (gap * count * count))
    found, scale = [], Interval.of(1)
    for n, change in enumerate(differences(g, gap, gap, count), 1):
        found.append(change * scale - excess)
        scale /= n * gap
    return found


def moment_sequence(h: list[Interval], k: Expr) -> list[Interval]:
    """The μₙ, from the Taylor coefficients of H."""
    found, scale = [], Interval.of(1)
    for n, c in enumerate(h):
        found.append(c * scale)
        scale *= enclose(k / 2 + n) * (n + 1)
    return found


def moments(taylor: Coefficients, k: Expr, step: Step) -> str:
    """Show that y^shift·p(y)² would have a negative integral."""
    step.keys("shift", "polynomial")
    shift, texts = step.integer("shift", 0, MAX_TERMS), step.data["polynomial"]
    if not isinstance(texts, list) or not 0 < 2 * len(texts) <= MAX_TERMS:
        raise Malformed(f"'polynomial' must be a list of 1 to {MAX_TERMS // 2} numbers")
    p = [Interval.of(exact_number(text, "a coefficient of 'polynomial'")) for text in texts]
    mu = moment_sequence(taylor(shift + 2 * len(p) - 1), k)[shift:]
    spend(4 * len(p) ** 2)
    terms = (a * b * mu[i + j] for i, a in enumerate(p) for j, b in enumerate(p))
    require(sum(terms, Interval.of(0)).negative, "the quadratic form in the moments is negative")
    if len(p) == 1:
        return (
            f"with r = ‖θ‖, the prior's integral of `r^{2 * shift}*exp(-r^2/2)` would be negative"
        )
    return (
        f"the prior, weighted by `exp(-r^2/2)` with r = ‖θ‖, would have a Hankel matrix of "
        f"moments, of order {len(p)}, with a negative eigenvalue"
    )


def formula_moments(g: Expr, k: Expr, step: Step) -> str:
    """`moments`, for the Taylor coefficients of a formula."""
    return moments(lambda n: coefficients(g, n), k, step)
