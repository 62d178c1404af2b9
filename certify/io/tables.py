"""What every reader and writer of CSV shares: lines, rows, names and cells that stay text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import NamedTuple

from certify.claims.certificate import MAX_BYTES, FilePath
from certify.claims.errors import BadInput
from certify.io.numerals import PLAIN

#: A header must be among the first so many lines.
HEAD_LINES = 100
#: A cell may hold a whole matrix, as a certificate does.
MAX_CELL = MAX_BYTES
SEPARATORS = "\t;|,"
#: How a comment may start. Neither "#N/A" nor a label such as "#cats" does.
COMMENT = re.compile(r"#([\s#]|$)|```")


class Record(NamedTuple):
    """A row, and the line on which it starts. A blank line has no cells."""

    line: int
    cells: list[str]


def read_lines(path: FilePath) -> Iterator[str]:
    try:
        with open(path, encoding="utf-8-sig", newline="") as file:
            yield from file
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None


class Records:
    """The rows of some lines. It takes no line beyond the row that it last gave."""

    def __init__(self, path: FilePath, lines: Iterable[str], separator: str, line: int) -> None:
        self._path, self._lines, self._separator = path, lines, separator
        #: The number of the next line.
        self.line = line

    def __iter__(self) -> Iterator[Record]:
        ended = False

        def source() -> Iterator[str]:
            nonlocal ended
            for text in self._lines:
                if self._separator == " ":
                    yield text.strip().replace("\t", " ")
                else:
                    yield "\n" if text.isspace() else text
            ended = True

        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
        reader = csv.reader(source(), delimiter=self._separator, skipinitialspace=True)
        first = self.line
        try:
            for row in reader:
                if ended:
                    raise csv.Error("a quotation mark is never closed")
                start, self.line = self.line, first + reader.line_num
                yield Record(start, [cell.strip() for cell in row])
        except csv.Error as error:
            raise BadInput(f"{self._path}, line {self.line}: {error}") from None


def split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def words(name: str) -> str:
    """A name without its letter case and punctuation.

    >>> words("Expected_Result ")
    'expected result'
    """
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


class Headed(NamedTuple):
    header: list[str]
    separator: str
    #: The rows below the header, without those that are empty or repeat it.
    records: Iterator[Record]


def headed(path: FilePath, required: Sequence[str], name: Callable[[str], str] = words) -> Headed:
    """Stream the table whose header has the required names. `name` says what a cell names."""
    lines = read_lines(path)
    head = list(islice(lines, HEAD_LINES))
    for (number, text), separator in product(enumerate(head, 1), SEPARATORS):
        header = split(text, separator)
        if set(required) <= set(map(name, header)):
            below = Records(path, chain(head[number:], lines), separator, number + 1)
            return Headed(
                header, separator, (r for r in below if any(r.cells) and r.cells != header)
            )
    wanted = f"{', '.join(required[:-1])} and {required[-1]}"
    raise BadInput(f"{path} has no header line that names the columns {wanted}")


def spreadsheet_safe(text: str) -> str:
    """Text for a CSV cell, marked with an apostrophe if a spreadsheet would run it as a formula.

    >>> spreadsheet_safe("=1+1"), spreadsheet_safe("-1.5"), spreadsheet_safe("harmonic")
    ("'=1+1", '-1.5', 'harmonic')
    """
    risky = re.match(r"\s*[-=+@]|[\t\r]", text) and not PLAIN.fullmatch(text)
    return "'" + text if risky else text


_SPECIAL = '",;\t\r\n'
#: In cells that each follow a NUL, the start of a formula. A negative decimal is none.
_RISKY = re.compile(r"\0(?:[\t\r]|\s+-|\s*[=+@]|-(?![0-9]+(?:\.[0-9]*)?(?:\0|\Z)))")


def written(cells: Sequence[str]) -> Sequence[str]:
    """Cells as they must stand between the commas of a CSV file, so that they stay text.

    >>> written(["Li, Bo", "=1+1", "-2"])
    ['"Li, Bo"', "'=1+1", '-2']
    """
    joined = "\0" + "\0".join(cells)
    if _RISKY.search(joined):
        cells = list(map(spreadsheet_safe, cells))
    if not (marks := [mark for mark in _SPECIAL if mark in joined]):
        return cells
    if marks == [","]:  # The usual case, at a third of the cost.
        return [f'"{cell}"' if "," in cell else cell for cell in cells]
    needs_quotes = re.compile(f"[{_SPECIAL}]").search
    return ['"' + c.replace('"', '""') + '"' if needs_quotes(c) else c for c in cells]
