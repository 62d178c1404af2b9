"""Priors that seem to bound the members of a region, for the rule `envelope`."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from certify.checker.normal.families.region import Region
from certify.checker.normal.proof import problem_in
from certify.claims.certificate import Step
from certify.claims.context import remembered
from certify.claims.errors import BadInput, Unproved
from certify.claims.language import expr
from certify.claims.language.calculus import substitute
from certify.claims.language.expr import ONE, Expr, Symbol, factors_of, power, variables
from certify.claims.normal.forms import T
from certify.claims.normal.prior_claim import Dimensions
from certify.prover.choices import step_of
from certify.prover.formulas import along, approximate, text
from certify.prover.normal import rough
from certify.prover.normal.families.fitting import PAD, bounding_line
from certify.prover.normal.families.sketch import GRID, Sketch, elasticity, marks

_FAR = Fraction(10**30)
#: The values of t/(1-t) at which a fitted bound on ψ, above and below, is made to be closest.
_TANGENTS = {1: (5, 1.2), -1: (2, 0.5)}
#: The margin in floats that a pair of bounds must leave.
ENOUGH = 1 / 128


class Plan(NamedTuple):
    """The densities of t for L and U, the least k - Q that they seem to leave, and its s."""

    margin: float
    s: float
    below: Expr | None
    above: Expr
    end: Fraction
    #: The dimensions. Both densities are for the first, though the step gives U in the last.
    k: Dimensions

    @property
    def is_beta(self) -> bool:
        """Whether U is a beta prior."""
        return {base for base, _ in factors_of(self.above)[1]} <= {T, 1 - T}

    def step(self) -> Step:
        bounds = {}
        lift = power(T, Fraction(self.k.first - (self.k.last or self.k.first), 2))
        for key, density in (("below", self.below), ("above", self.above * lift)):
            if density is not None:
                middle = approximate(density, {T: float(self.end) * 0.4321})
                span = f", upper={self.end}" * (self.end != 1)
                bounds[key] = f"shrinkage({text(-density if middle < 0 else density)}{span})"
        return step_of("envelope", **bounds)


def plans(sketch: Sketch) -> Iterator[Plan]:
    """Pairs of bounds, the cheapest to verify first. Beta priors need no quadrature.

    There is no bound below if the members come arbitrarily near to an infinite marginal.
    """
    end = sketch.parts[0].upper
    if not (sketch.is_one_span and isinstance(end, Fraction)):
        return
    least = min(approximate(sketch.alphas[0], sketch.roughly(c)) for c in corners(sketch.region))
    sides = [-1, 1] if least > 1e-9 else [1]

    def best(options: dict[int, list[Expr]]) -> Iterator[Plan]:
        found = []
        for below, above in product(options.get(-1, [None]), options[1]):
            with suppress(Unproved):
                margin = _margin(below, above, end, sketch)
                found.append(Plan(*margin, below, above, end, sketch.k))
        yield from sorted(found, key=lambda plan: -plan.margin)[:1]

    if end == 1 and not sketch.form.beta_shapes():
        yield from best({side: _fitted(sketch, ONE, side) for side in sides})
    if len(sketch.parts) == 1:
        exact = {side: _at_corners(sketch, side) for side in sides}
        if not all(exact.values()):
            middle = _middle(sketch)
            exact = {side: exact[side] or _fitted(sketch, middle, side) for side in sides}
        yield from best(exact)


def _margin(below: Expr | None, above: Expr, end: Fraction, sketch: Sketch) -> tuple[float, float]:
    k = sketch.k.first
    if k > rough.MAX_K:
        return 1, k
    lower = None if below is None else rough.of_density(below, end, k)
    return rough.margin(lower, rough.of_density(above, end, k), problem_in(sketch.claim, k))


def corners(region: Region) -> list[dict[Symbol, Fraction]]:
    ends = [
        (-_FAR if lower is None else lower, _FAR if upper is None else upper)
        for lower, upper, *_ in region.box.values()
    ]
    distinct = map(dict.fromkeys, ends)
    return [dict(zip(region.box, corner, strict=True)) for corner in product(*distinct)]


def _factors(sketch: Sketch) -> list[Expr]:
    """The factors in t of a density that has each member's kernel in the first dimension."""
    density = sketch.parts[0].density * power(T, (sketch.dimension - sketch.k.first) / 2)
    return [power(*f) for f in factors_of(density)[1] if T in variables(*f)]


def _middle(sketch: Sketch) -> Expr:
    middle = {x: marks(side, ONE / 100)[2] for x, side in sketch.region.box.items()}
    return substitute(expr.multiply(*_factors(sketch)), sketch.exactly(middle))


def _at_corners(sketch: Sketch, side: int) -> list[Expr]:
    """The member at a corner if one will do, or else a corner for each factor; or nothing."""
    factors = _factors(sketch)
    with suppress(Unproved):
        return [_extreme(sketch, expr.multiply(*factors), side)]
    with suppress(Unproved):
        return [expr.multiply(*(_extreme(sketch, factor, side) for factor in factors))]
    return []


def _extreme(sketch: Sketch, factor: Expr, side: int) -> Expr:
    """The factor at the corner where its elasticity is greatest, or least, for every t."""
    if not sketch.varies(factor):
        return factor
    slope, end = elasticity(factor), approximate(sketch.parts[0].upper, {})
    curves = []
    for corner in corners(sketch.region):
        at = sketch.roughly(corner)
        slopes = _on_grid(slope, end, *((x, at[x]) for x in variables(slope) - {T}))
        curves.append(([side * x for x in slopes], corner))
    tops = [max(column) for column in zip(*(curve for curve, _ in curves), strict=True)]
    for curve, corner in sorted(curves, key=lambda pair: _FAR in map(abs, pair[1].values())):
        if any(top - x > 1e-7 * (1 + abs(x)) for x, top in zip(curve, tops, strict=True)):
            continue
        if _FAR not in map(abs, corner.values()):
            with suppress(BadInput):
                return substitute(factor, sketch.exactly(corner))
        elif limit := _power_law([side * x for x in curve], end):
            return limit
    raise Unproved("no corner of the box bounds the other members")


@remembered(1024)
def _on_grid(f: Expr, end: float, *values: tuple[Symbol, float]) -> list[float]:
    return along(f, dict(values), T, [t * end for t in GRID])


def _power_law(slopes: list[float], end: float) -> Expr | None:
    """tᵃ·(1-t)ᵇ, if that has these elasticities on the grid, as the limit of a factor may."""
    rows = [(t * end / (1 - t * end), y) for t, y in zip(GRID, slopes, strict=True)][10:-4]
    (x0, y0), (x1, y1) = rows[0], rows[-1]
    b = (y0 - y1) / (x1 - x0)
    a = y0 + b * x0
    if not all(abs(a - b * x - y) < 1e-6 and abs(y) < 1e6 for x, y in rows):
        return None
    a_exact, b_exact = (Fraction(x).limit_denominator(1000) for x in (a, b))
    return power(T, a_exact) * power(1 - T, b_exact)


def _fitted(sketch: Sketch, base: Expr, side: int) -> list[Expr]:
    """Densities base·tᵃ·(end-t)ᵇ whose ψ lies on that side of every member's."""
    part, first = sketch.parts[0], sketch.k.first
    k = first if side < 0 else sketch.k.last or first
    lift, end = Fraction(k - first, 2), approximate(part.upper, {})
    own = dict(sketch.trace(elasticity(base), part, {}))
    own[0.0] = next(iter(own.values()), 0)
    gaps: dict[float, float] = {}
    for t, value in (point for points in sketch.hull for point in points if point[0] in own):
        gap = round(side * (value - own[t] - 1 - k / 2), 6)
        gaps[t / end] = max(gap, gaps.get(t / end, gap))
    found = []
    for touch in _TANGENTS[side] if len(gaps) > 2 else ():
        if bound := bounding_line([(t / (1 - t), y) for t, y in sorted(gaps.items())], touch):
            a, b = bound
            density = base * power(T, side * a + lift) * power(part.upper - T, -side * b)
            if _is_finite(density, part.upper, first):
                found.append(density)
    return list(dict.fromkeys(found))


def _is_finite(density: Expr, upper: Expr, k: int) -> bool:
    """Whether the exponents at both ends seem to give a finite marginal."""
    slope, end = elasticity(density), approximate(upper, {})
    first, last = (approximate(slope, {T: t * end}) for t in (GRID[0], GRID[-2]))
    return 1 + k / 2 + first > PAD and last * (1 - GRID[-2]) < 1 - PAD
