"""Expressions as text for a certificate, and as quick functions of floats for guessing."""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from operator import itemgetter

from certify.checker.algebra.walker import Intervals, enclose
from certify.checker.arithmetic.interval import Interval
from certify.claims.context import remembered
from certify.claims.errors import BadInput, Unproved
from certify.claims.language.expr import Call, E, Expr, Product, Sum, Symbol, terms_of
from certify.claims.language.functions import ARITY

Floats = Mapping[Symbol, float]
_UNDEFINED = ArithmeticError, ValueError, BadInput, Unproved


def text(x: Expr) -> str:
    """Text in the input language that means x. A symbol's name may be marked by a leading $.

    >>> from certify.claims.normal.forms import K
    >>> text(K / 2 - 1)
    '-1+1/2*k'
    """
    if isinstance(x, Sum):
        terms = [
            str(c) if term == 1 else {1: "", -1: "-"}.get(c, f"{c}*") + text(term)  # type: ignore[call-overload]
            for term, c in terms_of(x)
        ]
        return "+".join(terms).replace("+-", "-")
    if isinstance(x, Product):
        return "*".join(_power_text(base, p) for base, p in x.factors)
    if isinstance(x, Call):
        if x.args and x.name not in ARITY:
            raise Unproved(f"a bound would need the function {x.name}")
        return f"{x.name}({', '.join(map(text, x.args))})" if x.args else x.name
    return x.name.lstrip("$") if isinstance(x, Symbol) else str(x)


def _power_text(base: Expr, p: Expr) -> str:
    if base is E:
        return f"exp({text(p)})"
    left, right = (word if word.isalnum() else f"({word})" for word in (text(base), text(p)))
    return left if p == 1 else f"{left}^{right}"


def approximate(x: Expr, at: Floats) -> float:
    """About the value of x; NaN where it is undefined or too large."""
    try:
        return _compiled(x)(at)
    except _UNDEFINED:
        return math.nan


def along(x: Expr, at: Floats, variable: Symbol, places: Iterable[float]) -> list[float]:
    """`approximate`, with each of these places as the value of the variable."""
    point, found = dict(at), []
    try:
        function = _compiled(x)
    except _UNDEFINED:
        return [math.nan for _ in places]
    for point[variable] in places:
        try:
            found.append(function(point))
        except _UNDEFINED:
            found.append(math.nan)
    return found


@remembered(4096)
def _compiled(x: Expr) -> Callable[[Floats], float]:
    if isinstance(x, Fraction) or not x.free:
        value = float(x if isinstance(x, Fraction) else enclose(x).upper)
        return lambda at: value
    if isinstance(x, Symbol):
        return itemgetter(x)
    if isinstance(x, Sum):
        constant, terms = float(x.constant), [(_compiled(t), float(c)) for t, c in x.terms]

        def total(at: Floats) -> float:
            found = constant
            for term, c in terms:
                found += c * term(at)
            return found

        return total
    if isinstance(x, Product):
        factors = [(_compiled(base), _compiled(p)) for base, p in x.factors]

        def product(at: Floats) -> float:
            found = 1.0
            for base, p in factors:
                found *= math.pow(base(at), p(at))
            return found

        return product
    if isinstance(x, Call) and x.name == "log":
        inner = _compiled(x.args[0])
        return lambda at: math.log(inner(at))
    return lambda at: float(Intervals({y: Interval.of(Fraction(at[y])) for y in x.free})(x).upper)


def rounded_up(x: float, step: float) -> Fraction:
    """A short rational between x and x + step."""
    unit = Fraction(2) ** math.floor(math.log2(step))
    return math.ceil(x / unit) * unit
