"""The job in hand: its arithmetic, its precision, its work budget and what it has computed.

No result is less true at a lower precision; it is only wider.
"""

import sys
from _thread import RLock
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from certify.claims.errors import LimitReached

DEFAULT_BITS = 64
MAX_BITS = 8192
#: One unit is about a microsecond of arithmetic, counted and not timed.
BUDGET = 300_000_000
#: The longest exact number, and the most by which a job may raise the peak memory of its process.
MAX_NUMBER_BITS = 1 << 20
MAX_MEGABYTES = 400
#: Memory is looked at whenever the count passes a multiple of 2^this.
_WATCH_BITS = 16
_STACK_FRAMES = 6000
_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])


class _State:
    def __init__(self) -> None:
        self.bits = DEFAULT_BITS
        self.work_left: int | None = None
        self.megabytes = 0
        #: The arithmetic, once something has been enclosed, and what loads it. None loads integers.
        self.arithmetic: Any = None
        self.load: Callable[[], Any] | None = None
        #: For each `remembered` function, a copy that holds this job's results.
        self.caches: dict[Callable[..., Any], Callable[..., Any]] = {}
        #: The job's latest expressions. Most are soon built again, which is quick if they live.
        self.nodes: deque[object] = deque(maxlen=4096)


state = _State()
_lock = RLock()


def _set_bits(bits: int) -> None:
    state.bits = bits
    if state.arithmetic:
        state.arithmetic.follow(bits)


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Keep `bits` significant bits inside the block."""
    before = state.bits
    _set_bits(bits)
    try:
        yield
    finally:
        _set_bits(before)


@contextmanager
def job(units: int = BUDGET, load: Callable[[], Any] | None = None) -> Iterator[None]:
    """Run one job at a time. It starts with nothing computed, and leaves nothing behind."""
    with _lock, budget(units):
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_FRAMES))
        state.megabytes = _peak_megabytes()
        before = state.arithmetic, state.load, state.caches
        state.arithmetic, state.load, state.caches = None, load, {}
        try:
            yield
        finally:
            state.arithmetic, state.load, state.caches = before
            state.nodes.clear()


@contextmanager
def budget(units: int) -> Iterator[None]:
    """Give a part of a job its own work budget, and the default precision."""
    before, state.work_left = state.work_left, units
    try:
        with precision(DEFAULT_BITS):
            yield
    except RecursionError:
        raise LimitReached("an expression grew too deeply nested to handle") from None
    except ValueError as error:
        if "integer string conversion" not in str(error):
            raise
        raise LimitReached("a number grew too long to write out") from None
    finally:
        state.work_left = before


def _peak_megabytes() -> int:
    """The most memory that the process has held, where the system tells."""
    if sys.platform == "win32":
        return 0
    from resource import RUSAGE_SELF, getrusage

    return getrusage(RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def spend(operations: int, bits: int = 0) -> None:
    """Charge for `operations` steps on numbers of `bits` bits, or of the working precision."""
    if (before := state.work_left) is not None:
        state.work_left = left = before - operations * (1 + ((bits or state.bits) >> 9) ** 2)
        if left < 0:
            raise LimitReached("the work budget is used up")
        if (before ^ left) >> _WATCH_BITS and _peak_megabytes() > state.megabytes + MAX_MEGABYTES:
            raise LimitReached("the memory limit was reached")


def counted(x: _T) -> _T:
    """Charge for having computed x, by its length if it is an exact number, and return it."""
    number: Any = x
    if type(number) in (Fraction, int):
        top, bottom = number.as_integer_ratio()
        bits = top.bit_length() + bottom.bit_length()
        if bits > MAX_NUMBER_BITS:
            raise LimitReached(f"an exact number grew past the limit of {MAX_NUMBER_BITS} bits")
        if bits > 1024:
            spend(1, bits // 2)
    return x


def remembered(size: int) -> Callable[[_F], _F]:
    """Keep the latest `size` results of a function, for this job and this precision alone."""

    def decorate(function: _F) -> _F:
        @wraps(function)
        def recall(*args: Any) -> Any:
            if function not in state.caches:
                state.caches[function] = lru_cache(size)(lambda bits, *rest: function(*rest))
            return state.caches[function](state.bits, *args)

        return cast(_F, recall)

    return decorate
