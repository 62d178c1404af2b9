"""Ranges of integers, as a claim writes those of k and of df."""

import re
from typing import NamedTuple

from certify.claims.errors import BadInput
from certify.claims.language.syntax import excerpt


class Integers(NamedTuple):
    """The integers from `first` to `last`; without end if `last` is None."""

    first: int
    last: int | None

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}..{self.last or ''}"

    def phrase_for(self, name: str) -> str:
        if self.first == self.last:
            return f"{name} = {self.first}"
        return f"{self.first} ≤ {name} ≤ {self.last}" if self.last else f"{name} ≥ {self.first}"

    @property
    def phrase(self) -> str:
        return self.phrase_for("k")

    def every(self, name: str) -> str:
        """As in "every integer `k ≥ 7`"."""
        every = "every integer " + f"`{name}` with " * (self.last is not None)
        return every * (self.first != self.last) + f"`{self.phrase_for(name)}`"


def parse_range(text: str, name: str) -> tuple[int, int | None]:
    """The ends of "7", "7..12" or "7..". None is infinity."""
    found = re.fullmatch(r" *(-?[0-9]{1,40}) *(?:(\.\.) *(?:([0-9]{1,40})|inf)? *)?", text)
    if not found:
        raise BadInput(
            f"{name} must be an integer or a range, as in 7, 7..12 or 7..; got {excerpt(text)}"
        )
    first = int(found[1])
    last = int(found[3]) if found[3] else None if found[2] else first
    if last is not None and last < first:
        raise BadInput(f"the range of {name}, {first}..{last}, is empty")
    return first, last
