"""The basic functions at an exact point, to about the working precision."""

from fractions import Fraction

from certify.checker.algebra.walker import enclose
from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.backend import arithmetic
from certify.checker.arithmetic.interval import Interval
from certify.checker.special.expansions import Parameters, near_infinity, near_zero
from certify.checker.special.gamma import log_gamma, sin_pi
from certify.checker.special.series import Asymptotic, ceiling, sharpened
from certify.claims.context import MAX_BITS, precision, remembered, state
from certify.claims.errors import Imprecise
from certify.claims.language.expr import HALF, Expr
from certify.claims.language.functions import is_pole

_MAX_SERIES_ARGUMENT = 1 << 19


def value(name: str, parameters: Parameters, x: Interval) -> Interval:
    """Enclose the function on x > 0, or any x if it is entire. Only a point x gives it tightly."""
    if name == "loggamma":
        return log_gamma(range(n := ceiling(parameters[0]), n + 1), x)[0]
    own = arithmetic().special(name, parameters, x)
    if own is None and name == "sine":
        return _sine(ceiling(parameters[0]), x)
    return _summed(name, parameters, *x.dyadic()) if own is None else own


def _sine(n: int, x: Interval) -> Interval:
    if x.magnitude > MAX_BITS:
        raise Imprecise("the argument of sin or cos is too large")
    with precision(state.bits + 16 + max(0, x.magnitude)):
        found = sin_pi(x / elementary.pi() + Fraction(n % 2, 2))
    return -found if n % 4 > 1 else found


def _gauss(parameters: Parameters, x: Interval) -> Interval:
    """By the series at 0, the same after Pfaff's transformation, or the series at -∞."""
    if (x + 3).negative:
        return _near("far gauss", parameters, (1 - x).inverse())
    a, b, c = parameters
    if x.negative:
        return _power(1 - x, -a) * _near("gauss", (a, c - b, c), x / (x - 1))
    return _near("gauss", parameters, x)


@remembered(8192)
def _summed(name: str, parameters: Parameters, lo: int, hi: int, e: int) -> Interval:
    """The function on [lo, hi]·2^e, by its series at infinity if that serves, or else at zero."""
    x, bits = Interval.hull(lo, hi).scaled(e), state.bits
    if name == "gauss":
        return sharpened(lambda: _gauss(parameters, x), _accuracy)
    bessel = name.startswith("reduced")
    polynomial = name == "hyp1f1" and is_pole(parameters[0])
    reach = 4 * abs(x).sqrt() if bessel else abs(x)
    if not polynomial and (reach - (bits + 32) * 3 // 4).positive and (x.positive or not bessel):
        far = _hankel if bessel else _far
        try:
            loss = min(MAX_BITS, max(0, reach.magnitude))
            return sharpened(lambda: far(name, parameters, x), _accuracy, loss)
        except Imprecise:
            pass  # The parameters are too large for this argument.
    if name == "hyp1f1" and x.negative and not polynomial:
        a, b = parameters
        return elementary.exp(x) * sharpened(lambda: _near(name, (b - a, b), -x), _accuracy)
    if not polynomial and (reach - _MAX_SERIES_ARGUMENT).positive:
        raise Imprecise("a special function has both a large parameter and a large argument")
    loss = 0 if name == "hyp1f1" else ceiling(reach) * 3 // (4 if bessel else 2)
    return sharpened(lambda: _near(name, parameters, x), _accuracy, loss)


def _accuracy(x: Interval) -> int:
    return 4 * MAX_BITS if x.is_point else x.accuracy


def _power(x: Interval, p: Expr) -> Interval:
    return elementary.power(x, p if isinstance(p, Fraction) else enclose(p))


def _near(name: str, parameters: Parameters, x: Interval) -> Interval:
    total = Interval.of(0)
    for part in near_zero(name, parameters):
        plain, weighted = part.series.sums(x, part.shift is not None)
        if part.shift is not None:
            plain = plain * (elementary.log(x) + enclose(part.shift)) + weighted
        total += plain * enclose(part.scale) * _power(x, part.power)
    return total


def _far(name: str, parameters: Parameters, x: Interval) -> Interval:
    s, total = abs(x), Interval.of(0)
    for part in near_infinity(name, parameters, x.sign):
        factor = enclose(part.scale) * _power(s, part.power) * elementary.exp(s * part.rate)
        unseen = max(0, total.magnitude - factor.magnitude - 32) if total.sign else 0
        with precision(max(32, state.bits - unseen)):  # A far smaller part needs fewer terms.
            series = sum(part.series.terms(s.inverse()), Interval.of(0))
        total += factor * series
    return total


def _hankel(name: str, parameters: Parameters, t: Interval) -> Interval:
    """J + iY = √(2/πx)·e^(iω)·Σ iⁿ·termₙ, with x = 2√t and ω = x - (ν/2 + 1/4)π."""
    order, x = parameters[0], 2 * t.sqrt()
    *terms, rest = Asymptotic(HALF + order, HALF - order, -1).terms((2 * x).inverse())
    real, imaginary = (sum(terms[i::4], rest.spread) - sum(terms[i + 2 :: 4]) for i in (0, 1))
    turns = (
        x / elementary.pi() - enclose(order / 2 + HALF / 2) - (HALF if name == "reducedy" else 0)
    )
    wave = real * sin_pi(turns + HALF) - imaginary * sin_pi(turns)
    return wave * (2 / (elementary.pi() * x)).sqrt() * _power(t, -order / 2)
