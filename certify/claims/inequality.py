"""A claim that an inequality in one variable, or a chain of them, holds on an interval."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from certify.claims.certificate import require_keys
from certify.claims.errors import BadInput
from certify.claims.language.ranges import Bound, Range
from certify.claims.language.syntax import Parser, Tree, excerpt, names, number_text, parse, show

_CONSTANTS = {"pi", "e"}
_MAX_SUBJECT = 120


class Inequality(NamedTuple):
    """sides[i] relations[i] sides[i+1], for each i and each value of the variable in `on`."""

    sides: tuple[Tree, ...]
    relations: tuple[str, ...]
    on: Range
    k: Fraction | None

    @property
    def kind(self) -> str:
        return "inequality"

    @property
    def text(self) -> str:
        rest = zip(self.relations, self.sides[1:], strict=True)
        return show(self.sides[0]) + "".join(f" {relation} {show(side)}" for relation, side in rest)

    @property
    def scope(self) -> Mapping[str, Fraction]:
        return {} if self.k is None else {"k": self.k}

    @property
    def subject(self) -> str:
        text = self.text
        text = text if len(text) <= _MAX_SUBJECT else f"{text[:80]} ... {text[-30:]}"
        return f"{text} for {self.on}" + ("" if self.k is None else f", k = {number_text(self.k)}")

    def fields(self) -> dict[str, str]:
        k = {} if self.k is None else {"k": number_text(self.k)}
        return {"kind": self.kind, "inequality": self.text, "on": str(self.on), **k}

    def statement(self, verdict: str, finding: str) -> str:
        given = "" if self.k is None else f"Let `k = {number_text(self.k)}`. "
        scope = f"every real `{self.on.name}` with `{self.on}`"
        if verdict == "proved":
            return f"{given}For {scope}, `{self.text}`. {finding}".rstrip()
        return f"{given}The claim that `{self.text}` for {scope} is false: {finding}."


def parse_interval(text: str) -> Range:
    """Read "x=0..1", whose finite ends are closed, or bounds such as "0 < x <= 1" or "x > 0".

    >>> print(parse_interval("x=-inf..pi"), "|", parse_interval("1 >= t > 0"))
    x <= pi | 0 < t <= 1
    """
    text = text.replace("∞", "inf")
    if found := re.fullmatch(r"(?s)([^=<>]*)=([^=]*?)(?<!\.)\.\.(?!\.)([^=]*)", text):
        name, lower, upper = (part.strip() for part in found.groups())
        sides, relations = [parse(lower or "-inf"), parse(name), parse(upper or "inf")], ["<="] * 2
    elif re.search("[<>≤≥]", text):
        sides, relations = _chain(text)
    else:
        sides, relations = [], []
    if relations and relations[0][0] == ">":
        sides, relations = sides[::-1], [r.replace(">", "<") for r in reversed(relations)]
    if len(sides) == 2 and _is_variable(sides[0]) and names(sides[1]) <= {"k", "inf", *_CONSTANTS}:
        sides, relations = [parse("-inf"), *sides], ["<", *relations]
    elif len(sides) == 2:
        sides, relations = [*sides, parse("inf")], [*relations, "<"]
    if len(sides) != 3 or not _is_variable(sides[1]) or any(r[0] != "<" for r in relations):
        raise BadInput(f"write the interval as x=0..inf or as 0 < x <= 1, not {excerpt(text)}")
    ends = zip(sides[::2], relations, ("-inf", "inf"), strict=True)
    bounds = [None if show(end) == far else Bound(end, r == "<") for end, r, far in ends]
    if any(bound and "inf" in names(bound.value) for bound in bounds):
        raise BadInput(f"in {excerpt(text)}, only the lower end may be -inf and the upper end inf")
    return Range(sides[1].text, *bounds)


def _is_variable(tree: Tree) -> bool:
    return tree.op == "name" and tree.text not in ("inf", *_CONSTANTS)


def _chain(text: str) -> tuple[list[Tree], list[str]]:
    parser = Parser(text)
    sides, relations = parser.chain()
    if not relations and parser.peek() in ("", "=", "!"):
        parser.fail("one of <=, <, >= and >")
    parser.finish()
    return sides, relations


def parse_inequality(text: str, on: str, k: str | None = None) -> Inequality:
    (sides, relations), interval = _chain(text), parse_interval(on)
    ends = interval.lower, interval.upper
    used = set().union(*map(names, sides), *(names(end.value) for end in ends if end))
    if interval.name == "k" and k is not None:
        raise BadInput("k cannot be both the variable and a constant")
    if "k" in used and interval.name != "k" and k is None:
        raise BadInput("the inequality uses k, so give it a value, as in -k 5")
    if k is None:
        return Inequality(tuple(sides), tuple(relations), interval, None)
    from certify.claims.language.meaning import rational

    return Inequality(tuple(sides), tuple(relations), interval, rational(k))


def read(fields: Mapping[str, str]) -> Inequality:
    require_keys(fields, "the claim", ("kind", "inequality", "on"), ("k",))
    return parse_inequality(fields["inequality"], fields["on"], fields.get("k"))
