"""A temporary database, which keeps memory flat however long a table is."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from certify.claims.errors import BadInput


@contextmanager
def scratch(advice: str = "run the command again") -> Iterator[sqlite3.Connection]:
    """It spills into the temporary folder, and is gone when the block ends."""
    try:
        with closing(sqlite3.connect("")) as store:
            store.execute("PRAGMA cache_size = -256")  # In kilobytes. The system caches the rest.
            yield store
    except sqlite3.OperationalError as error:
        raise BadInput(
            f"cannot write a working database to the temporary folder ({error}); make room there, "
            f"or set TMPDIR to another folder, and {advice}"
        ) from None
