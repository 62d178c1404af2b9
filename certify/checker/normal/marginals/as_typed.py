"""The last net: a formula is evaluated as it was typed, with no simplifying, at a few points.

One must show it positive, and at all of them the normal form must agree with it.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from certify.checker.algebra.walker import Intervals
from certify.checker.arithmetic.interval import Interval
from certify.claims.context import precision, remembered
from certify.claims.errors import BadInput, Imprecise, Unproved, require
from certify.claims.language.calculus import substitute
from certify.claims.language.expr import Expr, Node, Symbol, power, symbol
from certify.claims.language.functions import FUNCTIONS, call
from certify.claims.language.meaning import Reading, operation
from certify.claims.language.syntax import roughly
from certify.claims.normal.forms import Given, Mixture, Source, Spherical, T, V, cut_point

#: Values for k and the parameters of a family, which pick one member.
Sample = Mapping[Symbol, Fraction]
#: Where the points lie, as shares of the range. Formulas are seldom singular at these.
_SHARES = ("3/10", "1/12", "13/18", "10/19", "1/102", "101/104", "1/1000004", "1000000/1000003")
_PRECISIONS = (64, 256, 1024, 4096)
_call = remembered(256)(call)


def value_as_typed(reading: Reading, values: Intervals, sample: Sample) -> Interval:
    """Enclose the formula at a point, operation by operation. Success shows it continuous."""
    if not reading.operands:
        return values(reading.unchecked)
    name, args, bound = operation(reading.tree), list[Expr](), {}
    for index, operand in enumerate(reading.operands):
        is_order = index < FUNCTIONS[name].orders
        if is_order or (name not in "+-*/" and isinstance(operand.unchecked, Fraction)):
            # An order or a rational exponent must stay exact, and so must the 0 of sqrt(0).
            args.append(substitute(operand.unchecked, sample))
        else:
            args.append(x := symbol(f"[{index}]"))
            bound[x] = value_as_typed(operand, values, sample)
    return Intervals(bound)(_call(name, *args))


def _normal_formula(source: Source) -> Expr:
    """The density or marginal as the rules will read it, which may drop a constant factor."""
    form = source.form
    if isinstance(form, Given | Spherical):
        return form.marginal if isinstance(form, Given) else form.density
    assert isinstance(form, Mixture)
    if shapes := form.beta_shapes():
        return power(T, shapes[0] - 1) * power(1 - T, shapes[1] - 1)
    return form.parts[0].density


def _points(source: Source, sample: Sample) -> Iterator[Expr]:
    """Points inside the range. A formula with `max` may be zero except between two kinks."""
    lower, x = source.lower, source.variable
    for y in map(Fraction, _SHARES):
        yield lower + (y / (1 - y) if source.upper is None else y * (source.upper - lower))
    if isinstance(f := substitute(source.formula.unchecked, sample), Node) and f.fork:
        from certify.checker.analysis import signs

        start = cut_point(substitute(lower, sample))
        stop = None if source.upper is None else cut_point(substitute(source.upper, sample))
        kinks = sorted(signs.singular_points(f, x, start, stop))
        yield from map(signs.cut, [start, *kinks], [*kinks, stop])


def _values(source: Source, sample: Sample) -> Iterator[tuple[Interval, Interval, Interval]]:
    """Points of the range, each with the typed and the normal value there."""
    normal = substitute(_normal_formula(source), sample)
    fixed = {y: Interval.of(value) for y, value in sample.items()}
    for place in _points(source, sample):
        with suppress(Imprecise):
            point = Intervals(fixed)(place)
            shrinkage = {T: (1 + point).inverse()} if source.variable is V else {}
            values = Intervals({**fixed, **shrinkage, source.variable: point})
            typed = value_as_typed(source.formula, values, sample) * values(source.factor)
            yield point, typed, values(normal)


def require_positive_point(source: Source, sample: Sample, points: int = 3) -> None:
    """Prove the formula positive and continuous at a point of its range, in that member."""
    rows: list[tuple[Interval, Interval, Interval]] = []
    for bits in _PRECISIONS:
        with precision(bits):
            rows, positive = [], None
            for point, typed, normal in _values(source, sample):
                rows.append((point, typed, normal))
                if typed.positive and normal.sign:
                    positive = typed, normal
                if positive and len(rows) >= points:
                    break
            if positive:
                in_ratio = not any((a * positive[1] - b * positive[0]).sign for _, a, b in rows)
                require(
                    positive[1].positive and in_ratio, "the normal form agrees with the formula"
                )
                return
    what = "marginal" if isinstance(source.form, Given) else "density"
    for point, typed, _ in rows:
        if typed.negative:
            where = f"{source.variable.name} = {roughly(point.lower)}"
            raise BadInput(f"the {what} must be positive, but it is negative at {where}")
    if not rows:
        raise Unproved(f"could not evaluate the {what} at any point")
    raise BadInput(f"the {what} is zero, or too close to zero to tell, at every point tried")
