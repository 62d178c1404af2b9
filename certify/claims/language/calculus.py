"""Exact operations on expressions: substitution, derivatives and common denominators."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import TypeVar

from certify.claims.errors import BadInput
from certify.claims.language import functions
from certify.claims.language.expr import (
    ONE,
    ZERO,
    Call,
    Expr,
    Node,
    Product,
    Sum,
    Symbol,
    add,
    factors_of,
    is_integer,
    log,
    multiply,
    power,
    product,
    terms_of,
    variables,
)

_MAX_EXPANDED_TERMS = 400
_N = TypeVar("_N", bound=Node)


def children(x: Expr) -> list[Expr]:
    """The operands of x. A `mass` is a constant, and has none."""
    if isinstance(x, Sum):
        return [term for term, _ in x.terms]
    if isinstance(x, Product):
        return [part for factor in x.factors for part in factor]
    return list(x.args) if isinstance(x, Call) and x.name != "mass" else []


def nodes(x: Expr) -> Iterator[Node]:
    """Each distinct subexpression once, inner ones first."""
    seen: set[Node] = set()

    def visit(y: Expr) -> Iterator[Node]:
        if isinstance(y, Node) and y not in seen:
            seen.add(y)
            for child in children(y):
                yield from visit(child)
            yield y

    return visit(x)


def _rebuild(x: Expr, finish: Callable[[Expr], Expr], leaves: Mapping[_N, Expr]) -> Expr:
    """Build x again from the inside out, passing each rebuilt node through `finish`."""

    known: dict[Node, Expr] = dict(leaves.items())

    def visit(y: Expr) -> Expr:
        if not isinstance(y, Node):
            return y
        if y not in known:
            known[y] = rebuilt(y) if y.free else y
        return known[y]

    def rebuilt(y: Node) -> Expr:
        if isinstance(y, Sum):
            return finish(add(y.constant, *[c * visit(term) for term, c in y.terms]))
        if isinstance(y, Product):
            return finish(product([(visit(base), visit(p)) for base, p in y.factors]))
        if isinstance(y, Call):
            kept = y.args[:1] if y.name == "mass" else ()  # Its density binds t.
            return functions.call(y.name, *kept, *[visit(arg) for arg in y.args[len(kept) :]])
        return y

    return visit(x)


def substitute(x: Expr, values: Mapping[_N, Expr]) -> Expr:
    """x with those values for its variables, which must lie where x is defined."""
    return _rebuild(x, lambda y: y, values)


def derivative(x: Expr, variable: Symbol) -> Expr:
    """The derivative wherever x is analytic. It knows nothing of jumps: that of |x|/x is 0."""

    known: dict[Node, Expr] = {}

    def visit(y: Expr) -> Expr:
        if not isinstance(y, Node) or variable not in y.free:
            return ZERO
        if y not in known:
            known[y] = slope(y)
        return known[y]

    def slope(y: Node) -> Expr:
        if isinstance(y, Sum):
            return add(*[c * visit(term) for term, c in y.terms])
        if isinstance(y, Product):
            return add(*[y * term for term in _log_terms(y.factors, visit)])
        if isinstance(y, Call):
            if variable in variables(*y.args[:-1]):
                raise BadInput(f"the parameters of {y.name} may not contain {variable.name}")
            return functions.slope(y) * visit(y.args[-1])
        return ONE

    return visit(x)


def _log_terms(
    factors: tuple[tuple[Expr, Expr], ...], differentiate: Callable[[Expr], Expr]
) -> list[Expr]:
    """The terms of the derivative of log Π base^exponent."""
    terms = [multiply(p, differentiate(base), power(base, -1)) for base, p in factors]
    return terms + [differentiate(p) * log(base) for base, p in factors if differentiate(p) != 0]


def log_derivative(x: Expr, variable: Symbol) -> Expr:
    """x′/x, as a sum with one term for each factor of x."""
    return add(*_log_terms(factors_of(x)[1], lambda y: derivative(y, variable)))


def linear_slope(x: Expr, variable: Symbol) -> Expr | None:
    """b, if x is shown to be a + b·variable. A constant derivative would not rule out a jump."""
    slope = derivative(x, variable)
    return None if variable in variables(slope, together(x - slope * variable)) else slope


def expand(x: Expr, keep_high_powers: bool = False) -> Expr | None:
    """Multiply out sums and their natural powers, and cos²; None if that gives too many terms."""
    total: list[Expr] = []
    for term, c in terms_of(x):
        partial: Expr = c
        for base, p in factors_of(term)[1]:
            if p == 2 and isinstance(base, Call) and base.name == "sine" and base.args[0] == 1:
                base, p = 1 - power(functions.call("sin", base.args[1]), 2), ONE
            repeats, factor = 1, power(base, p)
            if isinstance(base, Sum) and isinstance(p, Fraction) and is_integer(p) and p > 0:
                high = p * p > 4 * _MAX_EXPANDED_TERMS
                if not high and (inner := expand(base, keep_high_powers)) is not None:
                    repeats, factor = int(p), inner
                elif not (high and keep_high_powers):
                    return None
            for _ in range(repeats):
                left, right = terms_of(partial), terms_of(factor)
                if len(left) * len(right) > _MAX_EXPANDED_TERMS:
                    return None
                partial = add(*[multiply(a, b, d * e) for a, d in left for b, e in right])
        total.append(partial)
    return add(*total)


def expanded(x: Expr) -> Expr:
    """x, multiplied out unless that gives too many terms."""
    return x if (flat := expand(x)) is None else flat


def _pull_out(x: Expr, only: Symbol | None = None) -> tuple[Expr, Expr]:
    """x = common·rest, where `common` has the least power of each base among the terms."""
    rows = [dict(factors_of(term)[1]) for term, _ in terms_of(x)]
    common: list[tuple[Expr, Expr]] = []
    for base in dict.fromkeys(base for row in rows for base in row if variables(base)):
        exponents = [row.get(base, ZERO) for row in rows]
        gaps = [gap for p in exponents if isinstance(gap := p - exponents[0], Fraction)]
        if len(gaps) == len(rows) and only in (None, base):
            common.append((base, exponents[0] + min(gaps)))
    inverse = [(base, -p) for base, p in common]
    return product(common), add(*[c * product([(term, ONE), *inverse]) for term, c in terms_of(x)])


def _one_fraction(x: Expr) -> Expr:
    if not isinstance(x, Sum) or len(terms_of(x)) == 1:
        return x
    common, rest = _pull_out(x)
    flat = expand(rest, keep_high_powers=True)
    return multiply(common, *([rest] if flat is None else _pull_out(flat)))


def together(x: Expr) -> Expr:
    """Put every sum over one denominator and multiply out its numerator.

    Terms that cancel algebraically do so exactly. A numerator that would be long stays factored.
    """
    return _rebuild(x, _one_fraction, {})


def powers_pulled_out(x: Expr, variable: Symbol) -> Expr:
    """Write each factor of x that is a sum as a power of the variable times a sum."""
    scale, factors = factors_of(x)
    return scale * product((part, p) for base, p in factors for part in _pull_out(base, variable))


def is_rational_function(x: Expr, allowed: Callable[[Expr], bool] = is_integer) -> bool:
    """Whether the variables occur only in sums, products and powers with an allowed exponent."""
    return all(
        not y.free
        or isinstance(y, Sum | Symbol)
        or (isinstance(y, Product) and all(allowed(p) or not variables(b, p) for b, p in y.factors))
        for y in nodes(x)
    )


def change_variable(x: Expr, values: Mapping[_N, Expr]) -> Expr:
    """Substitute, and put a sum over one denominator if it is rational or if that shortens it."""

    def finish(y: Expr) -> Expr:
        exponents = [p for term, _ in terms_of(y) for _, p in factors_of(term)[1]]
        fraction = any(isinstance(p, Fraction) and p < 0 for p in exponents)
        if is_rational_function(y):
            return _one_fraction(y) if fraction else y
        return min(y, _one_fraction(y), key=lambda z: len(list(nodes(z))))

    return _rebuild(x, finish, values)
