"""The rule that reaches s = ∞ for a spherical prior by the signs of one power series.

For any λ, Stein's condition follows from F = (k + 2λ)·s·G₁ - 2s²·G₂ - λ²·G₀ ≥ 0. That is linear
in the density g, and F = Σ Poisson(n; s)·b[n]. docs/proofs/spherical.md has the argument.
"""

from fractions import Fraction
from typing import NamedTuple

from certify.checker.algebra.walker import Intervals, Models, enclose
from certify.checker.analysis import signs
from certify.checker.analysis.smooth import smooth
from certify.checker.arithmetic.elementary import exp, power
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.radial import as_radial
from certify.checker.normal.marginals.radial_profile import Profile, Y
from certify.claims.certificate import Step
from certify.claims.context import remembered
from certify.claims.errors import require
from certify.claims.language.calculus import derivative, expanded, log_derivative
from certify.claims.language.expr import Expr, gamma

MAX_TERMS = 20_000
_ORDER = 8


class Ratios(NamedTuple):
    """Formulas that are each to be multiplied by g. M takes f to (y - ν)·f - y·f′."""

    #: g′ and g″.
    first: Expr
    second: Expr
    #: w = (M - 1)·g″.
    w: Expr
    #: M·g′ and M·w.
    m_first: Expr
    m_w: Expr


def radial_means(marginal: Marginal, step: Step) -> tuple[Fraction, None]:
    """F ≥ 0 for s ≥ `from`: no b[n] is negative from n = `terms` on, and the others add up."""
    step.keys("from", "power", "inner", "terms")
    radial, start, lam = as_radial(marginal), step.number("from"), step.number("power")
    p, a = radial.profile, step.integer("inner", 2, MAX_TERMS - 4)
    terms = step.integer("terms", a + 4, MAX_TERMS)
    require(start >= 0 and lam >= 0, "from and power are not negative")
    require(p.upper is None and p.lower <= a - 1, "the support holds all y > inner - 1")
    joins = smooth(p.g, Y, Fraction(a - 1), None, 0).joins
    require(not joins, "the density is analytic and positive for y > inner - 1")
    signs.require_nonnegative(source(p, lam), Y, Fraction(a), None)
    means = radial.series.whole_means(terms)
    require(surplus(p, lam, a, terms, means[a]).positive, "the late coefficients are positive")
    holds = adds_up(coefficients(p, lam, means), start)
    require(holds, f"the early coefficients add up from s = {step.text('from')}")
    return start, None


@remembered(8)
def ratios(p: Profile) -> Ratios:
    """They hold wherever g is analytic and positive."""
    first = expanded(log_derivative(p.g, Y))

    def slope(f: Expr) -> Expr:
        return expanded(derivative(f, Y) + first * f)

    def m(f: Expr) -> Expr:
        return expanded((Y - p.nu) * f - Y * slope(f))

    second = slope(first)
    w = m(second) - second
    return Ratios(first, second, w, m(first), m(w))


def source(p: Profile, lam: Fraction) -> Expr:
    """u/g, where b[n] is the mean of u under Gamma(ν + n), but for the part y ≤ `inner`."""
    return -2 * (p.nu + lam) * ratios(p).m_first - 2 * ratios(p).m_w - lam * lam


def surplus(p: Profile, lam: Fraction, a: int, n: int, mean: Interval) -> Interval:
    """If this is positive and u ≥ 0 beyond a, then b[n] and all later ones are. `mean` is c[a]."""
    at_a, big_k, mu = Intervals({Y: Interval.of(a)}), 2 * (p.nu + lam), p.nu + n
    first, second, w = (abs(at_a(f)) for f in ratios(p)[:3])
    edge = big_k * (n + a * first) + 2 * n * n * (1 + first) + 2 * a * (w + n * second)
    mass = mean * enclose(gamma(p.nu + a)) * exp(a) / power(a, p.nu + a - 1)
    inside = mass * (big_k * n + lam * lam + 2 * n * n * (1 + (mu / a) ** 2))
    near_n = Models(Y, Fraction(n), Fraction(n + 1), _ORDER)
    u = (near_n(p.g) * near_n(source(p, lam))).bounds()
    return u * power(Fraction(n, a), mu - 1) * exp(a - n - 1) - at_a(p.g) * edge - inside


def coefficients(p: Profile, lam: Fraction, means: list[Interval]) -> list[Interval]:
    """b[n] = -(k + 2λ)·n·∇c[n] - 2n(n-1)·∇²c[n] - λ²·c[n], where ∇c[n] = c[n] - c[n-1]."""
    found, big_k = [], 2 * (p.nu + lam)
    for n, mean in enumerate(means):
        pairs, before = 2 * n * (n - 1), means[max(n - 1, 0)]
        lost = mean * (big_k * n + pairs + lam * lam) + means[max(n - 2, 0)] * pairs
        found.append(before * (big_k * n + 2 * pairs) - lost)
    return found


def adds_up(b: list[Interval], start: Fraction) -> bool:
    """True only if Σ b[n]·sⁿ/n! ≥ 0 for s ≥ start ≥ 0: no step of Horner's rule is negative."""
    total, s = Interval.of(0), Interval.of(start)
    for n in reversed(range(len(b))):
        total = b[n] + total * s / (n + 1)
        if not total.nonnegative:
            return False
    return True
