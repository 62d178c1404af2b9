"""U next to s = 0 for a marginal given as an expression, where it may be unbounded."""

from contextlib import suppress
from fractions import Fraction

from certify.checker.numbers.germ import Germs
from certify.checker.numbers.interval import Interval
from certify.claims.calculus import derivative
from certify.claims.errors import Imprecise
from certify.claims.forms import Given, S


def near_zero(form: Given, k: int, end: Fraction) -> Interval:
    """An interval whose upper end bounds s·U on 0 < s ≤ end."""
    m, x = form
    half = Fraction(1) if x is S else Fraction(1, 2)
    first = half * x * derivative(m, x)  # This is s·G′, and the next is s·(s·G′)′.
    second = half * x * derivative(first, x)
    germs = Germs(x, Fraction(0), 1, end if x is S else Interval.of(2 * end).sqrt().upper, 8)
    germ = germs(((2 * k - 4) * first + 4 * second) / m - 2 * first * first / (m * m))
    with suppress(Imprecise):
        if germ.sign() <= 0:
            return Interval(0, 0)
    return germ.bounds()
