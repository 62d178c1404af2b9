"""Laplace integrals of a nonnegative density, over panels that are refined as each s needs.

Every panel yields an enclosure, so the choice of panels affects only the width of the result.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from certify.checker.algebra.walker import enclose, value_at
from certify.checker.analysis.panel import Panel
from certify.checker.analysis.signs import cut
from certify.checker.arithmetic.interval import Interval
from certify.checker.arithmetic.model import Model
from certify.claims.context import precision, remembered, spend, state
from certify.claims.errors import Imprecise
from certify.claims.language.expr import (
    ZERO,
    Call,
    Expr,
    Symbol,
    factors_of,
    is_positive,
    log2,
    size_in_bits,
    variables,
)
from certify.claims.language.syntax import roughly
from certify.claims.normal.forms import T, cut_point

_MAX_PANELS = 4000
_MAX_CUT_BITS = 4200
#: Panels halve toward a singular end down to 2^-this; beyond that their widths are squared.
_GRADED_BITS = 40


def default_accuracy() -> int:
    """The relative accuracy, in bits, that an integral aims for at the working precision."""
    return max(8, state.bits - 40)


class _Share:
    """How well a panel gives the first and last integrals; roughly as long as `kernel` is None.

    For each, it keeps the magnitude of the error, and that of the value if it is surely positive.
    """

    def __init__(self, values: list[Interval] | None, kernel: Model | None = None) -> None:
        self.is_bounded, self.kernel = values is not None, kernel
        self.errors = [None if x.is_point else x.magnitude - x.accuracy for x in values or ()]
        self.sizes = [x.bottom.magnitude if x.positive else None for x in values or ()]


class Measure:
    """x^power·density(x) dx on [lower, upper], for power ≥ 0, lower ≥ 0 and a density ≥ 0.

    Another `panel` puts another kernel in place of e^(-sx).
    """

    def __init__(
        self,
        density: Expr,
        x: Symbol,
        lower: Fraction,
        upper: Fraction,
        power: Fraction = ZERO,
        panel: Callable[..., Panel] = Panel,
    ) -> None:
        self._panel = panel
        self._density, self._x, self._power = density, x, power
        self._lower, self._upper = lower, upper
        self._children: dict[Panel, list[Panel]] = {}
        self._panels: dict[tuple[Fraction, Fraction, int], list[Panel]] = {}

    def laplace(
        self,
        s: Fraction,
        count: int,
        accuracy: int,
        lower: Fraction = ZERO,
        upper: Fraction | None = None,
        floor: int | None = None,
    ) -> list[Interval]:
        """Enclose ∫ x^j·e^(-sx) dμ over [lower, upper] for j < count and s ≥ 0.

        An error below 2^floor on a panel is left as it is.
        """
        probes = (0, count - 1)
        roots = self._between(self._lower, self._upper)
        start = self._clipped(roots, lower, self._upper if upper is None else upper)
        shares = {panel: _Share(panel.rough(s, probes)) for panel in start}
        while worst := _worst(shares, accuracy, floor):
            if len(shares) > _MAX_PANELS or size_in_bits(worst[0].b) > _MAX_CUT_BITS:
                break
            for panel in worst:
                share = shares.pop(panel)
                if share.is_bounded and not share.kernel and (kernel := panel.kernel(s)):
                    shares[panel] = _Share(panel.integrals(kernel, probes), kernel)
                else:
                    shares |= {half: _Share(half.rough(s, probes)) for half in self._split(panel)}
        totals = [Interval.of(0)] * count
        for panel, share in shares.items():
            js = range(count)
            values = panel.integrals(share.kernel, js) if share.kernel else panel.rough(s, js)
            if values is None:
                near = f"{self._x.name} = {roughly(panel.b)}"
                raise Imprecise(f"could not bound the integral of the density near {near}")
            totals = [total + value for total, value in zip(totals, values, strict=True)]
        return totals

    def _is_singular(self, point: Fraction) -> bool:
        return _may_be_singular(self._density, self._x, point)

    def _between(self, a: Fraction, b: Fraction) -> list[Panel]:
        """Panels that make up [a, b], none with two singular ends."""
        if (a, b, state.bits) not in self._panels:
            at_a, at_b = self._is_singular(a), self._is_singular(b)
            self._panels[a, b, state.bits] = (
                self._between(a, cut(a, b)) + self._between(cut(a, b), b)
                if at_a and at_b
                else [self._panel(self._density, self._x, a, b, at_a - at_b, self._power)]
            )
        return self._panels[a, b, state.bits]

    def _split(self, panel: Panel) -> list[Panel]:
        if panel not in self._children:
            a, b = panel.a, panel.b
            side = self._is_singular(a) - self._is_singular(b)
            point = cut(a, b, side > 0, side < 0)
            if side and -_GRADED_BITS < log2(b - a) < 0:
                point = (a if side > 0 else b) + side * Fraction(2) ** (log2(b - a) - 1)
            self._children[panel] = self._between(a, point) + self._between(point, b)
        return self._children[panel]

    def _clipped(self, panels: list[Panel], lower: Fraction, upper: Fraction) -> list[Panel]:
        """Panels that make up the part inside [lower, upper], reusing known ones where it can."""
        found = []
        for panel in panels:
            a, b = max(panel.a, lower), min(panel.b, upper)
            if a < b and (a, b) != (panel.a, panel.b) and 2 * panel.a < panel.b:
                found += self._clipped(self._split(panel), lower, upper)
            elif a < b:
                found += self._between(a, b)
        return found


@remembered(4096)
def _may_be_singular(density: Expr, x: Symbol, point: Fraction) -> bool:
    """False only if the point is not 0 and the density has an enclosure around it."""
    size = 2 * size_in_bits(point)
    with precision(128 + size), suppress(Imprecise):
        if point:
            value_at(density, x, Interval.hull(-1, 1).scaled(-100 - size) + point)
            return False
    return True


def _worst(shares: dict[Panel, _Share], accuracy: int, floor: int | None) -> list[Panel]:
    """The panels to refine next: those with no bound, or else those with the largest errors."""
    spend(2 * len(shares))
    chosen = dict.fromkeys(panel for panel, share in shares.items() if not share.is_bounded)
    for i in () if chosen else (0, 1):
        errors = {p: x for p, share in shares.items() if (x := share.errors[i]) is not None}
        sizes = [x - accuracy - 3 for p in errors if (x := shares[p].sizes[i]) is not None]
        sizes += [] if floor is None else [floor]
        tolerance = max([*sizes, max(errors.values(), default=0) - 6])
        chosen |= dict.fromkeys(panel for panel, error in errors.items() if error > tolerance)
    return list(chosen)


def mass(node: Call) -> Interval:
    """The value of mass(density, lower, upper), the integral of a nonnegative density of t.

    Callers raise the precision against cancellation in their own variable, which does not call
    for a sharper constant, so this follows the precision only loosely. A power of t is
    integrated exactly: Strawderman's margin can be exponentially thin.
    """
    density, lower, upper = node.args
    scale, factors = factors_of(density)
    p = dict(factors).get(T, ZERO) + 1
    is_power = dict(factors).keys() <= {T} and not variables(p)
    if is_power and lower == 0 and upper == 1 and is_positive(p):
        return enclose(scale / p)
    return _mass(node, 80 if state.bits < 160 else 128 if state.bits < 1024 else 256)


@remembered(256)
def _mass(node: Call, bits: int) -> Interval:
    density, lower, upper = node.args
    with precision(bits):
        measure = Measure(density, T, cut_point(lower), cut_point(upper))
        return measure.laplace(ZERO, 1, default_accuracy())[0]
