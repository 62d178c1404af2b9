"""What the commands share: their output, the options for a certificate, and progress."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from rich.status import Status

    from certify.api.deciding import Result

VERDICT_CODES = {"proved": 0, "refuted": 3, "undecided": 4}
INTERRUPTED = 130


class Output(NamedTuple):
    """The exit code, the object for --json, and the text for people."""

    code: int
    data: dict[str, Any]
    text: str


#: The bytes of UTF-8 that start no control character. Those from U+0080 start with 0xC2.
_HARMLESS = bytes({*b"\t\n", *range(0x20, 0x100)} - {0x7F, 0xC2})


def printable(text: str) -> str:
    """Escape control characters, so that text from a file cannot steer the terminal."""
    if not text.encode(errors="surrogatepass").translate(None, _HARMLESS):
        return text  # For a long table, this test is five times as quick as the search below.
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda c: ascii(c[0])[1:-1], text)


def seconds(text: str) -> float:
    if not 1e-6 <= (value := float(text)) <= 1e8:
        raise ArgumentTypeError("must be a positive number of seconds")
    return value


def add_output_options(parser: ArgumentParser) -> None:
    text = "the certificate's file or folder (default: a name made from the claim, here)"
    parser.add_argument("-o", "--output", default=".", metavar="FILE", help=text)
    parser.add_argument("--force", action="store_true", help="replace a different file")


def result_output(result: "Result", advice: str = "") -> Output:
    """How every command that ends in a verdict reports it."""
    lines = [f"{result.verdict.upper()} ({result.claim.kind}): {result.claim.subject}", ""]
    if result.theorem:
        lines += [result.theorem.statement, "", *([advice, ""] if advice else [])]
        lines += [f"Replayed by the checker. Certificate: {result.path}"]
        lines += [f"Identifier: sha256:{result.identifier}"]
    else:
        lines += [f"Neither proved nor refuted: {result.reason}.", "No certificate was written."]
    return Output(VERDICT_CODES[result.verdict], result.to_json(), "\n".join(lines))


class Progress:
    """A spinner with the latest note, on a terminal only. It starts with the first note."""

    def __init__(self) -> None:
        self._status: Status | None = None

    def show(self, text: str) -> None:
        if not sys.stderr.isatty():
            return
        from rich.console import Console
        from rich.text import Text

        if not self._status:
            self._status = Console(stderr=True).status("")
            self._status.start()
        self._status.update(Text(text))

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._status:
            self._status.stop()
