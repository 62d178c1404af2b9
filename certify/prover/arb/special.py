"""Arb's own ₁F₁, ₂F₁, U, sine, Bessel and gamma functions.

They are fast, but at a given precision a ball can be useless, and more precision can be worse. So
the precision rises until the ball is sharp. If it never is, the checker's series take over.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import factorial

from flint import arb, ctx

from certify.checker.algebra.walker import enclose
from certify.checker.arithmetic.backend import Terms
from certify.checker.arithmetic.interval import Interval
from certify.claims.context import MAX_BITS, precision, spend, state
from certify.claims.errors import Imprecise
from certify.claims.language.expr import ONE, Expr, is_integer, log2
from certify.claims.language.functions import is_pole
from certify.prover.arb.interval import Ball, ball_of
from certify.prover.arb.kernels import hypergeometric

#: Arb can take seconds over a wide ball, so one with fewer good bits is not given to it.
_NARROW_BITS = 24
_MAX_PARAMETER = 1 << 40
#: The bits that the value at an inexact argument may have fewer than that argument.
_LOSS = 8
_FAR_POLE = 20_000


def _kummer(x: arb, a: arb, b: arb) -> arb:
    reach = ctx.prec + 2 * b if b > a > 0 else ctx.prec  # So far the transformed series is short.
    return x.exp() * (-x).hypgeom_1f1(b - a, b) if -reach < x < 0 else x.hypgeom_1f1(a, b)


def _before_the_poles(a: Expr, b: Expr, x: Interval) -> Interval | None:
    """₁F₁ for a very negative b, if its series is negligible long before b + n passes 0.

    Let N and f be the whole and fractional parts of |b + n|. The next m factors of the denominator
    have a product of at least (N/6)^m, times 36·f·(1-f)/N² if m > N.
    """
    if not (isinstance(a, Fraction) and isinstance(b, Fraction) and b < -_FAR_POLE):
        return None
    half, part = -b // 2, b % 1

    def is_settled(n: int) -> bool:
        ratio = abs(x) * max(ONE, (abs(a) + n) / (n + 1)) * 6 / half
        return n <= half and (1 - 4 * ratio).positive

    # The terms fall fourfold, and 2^N makes up for the factors next to 0.
    if not is_settled(half // 8) or log2(half**2 / (part * (1 - part))) >= half - 1:
        return None
    terms = Terms([a], [b, ONE], x, None, is_settled)
    with precision(state.bits + 32):
        return hypergeometric(terms, False)[0]


def _log_gamma(x: arb, order: arb) -> arb:
    if (n := int(order.unique_fmpz())) < 2:
        return x.digamma() if n else x.lgamma()
    return order.zeta(x) * (-1) ** n * factorial(n - 1) if x > 0 else arb.nan()


_FUNCTIONS: dict[str, Callable[..., arb]] = {
    "gamma": arb.gamma,
    "loggamma": _log_gamma,
    "hyp1f1": _kummer,
    "hyperu": lambda x, a, b: x.hypgeom_u(a, b) if x > 0 else arb.nan(),
    "gauss": lambda x, a, b, c, **flags: x.hypgeom_2f1(a, b, c, **flags),
    "sine": lambda x, n: [x.sin(), x.cos(), -x.sin(), -x.cos()][int(n.unique_fmpz()) % 4],
    "reducedj": lambda x, order: (-x).hypgeom_0f1(order + 1, regularized=True),
    "reducedy": lambda x, order: (2 * x.sqrt()).bessel_y(order) * x ** (-order / 2),
}


def _integer_differences(a: Expr, b: Expr, c: Expr) -> dict[str, bool]:
    """Arb cannot tell from balls that ₂F₁ has a logarithmic case."""
    differences = {"ab": a - b, "ac": a - c, "bc": b - c, "abc": a + b - c}
    return {key: is_integer(difference) for key, difference in differences.items()}


def special(name: str, parameters: tuple[Expr, ...], x: Interval) -> Interval | None:
    """The function on x, about as accurate as x and the working precision allow; or None."""
    point, wanted = ball_of(x), ctx.prec
    if name not in _FUNCTIONS or (name == "hyp1f1" and is_pole(parameters[1])):
        return None
    if x.accuracy < _NARROW_BITS or x.magnitude > MAX_BITS // 2:
        return None
    if not x.is_point:
        wanted = min(wanted, x.accuracy) - _LOSS
    if name == "hyp1f1":
        with suppress(Imprecise):
            early = _before_the_poles(parameters[0], parameters[1], x)
            if early is not None:
                return early
    flags = _integer_differences(*parameters) if name == "gauss" else {}
    extra, limit = 16, 4 * MAX_BITS if x.is_point else 16
    if name == "hyperu" and x.is_point:
        extra = 64  # It is a difference of two series, which nearly always lose over 16 bits.
    while extra <= limit:
        with precision(state.bits + extra):
            spend(50)
            values = [ball_of(enclose(p)) for p in parameters]
            if not all(abs(value) < _MAX_PARAMETER for value in values):
                return None
            found = _FUNCTIONS[name](point, *values, **flags)
        if found.is_finite() and found.rel_accuracy_bits() >= wanted:
            return Ball(found)
        extra = 2 * extra + state.bits
    return None
