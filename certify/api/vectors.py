"""The vectors that `estimate` shrinks: which numbers of a table they are, and how they are cut."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from certify.claims.errors import BadInput
from certify.io.data import digits
from certify.io.data.reading import Labels, Reading, open_table
from certify.io.data.table import Column, Name, Table, listed
from certify.io.numerals import PLAIN
from certify.io.tables import written
from certify.prover.normal.geometry import Floats
from certify.prover.normal.posterior import REACH

#: What one vector is.
Cut = Literal["row", "column", "whole"]


class Shape(NamedTuple):
    """How a table of numbers is cut into vectors, and what goes back beside them in the output."""

    cut: Cut
    height: int
    #: The names of the columns of data; empty if there is no header.
    names: list[str]
    width: int
    labels: Labels
    #: What the reader passed over.
    notes: list[str]

    @property
    def k(self) -> int:
        sizes = {"row": self.width, "column": self.height, "whole": self.height * self.width}
        return sizes[self.cut]

    def __str__(self) -> str:
        if self.cut == "row":
            return f"each of the {self.height} rows is one vector with k = {self.k}"
        if self.cut == "column":
            return f"each of the {self.width} columns is one vector with k = {self.k}"
        if 1 in (self.height, self.width):
            line = "column" if self.width == 1 else "row"
            return f"the one {line} is one vector with k = {self.k}"
        return f"all {self.height} rows of {self.width} numbers are one vector with k = {self.k}"

    def vectors(self, table: Floats) -> Floats:
        """A view of the table, with one vector in each row."""
        return table.T if self.cut == "column" else table.reshape(-1, self.k)

    def table(self, vectors: Floats) -> Floats:
        """The inverse of `vectors`."""
        return vectors.T if self.cut == "column" else vectors.reshape(-1, self.width)

    def csv(self, table: Floats, deviations: Floats | None) -> Iterator[str]:
        """The labels and then the numbers to 12 significant digits, some lines at a time."""
        names = [*self.labels.names, *self.names]
        if deviations is not None:
            names += [f"{name}_" * (self.width > 1) + "posterior_sd" for name in self.names]
        if self.names:
            yield ",".join(written(names)) + "\n"
        for rows, labels in self.labels.blocks():
            parts = [table[rows]] if deviations is None else [table[rows], deviations[rows]]
            text = digits.lines(np.hstack(parts))
            if labels:
                cells = zip(*map(written, labels), text[:-1].split("\n"), strict=True)
                text = "\n".join(map(",".join, cells)) + "\n"
            yield text


class StandardErrors(NamedTuple):
    values: Floats
    #: The columns that are copied to the output, and the place of this one among them.
    labels: Labels
    place: int

    def variances(self) -> list[Fraction]:
        """Their exact squares. A cell that is spelled in another way stands for its float."""
        rows = zip(self.labels.rows(), self.values.tolist(), strict=True)
        return [_exact(row[self.place].replace(",", "."), value) ** 2 for row, value in rows]


def _exact(text: str, value: float) -> Fraction:
    if PLAIN.fullmatch(text) and float(exact := Fraction(text)) == value:
        return exact
    return Fraction(repr(value))


def _cut(height: int, width: int, k: int | None, by_rows: bool) -> Cut:
    """Only in a bare matrix whose columns were not named can k choose the cut."""
    if width == 1 or height == 1:
        if k not in (None, height * width):
            raise BadInput(f"k is {k}, but the data are one vector of {height * width} numbers")
        return "whole"
    if by_rows and k not in (None, width):
        raise BadInput(f"k is {k}, but each row of the columns named has {width} numbers")
    if by_rows or k == width or (k is None and width >= 3):
        return "row"
    if k == height:
        return "column"
    if k == height * width:
        return "whole"
    ways = {width: "each row is a vector", height: "each column is a vector"}
    ways[height * width] = "the whole table is one vector"
    raise BadInput(
        f"the data are {height} rows of {width} numbers: name one column with --column, or give "
        + ", ".join(f"-k {size} if {way}" for size, way in ways.items() if size >= 3)
    )


def _chosen(table: Table, column: Name | None, columns: str | list[Name] | None) -> list[Column]:
    if column is not None:
        return [table.column(column)]
    if columns is not None:
        return table.several(columns)
    if len(table.numeric) == 1 or (table.is_matrix and not table.copied):
        return table.numeric
    raise table.unnamed(by_rows=not table.copied)


def _standard_errors(reading: Reading, values: Floats, place: int) -> StandardErrors:
    if len(bad := np.flatnonzero((values < 1 / REACH) | (values > REACH))):
        raise BadInput(
            f"{reading.place(int(bad[0]))}: a standard error must be positive, from {1 / REACH:g} "
            f"to {REACH:g}, and this is {values[bad[0]]:g}"
        )
    return StandardErrors(values, reading.labels, place)


def read_vectors(
    data: Any,
    k: int | None,
    column: Name | None,
    columns: str | Iterable[Name] | None,
    se_column: Name | None,
    header: bool | None,
    all_rows: bool,
) -> tuple[Floats, Shape, StandardErrors | None]:
    """The numbers as the table has them, how they make vectors, and any standard errors."""
    if columns is not None and se_column is not None:
        raise BadInput("--se-column is for one vector down a column; for rows, use --covariance")
    if column is not None and columns is not None:
        raise BadInput("give either one column or several columns, not both")
    several = columns if columns is None or isinstance(columns, str) else listed(columns)
    asked = listed(several or []) if column is None else [column]
    table = open_table(data, header, asked if se_column is None else [*asked, se_column])
    table.copied = None if se_column is None else table.column(se_column)
    chosen = _chosen(table, column, several)
    if columns is not None and len(chosen) == 1:
        raise BadInput(
            f"with only {chosen[0]}, each row would be a vector with k = 1; for one vector down "
            "that column, use --column"
        )
    if table.copied in chosen:
        raise BadInput(f"{chosen[0]} cannot be both the data and their standard errors")
    reading = Reading(table, [*chosen, table.copied] if table.copied else chosen, all_rows)
    values, errors = reading.floats(), None
    if table.copied:
        place = table.others(chosen).index(table.copied)
        values, errors = values[:, :1], _standard_errors(reading, values[:, 1], place)
    height, width = values.shape
    names = [c.name for c in chosen] if table.has_header else []
    cut = _cut(height, width, k, by_rows=columns is not None)
    return values, Shape(cut, height, names, width, reading.labels, table.notes), errors
