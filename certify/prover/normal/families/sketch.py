"""A region as the search sees it: formulas in the parameters' own names, and sample members."""

from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import isfinite, prod
from operator import itemgetter

from certify.checker.algebra.walker import Intervals
from certify.checker.analysis.boxes import Side
from certify.checker.analysis.brackets import Brackets, extremes
from certify.checker.analysis.orders import Orders, near
from certify.checker.analysis.signs import cut
from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.cases import Span
from certify.checker.normal.families import euler, validity
from certify.checker.normal.families.region import DF, Region
from certify.checker.normal.stein.shape import steady_psi
from certify.claims.context import precision, remembered
from certify.claims.errors import BadInput, Unproved
from certify.claims.language.calculus import (
    is_rational_function,
    log_derivative,
    substitute,
    together,
)
from certify.claims.language.expr import ZERO, Expr, Symbol, add, symbol, terms_of, variables
from certify.claims.normal.forms import Form, Given, K, Member, Mixture, Part, T
from certify.claims.normal.members import member
from certify.prover.formulas import Floats, along, approximate

_MAX_SAMPLES = 120
NOISE = 1e-9
Curve = list[tuple[float, float]]
#: Points of (0, 1), a little off the simple fractions at which a formula may be 0/0.
GRID = [
    *(2.0**-n for n in (60, 40, 30, 24, 20, 16, 14, 12, 10, 9, 8, 7, 6)),
    *(n / 32 - 1e-5 for n in range(1, 32)),
    *(1 - 2.0**-n for n in (6, 7, 9, 12, 16, 20, 26)),
]


@remembered(256)
def elasticity(f: Expr) -> Expr:
    """t·f′/f, multiplied out so that its constant terms cancel exactly."""
    return add(*(c * T * term for term, c in terms_of(log_derivative(f, T))))


def marks(side: Side, nudge: Fraction) -> list[Fraction]:
    """The ends of a range, moved inward if they are open or infinite, and then inner points."""
    lower, upper = side[:2]
    if lower is not None and upper is not None:
        step = min(upper - lower, Fraction(1)) * nudge
        return [lower + step * side.open_lower, upper - step * side.open_upper, cut(lower, upper)]
    if lower is not None:
        return [lower + x for x in (nudge * side.open_lower, 1 / nudge, 1, 8)]
    if upper is not None:
        return [upper - x for x in (1 / nudge, nudge * side.open_upper, 1, 8)]
    return [-1 / nudge, 1 / nudge, ZERO]


def lattice(region: Region, nudge: Fraction) -> Iterator[dict[Symbol, Fraction]]:
    """The corners of the region's box, and inner points as long as they are not too many."""
    axes = [marks(side, nudge) for side in region.box.values()]
    if prod(map(len, axes)) > _MAX_SAMPLES:
        axes = [points[:2] for points in axes]
    distinct = map(dict.fromkeys, axes)
    return (dict(zip(region.box, point, strict=True)) for point in product(*distinct))


class Sketch(Region):
    """The same members, with each parameter as its own variable. It takes signs from samples.

    If `stretched`, a span (0, end) is read as (0, 1).
    """

    def __init__(self, region: Region, stretched: bool) -> None:
        self.region, self.claim, self.k = region, region.claim, region.k
        self.dimension, self.terms, self.stretched = region.dimension, region.terms, stretched
        self.symbols = {name: symbol(f"${name}") for name in region.sides}
        self.scope = {"k": region.scope["k"], **self.symbols}
        self.box = dict.fromkeys([K, *self.symbols.values()], Side(None, None))

    def holds(self, f: Expr, strict: bool = False, span: Span | None = None) -> bool:
        values = (approximate(f, at) for at in self.samples)
        return not any(x <= 0 if strict else x < -NOISE for x in values)

    def sign(self, f: Expr, span: Span | None = None) -> int:
        return 1

    @cached_property
    def member(self) -> Member:
        found = member(self.claim.prior, self.dimension, self.scope)
        form: Form | None = validity.as_scale_mixture(self, found.form)
        if isinstance(found.form, Given):
            form = euler.as_mixture(found.form, found.k, self.holds, self.claim.kind == "stein")
        return found._replace(form=form or found.form)

    def exactly(self, coordinates: dict[Symbol, Fraction]) -> dict[Symbol, Expr]:
        """The values of k and the parameters at a point of the region's box."""
        pairs = {"k": K, **self.symbols}.items()
        return {x: substitute(self.region.scope[name], coordinates) for name, x in pairs}

    def roughly(self, coordinates: dict[Symbol, Fraction]) -> Floats:
        at = {x: float(value) for x, value in coordinates.items()}
        pairs = {"k": K, **self.symbols}.items()
        df = {DF: at[DF]} if DF in at else {}
        return {x: approximate(self.region.scope[name], at) for name, x in pairs} | df

    @cached_property
    def samples(self) -> list[Floats]:
        return [self.roughly(point) for point in lattice(self.region, Fraction(1, 2**20))]

    @cached_property
    def form(self) -> Mixture:
        form = self.member.form
        if not (isinstance(form, Mixture) and any(part.lower == 0 for part in form.parts)):
            raise Unproved("the rules for regions need a scale mixture in which v is unbounded")
        return _stretched(form) if self.stretched else form

    @cached_property
    def parts(self) -> list[Part]:
        return [part for part in self.form.parts if part.lower == 0]

    @property
    def is_one_span(self) -> bool:
        return not self.form.atoms and len({part[1:] for part in self.form.parts}) == 1

    @cached_property
    def alphas(self) -> list[Expr]:
        """ψ(0+) for each part; if no formula is found, about its value in one member."""
        return [1 + self.member.k / 2 + self.exponent(part, ZERO, 1) for part in self.parts]

    def exponent(self, part: Part, point: Expr, side: int) -> Expr:
        """The power of the distance from that end which the part's density follows."""
        with suppress(BadInput, Unproved):
            return together(validity.limit(self, part.density, point, side))
        with suppress(BadInput, Unproved):
            return Orders(self.holds).size(near(part.density, T, point, side)).order[0]
        value = approximate(elasticity(part.density), {**self.samples[0], T: GRID[0]})
        if point != 0 or not isfinite(value):
            raise Unproved("the density of v does not fall like a power")
        return Fraction(round(64 * value), 64)

    def trace(self, f: Expr, part: Part, at: Floats) -> Curve:
        """Points (t, f) across the part's span, in one member."""
        used = variables(f, part.upper) - {T}
        return _curve(f, part.upper, *((x, at[x]) for x in used))

    @cached_property
    def curves(self) -> list[tuple[Floats, Curve]]:
        """For each sample and part: points (t, ψ - α), where α belongs to the first part."""
        found = []
        for part, alpha in zip(self.parts, self.alphas, strict=True):
            excess = elasticity(part.density) + 1 + self.member.k / 2 - self.alphas[0]
            for at in self.samples:
                start = approximate(alpha - self.alphas[0], at)
                found.append((at, [(0.0, start)] * isfinite(start) + self.trace(excess, part, at)))
        if not all(points for _, points in found):
            raise Unproved("the density could not be evaluated in some member")
        return found

    @cached_property
    def bands(self) -> list[tuple[Floats, Curve]]:
        """The curves, and those that the checker's brackets give for ψ - α."""
        values = {x: self.region.scope[name] for name, x in self.symbols.items()}
        extra = self._brackets(substitute(self.alphas[0], values))
        return self.curves + [(self.samples[0], points) for points in extra]

    @cached_property
    def hull(self) -> list[Curve]:
        """Curves that ψ seems to lie between, as far as the checker's brackets can show it."""
        rows = ((approximate(self.alphas[0], at), points) for at, points in self.curves)
        own = [[(t, alpha + x) for t, x in points] for alpha, points in rows]
        lifts = dict.fromkeys([self.k.first / 2, (self.k.last or 0) / 2])
        extra = self._brackets(self.dimension / 2) if self.k.last else []
        return own + [[(t, x + y) for t, x in points] for points in extra for y in lifts]

    def _brackets(self, offset: Expr) -> list[Curve]:
        """Bounds on ψ - offset, where a sign proof would need them."""
        region, end, found = self.region, self.parts[0].upper, []
        if not (region.sides and isinstance(end, Fraction) and self.is_one_span):
            return []
        if all(is_rational_function(elasticity(part.density)) for part in self.parts):
            return []
        with suppress(BadInput, Unproved):
            form, box = validity.mixture_of(region), {**region.box, T: Side(ZERO, end, True, True)}
            for part in (validity.stretched(form) if self.stretched else form).parts:
                shape = steady_psi(region, region.smooth(part), (T, ZERO, end)) - offset
                found += [f for g in extremes(shape, box, T) for f in Brackets(box, T)(g)]
        return [points for f in found if (points := self.trace(f, self.parts[0], {}))]

    def last_rise(self, end: float) -> float:
        """A t beyond which ψ seems not to rise before `end`, in any member; 0 if it never does."""
        tau = 0.0
        for at, points in self.curves:
            noise = 1e-12 * (1 + abs(approximate(self.alphas[0], at)))
            for i in range(1, len(points)):
                (t, before), after = points[i - 1], points[i][1]
                if t < end - 1e-4 and after > before + noise * (1 + abs(before)):
                    tau = max(tau, points[i + 1][0] if i + 1 < len(points) else end)
        return min(tau, end)

    def spread(self, end: float) -> list[tuple[float, float, float]]:
        """For each curve: α, and the least and greatest ψ - α up to about t = end."""
        found = []
        for at, points in self.bands:
            values = up_to(points, end)
            found.append((approximate(self.alphas[0], at), min(values), max(values)))
        return found


def up_to(points: Curve, end: float) -> list[float]:
    """The values of a curve, as far as its first point at about t = end or beyond."""
    return [value for _, value in points[: bisect(points, end - 1e-4, key=itemgetter(0)) + 1]]


@remembered(32)
def sketch_of(region: Region, stretched: bool = False) -> Sketch:
    if stretched and all(part.upper == 1 for part in sketch_of(region).form.parts):
        return sketch_of(region)
    return Sketch(region, stretched)


_stretched = remembered(16)(validity.stretched)


def _carefully(f: Expr, at: Floats) -> float:
    """About the value of f, where floats would lose it to cancellation."""
    with suppress(BadInput, Unproved, ArithmeticError, ValueError), precision(160):
        return float(Intervals({x: Interval.of(Fraction(at[x])) for x in variables(f)})(f).upper)
    return approximate(f, at)


@remembered(1024)
def _curve(f: Expr, upper: Expr, *values: tuple[Symbol, float]) -> Curve:
    at = dict(values)
    end = approximate(upper, at)
    places = [t * end for t in GRID]
    plain = len(GRID) if is_rational_function(f) else bisect(GRID, 0.999)
    found = along(f, at, T, places[:plain]) + [_carefully(f, {**at, T: t}) for t in places[plain:]]
    return [(t, x) for t, x in zip(places, found, strict=True) if isfinite(x)]
