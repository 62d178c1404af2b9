"""The rule that reaches s = ∞ for any spherical prior, from Taylor's theorem for g about y = s."""

from fractions import Fraction
from math import comb, factorial

from certify.checker.algebra.germ import Germ, Germs
from certify.checker.algebra.monomial import Monomial
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal
from certify.checker.normal.marginals.radial import Radial, as_radial
from certify.checker.normal.marginals.radial_profile import Profile, Y
from certify.claims.certificate import Step
from certify.claims.context import remembered, spend
from certify.claims.errors import require
from certify.claims.language.calculus import derivative, expanded
from certify.claims.language.expr import ONE, ZERO, Expr, add, exp, power, terms_of

MAX_DEGREE = 16
MAX_TERMS = 64


def radial_tail(marginal: Marginal, step: Step) -> tuple[Fraction, None]:
    """N > 0 for s ≥ `from`, by a germ at infinity. A constant density has N = 0 throughout."""
    marginal = as_radial(marginal)
    if marginal.flat:
        step.keys()
        return ZERO, None
    require(margin_germ(marginal, step).sign() > 0, f"the tail closes from {step.text('from')}")
    return step.number("from"), None


def margin_germ(marginal: Radial, step: Step) -> Germ:
    """N on s ≥ `from`."""
    step.keys("from", "root", "degree", "decay", "terms")
    p, start = marginal.profile, step.number("from")
    root, decay = step.number("root"), step.number("decay")
    n, terms = step.integer("degree", 2, MAX_DEGREE), step.integer("terms", 2, MAX_TERMS)
    require(n % 2 == 0 and 0 < root < 1 and decay >= 0, "degree is even, 0 < root < 1, decay ≥ 0")
    inner = root * root * start
    require(p.upper is None and inner > p.lower, "the tail lies inside the support")
    require(inner >= 16, "root²·from ≥ 16")

    near, far = (Germs(Y, None, 1, 1 / edge, terms) for edge in (inner, start))
    near(p.g).bounds()  # So g is bounded, and analytic, on y ≥ inner.
    slopes = [slope(p.g, i) for i in range(n + 1)]
    size = near(slopes[n]).bounds(Monomial(decay)).spread
    rows = [_central_moments(p.nu + i, n) for i in range(3)]
    remainder = far(power(root * root * Y, -decay) * rows[2][n] / factorial(n))
    error = remainder * remainder.constant(size) + _inner_part(p, slopes[:n], root, far)

    g = []
    for j in range(3):
        total = error * error.constant(Interval.hull(-1, 1).scaled(j))
        for i in range(n):
            weight = add(*((-1) ** m * comb(j, m) * rows[m][i] for m in range(j + 1)))
            total += far(slopes[i]) * far(weight / factorial(i))
        g.append(total)
    return g[1] * (g[0] * far(Fraction(marginal.k)) + far(Y) * g[1]) + far(-2 * Y) * g[0] * g[2]


def _inner_part(p: Profile, slopes: list[Expr], root: Fraction, far: Germs) -> Germ:
    """Bounds the means of g and of its Taylor polynomial over y ≤ root²·s, in absolute value."""
    mass = p.core() + p.integral(power(Y, -2), ONE, None, -4)
    total = far(Y * Y) * far(ONE).constant(mass.spread)
    for i, derived in enumerate(slopes):
        term = far(derived) * far(power(Y, i + 1) / factorial(i))
        total += term * term.constant(Interval.hull(-1, 1))
    return total * far(exp(-((1 - root) ** 2) * Y))


@remembered(4 * MAX_DEGREE)
def slope(g: Expr, n: int) -> Expr:
    """The nth derivative of g."""
    if not n:
        return g
    terms = [c * expanded(derivative(term, Y)) for term, c in terms_of(slope(g, n - 1))]
    return add(*terms)


@remembered(64)
def _central_moments(shape: Fraction, n: int) -> list[Expr]:
    """E(y - s)^i for i ≤ n, as polynomials in s, which is written Y. They follow from cumulants."""
    spend(n**3)
    moments = [[ONE]]
    for i in range(1, n + 1):
        row = [ZERO] * (i + 1)
        for j, earlier in enumerate(reversed(moments)):
            # The cumulant of order j + 1 is j!·(shape + (j+1)·s), less s for the first.
            weight = comb(i - 1, j) * factorial(j)
            for m, c in enumerate(earlier):
                row[m] += weight * shape * c
                row[m + 1] += weight * (j + 1) * c if j else 0
        moments.append(row)
    return [add(*(c * power(Y, m) for m, c in enumerate(row))) for row in moments]
