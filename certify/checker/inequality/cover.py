"""The rules that show an expression nonnegative on an interval: `together`, `cell` and `germ`.

An end of an interval is an exact constant, or None if it is infinite.
"""

from fractions import Fraction
from functools import cmp_to_key
from typing import Any

from certify.checker.algebra.germ import Germ, Germs
from certify.checker.algebra.monomial import MAX_WIDTH
from certify.checker.algebra.walker import Algebra, enclose
from certify.checker.analysis import signs
from certify.checker.analysis.covers import first_gap
from certify.checker.arithmetic.model import Model
from certify.checker.inequality.steep import SteepModels
from certify.checker.inequality.waves import Waves
from certify.claims.certificate import MAX_ORDER, Step
from certify.claims.context import precision
from certify.claims.errors import Malformed, Unproved, require
from certify.claims.language import expr
from certify.claims.language.calculus import together
from certify.claims.language.expr import Expr, Symbol
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import excerpt, parse

ExactEnd = Expr | None
MAX_GERM_ORDER = 200


def point_of(step: Step, key: str) -> Expr:
    """A constant in a step, which is proved to be defined."""
    return step.parsed(key, lambda text: signs.constant(meaning(parse(text), {})))


def compare(a: Expr, b: Expr) -> int:
    """The sign of a - b; 0 only if they are equal. If that is undecided, it raises."""
    return signs.constant_sign(a - b)


def _undecided(algebra: Algebra[Any], f: Expr, strict: bool) -> list[Expr]:
    """Formulas without a fork, such that f has its sign wherever they all have."""
    if isinstance(f, Fraction) or not f.fork:
        return [f]
    parts = (signs.deciding_part(branch, strict) for branch in algebra.branches(f))
    return [part for part in parts if not is_plain(part, strict)]


def models_on(f: Expr, models: SteepModels, strict: bool) -> list[Model]:
    """If these are all positive, then f ≥ 0 on the cell, and f > 0 if `strict`."""
    return [models.levelled(g) for g in _undecided(models, f, strict)]


def cell(f: Expr, x: Symbol, step: Step, strict: bool) -> tuple[Fraction, Fraction]:
    """f has its sign on a closed interval, by one Taylor model of each branch."""
    step.keys("from", "to", "order", optional=["steep"])
    a, b, order = step.number("from"), step.number("to"), step.integer("order", 2, MAX_ORDER)
    require(a < b, "a cell has from < to")
    where = f"from {x.name} = {step.text('from')} to {step.text('to')}"
    steep = step.integer("steep", 0, MAX_ORDER) if "steep" in step.data else None
    models = models_on(f, SteepModels(x, a, b, order, steep), strict)
    require(all(model.positive() for model in models), f"the inequality holds {where}")
    return a, b


def germs_on(x: Symbol, at: ExactEnd, side: int, edge: Fraction, order: int) -> Germs:
    """Germs from `at`, which is left out, to `edge`. If `at` is None, it is side·∞."""
    reach = edge * side if at is None else (edge - at) * side
    require(
        compare(reach, expr.ZERO) > 0, "a germ's stretch is not empty and, if infinite, avoids 0"
    )
    width = reach if isinstance(reach, Fraction) else enclose(reach).upper
    width = 1 / width if at is None else width
    unit = max(expr.ONE, width / MAX_WIDTH)
    return Germs(x, at, side * unit, width / unit, order)


def minorants(f: Expr, germs: Germs, strict: bool) -> list[Germ]:
    """If these are all positive, then f > 0 if `strict`; if none is negative, then f ≥ 0."""
    return [Waves(germs).floor(g) for g in _undecided(germs, f, strict)]


def germ(f: Expr, x: Symbol, step: Step, strict: bool) -> tuple[ExactEnd, ExactEnd, ExactEnd]:
    """f has its sign next to a point or to infinity. Returns the ends, and the one left out."""
    step.keys("at", "to", "order")
    edge, at, place = step.number("to"), None, step.text("at")
    ends: tuple[ExactEnd, ExactEnd]
    if place in ("inf", "-inf"):
        side = 1 if place == "inf" else -1
        ends = (edge, None) if place == "inf" else (None, edge)
    else:
        at = point_of(step, "at")
        side = compare(edge, at)
        ends = (at, edge) if side > 0 else (edge, at)
    germs = germs_on(x, at, side, edge, step.integer("order", 2, MAX_GERM_ORDER))
    allowed = (1,) if strict else (0, 1)
    holds = all(found.sign() in allowed for found in minorants(f, germs, strict))
    require(holds, f"the inequality holds next to {x.name} = {excerpt(place)}")
    return ends[0], ends[1], at


def is_plain(f: Expr, strict: bool) -> bool:
    """True only if the form of f shows f ≥ 0, or f > 0 if `strict`, where it is analytic."""
    return signs.plainly_positive(f) or (not strict and expr.is_nonnegative(f))


def require_cover(
    f: Expr, x: Symbol, lower: ExactEnd, upper: ExactEnd, steps: list[Step], strict: bool = False
) -> list[Expr]:
    """Verify that f ≥ 0, or f > 0 if `strict`, between the ends, at the points where f is defined.

    The points returned, which may lie anywhere, are exceptions: nothing is shown about them.
    """
    if steps and steps[0].rule == "together":
        steps[0].keys()
        f, steps = together(f), steps[1:]
    f = signs.deciding_part(f, strict)
    if not steps:
        require(is_plain(f, strict), "the inequality is evident from its form")
        return []
    stretches, left_out = [], []
    for step in steps:
        if step.rule not in ("cell", "germ"):
            error = Unproved if step.rule in ("witness", "together") else Malformed
            raise error(f"{excerpt(step.rule)} is not a rule that covers part of an interval")
        with precision(step.bits):
            given = f, x, step, strict
            a, b, at = germ(*given) if step.rule == "germ" else (*cell(*given), None)
        stretches.append([(a, b)])
        left_out += [] if at is None else [at]
    gap = first_gap([(lower, upper)], stretches, cmp_to_key(compare))
    require(gap is None, "the steps cover the interval without a gap")
    return left_out
