"""The command line. Each command is a module here, loaded only when it is run.

A command's module has `EXAMPLES`, `configure(parser)` and `run(args) -> Output`. `run` works in a
child process, under `--time-limit`, unless the module sets `ISOLATED = False`. If the work
offers partial results, the module's `stopped(args, kept, reason) -> Output | None` reports them
when the work is cut short. Its `at_once(args) -> Output | None` may answer before the child
starts, from work that is sure to be brief.

The quickest commands import their work inside `run`. What is loaded before the fork has its memory
copied as the child uses it.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import IO, Any, NoReturn

from certify import __version__
from certify.claims.errors import BadInput, CertifyError, LimitReached, Rejected
from certify.cli.commands import COMMANDS
from certify.cli.common import INTERRUPTED, Output, Progress, printable, seconds
from certify.runtime import isolation

DEFAULT_TIME_LIMIT = 600.0
_EPILOG = """examples:
  certify prove half-cauchy -k 7
  certify prove half-cauchy -k 6.. --claim minimax -o theorem.json
  certify check theorem.json

exit codes: 0 proved or valid, 2 bad input, 3 refuted or invalid, 4 undecided or stopped"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}; see `{self.prog} --help`")

    def _print_message(self, message: str, file: Any = None) -> None:
        print(message, end="", file=file, flush=True)  # argparse would hide a failure to write.


def _overview() -> _Parser:
    listing = "\n".join(f"  {name:<11} {text}" for name, text in COMMANDS.items())
    parser = _Parser(
        prog="certify",
        description=f"Prove or refute that a shrinkage prior is minimax.\n\ncommands:\n{listing}",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"certify {__version__}")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND")
    return parser


def _layout(words: list[str]) -> dict[str, Any]:
    """argparse measures the terminal and lays out the usage at once. Only the help needs that."""
    formatter = argparse.RawDescriptionHelpFormatter
    if any(word.startswith(("-h", "--h")) for word in words):
        return {"formatter_class": formatter}
    return {"formatter_class": partial(formatter, width=80), "usage": argparse.SUPPRESS}


def _parse(parser: _Parser, words: list[str]) -> argparse.Namespace:
    """argparse would take -1/2, -2/u^2 or -x.json for an option, but not if a space comes first."""

    def is_option(word: str) -> bool:
        known = word[:2] in parser._option_string_actions
        attached = known and word[2:3] not in ("/", "*", "^", "+", " ")
        return word.startswith("--") or attached or word[1:].isalpha() or word == "-"

    shielded: dict[str, str] = {}

    def shield(word: str) -> str:
        if not word.startswith("-"):
            return word
        shielded[f" {word}"] = word
        return f" {word}"

    def restore(value: object) -> object:
        if isinstance(value, list):
            return [restore(item) for item in value]
        return shielded.get(value, value) if isinstance(value, str) else value

    mixed = _before_separator(words)
    safe = [word if is_option(word) else shield(word) for word in mixed]
    args = parser.parse_intermixed_args([*safe, *map(shield, words[len(mixed) + 1 :])])
    return argparse.Namespace(**{name: restore(value) for name, value in vars(args).items()})


def _before_separator(words: list[str]) -> list[str]:
    """The words that may be options: those before `--`."""
    return words[: words.index("--")] if "--" in words else words


def _complain(message: str) -> None:
    try:
        print(printable(f"certify: {message}"), file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


def _abandon(stream: IO[str]) -> None:
    """Drop what a stream could not write, or Python would try again as it exits."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def _failure(error: CertifyError) -> Output:
    if isinstance(error, BadInput | Rejected):
        _complain(f"error: {error}")
        return Output(3 if isinstance(error, Rejected) else 2, {"error": str(error)}, "")
    data = {"verdict": "undecided", "certificate": None, "statement": None}
    return Output(4, {**data, "reason": str(error)}, f"UNDECIDED: {error}")


def _run_isolated(command: ModuleType, args: argparse.Namespace) -> Output:
    is_quick = hasattr(command, "at_once") and args.time_limit >= 1
    answer: Output | None = command.at_once(args) if is_quick else None
    if answer:
        return answer
    work: Callable[[], Output] = partial(command.run, args)
    kept: list[object] = []
    try:
        with Progress() as progress:
            return isolation.run(work, args.time_limit, progress.show, kept)
    except (CertifyError, KeyboardInterrupt) as error:
        results = [result for result in kept if not isinstance(result, str)]
        reason = str(error) if isinstance(error, CertifyError) else "the work was interrupted"
        output: Output | None = None
        if results and hasattr(command, "stopped"):
            output = command.stopped(args, results, reason)
        if output is None:
            raise
        if isinstance(error, KeyboardInterrupt):
            return output._replace(code=INTERRUPTED)
        failure = _failure(error)
        return Output(failure.code, failure.data | output.data, output.text)


def _dispatch(words: list[str]) -> Output:
    if not words or words[0] not in COMMANDS:
        _overview().parse_args(words[:1] or ["--help"])
    command = import_module(f"certify.cli.{words[0]}")
    parser = _Parser(
        prog=f"certify {words[0]}",
        description=COMMANDS[words[0]].capitalize() + ".",
        epilog=f"examples:\n{command.EXAMPLES.strip(chr(10))}",
        **_layout(words),
    )
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    isolated = getattr(command, "ISOLATED", True)
    if isolated:
        text = "stop after this long (default %(default)g)"
        parser.add_argument(
            "--time-limit", type=seconds, default=DEFAULT_TIME_LIMIT, metavar="SECONDS", help=text
        )
    args = _parse(parser, words[1:])
    output: Output = _run_isolated(command, args) if isolated else command.run(args)
    return output


def _respond(words: list[str]) -> int:
    try:
        output = _dispatch(words)
    except CertifyError as error:
        output = _failure(error)
    except MemoryError:
        output = _failure(LimitReached("the memory limit was reached"))
    as_json = "--json" in _before_separator(words)
    try:
        text = json.dumps(output.data) if as_json else printable(output.text)
        print(text, end="\n" if text else "", flush=True)
    except BrokenPipeError:  # The reader has seen enough, and the exit code still matters.
        _abandon(sys.stdout)
    return output.code


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = _respond(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        code = INTERRUPTED
    except OSError as error:
        what = error.filename or "cannot write the output"
        _abandon(sys.stdout)
        _complain(f"error: {what}: {error.strerror or error}")
        return 2
    if code == INTERRUPTED:
        _complain("interrupted")
    return code
