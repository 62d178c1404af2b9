"""Formulas as they are printed. Text in the claim language gives its tree, or is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from certify.claims.errors import BadInput
from certify.claims.language.functions import ARITY
from certify.claims.language.syntax import (
    MAX_DEPTH,
    MAX_DIGITS,
    RELATIONS,
    Tree,
    decimal,
    excerpt,
    show,
)
from certify.notation.derived import DERIVED, INDEXED, LETTERS, SYNONYMS, written_out
from certify.notation.messages import suggestion, two_ways
from certify.notation.products import Seam, doubt, times
from certify.notation.scope import Scope
from certify.notation.tokens import GREEK, Cursor, Token

BRACKETS = {"(": ")", "[": "]", "{": "}"}
_KEYWORDS = ("where", "and", "in")
#: What stands between the two vectors of θ'θ.
_TRANSPOSED = [
    ["'"], ["′"], ["ᵀ"], ["^", "t"], ["^", "{", "t", "}"], ["^", "top"], ["^", "{", "top", "}"],
]  # fmt: skip
_PRIMES = ("'", "′")
_INDICATOR = "to truncate a density, leave out the indicator and use lower= and upper="
#: After these, the + of (x)^+ cannot be the sign of an exponent.
_AFTER_MARK = ("", *"*/,)]}", *_KEYWORDS, *RELATIONS)
ZERO, ONE, _E = Tree("number", "0"), Tree("number", "1"), Tree("name", "e")


class Reader(Cursor):
    """Reads formulas, and resolves each name in `scope` as it goes."""

    def __init__(self, text: str, scope: Scope, start: int = 0, end: int | None = None) -> None:
        super().__init__(text, start, end)
        self.scope = scope
        self._depth = 0
        #: The latest power whose exponent has no brackets, and the index at which it ends.
        self._loose: tuple[int, Tree | None] = 0, None
        self._inside_bars = False
        #: Whether a bar that was taken to close may have opened, as the second does in |2|x|-1|.
        self._doubtful_bar = False

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def blaming(self, first: Token, last: Token | None = None) -> Iterator[None]:
        """Give a place to a refusal that has none."""
        try:
            yield
        except BadInput as error:
            self.refuse(str(error), first, last)

    def chain(self) -> tuple[list[Tree], list[str]]:
        """Read `a <= b < c`: the sides, and the relations between them."""
        sides, relations = [self.sum()], []
        while relation := self.take(*RELATIONS):
            relations.append(relation)
            sides.append(self.sum())
        return sides, relations

    def sum(self) -> Tree:
        left = self._product()
        while op := self.take("+", "-"):
            left = Tree(op, args=(left, self._product()))
        return left

    def _product(self) -> Tree:
        first, left, op = self.peek(), self._signed(), ""
        while True:
            if self.take("*"):
                left, op = times(left, self._signed()), "*"
            elif self.peek().text == "/":
                left, op = Tree("/", args=(left, self._divisor())), "/"
            elif self._at_factor():
                left, op = self._adjoin(left, first, divided=op == "/"), ""
            else:
                return left

    def _divisor(self) -> Tree:
        """x^2/2 is a quotient. In a density, v^1/2, v^-3/2 and e^-1/v may have lost braces."""
        is_density = self.scope.form or self.scope.is_open
        power = self._loose[1] if self._loose[0] == self.index and is_density else None
        slash, first, divisor = self.advance(), self.peek(), self._signed()
        if not power:
            return divisor
        base, exponent = power.args
        is_doubtful = first.kind == "number" and base.op != "number"
        if base == _E:  # Only as a quotient does e^-v/v make sense.
            is_doubtful |= not (self.scope.varies(exponent) and self.scope.varies(divisor))
        if is_doubtful and (exponent.op == "neg" or exponent == ONE):
            whole = Tree("^", args=(base, Tree("/", args=(exponent, divisor))))
            self.refuse_since(slash, two_ways(Tree("/", args=(power, divisor)), whole))
        return divisor

    def _at_factor(self) -> bool:
        token = self.peek()
        if token.kind != "sign":
            return token.kind != "end" and token.text not in _KEYWORDS
        if token.text in ("|", "‖"):
            return not self._inside_bars
        closes_interval = token.text == "[" and self.peek(1).text in ("", ",", "and")
        return token.text in (*BRACKETS, "√", r"\frac") and not closes_interval

    def at_prior(self) -> bool:
        """Whether a prior comes next. Whatever stands before it is its weight."""
        return False

    def _adjoin(self, left: Tree, first: Token, divided: bool) -> Tree:
        if self.at_prior():
            return times(left, self._power())
        before, after = self.peek(-1), self.peek()
        power = self._loose[1] if self._loose[0] == self.index else None
        if after.text == "|" and self._doubtful_bar:
            self.refuse("these bars can be paired in two ways; write abs(...)", after)
        self._doubtful_bar |= before.text == "|" and after.text != "|"
        right = self._power()
        if problem := doubt(Seam(left, right, before, after, divided, power)):
            self.refuse_since(first if divided else before, problem)
        return times(left, right)

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            message = f"the expression is nested deeper than the limit of {MAX_DEPTH} levels"
            self.refuse(message, self.peek())
        yield
        self._depth -= 1

    def _signed(self) -> Tree:
        if not (sign := self.take("-", "+")):
            return self._power()
        with self._deeper():
            operand = self._signed()
        return Tree("neg", args=(operand,)) if sign == "-" else operand

    def _power(self) -> Tree:
        first, base = self.peek(), self.atom()
        if self.peek().text == "!" and self.peek(1).text != "=":
            self.advance()
            base = Tree("call", "gamma", (Tree("+", args=(base, ONE)),))
        if mark := self._positive_part():
            self.index += mark
            base = Tree("call", "max", (base, ZERO))
        if not self.take("^"):
            return base
        opening = self.peek().text
        if opening == "+" and not (self.peek(1).kind == "number" and self.touches(1)):
            positive_part = Tree("call", "max", (base, ZERO))
            self.refuse(two_ways(positive_part, "the exponent without +"), self.peek())
        with self._deeper():
            exponent = self.atom() if opening == "{" else self._signed()
        power = Tree("^", args=(base, exponent))
        if self.take("^"):
            top = self._signed()
            tower = Tree("^", args=(base, Tree("^", args=(exponent, top))))
            self.refuse_since(first, two_ways(Tree("^", args=(power, top)), tower))
        if opening not in (*BRACKETS, r"\frac"):
            self._loose = self.index, power
        return power

    def _positive_part(self) -> int:
        """The number of tokens in the mark of (x)_+ or (x)^{+}, if one comes next."""
        if self.peek().text not in ("_", "^", "₊"):
            return 0
        marks = (["_", "+"], ["_", "{", "+", "}"], ["^", "{", "+", "}"], ["₊"])
        found = next((len(mark) for mark in marks if self.ahead(len(mark)) == mark), 0)
        if self.ahead(2) == ["^", "+"] and self.peek(2).text in _AFTER_MARK:
            found = 2
        return found if self.peek(-1).text in BRACKETS.values() else 0

    def atom(self) -> Tree:
        token = self.peek()
        if token.kind == "number":
            if not (token.text.isdigit() and len(token.text) <= MAX_DIGITS):
                with self.blaming(token):
                    decimal(token.text)
            return Tree("number", self.advance().text)
        if token.kind == "name":
            return self._named()
        if token.text in BRACKETS:
            return self._group()
        if token.text in ("|", "‖"):
            return self._bars()
        if self.take(r"\frac"):
            with self._deeper():
                return Tree("/", args=(self._tex_argument(), self._tex_argument()))
        if not self.take("√"):
            self.expected("a number, a name or '('")
        if self.peek().text == "[" and self.text[token.start] == "\\":
            exponent = Tree("/", args=(ONE, self._group()))
            with self._deeper():
                return Tree("^", args=(self._tex_argument(), exponent))
        return self._call("sqrt", token, [])

    def close(self, closing: str) -> None:
        if not self.take(closing):
            self.expected(f"an operator or '{closing}'")

    def enclosed(self, by_bars: bool = False) -> Tree:
        """A sum between brackets, bars or commas."""
        outer, self._inside_bars = self._inside_bars, by_bars
        with self._deeper():
            inner = self.sum()
            if self.take(r"\over"):
                inner = Tree("/", args=(inner, self.sum()))
        self._inside_bars = outer
        return inner

    def _group(self) -> Tree:
        closing, inner = BRACKETS[self.advance().text], self.enclosed()
        self.close(closing)
        return inner

    def _tex_argument(self) -> Tree:
        r"""A group, or else one character, as in \frac12."""
        if self.peek().text.isalnum() and self.text[self.peek().start] != "\\":
            self._split()
        return self.atom()

    def _split(self) -> None:
        """Make a token of each character of the next one, unless that is a Greek letter."""
        token = self.peek()
        characters = token.spelling or token.text
        if characters.isascii():
            self.tokens[self.index : self.index + 1] = [
                Token("number" if c.isdigit() else "name", c.lower(), i, i + 1, c)
                for i, c in enumerate(characters, token.start)
            ]

    def _bars(self) -> Tree:
        first = self.peek()
        for bar in (["‖"], ["|"], ["|", "|"]):
            vector = self.peek(len(bar)).text
            pattern = [*bar, vector, *bar]
            if self.ahead(len(pattern)) == pattern and (length := self.scope.norm(vector)):
                self.index += len(pattern)
                if self.peek().text == "_2":
                    self.tokens[self.index] = self.peek()._replace(kind="sign")
                    self.advance()
                return length
        if first.text == "‖" or self.ahead(5) == ["|", "|", self.peek(2).text, "|", "|"]:
            message = "a norm is ‖θ‖ in density(...) or radial(...), or ‖x‖ in a marginal"
            self.refuse(message, first)
        self.advance()
        inner = self.enclosed(by_bars=True)
        self.close("|")
        return self._checked("abs", first, [inner])

    def function_ahead(self) -> str:
        """The function that the next token names; "" if it names none."""
        token, is_called = self.peek(), self.peek(1).text == "("
        if token.spelling == "Γ" and self.peek(1).text in BRACKETS:
            return "gamma"
        name = SYNONYMS.get(token.text, token.text)
        is_taken = token.text in self.scope.declared or token.text in self.scope.found
        if (name in ARITY or name in DERIVED) and token.spelling.isascii():
            is_last = self.peek(1).text in ("", *",∈=+-*/)]}", *_KEYWORDS, *RELATIONS)
            may_be_name = is_taken or name in GREEK or is_last
            return name if is_called or not may_be_name else ""
        is_letter = self.scope.is_open or self.scope.spellings.get(token.text) == token.spelling
        is_letter |= token.text in self.scope.declared and token.spelling.islower()
        if token.spelling == "ψ" and self.peek(1).text in _PRIMES and not is_letter:
            return "trigamma"
        if is_called and token.spelling in LETTERS and not is_letter:
            return LETTERS[token.spelling]
        if is_taken:
            return ""
        has_index = is_called or token.spelling.endswith("_")
        return INDEXED.get(token.spelling[:2], "") if has_index else ""

    def _named(self) -> Tree:
        token, following = self.peek(), self.peek(1).text
        if length := self.scope.norm(token.text):
            for mark in _TRANSPOSED:
                if self.ahead(len(mark) + 2) == [token.text, *mark, token.text]:
                    self.index += len(mark) + 2
                    return Tree("^", args=(length, Tree("number", "2")))
        if function := self.function_ahead():
            self.advance()
            if token.spelling == "ψ":
                self.take(*_PRIMES)
            return self._call(function, token, self._subscript(token))
        if self._at_indicator():
            self.refuse(_INDICATOR, token)
        may_be_call = following == "(" and len(token.text) > 2
        if self.scope.is_product(token) and not may_be_call:
            self._split()
        token, following = self.advance(), self.peek().text
        is_letter = len(token.text) == 1 or token.text.partition("_")[0] in GREEK
        is_known = self.scope.knows(token.text) or (self.scope.is_open and is_letter)
        if following == "(" and not is_known:
            self._checked(token.text, token, [])
        is_differential = token.text == "d" and self.peek().kind == "name"
        if is_differential and "d" not in self.scope.declared and not self.function_ahead():
            message = "d is either a differential, to be left out, or the dimension: then write d*"
            self.refuse(f"this can be read in two ways: {message}", token, self.peek())
        with self.blaming(token):
            return self.scope.resolve(token)

    def _at_indicator(self) -> bool:
        """Whether I(0 < v < 1) or the subscript of 1_{(0,1)} comes next."""
        token = self.peek()
        if token.text.startswith("_") and self.peek(-1).text == "1":
            return True
        if token.spelling not in ("I", "χ") or self.peek(1).text not in BRACKETS:
            return False
        return any(text in RELATIONS for text in self.ahead(8))

    def _subscript(self, token: Token) -> list[Tree]:
        """The parameters in K_0, K_ν or W_{a,b}."""
        if token.spelling[:2] not in INDEXED:
            return []
        if index := token.spelling[2:]:
            kind = "number" if index.isdigit() else "name"
            self.tokens.insert(
                self.index, Token(kind, index.lower(), token.start, token.end, index)
            )
        with self._deeper():
            return self._arguments() if self.peek().text == "{" else [self.atom()]

    def _arguments(self) -> list[Tree]:
        closing, found = BRACKETS[self.advance().text], [self.enclosed()]
        while self.take(",", ";"):
            found.append(self.enclosed())
        self.close(closing)
        return found

    def _call(self, name: str, first: Token, parameters: list[Tree]) -> Tree:
        """What follows a function's name: perhaps a power, as in log²v, and then its arguments."""
        with self._deeper():
            exponent = self.atom() if self.take("^") else None
        if exponent and show(exponent) == "-1":
            self.refuse_since(first, two_ways(f"1/{name}(...)", "the inverse function by name"))
        if exponent and name == "exp":
            self.refuse_since(first, "write exp(...) or e^(...)")
        is_unseen = self.ahead(4)[::2] == ["{", "}"] and self.peek(3).text == "^"
        if is_unseen and name != "sqrt" and not parameters:
            # In print, \log{v}^2 is log v².
            del self.tokens[self.index + 2], self.tokens[self.index]
        if self.peek().text in BRACKETS:
            arguments = self._arguments()
        else:
            with self._deeper():
                arguments = [self._bare_argument(name, first)]
        call = self._checked(name, first, parameters + arguments)
        return Tree("^", args=(call, exponent)) if exponent else call

    def _bare_argument(self, name: str, first: Token) -> Tree:
        """The v of `log v`, unless what follows might belong to it too."""
        argument = self.atom()
        doubtful = ["^"] if first.text == "√" else ["^", "/"]
        if argument.op == "number" and first.text != "√":
            doubtful.append("*")
        if argument == ONE and first.text == "√":
            doubtful += ["+", "-"]
        op = self.take(*doubtful)
        if op or (self._at_factor() and not self.function_ahead()):
            rest, op = self._signed(), op or "*"
            outside = Tree(op, args=(Tree("call", name, (argument,)), rest))
            inside = Tree("call", name, (Tree(op, args=(argument, rest)),))
            self.refuse_since(first, two_ways(outside, inside))
        return argument

    def _checked(self, name: str, first: Token, arguments: list[Tree]) -> Tree:
        if name in DERIVED:
            if len(arguments) != 1:
                self.refuse_since(first, f"{name} takes 1 argument(s)")
            with self.blaming(first):
                return written_out(name, arguments[0])
        if name not in ARITY:
            hint = suggestion(name, [*ARITY, *DERIVED])
            self.refuse(f"unknown function {excerpt(first.spelling or name)}; {hint}", first)
        if first.spelling == "γ" or first.text == "lowergamma":
            if len(arguments) != 2:
                self.refuse_since(first, "γ(a, x) is the lower incomplete gamma function")
            arguments = [arguments[0], ZERO, arguments[1]]
        elif name == "gamma" and len(arguments) == 2:
            if first.spelling != "Γ":
                self.refuse_since(first, two_ways("gammainc(a, x)", "gammainc(a, 0, x)"))
            name = "gammainc"
        if name in ("min", "max") and len(arguments) > 2:
            return reduce(lambda left, right: Tree("call", name, (left, right)), arguments)
        if name == "gammainc" and arguments[2:] == [Tree("name", "inf")]:
            arguments = arguments[:2]
        if len(arguments) not in ARITY[name]:
            counts = " or ".join(map(str, ARITY[name]))
            self.refuse_since(first, f"{name} takes {counts} argument(s)")
        return Tree("call", name, tuple(arguments))
