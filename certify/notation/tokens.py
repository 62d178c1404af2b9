"""Plain text, Unicode and LaTeX, cut into one kind of token. Each remembers where it was typed."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from certify.claims.errors import BadInput
from certify.claims.language.syntax import MAX_LENGTH, excerpt
from certify.notation.messages import pointing

_SPELLED = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi
    rho sigma tau upsilon phi chi psi omega"""
GREEK = dict(zip(_SPELLED.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_LETTER_NAMES = {letter: name for name, letter in GREEK.items()}
_SIGNS = {
    "-": "− – ‐ ‑",
    "*": r"· × ⋅ ∗ ∙ \cdot \times \ast",
    "/": r"÷ ⁄ ∕ \div",
    "^": "**",
    "<": r"\lt",
    ">": r"\gt",
    "<=": r"≤ ⩽ ≦ \le \leq \leqslant",
    ">=": r"≥ ⩾ ≧ \ge \geq \geqslant",
    "‖": r"∥ \| \Vert \lVert \rVert",
    "|": r"∣ \vert \lvert \rvert",
    "∝": r"\propto",
    "√": r"\sqrt",
    "∈": r"\in",
    "{": r"\{ \lbrace",
    "}": r"\} \rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\frac": r"\frac \tfrac \dfrac \cfrac \nicefrac",
    r"\over": r"\over",
}
_SIGN_OF = {typed: sign for sign, spellings in _SIGNS.items() for typed in spellings.split()}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᐟⁿᵃᵇᶜᵈᵏᵖʳˢᵗᵘᵛˣ"
_LEVELLED = str.maketrans(_RAISED + "₀₁₂₃₄₅₆₇₈₉", "0123456789+-()/nabcdkprstuvx" + "0123456789")
_FONT = (
    r"\\(?:math(?:rm|it|bf|sf)|text(?:rm|it)?|mbox|operatorname|boldsymbol|bm|rm|bf)(?![A-Za-z])"
)
#: Tokens that begin with a backslash, or with a character beyond ASCII.
_PRINTED = rf"""{_FONT}\s*\{{(?P<styled>[\w\\ –-]{{1,40}}|hyper-g/n)\}}
    |(?P<spacing>[\u200b\u2061\u2062]+|{_FONT}|\\[,;:!\s()\[\]]
        |\\(?:left|right|[Bb]igg?[lr]?|q?quad|(?:display|text)style)(?![A-Za-z]))
    |(?P<raised>[{_RAISED}]+)
    |(?P<fraction>[¼-¾⅐-⅞])
    |(?P<infinity>∞|\\infty)
    |(?P<command>{"|".join(re.escape(s) + "(?![A-Za-z])" for s in _SIGN_OF if s[1:].isalpha())}
        |\\[|{{}}])
    |(?P<letter>(?:\\[A-Za-z]+|[Α-Ωα-ω])(?:_\{{[A-Za-z0-9]+\}}|_[0-9]+|_[A-Za-z]|[₀-₉]+)?)"""
#: All other tokens. Most texts have only these, and are spared the time to compile the rest.
_PLAIN = r"""(?P<blank>[\s$]+)
    |(?P<hyper>(?:\{\})?(?:_\{?[12]\}?|[₁₂])F(?:_1|_\{1\}|₁)|[12]F1(?=\())
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?:[-+]?|−)[0-9]+)?)
    |(?P<word>[A-Za-z_][A-Za-z_0-9]*(?:(?<=_)\{[A-Za-z0-9]+\}|[₀-₉]+)?|[₀-₉]+)
    |(?P<sign>\*\*|[<>]=|.)"""


class Token(NamedTuple):
    """`kind` is "number", "name", "sign" or "end". `text` is in the claim language's spelling."""

    kind: str
    text: str
    start: int
    end: int
    #: A name with its letter case kept, and with a Greek letter if it was typed as one.
    spelling: str = ""


def _plain_letter(character: str) -> str:
    """θ for 𝜃, which is what a PDF gives. Raised and lowered characters stay as they are."""
    if character.isalpha() and unicodedata.decomposition(character).startswith(
        ("<font", "<compat")
    ):
        plain = unicodedata.normalize("NFKC", character)
        return plain if len(plain) == 1 else character
    return character


def _name(typed: str, start: int, end: int) -> Token:
    if not typed.isascii():
        typed = re.sub("(?=[₀-₉])", "_", typed, count=1).translate(_LEVELLED)
    stem, bar, index = typed.replace("{", "").replace("}", "").partition("_")
    if stem.startswith("\\"):
        stem = stem[1:]
        if letter := GREEK.get(stem.lower().removeprefix("var")):
            stem = letter.upper() if stem[0].isupper() else letter
    text = _LETTER_NAMES.get(stem.lower(), stem) + bar + index
    return Token("name", text.lower(), start, end, stem + bar + index)


def _scan(text: str, start: int, end: int) -> Iterator[Token]:
    pattern = _PLAIN if text.isascii() and "\\" not in text else f"{_PRINTED}|{_PLAIN}"
    for found in re.compile(pattern, re.VERBOSE | re.DOTALL).finditer(text, start, end):
        kind, typed, (left, right) = found.lastgroup, found[0], found.span()
        if kind == "styled":
            yield from _scan(text, *found.span(kind))
        elif kind in ("raised", "fraction"):
            if kind == "raised":
                inner = f"^{{{typed.translate(_LEVELLED)}}}"
            else:
                inner = r"\frac{{{}}}{{{}}}".format(
                    *unicodedata.normalize("NFKC", typed).split("⁄")
                )
            yield from (t._replace(start=left, end=right) for t in _scan(inner, 0, len(inner)))
        elif kind == "hyper":
            name = "hyp2f1" if "2" in typed.translate(_LEVELLED) else "hyp1f1"
            yield _name(name, left, right)
        elif kind == "number":
            yield Token("number", typed.lower().replace("−", "-"), left, right)
        elif kind in ("letter", "word", "infinity"):
            yield _name("inf" if kind == "infinity" else typed, left, right)
        elif kind not in ("blank", "spacing"):
            yield Token("sign", _SIGN_OF.get(typed, typed), left, right)


class Cursor:
    """A place among the tokens of a text, or of the part of it from `start` to `end`."""

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        if len(text) > MAX_LENGTH:
            raise BadInput(f"the text is longer than the limit of {MAX_LENGTH} characters")
        end = len(text) if end is None else end
        plain = text if text.isascii() else "".join(map(_plain_letter, text))
        self.text = text
        self.tokens = [*_scan(plain, start, end), Token("end", "", end, end)]
        self.index = 0

    def peek(self, ahead: int = 0) -> Token:
        """A place before the first token, or after the last, gives that token."""
        index = self.index + ahead
        return self.tokens[0 if index < 0 else index if index < len(self.tokens) else -1]

    def ahead(self, count: int) -> list[str]:
        return [token.text for token in self.tokens[self.index : self.index + count]]

    def advance(self) -> Token:
        token = self.peek()
        self.index += 1
        return token

    def take(self, *wanted: str) -> str:
        """Consume and return the next token's text if it is one of `wanted`; else return ""."""
        return self.advance().text if self.peek().text in wanted else ""

    def touches(self, ahead: int = 0) -> bool:
        """Whether no space comes before the token."""
        return self.peek(ahead - 1).end == self.peek(ahead).start

    def refuse(self, message: str, first: Token, last: Token | None = None) -> NoReturn:
        raise pointing(message, self.text, first.start, (last or first).end)

    def refuse_since(self, first: Token, message: str) -> NoReturn:
        """Point at all that has been read, from `first` on."""
        self.refuse(message, first, self.peek(-1))

    def expected(self, what: str) -> NoReturn:
        token = self.peek()
        typed = excerpt(self.text[token.start : token.end])
        found = "but the text ends" if token.kind == "end" else f"not {typed}"
        self.refuse(f"expected {what}, {found}", token)

    def finish(self) -> None:
        if self.peek().kind != "end":
            self.expected("an operator, such as * for a product")
