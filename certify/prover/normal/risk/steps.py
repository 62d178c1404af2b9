"""Choosing the cells and terms of a bound on the risk: above for all θ, or below at one θ."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor, inf, isqrt, log, sqrt
from typing import NamedTuple

from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.marginals.given import Formula
from certify.checker.normal.marginals.kummer import Kummer
from certify.checker.normal.problem import Problem
from certify.checker.normal.risk.bound import head_ceiling, require_bounded
from certify.checker.normal.risk.laws import law_of
from certify.checker.normal.risk.unbiased import Cell, risk_cell
from certify.checker.normal.risk.witness import far_witness, risk_witness
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, precision
from certify.claims.errors import Imprecise, Unproved
from certify.claims.language.expr import log2
from certify.prover.choices import approximately, short, step_of
from certify.prover.normal.curves import more_bits, point_values
from certify.prover.normal.float_laws import stretch
from certify.prover.normal.kinks import holes_of
from certify.prover.normal.steepness import Steepness, steepness
from certify.prover.normal.stein.cells import origin_of
from certify.runtime.progress import note

_MAX_CELLS = 3000
_MAX_BITS = 2048
#: How far a marginal whose moments are cheap may fall across a cell, as a power of e.
_MAX_FALL = 32
MAX_SERIES_RATE = 10**7


def order_for(accuracy: int) -> int:
    return 12 + 2 * accuracy // 3


def bits_for(accuracy: int) -> int:
    return DEFAULT_BITS + accuracy // 24 * 32


def spread(s: Fraction) -> Fraction:
    """About the standard deviation of a gamma law with mean s."""
    return Fraction(isqrt(int(s * 256)) + 1, 16)


def spread_in(problem: Problem, s: Fraction) -> Fraction:
    """About the standard deviation of s, given a Poisson index that centres it here."""
    n = problem.terms.df
    return spread(s * stretch(problem) + 2 * s * s / n if isinstance(n, Fraction) else s)


def estimate(marginal: Marginal, s: Fraction, wanted: int) -> tuple[Interval, int]:
    """U at s with `wanted` good bits, if it can be had, and the precision that took."""
    bits = DEFAULT_BITS
    while (value := point_values(marginal, s, bits)[1]).accuracy < wanted and bits < _MAX_BITS // 2:
        bits = more_bits(bits)
    return value, bits


class Cover:
    """Risk cells laid end to end. A model of U is accurate if it has `accuracy` good bits, or
    if its error is below 2^tolerance."""

    #: The most standard deviations of s that an accurate cell spans.
    _SPREADS = Fraction(3, 2)

    def __init__(
        self, marginal: Marginal, start: Fraction, accuracy: int, tolerance: float = -inf
    ) -> None:
        self.marginal, self._accuracy, self._holes = marginal, accuracy, holes_of(marginal)
        self._near: Steepness | None = None
        self.end = start * Fraction(15, 16) if start in self._holes else start
        self._gap = Fraction(1, 2 ** (4 + accuracy))
        self.steps: list[Step] = []
        self.cells: list[Cell] = []
        self._bits, self._width, self._tolerance = bits_for(accuracy), start, tolerance

    def extend(self, stop: Fraction, sign: int = 0) -> None:
        """Go on to `stop` with accurate cells, or with any cells on which U has this sign."""
        for hole in sorted(x for x in self._holes if self.end < x <= stop):
            gap = min((hole - self.end) / 2, self._gap)
            self._advance(hole - gap, sign, exact=True)
            width = max(self._width, min(hole, spread(hole)) / 2)
            step = step_of("risk-cell", from_=self.end, to=hole + gap, order=0, bits=self._bits)
            self._keep(step, self._cell(step))
            # Past a kink the formula is smooth again. Past a removable point it still cancels.
            cancels = isinstance(self.marginal, Formula) and hole in self.marginal.removable
            self._width = gap if cancels else width
        self._advance(stop, sign, exact=bool(self._holes))

    def _prepare(self) -> None:
        """Choose the accuracy of the next cell. Here it stays as it is."""

    def _steepness(self) -> Steepness | None:
        return steepness(self.marginal, self.end, self.steps[-1] if self.steps else None)

    def _is_easy(self) -> bool:
        """Whether a cell of order 0 may show a sign. With an unknown variance it is very rough."""
        if self._near:
            return self._near.plain_width > self._near.width(order_for(0))
        return self.marginal.problem.terms.df is None

    def _cell(self, step: Step) -> Cell:
        return risk_cell(self.marginal, step)

    def _keep(self, step: Step, cell: Cell) -> None:
        self.steps.append(step)
        self.cells.append(cell)
        self.end, self._width = cell.upper, cell.upper - cell.lower

    def _advance(self, stop: Fraction, sign: int, exact: bool) -> None:
        while self.end < stop:
            s = self.end
            self._prepare()
            self._near = self._steepness()
            note(f"bounding the risk estimate at s = {approximately(s)} of {approximately(stop)}")
            spreads = self._SPREADS * spread_in(self.marginal.problem, s)
            widest = min(8 * s, 9 * (stop - s) / 8) if sign else min(s, spreads)
            width = min(widest, 3 * self._width / 2 if s > 1 else widest)
            while not self._add(width, sign, stop if exact else None):
                width *= Fraction(2, 3)
                if self._near and self._is_stalled(self._near, width):
                    self._bits += 16 * (self._bits // 64)  # Each bit makes the integrals dearer.
                    width = widest
                elif width * 16 < min(widest, self._width) or self._is_noisy(sign):
                    self._bits = more_bits(self._bits)
                    width = min(widest, self._width, 4 * width)
                if self._bits > _MAX_BITS or len(self.cells) > _MAX_CELLS:
                    raise Unproved(f"could not bound the risk estimate near s = {approximately(s)}")

    def _is_stalled(self, near: Steepness, width: Fraction) -> bool:
        """Whether the cells have shrunk far below what the moments allow, however gradually."""
        return 12 * width < self.end * near.width(DEFAULT_BITS // 4)

    def _is_noisy(self, sign: int) -> bool:
        """Whether cancellation in U, and not the width, is what spoils a cell."""
        wanted, points = (4 if sign else self._accuracy) + 4, (self.end, self.end + self._width / 4)
        values = (point_values(self.marginal, s, self._bits)[1] for s in points)
        return all(
            x.accuracy < wanted and x.magnitude - x.accuracy > self._tolerance - 4 for x in values
        )

    def _candidates(self, width: Fraction, sign: int) -> Iterator[tuple[Fraction, int, int]]:
        """The width, order and bits of cells to try. A steep marginal needs a high order."""
        order = max(order_for(self._accuracy), self._bits // 3)
        if not isinstance(self.marginal, ScaleMixture):
            yield width, order, self._bits
            return
        if sign and self._is_easy():
            yield width, 0, self._bits
        if self.marginal.problem.terms.df is not None:
            widest = (self.end + self.marginal.problem.scale * (self.end < 1)) / 2
            if self._near and self.end >= 1:
                widest = min(widest, self.end * self._near.width(order))
            yield min(width, widest), order, self._bits
            return
        if not (cheap := isinstance(self.marginal, Kummer)):
            with suppress(Imprecise), precision(self._bits):  # One quadrature serves the cell too.
                self.marginal.derivatives(self.end, order)
        slope = point_values(self.marginal, self.end, self._bits)[0].upper
        width = min(width, (_MAX_FALL if cheap else Fraction(order, 2)) / slope)
        fall = floor(slope * width) if cheap else 0
        yield width, order + 4 * max(0, fall - 2), self._bits + fall // 8 * 32

    def _add(self, widest: Fraction, sign: int, limit: Fraction | None) -> bool:
        s = self.end
        for width, order, bits in self._candidates(widest, sign):
            end = short(s + width, 5 + max(0, log2(s + width) - log2(width)))
            end, keys = min(end, limit or end), self._near.keys if self._near and order else {}
            step = step_of("risk-cell", from_=s, to=end, order=order, **keys, bits=bits)
            with suppress(Imprecise), precision(bits):
                cell = self._cell(step)
                values, (_, norm, error) = cell.excess.bounds(), cell.excess.sizes()
                accurate = (norm + error - error.scaled(self._accuracy)).nonnegative or (
                    error.magnitude <= self._tolerance
                )
                if accurate or (sign and values.sign == sign and (sign < 0 or values.accuracy > 0)):
                    self._keep(step, cell)
                    return True
        return False


def _shell(k: int, rate: Fraction, depth: float) -> tuple[Fraction, Fraction]:
    """Bounds on s beyond which Chernoff's bound on each tail is about e^(-depth)."""
    mean, ends = rate + Fraction(k, 2), []
    for side in (-1, 1):  # The tilt is y = e^x, and the exponent grows with |x|.
        x = side * Fraction(1, 4 * isqrt(ceil(mean)))
        while True:
            y = 1 + x if side > 0 else 1 / (1 - x)
            bend = float(y - 1) - log(y) if abs(x) > 1e-4 else 0
            if (rate + Fraction(k, 4) * (not bend)) * (y - 1) ** 2 + Fraction(k * bend / 2) > depth:
                break
            x = Fraction(17, 16) * side * short(abs(x), 12)
        s = rate * y * y + k * y / 2
        ends.append(-side * short(-side * s, 6 + max(0, log2(s) - log2(abs(s - mean)))))
    return ends[0], ends[1]


def edge(
    problem: Problem, rate: Fraction, side: int, depth: float, fading: bool = False
) -> Fraction:
    """An s on that side of the bulk, beyond which the probability is about e^(-depth).

    If `fading`, that holds for the probability times the fall of U, which is like 1/s.
    """
    if problem.terms.df is None:
        return _shell(problem.k, rate, depth)[side > 0]
    s = middle = (rate + Fraction(problem.k, 2)) * stretch(problem)
    step = 1 + min(spread_in(problem, s) / s, Fraction(1)) / 2
    while True:
        s = short(s * step**side, 6 - log2(step - 1))
        fall = log2(s / middle) if fading and side > 0 else 0
        if 0.7 * (law_of(problem).beyond(s, rate)[1].magnitude - fall) < -depth:
            return s


def witness(
    marginal: Marginal, theta: Fraction, smallness: int, accuracy: int, far_only: bool = False
) -> list[Step]:
    """Steps which show that the risk at θ exceeds k, by about 2^(-smallness)."""
    rate, k, problem = theta * theta / 2, marginal.k, marginal.problem
    depth = 0.7 * (max(0, smallness) + accuracy // 2 + 6)
    mean = rate + Fraction(k, 2)
    pull = point_values(marginal, mean, DEFAULT_BITS)[0] * mean
    depth += log(4 * (k + depth)) + 0.7 * max(0, pull.magnitude - 2)
    start = edge(problem, rate, -1, depth)
    stop = edge(problem, rate, 1, depth - log(4 * (k + depth)) * (not problem.is_plain), True)
    cover, bits = Cover(marginal, start, accuracy + 6, -smallness - accuracy), bits_for(accuracy)
    if (
        problem.is_plain
        and rate > max(400, smallness**2)
        and _is_positive_on(marginal, start, stop)
    ):
        cover.extend(stop, sign=1)
        rule, choices = far_witness, {}
    elif far_only or rate > MAX_SERIES_RATE:
        raise Unproved(f"the risk near ‖θ‖ = {approximately(theta)} is too close to k to settle")
    else:
        cover.extend(stop)
        reach = sqrt(2 * depth * rate)
        last = ceil(rate + reach + depth / 2) if rate else 0
        rule = risk_witness
        choices = {"first": max(0, floor(rate - reach)), "last": last, "order": order_for(accuracy)}
    name = rule.__name__.replace("_", "-")
    for needed in (bits, 4 * bits, 16 * bits):  # G itself may be extreme at the ends of the cells.
        step = step_of(name, theta=theta, **choices, bits=needed)
        with suppress(Imprecise), precision(needed):
            if rule(marginal, cover.cells, step).positive:
                return [*cover.steps, step]
            break
    raise Unproved(f"the risk at ‖θ‖ = {approximately(theta)} is too close to k to settle")


def _is_positive_on(marginal: Marginal, start: Fraction, stop: Fraction) -> bool:
    """Whether U seems positive, and of one order of magnitude, from start to stop."""
    points = (start + (stop - start) * i / 4 for i in range(5))
    values = [estimate(marginal, s, 4)[0] for s in points]
    sizes = [value.magnitude for value in values]
    return all(value.positive for value in values) and max(sizes) - min(sizes) < 5


class Plan(NamedTuple):
    """The `risk` step for a function that is positive only on some stretch, and its shell."""

    step: Step
    start: Fraction
    stop: Fraction


def plan(problem: Problem, low: Fraction, high: Fraction, accuracy: int) -> Plan:
    depth = 0.7 * accuracy
    half, unit, reach = Fraction(problem.k, 2), stretch(problem), Fraction(sqrt(2 * depth))
    least, most = (max(Fraction(0), s / unit - half) for s in (low, high))
    first = max(0, floor(least - reach * spread_in(problem, low) / unit))
    last = ceil(most + reach * spread_in(problem, max(high, half * unit)) / unit)
    start = edge(problem, least, -1, depth)
    stop = edge(problem, most, 1, depth, fading=True)
    step = step_of(
        "risk", first=first, last=last, order=order_for(accuracy), bits=bits_for(accuracy)
    )
    return Plan(step, min(start, short(low / 2, 4)) if low else start, stop)


def bound(marginal: Marginal, low: Fraction, high: Fraction, accuracy: int) -> list[Step]:
    """Steps that bound the risk by k, if Stein's condition fails only for low ≤ s ≤ high."""
    step, start, stop = plan(marginal.problem, low, high, accuracy)
    with precision(step.bits):
        head = head_of(marginal, start, accuracy)
    cover = Cover(marginal, head, accuracy)
    cover.extend(min(start, short(low, 8)) if low else head, sign=-1)
    cover.extend(stop)
    note(f"summing the terms of the risk over {len(cover.cells)} cells")
    with precision(step.bits):
        require_bounded(marginal, cover.cells, step)
    return [*cover.steps, step]


def first_doubt(marginal: Marginal, seed: Fraction) -> Fraction:
    """A point just before the first failure of the condition, which fails at `seed`."""
    head = head_of(marginal, origin_of(marginal), 6)
    if head_ceiling(marginal, head, order_for(6)).positive:
        return Fraction(0)
    cover = Cover(marginal, head, 6)
    cover.extend(seed, sign=-1)
    a, b, model, *_ = next(
        (c for c in cover.cells if not c.excess.bounds().negative), cover.cells[-1]
    )
    for _ in range(8):
        clear, middle = model.half(-1).bounds().negative, (a + b) / 2
        a, b, model = (middle, b, model.half(1)) if clear else (a, middle, model.half(-1))
    return min(a, seed)


def head_of(marginal: Marginal, start: Fraction, accuracy: int) -> Fraction:
    """Where the cells start. Before that, U is negative or adds next to nothing."""
    if isinstance(marginal, ScaleMixture):
        return min(start, origin_of(marginal))
    end = min(start, Fraction(1, 1000))
    for _ in range(20 + accuracy):
        with suppress(Imprecise):
            ceiling = head_ceiling(marginal, end, order_for(accuracy))
            weight = ceiling.magnitude + log2(end) * (marginal.k - 2) // 2
            if not ceiling.positive or weight < -accuracy:
                return end
        end /= 10
    raise Unproved("could not bound the risk estimate next to x = 0")


def radius(s: Fraction, bits: int) -> Fraction:
    """√(2s), to about so many bits."""
    return short(Fraction(isqrt(int(2 * s * 16**bits)), 4**bits), bits)
