"""Special functions over a range: Taylor coefficients at its centre, and a bound on the rest."""

from fractions import Fraction
from math import factorial

from certify.checker.algebra.walker import enclose
from certify.checker.arithmetic import elementary
from certify.checker.arithmetic.interval import Interval, Real
from certify.checker.arithmetic.model import Model, horner
from certify.checker.special.expansions import ENTIRE, Parameters
from certify.checker.special.gamma import log_gamma
from certify.checker.special.series import below_reach, ceiling, ends, sharpened
from certify.checker.special.values import value
from certify.claims.context import precision, spend, state
from certify.claims.errors import Imprecise
from certify.claims.language.expr import Expr
from certify.claims.language.functions import inverse_gamma, is_pole, step_up

_MAX_RATIO = Fraction(15, 16)
_MAX_TERMS = 2000


def compose(name: str, parameters: Parameters, x: Model, reach: Interval) -> Model:
    """f(x), where `reach` holds the values of x and lies in the domain of f."""
    if reach.is_point:
        return Model.of([value(name, parameters, reach)], x.order)
    with precision(max(state.bits, reach.accuracy) + 16):
        centre = reach.middle
        if name in (*ENTIRE, "gauss") and (abs(reach).top - 33 * abs(centre)).positive:
            centre = (centre - abs(reach).top / 16).top  # The recurrence divides by the centre.
        radius = abs(reach - centre).top
        # Near a singular point, f(x) converges faster in z than f does in a curved x.
        slow = name not in ENTIRE and x.sizes()[0] > 2 and (4 * radius - abs(centre)).positive
        n = 3 * x.order if slow else x.order
        if name == "loggamma":
            *coefficients, rest = _log_gamma(ceiling(parameters[0]), centre, radius, n)
        elif name == "sine":
            *coefficients, rest = _sine(parameters[0], centre, radius, n)
        else:
            *coefficients, rest = _solution(name, parameters, centre, radius, n)
        negligible = coefficients[0].magnitude - state.bits
        while len(coefficients) > 1 and coefficients[-1].magnitude < negligible:
            rest = abs(rest) + abs(coefficients.pop())
        total = horner(coefficients, (x - centre) * radius.inverse())
    return total + rest.spread


def _log_gamma(n: int, centre: Interval, radius: Interval, order: int) -> list[Interval]:
    """Coefficients in (x - centre)/radius, then a bound on the sum of the others."""
    order = max(order, 2)
    room = 1 - radius / centre * Fraction(max(n, 1) + order, order + 1)
    if not room.positive:
        raise Imprecise("the cell is too close to a pole of gamma")
    slopes = log_gamma(range(n, n + order + 1), centre)
    *coefficients, last = (d * radius**j / factorial(j) for j, d in enumerate(slopes))
    return [*coefficients, last / room]


def _sine(n: Expr, centre: Interval, radius: Interval, order: int) -> list[Interval]:
    """The same for the sine, none of whose derivatives exceeds 1."""
    *sizes, rest = (radius**j / factorial(j) for j in range(order + 1))
    if (rest - 1).positive:
        return [Interval.of(0), Interval.of(1)]
    slopes = [value("sine", (n + j,), centre) for j in range(2)]
    slopes += [-d for d in slopes]
    return [*(slopes[j % 4] * size for j, size in enumerate(sizes)), rest]


def _equation(name: str, parameters: Parameters, x: Interval) -> list[Interval]:
    """P, σ, D, l₀, l₁ and l₂ in the recurrence for the derivatives at x:

    P·f⁽ʲ⁺²⁾ = (l₀ + l₁·j + l₂·j²)·f⁽ʲ⁾ - (D + σ·j)·f⁽ʲ⁺¹⁾.
    """
    a, b, c = (*map(enclose, parameters), x, x)[:3]
    row: list[Real] = [x, 1, b - x, a, 1, 0] if name.startswith("hyp") else [x, 1, a + 1, -1, 0, 0]
    if name == "gauss":
        row = [x * (1 - x), 1 - 2 * x, c - (a + b + 1) * x, a * b, a + b, 1]
    return [Interval.of(entry) for entry in row]


def _solution(
    name: str, parameters: Parameters, x: Interval, radius: Interval, n: int
) -> list[Interval]:
    """The same for a solution of `_equation`, about the point x."""
    lead, sigma, drift, l0, l1, l2 = map(abs, _equation(name, parameters, x))
    first = radius / lead * Interval.hull(sigma, (drift + sigma * n) / (n + 2)).top
    second = radius**2 / lead * ((l0 + l1 * n) / ((n + 1) * (n + 2)) + l2)
    geometric = (_MAX_RATIO - first - second).positive
    if not geometric:
        lifted = {"hyperu": parameters[:1], "hyp1f1": parameters[1:], "gauss": parameters}
        n = max(n, *(ceiling(1 - p) for p in lifted.get(name, [parameters[0] + 1])))
        if name == "gauss" and not below_reach(abs(x) + radius):
            raise Imprecise("the cell is too wide for hyp2f1")
        if n > _MAX_TERMS or name == "reducedy":
            raise Imprecise("the cell is too wide for a special function")
    factor, raised = step_up(name, parameters)

    def coefficients() -> list[Interval]:
        spend(25 * n)
        c = [value(name, parameters, x), value(name, raised, x) * enclose(factor) * radius]
        lead, sigma, drift, level, l1, l2 = _equation(name, parameters, x)
        ratio = radius / lead
        for j in range(n):
            pull = level * radius * c[j] - drift * (j + 1) * c[j + 1]
            c.append(pull * ratio / ((j + 1) * (j + 2)))
            level, drift = level + l1 + l2 * (2 * j + 1), drift + sigma
        return c

    *c, last, next_ = sharpened(coefficients, _accuracy)
    if not geometric:
        return [*c, _lagrange(name, parameters, n, x + radius.spread) * radius**n]
    return [*c, (abs(last) * (1 - first) + abs(next_)) / (1 - first - second)]


def _accuracy(c: list[Interval]) -> int:
    """Roughly how many bits lie between the largest coefficient and the largest error."""
    sizes = [x.magnitude for x in c if x.sign]
    widths = [x.magnitude - x.accuracy for x in c if not x.is_point]
    if not widths:
        return state.bits
    return max(sizes) - max(widths) + 8 if sizes else 0


def _lagrange(name: str, parameters: Parameters, n: int, reach: Interval) -> Interval:
    """A bound on |f⁽ⁿ⁾|/n! over `reach`, for an n that lifts a of U, all of ₂F₁, or else b to 1."""
    with precision(32):
        scale = Interval.of(1)
        for j in range(1, n + 1):
            factor, parameters = step_up(name, parameters)
            if factor == 0:
                return Interval.of(0)
            scale = scale * abs(enclose(factor)) / j
        low, high = reach.bottom, reach.top
        if name == "hyperu":
            if not low.positive:
                raise Imprecise("the cell is too close to the singular point of hyperu")
            return scale * value(name, parameters, low)
        if name == "gauss":
            return scale * value(name, parameters, abs(reach).top)
        if name == "reducedj":
            growth = elementary.exp(Interval.hull(0, -low))
            return scale * growth * enclose(inverse_gamma(parameters[0] + 1))
        return scale * _kummer_bound(parameters[0], parameters[1], low, high)


def _kummer_bound(a: Expr, b: Expr, low: Interval, high: Interval) -> Interval:
    """A bound on |₁F₁(a; b; x)| for low ≤ x ≤ high and b ≥ 1."""
    bound = Interval.of(1)
    if high.positive:
        bound = value("hyp1f1", (max(map(abs, ends(a))), b), high)
    if low.negative:
        m = max(0, ceiling(a - b))
        left, right = (
            value("hyp1f1", (a, b + m), x) for x in (low, high if high.negative else Interval.of(0))
        )
        left = Interval.hull(left, right).spread.top * (1 - low / enclose(b)) ** m
        return Interval.hull(bound, left) if high.positive else left
    return bound


def is_monotone(name: str, parameters: Parameters, x: Interval) -> bool:
    """Whether the derivative evidently keeps one sign on x."""
    if not name.startswith("hyp"):
        return False
    a, b = (enclose(p) for p in parameters)
    if name == "hyperu":
        return (a + 1).positive or (a - b + 1).positive
    if is_pole(parameters[1]) or not (b + 1).positive:
        return False
    return (x.nonnegative or (b - a).nonnegative) and (x.nonpositive or (a + 1).nonnegative)
