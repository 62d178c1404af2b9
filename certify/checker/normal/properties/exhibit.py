"""Formulas in s whose structure shows a prior.

Call H a transform if H(‖x‖²/2) = ∫ e^(x·θ) dπ(θ) for a nonzero spherical measure π. Sums and
products of transforms are transforms, and G is a marginal exactly when e^s·G is one.
"""

from contextlib import suppress
from fractions import Fraction
from math import factorial

from certify.checker.algebra.monomial import exact_sign
from certify.checker.analysis import signs
from certify.checker.arithmetic.polynomial import nonnegative_on, recentred
from certify.claims.errors import Unproved, require
from certify.claims.language.calculus import (
    expand,
    expanded,
    linear_slope,
    nodes,
    substitute,
    together,
)
from certify.claims.language.expr import (
    HALF,
    ONE,
    ZERO,
    Call,
    E,
    Expr,
    Sum,
    add,
    factors_of,
    is_integer,
    is_positive,
    log,
    power,
    product,
    symbol,
    terms_of,
    variables,
)
from certify.claims.language.functions import call
from certify.claims.language.pieces import erf_series
from certify.claims.normal.forms import S

_MAX_DEGREE = 60
#: ‖θ‖²/2.
Y = symbol("y", positive=True)


def require_prior(g: Expr, k: Expr) -> None:
    """Prove that g is the marginal of a prior."""
    errors = [f for f in nodes(g) if isinstance(f, Call) and f.name == "erf"]
    g = substitute(g, {f: erf_series(f.args[0]) for f in errors})
    for form in (g, expand(g), together(g)):
        with suppress(Unproved):
            if form is not None and exact_sign(_rate(form, k) - 1) <= 0:
                return None
    with suppress(Unproved):
        return _piecewise_kernel(exponential_terms(g))
    density = signed_density(g, k)
    require(signs.is_proved_positive(substitute(g, {S: ONE})), "the marginal is not zero")
    return signs.require_nonnegative(density, Y, ZERO, None)


def _slope(f: Expr) -> Expr:
    """f′, for an f that is shown to be linear."""
    if (slope := linear_slope(f, S)) is None:
        raise Unproved("could not verify that an exponent or an argument is linear in s")
    return slope


def _is_ball(f: Call, k: Expr) -> bool:
    """Whether f is hyp1f1(a, 2a, c√s) with 2a ≥ k - 1: a Bessel I, from a prior on a ball."""
    if f.name != "hyp1f1" or variables(f.args[0], f.args[2] * power(S, -HALF)):
        return False
    return f.args[1] == 2 * f.args[0] and exact_sign(f.args[1] + 1 - k) >= 0


def _rate(f: Expr, k: Expr) -> Expr:
    """A constant c for which e^(cs)·f is a transform. Then so it is for every larger c."""
    if not variables(f):
        require(signs.is_proved_positive(f), "a weight is positive")
        return ZERO
    if isinstance(f, Sum):
        require(all(c > 0 for _, c in terms_of(f)), "every weight is positive")
        best, *others = [_rate(term, k) for term, _ in terms_of(f)]
        for rate in others:
            best = rate if exact_sign(rate - best) > 0 else best
        return best
    for base, p in factors_of(f)[1]:
        if p == 1 and isinstance(base, Call) and _is_ball(base, k):
            return _rate(f * power(E, base.args[2] / 2) / base, k)
    if isinstance(f, Call) and f.name == "hyp1f1" and not variables(*f.args[:2]):
        a, b, z = f.args
        c = _slope(z)
        require(z == c * S, "the argument of hyp1f1 is a multiple of s")
        a, rate = (a, ZERO) if exact_sign(c) > 0 else (b - a, -c)
        fits = exact_sign(a) > 0 and (exact_sign(b - a) >= 0 or exact_sign(2 * b - k) >= 0)
        require(fits, "the parameters of hyp1f1 are those of a prior")
        return rate
    rates = []
    for base, p in factors_of(f)[1]:
        if not variables(base, p):
            rates.append(_rate(power(base, p), k))
        elif not variables(base) and is_positive(base):
            rates.append(-_slope(p) * log(base))
        else:
            require(base is not f and is_integer(p) and is_positive(p), "each factor is known")
            rates.append(p * _rate(base, k))
    return add(*rates)


def exponential_terms(g: Expr) -> list[tuple[Expr, int, Expr]]:
    """g as Σ w·s^n·e^(-ts), in triples (w, n, t)."""
    found = []
    for term, c in terms_of(expanded(g)):
        factors = dict(factors_of(term)[1])
        n, t = factors.pop(S, ZERO), -_slope(factors.get(E, ZERO))
        weight = c * product([*factors.items(), (E, t * S)])
        if variables(weight) or not isinstance(n, Fraction) or n % 1 or abs(n) > _MAX_DEGREE:
            raise Unproved("the formula is not a sum of powers times exponentials")
        found.append((weight, int(n), t))
    return found


def _piecewise_kernel(terms: list[tuple[Expr, int, Expr]]) -> None:
    """s^(-n)·e^(-as) is the Laplace transform of (t-a)^(n-1)/(n-1)! on t > a, or of an atom."""
    jumps: dict[Fraction, list[Fraction]] = {ONE: []}
    size = max(1, *(-n for _, n, _ in terms))
    for w, n, a in terms:
        if not (isinstance(w, Fraction) and isinstance(a, Fraction) and n <= 0 and a <= 1):
            raise Unproved("the formula is not the transform of a piecewise polynomial")
        require(w > 0 if n == 0 else w != 0, "each atom has a positive weight")
        piece = recentred([*[ZERO] * (-n - 1), w / factorial(-n - 1)], -a, ONE) if n else []
        jumps[a] = _plus(jumps.get(a, []), piece, size)
    kernel, previous = [ZERO], min(jumps)
    for a in sorted(jumps):
        require(nonnegative_on(kernel, previous, a), "the kernel is nonnegative")
        kernel, previous = _plus(kernel, jumps[a], size), a
    require(not any(kernel), "the kernel vanishes beyond t = 1")


def _plus(p: list[Fraction], q: list[Fraction], size: int) -> list[Fraction]:
    return [sum((row[i] for row in (p, q) if i < len(row)), ZERO) for i in range(size)]


def normal_density(w: Expr, n: int, t: Expr, k: Expr, y: Expr) -> Expr:
    """The function of y = ‖θ‖²/2 whose marginal is w·s^n·e^(-ts), for t < 1."""
    rising = product((k / 2 + i, ONE) for i in range(n))
    laguerre = call("hyp1f1", Fraction(-n), k / 2, y * power(1 - t, -1)) * rising * (-ONE) ** n
    return w * power(1 - t, -k / 2 - n) * power(E, -y * t * power(1 - t, -1)) * laguerre


def signed_density(g: Expr, k: Expr) -> Expr:
    """The one function of Y that, with perhaps a positive atom at θ = 0, has the marginal g."""
    parts = []
    for w, n, t in exponential_terms(g):
        if n == 0 and t == 1:
            require(signs.is_proved_positive(w), "the atom at 0 has a positive weight")
        else:
            require(n >= 0 and exact_sign(t - 1) < 0, "each term has a density")
            parts.append(normal_density(w, n, t, k, Y))
    return add(*parts)
