"""An inequality solved for one name. That is exact if it is linear, with a slope of one sign."""

from fractions import Fraction

from certify.claims.errors import BadInput
from certify.claims.language.expr import is_positive, symbol
from certify.claims.language.meaning import meaning
from certify.claims.language.syntax import Tree, names, number_text, parse

_ZERO, _ONE = Tree("number", "0"), Tree("number", "1")


def solve(small: Tree, large: Tree, name: str) -> tuple[Tree, bool]:
    """The end that small ≤ large gives to the name, and whether it is an upper end."""
    x = Tree("name", name)
    if small == x and name not in names(large):
        return large, True
    if large == x and name not in names(small):
        return small, False
    (slope, left), (other, right) = _line(small, name), _line(large, name)
    slope = _combine("-", slope, other)
    if not names(slope) <= {"k", "pi", "e"}:
        raise _unsolved(name)
    reading = meaning(slope, {"k": symbol("k", positive=True)})
    value = reading.unchecked
    if reading.obligations or not (is_positive(value) or is_positive(-value)):
        raise _unsolved(name)
    is_upper = is_positive(value)
    if isinstance(value, Fraction):
        slope = parse(number_text(abs(value)))
    elif not is_upper:
        slope = _combine("-", _ZERO, slope)
    gap = _combine("-", right, left) if is_upper else _combine("-", left, right)
    if slope.op == "/" and slope.args[0] == _ONE:
        return _combine("*", slope.args[1], gap), is_upper
    return _combine("/", gap, slope), is_upper


def _unsolved(name: str) -> BadInput:
    return BadInput(
        f"this cannot be solved for {name}, which needs it to be linear with a slope of known "
        f"sign; write {name} alone, with only k and earlier parameters in its ends"
    )


def _line(tree: Tree, name: str) -> tuple[Tree, Tree]:
    """(a, b) with tree = a·name + b."""
    if name not in names(tree):
        return _ZERO, tree
    if tree.op == "name":
        return _ONE, _ZERO
    if tree.op == "neg":
        return _line(Tree("-", args=(_ZERO, *tree.args)), name)
    if tree.op in ("+", "-"):
        (a, b), (c, d) = (_line(arg, name) for arg in tree.args)
        return _combine(tree.op, a, c), _combine(tree.op, b, d)
    if tree.op in ("*", "/"):
        inner, factor = tree.args
        if tree.op == "*" and name in names(factor):
            inner, factor = factor, inner
        if name not in names(factor):
            a, b = _line(inner, name)
            # The slope keeps the factor even if it is 0, so that a doubtful factor is seen.
            return Tree(tree.op, args=(a, factor)), _combine(tree.op, b, factor)
    raise _unsolved(name)


def _combine(op: str, left: Tree, right: Tree) -> Tree:
    if right == (_ZERO if op in "+-" else _ONE):
        return left
    if left == _ZERO:
        return {"+": right, "-": Tree("neg", args=(right,))}.get(op, _ZERO)
    return Tree(op, args=(left, right))
