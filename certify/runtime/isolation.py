"""Run one function in a worker of its own."""

from collections.abc import Callable
from typing import Any, TypeVar

from certify.runtime.progress import note

_T = TypeVar("_T")


def run(
    function: Callable[[], _T],
    seconds: float | None,
    watch: Callable[[str], None] = note,
    kept: list[Any] | None = None,
) -> _T:
    """Return function(), or raise what it raised, or raise `LimitReached` after `seconds`.

    The arguments are those of `Worker.call`.
    """
    from certify.runtime.process import Worker, can_fork

    worker = Worker(can_fork())
    try:
        return worker.call(function, seconds, watch, kept)
    finally:
        worker.stop()


def limited(function: Callable[[], _T], seconds: float | None, kept: list[Any] | None = None) -> _T:
    """Like `run`, but in this very process if there is no time limit. Then `kept` stays empty."""
    return function() if seconds is None else run(function, seconds, kept=kept)
