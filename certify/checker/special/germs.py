"""Special functions of a germ that tends to zero, to another point, or to infinity."""

from fractions import Fraction
from math import factorial

from certify.checker.algebra.germ import Coefficient, Germ, plus, times
from certify.checker.algebra.walker import enclose
from certify.checker.arithmetic.interval import Interval
from certify.checker.special import functions
from certify.checker.special.expansions import (
    ENTIRE,
    Far,
    Near,
    Parameters,
    near_infinity,
    near_zero,
)
from certify.checker.special.gamma import log_slope, stirling
from certify.checker.special.series import Asymptotic, Series, ceiling
from certify.claims.context import spend
from certify.claims.errors import Imprecise
from certify.claims.language.expr import HALF, ONE, PI, ZERO, Expr, add, log, power, product
from certify.claims.language.functions import call, is_pole, step_up

_MAX_TERMS = 400


def of_germ(name: str, parameters: Parameters, x: Germ) -> Germ:
    """f(x), with exact coefficients as far as they are known. x must be positive, or f entire."""
    functions.public(name)
    large, centre, small = x.split()
    if not large.terms and (centre != 0 or name == "sine"):
        return _about(name, parameters, centre, small)
    swing = x.constant(Interval.hull(-1, 1))
    if name == "sine":
        return swing
    if name == "gauss" and large.terms:
        if x.sign() >= 0:
            raise Imprecise("the argument of hyp2f1 is not below 1")
        name, x = "far gauss", (x.constant(ONE) + -x) ** -1
        return sum((_near(part, x) for part in near_zero(name, parameters)), x.constant(ZERO))
    if name not in (*ENTIRE, "gauss") and x.sign() <= 0:
        raise Imprecise(f"the argument of {functions.public(name)} is not positive")
    if name == "loggamma":
        n = ceiling(parameters[0])
        if large.terms:
            return _stirling(n, x)
        pole = x**-n * x.constant(Fraction(log_slope(n))) if n else x.log()
        return _about(name, parameters, ONE, x) + -pole
    if not large.terms:
        return sum((_near(part, x) for part in near_zero(name, parameters)), x.constant(ZERO))
    if name.startswith("reduced"):
        real, imaginary = amplitude(parameters[0], x)
        return real * swing + imaginary * swing
    if name == "hyp1f1" and is_pole(parameters[0]):
        series = near_zero(name, parameters)[0].series
        return x.polynomial(_coefficients(series, ceiling(1 - parameters[0])))
    side = x.sign()
    s = x * x.constant(Fraction(side))
    return sum((_far(part, s) for part in near_infinity(name, parameters, side)), x.constant(ZERO))


def _about(name: str, parameters: Parameters, centre: Coefficient, step: Germ) -> Germ:
    """f(centre + step), by Taylor's theorem."""
    slopes: list[tuple[Expr, Parameters]] = [(ONE, parameters)]
    for _ in range(step.order):
        factor, raised = step_up(name, slopes[-1][1])
        slopes.append((slopes[-1][0] * factor, raised))

    def over(n: int, y: Interval) -> Interval:
        scale, raised = slopes[n]
        return (
            enclose(scale) * functions.of_interval(name, raised, enclose(centre) + y) / factorial(n)
        )

    def coefficient(n: int) -> Coefficient:
        if isinstance(centre, Interval):
            return over(n, Interval.of(0))
        return slopes[n][0] * call(name, *slopes[n][1], centre) / factorial(n)

    functions.require_domain(name, enclose(centre) + Interval.hull(0, step.bounds()))
    return step.taylor(coefficient, over)


def _coefficients(series: Series, count: int) -> list[Coefficient]:
    """The first `count` coefficients, or all if there are fewer."""
    count = min(count, series.length or count)
    if count > _MAX_TERMS:
        raise Imprecise("a parameter is too large for the expansion of a special function")
    found: list[Coefficient] = [ONE]
    for n in range(count - 1):
        spend(40)
        upper, lower = [(a + n, ONE) for a in series.upper], [(b + n, -ONE) for b in series.lower]
        found.append(times(found[-1], series.sign * product(upper + lower)))
    return found


def _near(part: Near, x: Germ) -> Germ:
    series, n = part.series, x.order - 1
    exact = _coefficients(series, n + 1)
    rest = weighted = Interval.of(0)
    if len(exact) > n:
        rest, weighted = series.after(n).sums(Interval.hull(0, x.bounds()), part.shift is not None)
    total = x.polynomial([*exact[:n], *(times(c, rest) for c in exact[n:])])
    if part.shift is not None:  # Such a series never ends.
        h: list[Coefficient] = [ZERO]
        for j in range(n):
            up, down = (
                add(*(power(p + j, -1) for p in row)) for row in (series.upper, series.lower)
            )
            h.append(plus(h[-1], up - down))
        h[n] = enclose(h[n]) * rest + weighted
        total = total * (x.log() + x.constant(part.shift))
        total += x.polynomial([times(c, d) for c, d in zip(exact, h, strict=True)])
    total *= x.constant(part.scale)
    return total * x.power(part.power) if part.power != 0 else total


def _far(part: Far, s: Germ) -> Germ:
    w, n = s**-1, max(s.order - 1, part.series.fewest)
    series = part.series.series
    exact = _coefficients(series, n + 1)
    if len(exact) != series.length:
        exact[n] = times(exact[n], part.series.remainder(n, w.bounds()))
    factor = s.power(part.power) * s.constant(part.scale)
    if part.rate:
        factor *= (s * s.constant(Fraction(part.rate))).exp()
    return w.polynomial(exact) * factor


def amplitude(order: Expr, t: Germ) -> tuple[Germ, Germ]:
    """P and Q with j + iy = (P + iQ)·e^(iω), where ω = 2√t - (ν/2 + 1/4)π and t grows."""
    w, far = t.power(-HALF) * t.constant(HALF / 2), Asymptotic(HALF + order, HALF - order, -1)
    n = max(t.order - 1, far.fewest)
    exact = _coefficients(far.series, n + 1)
    rows: list[list[Coefficient]] = [[ZERO] * len(exact) for _ in "PQ"]
    for i, c in enumerate(exact):
        rows[i % 2][i] = c if i % 4 < 2 else -c
    if len(exact) != far.series.length:
        rows[0][n] = rows[1][n] = (enclose(exact[n]) * far.remainder(n, w.bounds())).spread
    scale = t.power(-order / 2 - HALF / 2) * t.constant(power(PI, -HALF))
    return w.polynomial(rows[0]) * scale, w.polynomial(rows[1]) * scale


def _stirling(n: int, x: Germ) -> Germ:
    """The nth derivative of log Γ(x), for an x that tends to infinity."""
    last = max(1, x.order // 2 - 1)
    c: list[Coefficient] = [ZERO] * (n + 2 * last)
    for k in range(1, last + 1):
        c[n + 2 * k - 1] = stirling(n, k)
    c[-1] = Interval.hull(0, stirling(n, last))
    if n == 0:
        c[0] = log(2 * PI) / 2
        return (x + x.constant(-HALF)) * x.log() + -x + (x**-1).polynomial(c)
    c[n] = Fraction(-log_slope(n), 2)
    if n > 1:
        c[n - 1] = Fraction(log_slope(n - 1))
    return (x**-1).polynomial(c) + (x.log() if n == 1 else x.constant(ZERO))
