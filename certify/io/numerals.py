"""Numbers as spreadsheets spell them: decimal commas, thousands marks and missing values."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from certify.claims.certificate import FilePath
from certify.claims.errors import BadInput
from certify.claims.language.syntax import excerpt

EXPONENT = r"(?:[eE][-+]?[0-9]{1,3})?"
PLAIN = re.compile(
    rf"[-+]?(?:(?:[0-9]{{1,400}}(?:\.[0-9]{{0,400}})?|\.[0-9]{{1,400}}){EXPONENT}"
    r"|[0-9]{1,400}/[1-9][0-9]{0,400})"
)
_GROUPED = r"[-+]?(?:[1-9][0-9]{{0,2}}(?:[{0}' \u00a0\u202f][0-9]{{3}})+|[0-9]*)(?:[{1}][0-9]+)?"
#: For a decimal mark: how a number is then written, and what makes it plain.
_Style = tuple[re.Pattern[str], dict[int, int | None]]
_STYLES: list[_Style] = [
    (
        re.compile(_GROUPED.format(group, mark) + EXPONENT),
        str.maketrans(mark, ".", group + "' \u00a0\u202f"),
    )
    for group, mark in (",.", ".,")
]
_POINT, _COMMA = _STYLES
MISSING = re.compile(r"|n/?a|<na>|nat|[-+]?nan|null|none|#n/a|[-.?–—]", re.I)
_FAILED = re.compile(r"[-+]?inf(inity)?|#.*[!?]", re.I)
_NUMBER = re.compile(
    r"(?!\d+\.\d+\.\d{4}$|\d+/\d+/\d+$)"  # Dates are text.
    r"[-+−–(<>$€£ ]*[.,]?\d[\d.,．'/\s]*(e[-+−]?\d*)?[-%$€£) ]*",
    re.I,
)
_DECORATED = re.compile(r"(^|[\s~≈'])[-+−]?\d*[.,]\d+(?![.\d])")


def is_number(cell: str) -> bool:
    """Whether the cell is written as a number, even if in a way that cannot be read."""
    return bool(_NUMBER.fullmatch(cell))


def numeric(cell: str) -> bool:
    """Whether the cell is a number, or a word such as NA or #DIV/0! that stands in for one."""
    return bool(cell and (is_number(cell) or MISSING.fullmatch(cell) or _FAILED.fullmatch(cell)))


def holds_decimal(cell: str) -> bool:
    """Whether the cell may be a number with words beside it.

    >>> holds_decimal("about 1.5"), holds_decimal("2.5 kg"), holds_decimal("PM2.5")
    (True, True, False)
    """
    return bool(_DECORATED.search(cell))


def unreadable(cell: str) -> str:
    """Why a cell of data cannot be used."""
    if not MISSING.fullmatch(cell):
        return f"{excerpt(cell)} is not a number"
    shown = excerpt(cell) if cell else "the cell is empty"
    return f"a value is missing ({shown}); fill it in, or remove the row"


def _fitting(cell: str) -> list[_Style]:
    """The styles in which the cell is a number."""
    if PLAIN.fullmatch(cell):
        return _STYLES if "." not in cell or _COMMA[0].fullmatch(cell) else [_POINT]
    return [s for s in _STYLES if s[0].fullmatch(cell) and PLAIN.fullmatch(cell.translate(s[1]))]


class Numerals:
    """Reads the numbers of one file, a block at a time. One decimal mark must fit them all.

    `others` are cells of the file's unused columns, which may show what 1,234 or 1.234 means.
    """

    def __init__(self, path: FilePath, others: Iterable[str]) -> None:
        self._path, self._styles = path, _STYLES
        shown = [styles[0] for styles in map(_fitting, others) if len(styles) == 1]
        self._elsewhere = [style for style in _STYLES if style in shown]

    @property
    def mark(self) -> str | None:
        """The decimal mark, once the numbers have shown it."""
        if len(self._styles) != 1:
            return None
        return "." if _POINT in self._styles else ","

    def settled(self, cells: Sequence[str]) -> list[str]:
        """The plain form of decimals with the known mark. Otherwise it raises ValueError."""
        if self.mark:
            pattern, table = self._styles[0]
            plain = [cell.translate(table) for cell in cells]
            if all(map(pattern.fullmatch, cells)) and all(map(PLAIN.fullmatch, plain)):
                return plain
        raise ValueError("these cells must be read one by one")

    def plain(
        self, columns: Sequence[Sequence[str]], names: Sequence[str], lines: Sequence[int]
    ) -> Sequence[Sequence[str]]:
        """The same numbers with decimal points and no grouping, which `Fraction` reads exactly."""
        takes_points = _POINT in self._styles and _COMMA not in self._elsewhere
        if takes_points and all(all(map(PLAIN.fullmatch, column)) for column in columns):
            if any("." in cell for column in columns for cell in column):
                self._styles = [_POINT]
            return columns
        columns = [[cell.replace("−", "-") for cell in column] for column in columns]
        with suppress(ValueError):
            return list(map(self.settled, columns))
        #: For each mark, the first cell that has it.
        marked: dict[str, str] = {}
        for line, row in zip(lines, zip(*columns, strict=True), strict=True):
            for name, cell in zip(names, row, strict=True):
                where, fits = f"{self._path}, line {line}, {name}", _fitting(cell)
                if not fits:
                    raise BadInput(f"{where}: {unreadable(cell)}")
                self._styles = [style for style in self._styles if style in fits]
                if not self._styles:
                    raise BadInput(
                        f"{where}: {excerpt(cell)} has a decimal mark other than that of the "
                        "numbers above"
                    )
                for mark in ",.":
                    if mark in cell and mark not in marked:
                        marked[mark] = f"{where}: {excerpt(cell)}"
        if len(self._styles) > 1 and marked:
            self._settle(marked)
        return [[cell.translate(self._styles[0][1]) for cell in column] for column in columns]

    def _settle(self, marked: dict[str, str]) -> None:
        """Choose a style when every number so far, like 1,234, fits both."""
        if "," in marked:
            if len(self._elsewhere) != 1:
                raise BadInput(
                    f"{marked[',']} may have a decimal comma or a thousands mark; write a decimal "
                    "point, or no mark"
                )
            self._styles = self._elsewhere
        elif _COMMA in self._elsewhere:
            raise BadInput(
                f"{marked['.']} may have a decimal point or a thousands mark, since other columns "
                "have decimal commas; write a decimal comma, or no mark"
            )
        else:
            self._styles = [_POINT]
