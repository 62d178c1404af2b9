"""The range of a parameter or of a variable."""

from typing import NamedTuple

from certify.claims.language.syntax import Tree, show

MAX_PARAMETERS = 8


class Bound(NamedTuple):
    value: Tree
    open: bool


class Range(NamedTuple):
    """The values of one parameter. An end may use k and earlier parameters; None is infinite."""

    name: str
    lower: Bound | None
    upper: Bound | None

    def __str__(self) -> str:
        lower, upper = self.lower, self.upper
        if lower and not upper:
            return f"{self.name} {'>' if lower.open else '>='} {show(lower.value)}"
        left = f"{show(lower.value)} {'<' if lower.open else '<='} " if lower else ""
        right = f" {'<' if upper.open else '<='} {show(upper.value)}" if upper else ""
        return left + self.name + right if upper else f"-inf < {self.name} < inf"
