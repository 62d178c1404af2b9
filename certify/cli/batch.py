"""What the commands that use worker processes share."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from certify.cli.common import seconds


def add_worker_options(parser: ArgumentParser, unit: str, time_limit: float) -> None:
    text = "the number of worker processes (default: one for each core)"
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help=text)
    text = f"the time allowed for each {unit} (default %(default)g)"
    parser.add_argument(
        "--time-limit", type=seconds, default=time_limit, metavar="SECONDS", help=text
    )


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


@contextmanager
def progress_bar(label: str, wanted: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Give a function of (done, total), which draws a bar if standard error is a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
