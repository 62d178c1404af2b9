"""Open a table of data, and read the chosen columns with the others kept beside them."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from certify.claims.certificate import FilePath
from certify.claims.errors import BadInput
from certify.claims.language.syntax import excerpt
from certify.io.data.sheet import Sheet
from certify.io.data.table import Block, Column, Name, Offer, Table, Unsettled
from certify.io.files import is_same

if TYPE_CHECKING:
    from certify.io.data.table import Floats

_V = TypeVar("_V")
#: In labels that each follow a line end, one that names a summary.
_SUMMARY = re.compile(
    r"\n[^\w\n]*(?:(?:grand|sub|overall|column|weighted|pooled)[ -]?)?"
    r"(?:totals?|sum|mean|average|avg|median|overall|variance|st(?:an)?d(?:ard)?\.?(?: ?dev\w*)?"
    r"|stdev|st(?:an)?d(?:ard)?\.? ?err\w*|summe|gesamt|mittelwert|moyenne)"
    r"(?: ?\(.*\))?[^\w\n]*(?=\n)"
)
#: These are also names and codes, as of South Dakota, and so are doubted only in the last row.
_LAST_SUMMARY = re.compile(r"s\.?[de]\.?|sem|var|min(imum)?|max(imum)?|count|all", re.I)


def open_table(data: Any, header: bool | None = None, names: Sequence[Name] = ()) -> Table:
    """The table in a file, or in memory. `names` are the columns that will be asked for."""
    if isinstance(data, str | os.PathLike):
        return Sheet(data, header, names)
    if header is not None:
        raise BadInput("header is an option for files; these data are already in memory")
    from certify.io.data.frame import Frame

    return Frame(data)


def protect(inputs: Iterable[object], output: FilePath | None) -> None:
    """Refuse an output that is one of the input files, under whatever name."""
    for path in inputs:
        if output is not None and is_same(path, output):
            raise BadInput(f"{output} is the input file {path}; choose another name for the output")


class Labels:
    """The columns that are not data, which go from the input to the output unchanged."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.names = [column.name for column in columns]
        #: Each block's height and cells. As one text they take a fifth of the memory of strings.
        self._blocks: list[tuple[int, str]] = []

    def add(self, height: int, cells: Sequence[Sequence[str]]) -> None:
        self._blocks.append((height, json.dumps(cells)))

    def blocks(self) -> Iterator[tuple[slice, list[list[str]]]]:
        """Consecutive rows, with their cells in each column."""
        start = 0
        for height, cells in self._blocks:
            yield slice(start, start + height), json.loads(cells)
            start += height

    def rows(self) -> list[tuple[str, ...]]:
        """Each row's labels. It is empty if there is no such column."""
        return [row for _, cells in self.blocks() for row in zip(*cells, strict=True)]


class Reading:
    """One pass through the chosen columns. With `all_rows`, no row is taken for a summary."""

    def __init__(self, table: Table, chosen: Sequence[Column], all_rows: bool = False) -> None:
        self._table, self._chosen = table, chosen
        others = table.others(chosen)
        self.labels = Labels(others)
        #: The line or the position of each row that has been read, a block at a time.
        self._places: list[Sequence[int]] = []
        # A row's name is in the first of the other columns, or in the first that holds words.
        worded = [i for i, c in enumerate(others) if not any(map(str.isdigit, c.sample[:1]))]
        self._naming = sorted({0, *worded[:1]}) if others and not all_rows else []

    def _summary(self, place: int, label: str) -> Unsettled:
        return Unsettled(
            f"{self._table.source}, {self._table.unit} {place}: the row {excerpt(label)} looks "
            "like a summary of the others; remove it",
            [Offer("If every row is data", {"all_rows": True})],
        )

    def _checked(self, blocks: Iterator[Block[_V]]) -> Iterator[Block[_V]]:
        hashed, block = False, None
        for block in blocks:
            for i in self._naming:
                cells = block.labels[i]
                text = "\n".join(["", *cells, ""]).lower()
                if _SUMMARY.search(text):
                    for place, cell in zip(block.places, cells, strict=True):
                        if _SUMMARY.match(f"\n{cell.lower()}\n"):
                            raise self._summary(place, cell)
                hashed = hashed or "\n# " in text
            self.labels.add(len(block.places), block.labels)
            self._places.append(block.places)
            yield block
        if block is None:
            raise BadInput(f"{self._table.source} has no rows below its header")
        for i in self._naming:
            if _LAST_SUMMARY.fullmatch(block.labels[i][-1]):
                raise self._summary(block.places[-1], block.labels[i][-1])
        if hashed:
            self._table.notes.append("A full row whose label starts with # was read as data.")

    def place(self, row: int) -> str:
        """Where a row that has been read is, for a message."""
        found = next(islice(chain.from_iterable(self._places), row, None))
        return f"{self._table.source}, {self._table.unit} {found}"

    def floats(self) -> Floats:
        """An array with one column for each that was chosen."""
        import numpy as np

        found = bytearray()  # It grows in place, where to join the blocks would hold all twice.
        for block in self._checked(self._table.floats(self._chosen)):
            found += block.values.tobytes()
        return np.frombuffer(found).reshape(-1, len(self._chosen))

    def texts(self) -> Iterator[tuple[int, str]]:
        """Each number as exact text, row by row, with the line or position of its row."""
        for places, values, _ in self._checked(self._table.texts(self._chosen)):
            for place, *row in zip(places, *values, strict=True):
                for text in row:
                    yield place, text
