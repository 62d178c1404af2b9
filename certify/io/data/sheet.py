"""A CSV file of data, read a block of lines at a time."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING, Any

from certify.claims.certificate import FilePath
from certify.claims.errors import BadInput
from certify.claims.language.syntax import excerpt
from certify.io.data.layout import Layout, find_separator
from certify.io.data.table import Block, Column, Name, Table, Texts
from certify.io.numerals import Numerals, holds_decimal, is_number, numeric
from certify.io.tables import HEAD_LINES, Record, Records, read_lines

if TYPE_CHECKING:
    from numpy import bytes_
    from numpy.typing import NDArray

    from certify.io.data.table import Floats

MAX_CELLS = 10_000_000
#: The first so many lines show which columns hold numbers.
SAMPLE_LINES = 1000
_BLOCK_CELLS = 50_000
#: NumPy's type for the text of a number. A longer one is read without NumPy.
_NUMERAL = "S32"


class Sheet(Table):
    """`header` says whether there is one, and `names` are the columns that will be asked for."""

    def __init__(self, path: FilePath, header: bool | None, names: Sequence[Name]) -> None:
        self.source, self.unit, self.notes = os.fspath(path), "line", []
        self._lines, self._line = read_lines(path), 1
        head = list(islice(self._lines, SAMPLE_LINES))
        self._separator = find_separator(path, head[:HEAD_LINES])
        records = self._records(head)
        self._layout = Layout(path, self._separator, records)
        titles, top, rows = self._layout.cut(header, names)
        if not rows:
            raise BadInput(f"{path} has no rows below its header")
        if titles := [title for title in titles if any(title.cells)]:
            shown = excerpt(self._separator.join(titles[-1].cells))
            self.notes += [f"Passed over as titles: down to line {titles[-1].line}, {shown}."]
        self.has_header, self._header = top is not None, top.cells if top else []
        self._width = max(len(self._header), self._layout.width)
        self._first = [r for r in records if r.line >= (top.line + 1 if top else rows[0].line)]
        self.columns = self._columns([row.cells for row in rows if not self._repeats(row.cells)])
        #: The first of the empty rows since the last row of data.
        self._gap: Record | None = None
        self._height = 0

    def _columns(self, rows: list[list[str]]) -> list[Column]:
        columns = []
        cells = islice(zip_longest(self._header, *rows, fillvalue=""), self._width)
        for number, (name, *sample) in enumerate(cells, 1):
            # R and pandas write the names of the rows first, below an empty corner.
            row_names = number == 1 and not name and any(self._header)
            columns.append(Column(number, name, _could_be_data(sample) and not row_names, sample))
        used = [i for i, column in enumerate(columns) if column.name or any(column.sample)]
        return columns[used[0] : used[-1] + 1]

    def _repeats(self, cells: list[str]) -> bool:
        """Whether the row is the header again, as where files were joined."""
        return cells == self._header and not any(map(numeric, cells))

    def _records(self, lines: list[str]) -> list[Record]:
        """The rows of these lines, and of more if they end within quotation marks."""
        reader = Records(self.source, chain(lines, self._lines), self._separator, self._line)
        end, records = self._line + len(lines), []
        for record in reader:
            records.append(record)
            if reader.line >= end:
                break
        self._line = reader.line
        return records

    def _chunks(self) -> Iterator[list[str]]:
        while lines := list(islice(self._lines, 1 + _BLOCK_CELLS // self._width)):
            yield lines

    def _count(self, rows: int) -> None:
        self._height += rows
        if self._height * self._width > MAX_CELLS:
            raise BadInput(f"{self.source} has more cells than the limit of {MAX_CELLS:,}")

    def _cross(self, gap: Record) -> None:
        """Go on to the data below an empty row."""
        if len(self.columns) == 1:
            raise BadInput(
                f"{self.source}, line {gap.line} is empty, which in a file of one column may be a "
                "missing value; fill it in, or remove the line"
            )
        if gap.cells and not any(note.startswith("Passed over as empty") for note in self.notes):
            self.notes += [f"Passed over as empty: line {gap.line}, and any other like it."]
        self._gap = None

    def _rows(self, records: list[Record]) -> Iterator[Record]:
        """The rows of data, all equally wide."""
        layout, width = self._layout, self._width
        for record in records:
            line, cells = record
            if layout.is_empty(cells):
                self._gap = self._gap or record
            elif not (layout.is_comment(cells) or self._repeats(cells)):
                if self._gap:
                    self._cross(self._gap)
                if len(cells) == width:
                    yield record
                elif any(cells[width:]):
                    raise BadInput(
                        f"{self.source}, line {line} has more than the table's {width} cell(s); "
                        "a cell that holds the separator needs quotation marks"
                    )
                else:
                    yield Record(line, (cells + [""] * width)[:width])

    def _numerals(self, chosen: Sequence[Column]) -> Numerals:
        others = (c.sample for c in self.others(chosen) if c.numeric)
        return Numerals(self.source, chain.from_iterable(others))

    def _block(
        self, records: list[Record], chosen: Sequence[Column], numerals: Numerals
    ) -> Iterator[Block[Texts]]:
        if rows := list(self._rows(records)):
            self._count(len(rows))
            lines = [row.line for row in rows]
            cells = list(zip(*(row.cells for row in rows), strict=True))
            values = [cells[column.number - 1] for column in chosen]
            labels = [cells[column.number - 1] for column in self.others(chosen)]
            yield Block(lines, numerals.plain(values, list(map(str, chosen)), lines), labels)

    def texts(self, chosen: Sequence[Column]) -> Iterator[Block[Texts]]:
        numerals = self._numerals(chosen)
        yield from self._block(self._first, chosen, numerals)
        for lines in self._chunks():
            yield from self._block(self._records(lines), chosen, numerals)

    def floats(self, chosen: Sequence[Column]) -> Iterator[Block[Floats]]:
        numerals = self._numerals(chosen)
        yield from map(self._rounded, self._block(self._first, chosen, numerals))
        for lines in self._chunks():
            if block := self._clean_block(lines, chosen, numerals):
                yield block
            else:
                yield from map(self._rounded, self._block(self._records(lines), chosen, numerals))

    def _rounded(self, block: Block[Texts]) -> Block[Floats]:
        import numpy as np

        values = np.array([list(map(_float, column)) for column in block.values]).T
        if len(huge := np.argwhere(np.isinf(values))):
            row, column = huge[0]
            shown = excerpt(block.values[column][row])
            raise BadInput(f"{self.source}, line {block.places[row]}: {shown} is too large")
        return Block(block.places, values, block.labels)

    def _clean_block(
        self, lines: list[str], chosen: Sequence[Column], numerals: Numerals
    ) -> Block[Floats] | None:
        """The block as NumPy reads it, if every line is a full row of finite numbers."""
        import numpy as np

        text, spaced = "".join(lines), self._separator == " "
        odd_quotes = '"' in text and (lines[-1].count('"') % 2 or (' "' in text and not spaced))
        if odd_quotes or (spaced and "#" in text) or "\0" in text or self._gap:
            return None
        numbers = {column.number for column in chosen}
        fields = [(str(n), _NUMERAL if n in numbers else "O") for n in range(1, self._width + 1)]
        delimiter = None if spaced else self._separator
        try:
            with warnings.catch_warnings(action="ignore"):  # It warns of lines that are all blank.
                rows: Any = np.loadtxt(
                    lines, fields, comments=None, delimiter=delimiter, quotechar='"', ndmin=1
                )
            if len(rows) != len(lines):
                return None
            cells = np.column_stack([rows[str(column.number)] for column in chosen])
            values = _floats(cells.ravel(), numerals).reshape(cells.shape)
        except ValueError:
            return None
        self._count(len(lines))
        self._line += len(lines)
        others = (rows[str(column.number)].tolist() for column in self.others(chosen))
        labels = [list(map(str.strip, _decoded(column))) for column in others]
        return Block(range(self._line - len(lines), self._line), values, labels)


def _decoded(cells: list[Any]) -> Iterable[str]:
    """NumPy holds the cells of a column of numbers as Latin-1."""
    return (cell.decode("latin-1") for cell in cells) if isinstance(cells[0], bytes) else cells


def _floats(cells: NDArray[bytes_], numerals: Numerals) -> Floats:
    """Raises ValueError unless each is surely a finite number, whatever the rest of the file."""
    import numpy as np

    from certify.io.data import digits

    if cells.view(np.uint8)[cells.itemsize - 1 :: cells.itemsize].any():
        raise ValueError("a cell may have been cut short")
    if (cells.view(np.uint8)[:: cells.itemsize] == ord(" ")).any():
        cells = np.char.lstrip(cells, b" ")
    values = digits.read(cells, numerals.mark)
    if len(rest := cells[unread := np.isnan(values)]):
        usual = b"0123456789+-eE \0" + b"." * (numerals.mark == ".")
        if rest.tobytes().translate(None, usual):
            texts = numerals.settled(list(map(str.strip, _decoded(rest.tolist()))))
            values[unread] = list(map(_float, texts))
        else:
            values[unread] = list(map(float, rest.tolist()))
    if not np.isfinite(values).all():
        raise ValueError("a number is too large")
    return values


def _could_be_data(cells: list[str]) -> bool:
    """Whether a column has a number, or nothing but missing values and numbers with units."""
    filled = [cell for cell in cells if cell]
    damaged = bool(filled) and all(numeric(cell) or holds_decimal(cell) for cell in filled)
    return damaged or any(map(is_number, filled))


def _float(text: str) -> float:
    try:
        return float(Fraction(text) if "/" in text else text)
    except OverflowError:
        return float("inf")
