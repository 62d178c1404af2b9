"""Covering a bounded stretch of s with cells, and looking for witnesses."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile
from typing import NoReturn

from certify.checker.arithmetic.interval import Interval
from certify.checker.normal.marginals.base import Marginal, ScaleMixture
from certify.checker.normal.stein.cell import cell, in_variable, margin_at, margin_on
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, precision
from certify.claims.errors import Imprecise, Unproved
from certify.claims.language.expr import log2
from certify.prover.choices import approximately, holds, short, step_of
from certify.prover.normal.steepness import Steepness, steepness
from certify.runtime.progress import note

_MAX_CELLS = 5000


class Fails(Exception):
    """Stein's condition fails at `s`; `step` is the witness."""

    def __init__(self, s: Fraction, bits: int) -> None:
        self.s, self.step = s, step_of("witness", s=s, bits=bits)


def origin_of(marginal: Marginal) -> Fraction:
    """A short number up to which the `origin` rule holds."""
    end = marginal.problem.origin
    return end if end.denominator <= 2 else short(end, 8)


def probe(marginal: Marginal, s: Fraction, bits: int) -> Interval:
    """Enclose the margin N at s, and raise `Fails` if it is negative."""
    with precision(bits):
        margin = margin_at(marginal, s)
    if margin.negative:
        _fail_at(marginal, s, bits if margin.accuracy > 4 else bits + 32)
    return margin


def _fail_at(marginal: Marginal, s: Fraction, bits: int) -> NoReturn:
    """Raise `Fails`, at a rounder point than s if one will do."""
    scale = marginal.problem.scale
    rounder = (short(s / scale, n) * scale for n in ((3,) if scale == 1 else (3, 8, 24)))
    with precision(bits):
        raise Fails(
            next((x for x in rounder if x == s or margin_at(marginal, x).negative), s), bits
        )


def far_points(start: Fraction) -> Iterator[Fraction]:
    """Points from `start` to beyond 10^500, ever more sparse."""
    s = max(start, Fraction(1))
    while log2(s) < 3300:
        yield s
        s = short(s * (Fraction(5, 4) if s < 64 * start else 4 if log2(s) < 32 else s), 4)


def look_far(
    marginal: Marginal, start: Fraction, max_bits: int = 256, stop: Fraction | None = None
) -> None:
    """Raise `Fails` if the condition fails at one of the far points, up to any `stop`."""
    bits, unsettled = DEFAULT_BITS, 0
    for s in takewhile(lambda s: stop is None or s <= stop, far_points(start)):
        note(f"looking for a witness at s = {approximately(s)}")
        try:
            while not (sign := probe(marginal, s, bits).sign) and bits < max_bits:
                bits *= 2
            if (unsettled := unsettled + (not sign)) > 1:
                return
        except Imprecise:
            return


def cover(marginal: Marginal, start: Fraction, stop: Fraction, max_bits: int = 1024) -> list[Step]:
    """Cells from `start` to at least `stop`. Raises `Fails` at a witness."""
    steps: list[Step] = []
    s, bits, width = start, DEFAULT_BITS, max(start / 2, Fraction(1))
    while s < stop:
        note(f"covering s = {approximately(s)} of {approximately(stop)}")
        near = steepness(marginal, s, steps[-1] if steps else None)
        with precision(bits):
            step = _plain_cell(marginal, s, width, bits, near)
            step = step or _taylor_cell(marginal, s, width, bits, near)
        if step is None and bits < max_bits:
            bits += max(32, bits // 64 * 32)
            continue
        if step is None or len(steps) > _MAX_CELLS:
            raise Unproved(
                f"the margin is too thin to settle for ‖x‖²/2 from {approximately(s)} "
                f"to {approximately(stop)}"
            )
        steps.append(step)
        s, width = step.number("to"), 3 * (step.number("to") - s) / 2
    return steps


def _order(bits: int) -> int:
    return bits // 3 - 1


def _plain_end(marginal: Marginal, s: Fraction, width: Fraction, bits: int) -> Fraction | None:
    """With a known variance, the end of a cell of order 0 that is worth a try."""
    g = marginal.moments(s, 3 if 16 * width > s > 100 * _order(bits) else _order(bits) + 2)
    if not (g[0].positive and g[1].positive):
        return None
    r0, r1 = (g[1] / g[0]).lower, (g[2] / g[1]).upper
    end = short((marginal.problem.kappa + s * r0 * Fraction(15, 16)) / (2 * r1), 12)
    return end if end - s > min(s / 2, _order(bits) / (3 * r1)) else None


def _plain_cell(
    marginal: Marginal, s: Fraction, width: Fraction, bits: int, near: Steepness | None
) -> Step | None:
    """A cell of order 0, if the margin is so wide that it reaches further than a Taylor cell."""
    if not isinstance(marginal, ScaleMixture) or not s:
        return None
    if near:
        reach = min(near.plain_width * Fraction(3, 4), Fraction(1, 2))
        end = short(s + s * reach, 16) if 2 * reach > near.width(_order(bits)) else None
    else:
        end = _plain_end(marginal, s, width, bits) if marginal.problem.terms.df is None else None
    step = step_of("cell", from_=s, to=end, order=0, bits=bits)
    return step if end and holds(cell, marginal, step) else None


def _taylor_cell(
    marginal: Marginal, s: Fraction, width: Fraction, bits: int, near: Steepness | None
) -> Step | None:
    """The first cell from s that holds as its width shrinks; None if more bits are needed."""
    order, keys = _order(bits), near.keys if near else {}
    if near and keys:
        width = min(width, s * near.width(order))
    elif isinstance(marginal, ScaleMixture):
        g = marginal.derivatives(s, order)
        if not g[1][0].positive:
            return None
        width = min(width, order / (g[1][0] / g[0][0]).upper)
    if s and probe(marginal, s, bits).accuracy < 8:
        return None
    for _ in range(40):
        end = short(s + width, 5 + max(0, log2(s + width) - log2(width)))
        step = step_of("cell", from_=s, to=end, order=order, **keys, bits=bits)
        try:
            margin = margin_on(in_variable(marginal, step), s, end, order)
        except Imprecise:
            width /= 2
            continue
        if marginal.problem.terms.df is not None:  # Spare enough for another arithmetic.
            margin -= margin.sizes()[2].top.scaled(-1)
        z = margin.doubt()
        if z is None:
            return step
        if margin.at(z).negative:
            probe(marginal, s + (end - s) * (1 + z) / 2, bits)
        width *= Fraction(2, 3)
    return None
