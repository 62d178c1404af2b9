"""What a syntax tree denotes: an exact expression, once it is proved to be defined.

Simplifying can hide that a formula is undefined, as in `0*log(-x)`. So the obligations come from
the tree as typed, and the value is handed out only when a judge has discharged every one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from certify.claims.errors import BadInput
from certify.claims.language import expr, functions
from certify.claims.language.expr import Expr, Symbol
from certify.claims.language.functions import ARITY, FUNCTIONS, NO_POLE, POSITIVE, Need
from certify.claims.language.syntax import MAX_DIGITS, Tree, decimal, excerpt, parse, show

_MAX_NUMBER_BITS = 7 * MAX_DIGITS
_CONSTANTS = {"pi": expr.PI, "e": expr.E}


class Obligation(NamedTuple):
    """`value` must be nonzero, and positive too if `positive`, apart from isolated points."""

    value: Expr
    positive: bool
    #: For the message: the part of the formula at fault, and what it must be.
    source: Tree
    wanted: str

    def __str__(self) -> str:
        return f"{excerpt(show(self.source))} must be {self.wanted}"


class Defined(NamedTuple):
    """A formula as typed is real, finite and equal to `value`, except perhaps at `gaps`."""

    value: Expr
    gaps: frozenset[Fraction]


class Reading(NamedTuple):
    """A tree as typed, with the reading of each operand. No rule may use `unchecked`."""

    tree: Tree
    unchecked: Expr
    operands: tuple["Reading", ...] = ()
    own_obligations: tuple[Obligation, ...] = ()

    @property
    def obligations(self) -> list[Obligation]:
        """Each once, inner ones first, so that each may assume those before it."""
        found: dict[tuple[Expr, bool], Obligation] = {}

        def collect(reading: Reading) -> None:
            for operand in reading.operands:
                collect(operand)
            for obligation in reading.own_obligations:
                found.setdefault((obligation.value, obligation.positive), obligation)

        collect(self)
        return list(found.values())

    def discharged(self, judge: Callable[[Obligation], Iterable[Fraction]]) -> Defined:
        """The value. `judge` proves an obligation, but for the points it returns, or raises."""
        gaps = frozenset(point for obligation in self.obligations for point in judge(obligation))
        return Defined(self.unchecked, gaps)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    from difflib import get_close_matches

    close = get_close_matches(name, list(known), n=1)
    return f"did you mean {close[0]}?" if close else f"the choices are {', '.join(known)}"


def meaning(tree: Tree, scope: Mapping[str, Expr], *, of: Symbol | None = None) -> Reading:
    """Read a constant, or a function `of` one variable. Names are looked up in `scope`."""
    known, call = {**_CONSTANTS, **scope}, cache(functions.call)

    def read(tree: Tree) -> Reading:
        if tree.op == "number":
            return Reading(tree, decimal(tree.text))
        if tree.op == "name":
            if tree.text not in known:
                raise BadInput(f"unknown name {excerpt(tree.text)}; {suggestion(tree.text, known)}")
            return Reading(tree, known[tree.text])
        name = operation(tree)
        operands = tuple([read(arg) for arg in tree.args])
        args = [operand.unchecked for operand in operands]
        value = _within_limits(call(name, *args), tree)
        if of and of in expr.variables(*args[: FUNCTIONS[name].orders]):
            raise BadInput(
                f"in {excerpt(show(tree))}, only the last argument may contain {of.name}"
            )
        needs = FUNCTIONS[name].domain(*args) + (_poles_of(value) if name in ARITY else [])
        return Reading(tree, value, operands, tuple(_obligations(needs, tree, args)))

    return read(tree)


def operation(tree: Tree) -> str:
    """The key in `FUNCTIONS` of the operation at the root of the tree."""
    if tree.op == "=":
        raise BadInput(f"the keyword {excerpt(tree.text)} does not belong here")
    if tree.op != "call":
        return tree.op
    if tree.text not in ARITY:
        raise BadInput(f"unknown function {excerpt(tree.text)}; {suggestion(tree.text, ARITY)}")
    if len(tree.args) not in ARITY[tree.text]:
        raise BadInput(f"{tree.text} takes {' or '.join(map(str, ARITY[tree.text]))} argument(s)")
    return tree.text


def _poles_of(value: Expr) -> list[Need]:
    """The functions in which a call was rewritten must avoid their own poles too."""
    bases = [base for term, _ in expr.terms_of(value) for base, _ in expr.factors_of(term)[1]]
    calls = [f for f in bases if isinstance(f, expr.Call) and f.name in FUNCTIONS]
    return [need for f in calls for need in FUNCTIONS[f.name].domain(*f.args) if need[1] == NO_POLE]


def _obligations(needs: list[Need], tree: Tree, args: list[Expr]) -> Iterator[Obligation]:
    """The needs that are not evidently met, each as a condition on a sign."""
    for value, wanted in needs:
        if expr.is_positive(value):
            continue
        source = tree.args[args.index(value)] if value in args else tree
        if source is tree and value in (1 + args[-1], 1 - args[-1]):
            source = Tree("+" if value == 1 + args[-1] else "-", args=(parse("1"), tree.args[-1]))
        if wanted != NO_POLE:
            if wanted == POSITIVE or value == 0 or not isinstance(value, Fraction):
                yield Obligation(value, wanted == POSITIVE, source, wanted)
        elif expr.variables(value):
            yield Obligation(value, True, source, POSITIVE)
        elif functions.is_pole(value) or not isinstance(value, Fraction):
            # Γ has no zero, and no enclosure of it can be had at a pole.
            yield Obligation(expr.apply("gamma", value), False, tree, "finite and nonzero")


def _within_limits(value: Expr, tree: Tree) -> Expr:
    scale, factors = expr.factors_of(value)
    rational = all(isinstance(base, Fraction) and expr.is_integer(p) for base, p in factors)
    if rational and (factors or expr.size_in_bits(scale) > _MAX_NUMBER_BITS):
        raise BadInput(
            f"the number {excerpt(show(tree))} is past the limit of {2 * MAX_DIGITS} digits"
        )
    return value


def rational(source: str | Tree, scope: Mapping[str, Expr] | None = None) -> Fraction:
    """The value of an expression that must be an exact rational number.

    >>> rational("1/2 + 1e-3")
    Fraction(501, 1000)
    """
    tree = parse(source) if isinstance(source, str) else source
    reading = meaning(tree, scope or {})
    if reading.obligations or not isinstance(reading.unchecked, Fraction):
        raise BadInput(f"{excerpt(show(tree))} must be a rational number")
    return reading.unchecked
