"""A sweep's manifest. While the sweep runs it is also the journal from which a sweep resumes."""

import csv
import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from errno import ENOLCK, ENOTSUP
from shutil import copymode
from typing import IO, NamedTuple

from filelock import FileLock, Timeout

from certify.claims.errors import BadInput
from certify.io.claim_tables import OPTIONS
from certify.io.tables import MAX_CELL, headed, spreadsheet_safe, words

NAME = "manifest.csv"
#: Where a row goes if it has left the table and the user had written beside it.
REMOVED = "manifest-removed.csv"
LOCK = ".sweep.lock"
_MAX_TEXT = 20_000
#: What a killed sweep, of any release, may have left half written.
_DRAFT = re.compile(r"\.(certify-[0-9a-f]{16}|(manifest\.csv|.*-[0-9a-f]{16}\.json)\.\d+)\.tmp")


class Entry(NamedTuple):
    """One row of the table, and what became of it."""

    line: str
    prior: str
    k: str
    claim: str
    expected: str
    #: "proved", "refuted", "undecided" or "bad".
    verdict: str = ""
    #: The certificate's file, within the folder.
    certificate: str = ""
    identifier: str = ""
    #: Why there is no certificate, or what must be said of a refutation.
    note: str = ""
    #: A name made from the canonical claim; empty if the row is not a claim.
    key: str = ""
    #: The row's options, as a JSON object. In a manifest, each has a column.
    options: str = "{}"

    @property
    def unexpected(self) -> bool:
        return bool(self.certificate) and self.expected not in ("", self.verdict)

    @property
    def identity(self) -> str:
        """What stays the same when the row moves within the table."""
        typed = self.prior, self.k, self.claim, self.options
        return self.key or "\n".join(_cell(x).strip() for x in typed)

    def cells(self, options: Sequence[str]) -> dict[str, str]:
        """By column. The options are those that have one."""
        found = dict.fromkeys(options, "") | json.loads(self.options) | self._asdict()
        return {name: found[name] for name in (*_ASKED, *options, *_ANSWERED)}


#: The columns that every manifest has. Those of the options stand between the two groups.
_ASKED, _ANSWERED = Entry._fields[:5], Entry._fields[5:-1]
_FIXED = (*_ASKED, *_ANSWERED)


class Columns(NamedTuple):
    """The columns that vary from one manifest to another."""

    options: list[str]
    #: Those that the user added.
    added: list[str]


class Row(NamedTuple):
    entry: Entry
    #: Its cells in the columns that the user added.
    added: Sequence[str] = ()


def _cell(text: str, limit: int = _MAX_TEXT) -> str:
    return spreadsheet_safe(re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text[:limit]))


def append(file: IO[str], row: Row, columns: Columns) -> None:
    """Write an entry on one line, so that a kill can tear only the last.

    The user's cells are written as they were found.
    """
    ours = row.entry.cells(columns.options).items()
    cells = [_cell(text, _MAX_TEXT if name in _FIXED else MAX_CELL - 1) for name, text in ours]
    cells += [*row.added, *[""] * (len(columns.added) - len(row.added))]
    # Quoting every cell keeps a spreadsheet that splits at semicolons from finding a formula.
    csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL).writerow(cells)


def _write(file: IO[str], rows: Iterable[Row], columns: Columns) -> None:
    header = [*_ASKED, *columns.options, *_ANSWERED, *columns.added]
    csv.writer(file, lineterminator="\n").writerow(header)
    for row in rows:
        append(file, row, columns)
    file.flush()
    os.fsync(file.fileno())


def rewrite(path: str, rows: Iterable[Row], columns: Columns) -> None:
    """Replace the manifest, whole or not at all."""
    draft = os.path.join(os.path.dirname(path), f".{NAME}.{os.getpid()}.tmp")
    with open(draft, "w", encoding="utf-8", newline="") as file:
        if os.path.exists(path):
            with suppress(OSError):  # Some file systems have no modes.
                copymode(path, draft)
        _write(file, rows, columns)
    os.replace(draft, path)


def set_aside(path: str, rows: Iterable[Row], columns: Columns) -> None:
    """Add rows, below a header of their own, to the end of a file."""
    with open(path, "a", encoding="utf-8", newline="") as file:
        _write(file, rows, columns)


def read(path: str) -> tuple[Columns, Iterator[Row]]:
    """The columns and the rows. Another file is refused."""
    try:
        header, _, records = headed(path, _FIXED)
    except BadInput as error:
        raise BadInput(f"{error}, so it is not a sweep's manifest; move it away") from None
    names = list(map(words, header))
    ours = [(header if name in header else names).index(name) for name in _FIXED]
    # Anywhere else, a column named like an option is the user's own.
    between = range(ours[len(_ASKED) - 1], ours[len(_ASKED)])
    options = {header[i]: i for i in between if header[i] in OPTIONS}
    theirs = [i for i in range(len(header)) if i not in (*ours, *options.values())]

    def rows() -> Iterator[Row]:
        for _, cells in records:
            cells += [""] * (len(header) - len(cells))
            added = [*(cells[i] for i in theirs), *cells[len(header) :]]
            given = {name: cells[i].removeprefix("'") for name, i in options.items() if cells[i]}
            yield Row(Entry._make([*(cells[i] for i in ours), json.dumps(given)]), added)

    return Columns(list(options), [header[i] for i in theirs]), rows()


def _is_torn(line: bytes) -> bool:
    """Whether a line with no line end is the start of one that `append` was writing."""
    whole_cell = rb'"(?:[^"]|"")*+"'
    fewer = rb"(?:%b,){0,%d}" % (whole_cell, len(_FIXED) - 2)
    return bool(
        re.fullmatch(rb'%b(?:%b,?)?|(?:%b,)*"(?:[^"]|"")*+' % (fewer, whole_cell, whole_cell), line)
    )


def mend(path: str) -> None:
    """Cut off a torn last line, and remove a manifest that has not even a whole header."""
    header = ",".join(_FIXED).encode()
    with open(path, "r+b") as file:
        first = file.readline(len(header) + 2)
        if first.startswith(",".join(_ASKED).encode()):
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - 4 * MAX_CELL))
            last = deque(file, maxlen=1)[0]
            if not last.endswith(b"\n") and _is_torn(last):
                file.truncate(size - len(last))
    if header.startswith(first):
        os.unlink(path)


@contextmanager
def exclusive(folder: str) -> Iterator[None]:
    """Keep other sweeps out of the folder, and clear away the drafts that a killed one left."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(os.path.join(folder, LOCK), timeout=0))
        except Timeout:
            raise BadInput(f"another sweep is writing to {folder}") from None
        except NotImplementedError:
            pass  # Some network file systems have no locks.
        except OSError as error:
            if error.errno not in (ENOLCK, ENOTSUP):
                raise
        with os.scandir(folder) as files:
            for file in files:
                if _DRAFT.fullmatch(file.name):
                    os.unlink(file)
        yield
