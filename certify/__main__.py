"""The program: `certify`, or `python -m certify`."""

import atexit
import gc
import os
import sys

#: A proof makes millions of small objects and few cycles, so the collector need seldom run.
_YOUNG_OBJECTS = 100_000


def _leave(codes: list[int]) -> None:
    """End the process without freeing its modules one by one, if the command has returned."""
    if codes:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(codes[0])


def run() -> int:
    gc.set_threshold(_YOUNG_OBJECTS)
    codes: list[int] = []
    atexit.register(_leave, codes)  # It runs after the threads, and all handlers added from now.
    from certify.cli import main

    codes.append(main())
    return codes[0]


if __name__ == "__main__":
    raise SystemExit(run())
