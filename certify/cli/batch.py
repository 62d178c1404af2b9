"""What the commands that run their own workers, and print as they go, share."""

import gc
import os
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from certify.claims.language.syntax import excerpt
from certify.cli.common import printable, seconds


def add_time_limit(parser: ArgumentParser, text: str, default: float) -> None:
    text += " (default %(default)g)"
    parser.add_argument("--time-limit", type=seconds, default=default, metavar="SECONDS", help=text)


def add_worker_options(parser: ArgumentParser, unit: str, time_limit: float) -> None:
    text = "the number of worker processes (default: one for each core)"
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help=text)
    add_time_limit(parser, f"the time allowed for each {unit}", time_limit)


def collect_often() -> None:
    """Reading a row leaves cycles, which at the pace that suits one proof would pile up to 5 MB."""
    gc.set_threshold(2000)


def print_now(text: str) -> None:
    """If the reader has gone, carry on, since the exit code still matters."""
    try:
        print(printable(text), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def ignored_columns(names: list[str]) -> list[str]:
    """A line that names the columns of a table of claims that played no part, if any did not."""
    return [f"Ignored columns: {', '.join(map(excerpt, names))}."] if names else []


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
