"""Scale mixtures in floats, to see cheaply where rigorous work is worth trying."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from operator import mul

from certify.checker.normal.problem import Problem
from certify.claims.context import remembered, spend
from certify.claims.errors import Unproved
from certify.claims.language.expr import Call, Expr, factors_of, variables
from certify.claims.normal.forms import Mixture, Part, T
from certify.prover.formulas import Floats, along, approximate
from certify.prover.normal.float_laws import freedom

#: Beyond this dimension the nodes would be too many.
MAX_K = 3000
#: The values of s/k, for a span that reaches t = 1.
_RADII = [
    *(0.5 * 1.07**n for n in range(12)),
    *(1.15 * 1.15**n for n in range(8)),
    *(3.6 * 1.6**n for n in range(20)),
]
#: The range of log(x/(1 - x)), where x runs from 0 to 1 across a span.
_LEFT, _RIGHT = -16.0, 20.0
#: A place t and the logarithm of the mass there.
Node = tuple[float, float]


class Rough:
    """The kernel of one prior, as finitely many atoms. Raises `Unproved` if floats fail it.

    If `fine`, it has enough of them for about twelve digits.
    """

    def __init__(self, form: Mixture, k: int, at: Floats, fine: bool = False) -> None:
        nodes = [node for part in form.parts for node in _nodes(part, k, at, fine)]
        for weight, place in form.atoms:
            if (w := approximate(weight, at)) > 0 and (t := approximate(place, at)) > 0:
                nodes.append((t, math.log(w) + k / 2 * math.log(t)))
        if not nodes or k > MAX_K:
            raise Unproved("the density could not be evaluated")
        self.k, self.nodes, self._places = k, nodes, [t for t, _ in nodes]
        self.end = max(approximate(x[-1], at) for x in (*form.parts, *form.atoms))

    def moments(self, s: float, exponent: float | None = None) -> tuple[float, float, float]:
        """G₀, G₁ and G₂ with one factor; or, for the kernel (1 + st)^(-exponent), J₀, J₁ and J₂."""
        if exponent is None:
            logs = [mass - s * t for t, mass in self.nodes]
        else:
            logs = [mass - exponent * math.log1p(s * t) for t, mass in self.nodes]
        top, exp = max(logs), math.exp
        weights = [exp(x - top) for x in logs]
        firsts = list(map(mul, weights, self._places))
        return sum(weights), sum(firsts), sum(map(mul, firsts, self._places))

    def values(self, s: float, problem: Problem) -> tuple[float, float]:
        """r and U."""
        if (n := freedom(problem)) is None:
            g0, g1, g2 = self.moments(s)
            r, pull = g1 / g0, s * (4 * g2 / g0 - 2 * (g1 / g0) ** 2)
        else:
            w = s / (m := float(problem.scale))
            j0, j1, j2 = self.moments(w, m + 2)
            k0 = j0 + w * j1
            r, bend = (j1 + w * j2) / k0, (j0 * j2 - j1 * j1) / k0 / k0
            pull = w * ((n - 2) * r * r + 4 * (m + 1) * (1 + w * r) * bend)
        return r, pull - 2 * float(problem.kappa) * r

    @cached_property
    def ratios(self) -> list[tuple[float, float, float]]:
        """s, r₀ and r₁ on a grid."""
        spend(30 * len(self.nodes))
        found = []
        for s in (x * self.k / self.end for x in _RADII):
            g0, g1, g2 = self.moments(s)
            found.append((s, g1 / g0, g2 / g1))
        return found


def margin(
    below: Rough | None, above: Rough, problem: Problem | None = None
) -> tuple[float, float]:
    """The least κ - s·(2·r₁ - r₀), with r₀ from `below` and r₁ from `above`, and its s."""
    kappa = float(problem.kappa) if problem else above.k
    if problem and (n := freedom(problem)):
        return _margin_with_df(below, above, kappa, n, float(problem.scale))
    lows = [r0 for _, r0, _ in below.ratios] if below else [0.0] * len(_RADII)
    rows = zip(above.ratios, lows, strict=True)
    return _lowest([(kappa - s * (2 * r1 - r0), s) for (s, _, r1), r0 in rows])


def _lowest(points: list[tuple[float, float]]) -> tuple[float, float]:
    """The least value and its place, lowered to the foot of a parabola through its neighbours."""
    i = points.index(least := min(points))
    if not 0 < i < len(points) - 1:
        return least
    left, right = points[i - 1][0] - least[0], points[i + 1][0] - least[0]
    return least[0] - (right - left) ** 2 / (8 * (left + right) or 1), least[1]


def _margin_with_df(
    below: Rough | None, above: Rough, kappa: float, n: float, m: float
) -> tuple[float, float]:
    highs, found = _ratios_with_df(above, n, m), []
    lows = [a0 for _, _, a0, _ in _ratios_with_df(below, n, m)] if below else [0.0] * len(highs)
    for (w, r, _, a1), a0 in zip(highs, lows, strict=True):
        found.append((kappa - w * ((n - 2) * r / 2 + 2 * (m + 1) * (1 + w * r) * (a1 - a0)), m * w))
    return min(found)


@remembered(64)
def _ratios_with_df(prior: Rough, n: float, m: float) -> list[tuple[float, float, float, float]]:
    """w, r, a₀ and a₁ on a grid."""
    spend(40 * len(prior.nodes))
    found = []
    for w in (2 * x * prior.k / (prior.end * n) for x in (0.3, 0.4, *_RADII[:-4])):
        j0, j1, j2 = prior.moments(w, m + 2)
        k0, k1 = j0 + w * j1, j1 + w * j2
        found.append((w, k1 / k0, j1 / k0, j2 / k1))
    return found


@remembered(256)
def of_density(density: Expr, end: Fraction, k: int) -> Rough:
    return Rough(Mixture((Part(density, Fraction(0), end),)), k, {})


def _nodes(part: Part, k: int, at: Floats, fine: bool = False) -> list[Node]:
    """The trapezoidal rule. The nodes at the ends also hold the rest of a geometric series."""
    lower, upper = approximate(part.lower, at), approximate(part.upper, at)
    step, left = min(0.5, 1.2 / math.sqrt(min(k, MAX_K) / 2 + 2)), _LEFT - math.log(k + 1) / 2
    factors = factors_of(part.density)[1]
    moving = [factor for factor in factors if T in variables(*factor)]
    constant = sum(_logs(*factor, at, [0])[0] for factor in factors if factor not in moving)
    constant += math.log(abs(factors_of(part.density)[0]) or math.nan)
    nodes, rule = [], list(_logistic(left, step / 2 if fine else step))
    places = [lower + (upper - lower) * x for x, _ in rule]
    columns = [_logs(base, p, at, places) for base, p in moving]
    for t, (_, jacobian), *logs in zip(places, rule, *columns, strict=True):
        if math.isfinite(mass := sum(logs, constant)) and 0 < t < upper:
            nodes.append((t, mass + k / 2 * math.log(t) + math.log(jacobian * (upper - lower))))
    for last, before in ((0, 1), (-1, -2)) if len(nodes) > 1 else ():
        if (fall := nodes[last][1] - nodes[before][1]) < -1e-12:
            nodes[last] = nodes[last][0], nodes[last][1] - math.log(-math.expm1(fall))
    return nodes


def _logistic(left: float, step: float) -> Iterator[tuple[float, float]]:
    for n in range(int((_RIGHT - left) / step)):
        odds = math.exp(left + n * step)
        yield odds / (1 + odds), step * odds / (1 + odds) ** 2


def _logs(base: Expr, p: Expr, at: Floats, places: list[float]) -> list[float]:
    """log|base^p| at these values of t, or NaN."""
    if isinstance(base, Call) and base.name == "mass":
        logs = [mass for _, mass in _nodes(Part(*base.args), 0, at)]
        top = max(logs, default=math.nan)
        sizes = [top + math.log(sum(math.exp(x - top) for x in logs) or math.nan)] * len(places)
    else:
        sizes = [math.log(abs(x) or math.nan) for x in along(base, at, T, places)]
    return list(map(mul, along(p, at, T, places), sizes))
