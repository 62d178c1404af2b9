"""One piece of mathematics in marked text.

Between backticks stands a formula, or a chain of inequalities, in the input language; or else
notation. Between dollar signs stands notation, which may hold formulas between backticks.
Notation is mathematics as it is typed in Unicode, such as ‖x‖²/2 or ∫_0^∞ e^(-st) dt. In it,
frac[a][b] is a built-up fraction, "words" are text, and two spaces are a wide one.
"""

import re

from certify.claims.errors import BadInput
from certify.claims.language.syntax import Parser, Tree
from certify.reports.typesetting.formulas import BREAK, GREEK, Box, formula, number, row

_DOWN = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙ₊₋", "0123456789ijn+-", strict=True))
_UP = dict(zip("²³ʲⁿ⁺⁻", "23jn+-", strict=True))
_RELATIONS = {
    "≤": r"\leq ", "≥": r"\geq ", "<=": r"\leq ", ">=": r"\geq ", "≠": r"\neq ", "→": r"\to ",
    "∝": r"\propto ", "∈": r"\in ", "∉": r"\notin ", "∪": r"\cup ", "×": r"\times ", "−": "-",
    "<": "< ", ">": "> ",
}  # fmt: skip
#: The characters that stand for mathematics wherever they occur.
SYMBOLS = {
    **{letter: f"\\{name} " for letter, name in GREEK.items()},
    **{c: f"_{{{plain}}}" for c, plain in _DOWN.items()},
    **{c: f"^{{{plain}}}" for c, plain in _UP.items()},
    **_RELATIONS,
    "Δ": r"\Delta ", "Γ": r"\Gamma ", "Σ": r"\Sigma ", "Λ": r"\Lambda ", "Π": r"\Pi ",
    "√": r"\surd ", "∇": r"\nabla ", "∞": r"\infty ", "‖": r"\|", "·": r"\cdot ", "′": "'",
    "″": "''", "∫": r"\int ", "∑": r"\sum ", "∂": r"\partial ", "±": r"\pm ", "|": "|",
}  # fmt: skip
_OPERATORS = ("exp", "log", "max", "min", "sup")
_IN_NOTATION = {
    **SYMBOLS,
    **{word: f"\\{word} " for word in _OPERATORS},
    "·": r"\,", "~": r"\sim ", " | ": r"\mid ", "  ": r"\quad ", "₁F₁": "{}_1F_1",
    "₂F₁": "{}_2F_1", " d": r"\,d", ", ": f", {BREAK}",
}  # fmt: skip
_GROUP = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
#: An interval as an index, such as _((0,1]), need not be balanced.
_INTERVAL = r"\(([(\[][^()\[\]]*,[^()\[\]]*[)\]])\)"
_FRACTION = r"frac\[([^\]]*)\]\[([^\]]*)\]"
_TOKEN = re.compile(
    rf'`[^`]*`|"[^"]*"|{_FRACTION}|[_^√](?:{_INTERVAL}|{_GROUP}|.)|[₁₂]F₁| \| |  |, | d(?=[a-z]\b)'
    rf"|[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?|[{''.join(_DOWN)}]+|[{''.join(_UP)}]+"
    rf"|{'|'.join(_OPERATORS)}|."
)


def chain(text: str) -> tuple[list[Tree], list[str]] | None:
    """The sides and relations, if the text is in the input language."""
    if not text.isascii() or text != text.lower():
        return None
    try:
        parser = Parser(text)
        found = parser.chain()
        parser.finish()
    except BadInput:
        return None
    return found


def latex(span: str, display: bool = False) -> Box:
    r"""A span, with its marks, in mathematics mode.

    >>> print(latex("$Δ√m ≤ `1/2`·G₁²$").tex)
    \Delta \sqrt{m} \leq  1/2\,G_{1}^{2}
    """
    body = span.strip("$") if span[0] == "$" else span[1:-1]
    if span[0] == "$" or not (found := chain(body)):
        return _notation(body, display)
    (first, *others), relations = found
    parts = [formula(first, display)]
    for relation, side in zip(relations, others, strict=True):
        parts += [Box(f" {_RELATIONS[relation]}", 3), formula(side, display)]
    return row(*parts)


def _notation(text: str, display: bool) -> Box:
    """Parentheses around a built-up fraction grow with it."""
    boxes: list[Box] = []
    opened: list[int] = []
    for found in _TOKEN.finditer(text):
        boxes.append(_token(found, display))
        if found[0] in ("(", "["):
            opened.append(len(boxes) - 1)
        elif found[0] in (")", "]") and opened:
            start = opened.pop()
            if display and any(box.tall for box in boxes[start:]):
                boxes[start], boxes[-1] = row(r"\biggl", boxes[start]), row(r"\biggr", boxes[-1])
    return row(*boxes)


def _token(found: re.Match[str], display: bool) -> Box:
    text = found[0]
    if text[0] == "`":
        return latex(text, display)
    if text[0] == '"':
        font = "mathrm" if len(text) == 3 else "textrm"  # One letter stays upright in a theorem.
        return Box(rf"\{font}{{{text[1:-1]}}}", len(text))
    if found[1]:
        top, bottom = _notation(found[1], display), _notation(found[2], display)
        return Box(rf"\frac{{{top.tex}}}{{{bottom.tex}}}", max(top.width, bottom.width), True)
    if text[0] in "_^√" and len(text) > 1:
        inner = _notation(text[2:-1] if len(text) > 2 else text[1], False)
        command = r"\sqrt" if text[0] == "√" else text[0]
        return Box(f"{command}{{{inner.tex}}}", inner.width)
    if text in _IN_NOTATION:
        return Box(_IN_NOTATION[text], 2 if text in _RELATIONS else len(text))
    for mark, plain in (("_", _DOWN), ("^", _UP)):
        if text[0] in plain:
            return Box(f"{mark}{{{''.join(plain[c] for c in text)}}}", len(text))
    if text[0].isdigit():
        return number(text)
    return Box(f"\\{text}" if text in "{}#%&" else text, 0.4 if text == " " else 1.1)


def plain(span: str) -> str:
    """A span as text.

    >>> plain("$frac[a + b][2] ≤ `x`$")
    '(a + b)/2 ≤ x'
    """

    def quotient(found: re.Match[str]) -> str:
        return "/".join(part if part.isalnum() else f"({part})" for part in found.groups())

    text = re.sub(_FRACTION, quotient, re.sub('[$`"]', "", span))
    text = re.sub(rf"_(?:{_INTERVAL}|\(([0-9]+)\))", r"_\1\2", text)
    return text.replace("<=", "≤").replace(">=", "≥").replace("+-", "-")


def letters(span: str) -> set[str]:
    """The small letters of the notation in a span, by the names that a parameter would have.

    >>> sorted(letters("$ψ(t₁) ≤ log `a`$"))
    ['psi', 't1']
    """
    bare = re.sub(rf'`[^`]*`|"[^"]*"|frac|(?<= )d(?=[a-z]\b)|{"|".join(_OPERATORS)}', " ", span)
    found = re.findall(f"([a-z{''.join(GREEK)}])([₀-₉]*)", bare)
    return {GREEK.get(c, c) + "".join(_DOWN[d] for d in index) for c, index in found}
