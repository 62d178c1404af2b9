"""Proving Stein's condition on a box of parameters and dimensions, by comparison."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product
from math import inf, isfinite

from certify.checker.algebra.walker import enclose
from certify.checker.normal.families.comparison import (
    Comparison,
    bounds_of,
    room_of,
)
from certify.checker.normal.families.region import Region
from certify.checker.normal.families.sandwich import Worst
from certify.checker.normal.families.stand_in import StandIn
from certify.checker.normal.stein.cell import margin_at
from certify.checker.normal.stein.shape import require_shape
from certify.checker.normal.stein.tail import first_stretch, outweighs
from certify.claims.certificate import Step
from certify.claims.context import DEFAULT_BITS, remembered
from certify.claims.errors import BadInput, Unproved
from certify.claims.language.calculus import substitute
from certify.claims.language.expr import ZERO
from certify.claims.normal.forms import K, cut_point
from certify.prover.choices import short, step_of
from certify.prover.formulas import approximate, rounded_up
from certify.prover.normal.families import envelopes
from certify.prover.normal.families.envelopes import ENOUGH, Plan
from certify.prover.normal.families.guesses import curve_text, rising_part
from certify.prover.normal.families.sketch import NOISE, Curve, Sketch, sketch_of, up_to
from certify.prover.normal.float_laws import stretch
from certify.prover.normal.room import room as room_in
from certify.prover.normal.stein.cells import Fails, cover, origin_of, probe

_EPSILONS = [Fraction(n, 256) for n in (240, 192, 160, 128, 96, 64, 48, 32, 16, 8, 4, 2, 1)]
_PROBES = [Fraction(n, 4) for n in (7, 5, 9, 12, 16)]


def _sketch(region: Region) -> Sketch:
    """Members on one span are compared on (0, 1)."""
    return sketch_of(region, sketch_of(region).is_one_span)


@remembered(32)
def plans_for(region: Region) -> list[Plan]:
    """Envelopes, the cheapest first, up to one that seems to suffice."""
    found = []
    for plan in envelopes.plans(_sketch(region)):
        found.append(plan)
        if plan.margin > ENOUGH:
            break
    return found


def plan_for(region: Region) -> Plan | None:
    return max(plans_for(region), key=lambda plan: plan.margin, default=None)


def by_envelope(region: Region, plan: Plan) -> list[Step]:
    return _steps(_sketch(region), opening := plan.step(), bounds_of(region, opening))


def compare(region: Region, with_risk: Callable[[Fraction], bool]) -> list[Step]:
    """The steps for a region in one dimension. Raises `Fails` where the bounds are too far apart.

    `with_risk(s)` says whether to bound the risk instead, once that has happened at s.
    """
    try:
        return _for_stein(region)
    except Fails as failure:
        if with_risk(failure.s):
            with suppress(BadInput, Unproved, Fails):
                return _for_risk(region)
        raise


def _for_stein(region: Region) -> list[Step]:
    """The sharper comparison if it applies, and otherwise the one that any mixture allows."""
    sketch, plan = _sketch(region), plan_for(region)
    if plan and plan.margin < -ENOUGH and len(sketch.parts) > 1:
        plan = None  # Narrower boxes would not bring the components' shapes together.
    if plan and plan.margin < -ENOUGH:
        raise Fails(short(Fraction(plan.s), 8), DEFAULT_BITS)
    openings = [plan.step()] if plan else []
    for opening in [*openings, step_of("corners")]:
        try:
            bounds = bounds_of(region, opening)
        except (BadInput, Unproved):
            continue
        return _steps(sketch if opening.rule == "envelope" else sketch_of(region), opening, bounds)
    return _steps(sketch_of(region), opening := step_of("sandwich"), bounds_of(region, opening))


def _steps(sketch: Sketch, opening: Step, bounds: Comparison) -> list[Step]:
    k = sketch.k.first
    for s, pair in product(_PROBES, bounds.pairs) if opening.rule != "envelope" else ():
        probe(pair, s * k * stretch(pair.problem), DEFAULT_BITS)
    closing = _tail(sketch, bounds, opening.rule)
    covers = [cover(pair, origin_of(pair), closing.number("from")) for pair in bounds.pairs]
    return [opening, closing, *(step_of("pair", proof=[step_of("origin"), *c]) for c in covers)]


def _for_risk(region: Region) -> list[Step]:
    sketch, opening = sketch_of(region), step_of("sandwich")
    plans = [plan for plan in envelopes.plans(sketch) if plan.below is not None]
    if plans:
        opening = max(plans, key=lambda plan: plan.margin).step()
    bounds = bounds_of(region, opening)
    return [opening, *_bound_risk(bounds.pairs[0], _tail(sketch, bounds, opening.rule))]


def _bound_risk(pair: StandIn, closing: Step) -> list[Step]:
    """Steps that prove every member minimax, though Stein's condition may fail."""
    from certify.prover.normal.risk import steps as risk

    stop, points = closing.number("from"), [start := origin_of(pair)]
    while points[-1] < stop:
        points.append(short(points[-1] * Fraction(9, 8), 8))
    doubtful = [s for s in points if not margin_at(pair, s).positive] or [2 * start]
    steps = risk.bound(pair.ceiling(), doubtful[0] * Fraction(7, 8), doubtful[-1], 8)
    cells = cover(pair, steps[-2].number("to"), stop)
    return [closing, step_of("pair", proof=cells), *steps]


def _shapes(
    sketch: Sketch, curves: list[Curve], reach: Fraction, may_fall: bool
) -> Iterator[dict[str, object]]:
    """Choices of ε, tau, lo and hi that seem to leave a fair share of the room at t = 0."""
    k = sketch.k.first
    corners = (
        substitute(sketch.alphas[0], sketch.exactly(c)) for c in envelopes.corners(sketch.region)
    )
    alpha = max(x if isinstance(x, Fraction) else enclose(x).upper for x in corners)

    def left(lo: float | Fraction, hi: float | Fraction) -> float:
        """The room in the first dimension."""
        if not isfinite(lo + hi):
            return -inf
        return approximate(room_in(sketch.terms, Fraction(lo), Fraction(hi)), {K: k})

    at_limit = cut_point(substitute(sketch.terms.slack(alpha, alpha), {K: Fraction(k)}))
    least = max(0, left(alpha, alpha)) / 8
    rising = rising_part(sketch) if may_fall else ZERO

    for epsilon in (reach * x for x in _EPSILONS):
        turn = sketch.last_rise(float(epsilon)) if may_fall else float(epsilon)
        if not turn and at_limit >= 0:
            yield {"epsilon": epsilon, "tau": ZERO, "lo": alpha, "hi": alpha}
            continue
        spread = [x for points in curves for x in up_to(points, turn)]
        lo, hi = min(spread), max(spread)
        if turn and (room := left(lo, hi)) > least:
            pad, tau = min(room / 12, 1 / 4), min(epsilon, rounded_up(turn, turn / 1024))
            lower, upper = -rounded_up(pad - lo, pad), rounded_up(hi + pad, pad)
            yield {"epsilon": epsilon, "tau": tau, "lo": lower, "hi": upper}
        elif rising != 0:
            rises = (sketch.trace(rising, sketch.parts[0], at) for at in sketch.samples)
            spread = [x for points in rises for x in up_to(points, float(epsilon))]
            if min(spread) > -NOISE and (room := left(alpha, alpha + max(spread))) > least:
                top, rise = alpha + rounded_up(max(spread) + room / 16, room / 16), rising
                choices = {"epsilon": epsilon, "tau": ZERO, "lo": alpha, "hi": top}
                yield {**choices, "rise": curve_text(sketch, rise)}


def _tail(sketch: Sketch, bounds: Comparison, rule: str) -> Step:
    form, _, integrals, band = bounds
    forms = [x.form for x in integrals] + [x.below.form for x in integrals if isinstance(x, Worst)]
    reach = min(first_stretch(bound)[1] for bound in forms)
    shapes = _shapes(sketch, sketch.hull, reach, len(sketch.parts) == 1 and rule != "sandwich")
    shapes = islice(shapes, 0, 8, 2) if rule == "sandwich" else islice(shapes, 4)
    if band:  # Bounds on these need no sign proof that involves a parameter.
        curves = [sketch.trace(f, sketch.parts[0], {}) for _, f in band]
        shapes = chain(islice(_shapes(sketch, curves, reach, False), 2), shapes)
    for choices in shapes:
        with suppress(Unproved):
            shape = step_of("tail", **choices)
            epsilon, room = shape.number("epsilon"), room_of(sketch.region, shape)
            require_shape(sketch.region, form, epsilon, shape, band)
            known = sketch.terms.df is None
            if known and room < 1 / 16 and not choices["tau"] and len(integrals) == 1:
                choices["sigma"] = epsilon / 8
            s = max(Fraction(sketch.k.first, 2), (shape.number("hi") + 2) / epsilon)
            for _ in range(8 if known else 32):
                step = step_of("tail", from_=(s := short(s * Fraction(3, 2), 6)), **choices)
                if all(outweighs(marginal, room, step) for marginal in integrals):
                    return step
    raise Unproved("could not close the tail, the stretch of all large radii")
