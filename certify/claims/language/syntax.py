"""Text to syntax tree and back. Numbers are exact, and nothing is simplified here."""

import re
from fractions import Fraction
from typing import NamedTuple, NoReturn

from certify.claims.errors import BadInput

MAX_LENGTH = 50_000
MAX_DEPTH = 200
MAX_DIGITS = 1000
#: A longer fraction may have a decimal with more digits than Python will write.
_MAX_SHORTENED = 1800

_TOKEN = re.compile(
    r"\s*((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|[a-z_][a-z_0-9]*|\*\*|[<>]=|\S)"
)
_TYPOGRAPHY = str.maketrans({"−": "-", "≤": "<=", "≥": ">=", "·": "*", "×": "*", "π": "pi"})
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "neg": 3, "^": 4}
RELATIONS = ("<", "<=", ">", ">=")


class Tree(NamedTuple):
    """`op` is "number", "name", "call", "=" (a keyword argument), "neg" or one of + - * / ^."""

    op: str
    text: str = ""
    args: tuple["Tree", ...] = ()


def decimal(text: str) -> Fraction:
    """The exact value of a decimal literal such as 1.5e-3."""
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > MAX_DIGITS or len(exponent) > 6 or abs(int(exponent or 0)) > MAX_DIGITS:
        raise BadInput(
            f"the number {excerpt(text)} is past the limit of {MAX_DIGITS} digits "
            f"and exponents up to {MAX_DIGITS}"
        )
    return Fraction(int(text) if text.isdecimal() else text)


def excerpt(text: str) -> str:
    """Quote the start of untrusted text, with control characters escaped."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


class Parser:
    """A cursor over the tokens of one text. Letter case is ignored."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise BadInput(f"the text is longer than the limit of {MAX_LENGTH} characters")
        self._text = text
        self._tokens = list(_TOKEN.finditer(text.lower().translate(_TYPOGRAPHY).rstrip()))
        self._words = [token[1].replace("**", "^") for token in self._tokens] + ["", ""]
        self._index = 0

    def peek(self, ahead: int = 0) -> str:
        return self._words[self._index + ahead]

    def take(self, *wanted: str) -> str:
        """Consume and return the next token if it is one of `wanted`; else return ""."""
        token = self.peek()
        if token not in wanted:
            return ""
        self._index += 1
        return token

    def fail(self, expected: str) -> NoReturn:
        token, where = self.peek(), excerpt(self._text)
        if not token:
            raise BadInput(f"expected {expected}, but {where} ends")
        column = self._tokens[self._index].start(1) + 1
        raise BadInput(f"expected {expected} at column {column} of {where}, not {excerpt(token)}")

    def finish(self) -> None:
        if self.peek():
            self.fail("an operator, such as * for a product,")

    def expression(self, binding: int = 1, depth: int = 0) -> Tree:
        if depth > MAX_DEPTH:
            raise BadInput(f"the expression is nested deeper than the limit of {MAX_DEPTH} levels")
        left = self._operand(depth)
        while self.peek() != "neg" and _BINDING.get(self.peek(), 0) >= binding:
            op = self.take(*_BINDING)
            if op == "^":  # It groups to the right, and its exponent may have a sign.
                right = self.expression(_BINDING["neg"], depth + 1)
            else:
                right = self.expression(_BINDING[op] + 1, depth)
            left = Tree(op, args=(left, right))
        return left

    def _operand(self, depth: int) -> Tree:
        if sign := self.take("-", "+"):
            operand = self.expression(_BINDING["neg"], depth + 1)
            return Tree("neg", args=(operand,)) if sign == "-" else operand
        if self.take("("):
            inner = self.expression(1, depth + 1)
            return inner if self.take(")") else self.fail("an operator or ')'")
        token = self.peek()
        if re.match(r"\.?[0-9]", token):
            decimal(token)
            return Tree("number", self.take(token))
        if not re.match("[a-z_]", token):
            self.fail("a number, a name or '('")
        self.take(token)
        return (
            Tree("call", token, self._arguments(depth)) if self.take("(") else Tree("name", token)
        )

    def _arguments(self, depth: int) -> tuple[Tree, ...]:
        found: list[Tree] = []
        while not self.take(")"):
            if found and not self.take(","):
                self.fail("an operator, ',' or ')'")
            if self.peek(1) == "=" and re.match("[a-z_]", self.peek()):
                key = self.take(self.peek())
                self.take("=")
                found.append(Tree("=", key, (self.expression(1, depth + 1),)))
            else:
                found.append(self.expression(1, depth + 1))
        return tuple(found)

    def chain(self) -> tuple[list[Tree], list[str]]:
        """Read `a <= b < c`: the sides, and the relations between them."""
        sides, relations = [self.expression()], []
        while relation := self.take(*RELATIONS):
            relations.append(relation)
            sides.append(self.expression())
        return sides, relations


def parse(text: str) -> Tree:
    """Read one whole expression.

    >>> show(parse("-(X)**2/(2*(1+v))"))
    '-x^2/(2*(1+v))'
    """
    parser = Parser(text)
    tree = parser.expression()
    parser.finish()
    return tree


def join_hyphens(text: str) -> str:
    """Write `half-cauchy` as `half_cauchy`, outside parentheses and before any `where`."""
    end = found.start() if (found := re.search(r"(?i)\bwhere\b", text)) else len(text)
    depth, pieces = 0, []
    for piece in re.split(r"([()])", text[:end]):
        depth += {"(": 1, ")": -1}.get(piece, 0)
        pieces.append(piece if depth else re.sub(r"(?i)(?<=[a-z]{2})-(?=[a-z])", "_", piece))
    return "".join(pieces) + text[end:]


def show(tree: Tree, binding: int = 0) -> str:
    """Text that parses back to the same tree."""
    if tree.op in ("number", "name"):
        return tree.text
    if tree.op == "call":
        return f"{tree.text}({', '.join([show(arg) for arg in tree.args])})"
    if tree.op == "=":
        return f"{tree.text}={show(tree.args[0])}"
    own = _BINDING[tree.op]
    if tree.op == "neg":
        text = "-" + show(tree.args[0], own + 1)
    else:
        left, right = tree.args
        guard = 5 if right.op == "neg" else own + 1
        text = show(left, own + 1 if tree.op == "^" else own) + tree.op + show(right, guard)
    return f"({text})" if own < binding else text


def names(tree: Tree) -> set[str]:
    """The variables and constants that occur in the tree."""
    return {tree.text} if tree.op == "name" else set().union(*[names(arg) for arg in tree.args])


def replace(tree: Tree, values: dict[str, Tree]) -> Tree:
    """Put trees in place of names."""
    if tree.op == "name":
        return values.get(tree.text, tree)
    return tree._replace(args=tuple([replace(arg, values) for arg in tree.args]))


def number_text(x: Fraction | int) -> str:
    """Exact text for a rational: a fraction, unless that is long and a decimal is shorter.

    >>> number_text(Fraction(1, 8)), number_text(Fraction(3, 10**30))
    ('1/8', '3e-30')
    """
    text, places = str(x), x.denominator.bit_length()
    if not 12 < len(text) <= _MAX_SHORTENED or 10**places % x.denominator:
        return text
    places = next(n for n in range(places + 1) if 10**n % x.denominator == 0)
    digits, sign = str(abs(x.numerator) * 10**places // x.denominator), "-" if x < 0 else ""
    short, padded = digits.rstrip("0"), digits.zfill(places + 1)
    forms = [text, f"{sign}{short}e{len(digits) - len(short) - places}"]
    if places:
        forms.insert(1, f"{sign}{padded[:-places]}.{padded[-places:]}")
    return min(forms, key=len)


def roughly(x: Fraction) -> str:
    """A short text for a message."""
    from decimal import Context

    short = Context(prec=6).divide(x.numerator, x.denominator).normalize()
    return f"{short:f}" if -5 < short.adjusted() < 9 else f"{short:e}"
