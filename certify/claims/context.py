"""The working precision and the work budget, shared by all arithmetic in the process.

No result is less true at a lower precision; it is only wider.
"""

import sys
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager

from certify.claims.errors import LimitReached

DEFAULT_BITS = 64
MAX_BITS = 8192
#: One unit is about a microsecond of arithmetic, counted and not timed.
BUDGET = 300_000_000
_STACK_FRAMES = 6000


class _State:
    def __init__(self) -> None:
        self.bits = DEFAULT_BITS
        self.work_left: int | None = None


state = _State()
_lock = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Keep `bits` significant bits inside the block."""
    before, state.bits = state.bits, bits
    try:
        yield
    finally:
        state.bits = before


@contextmanager
def job(units: int = BUDGET) -> Iterator[None]:
    """Run one job at a time, at the default precision, with its own work budget."""
    with _lock, precision(DEFAULT_BITS):
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_FRAMES))
        before, state.work_left = state.work_left, units
        try:
            yield
        except RecursionError:
            raise LimitReached("an expression grew too deeply nested to handle") from None
        except ValueError as error:
            if "integer string conversion" not in str(error):
                raise
            raise LimitReached("a number grew too long to write out") from None
        finally:
            state.work_left = before


def spend(operations: int, bits: int = 0) -> None:
    """Charge for `operations` steps on numbers of `bits` bits, or of the working precision."""
    if state.work_left is not None:
        state.work_left -= operations * (1 + ((bits or state.bits) >> 9) ** 2)
        if state.work_left < 0:
            raise LimitReached("the work budget is used up")
