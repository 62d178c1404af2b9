"""`certify sweep`."""

from argparse import ArgumentParser, Namespace

from certify.batch.manifest import Entry
from certify.batch.sweeping import TIME_LIMIT, sweep
from certify.claims.language.syntax import excerpt
from certify.cli.batch import (
    add_worker_options,
    collect_often,
    counted,
    ignored_columns,
    progress_bar,
)
from certify.cli.common import Output

EXAMPLES = """
  certify sweep table.csv -o results
  certify sweep table.csv -o results --time-limit 20 --scheduler tcp://127.0.0.1:8786

Run the same command again to resume. Exit codes: 0 every row is proved or refuted,
3 a verdict is not the one expected, 2 a row is bad, 4 a row is undecided.
"""
ISOLATED = False


def configure(parser: ArgumentParser) -> None:
    text = "a CSV file with the columns prior and k, and optionally claim, expected, df and so on"
    parser.add_argument("table", metavar="TABLE", help=text)
    text = "the folder for the certificates and manifest.csv"
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help=text)
    add_worker_options(parser, "row", TIME_LIMIT)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster")
    text = "try again the rows that an earlier run left undecided or bad"
    parser.add_argument("--retry", action="store_true", help=text)


def _problem(entry: Entry) -> str:
    row = f"line {entry.line}, {excerpt(entry.prior)}"
    if entry.unexpected:
        return f"{row}: UNEXPECTED: {entry.claim} is {entry.verdict}, not {entry.expected}"
    return f"{row}: {entry.verdict.upper()}: {entry.note}"


def run(args: Namespace) -> Output:
    collect_often()
    with progress_bar("Certifying") as advance:
        result = sweep(
            args.table,
            args.output,
            jobs=args.jobs,
            scheduler=args.scheduler,
            time_limit=args.time_limit,
            retry=args.retry,
            progress=advance,
        )
    counts, lines = result.counts, [_problem(entry) for entry in result.problems]
    if more := counts["undecided"] + counts["bad"] + counts["unexpected"] - len(lines):
        lines += [f"... and {more:,} more in the manifest"]
    shown = [f"{n:,} {word}" for word, n in counts.items() if n or word != "unexpected"]
    lines += [""] * bool(lines) + [f"{counted(result.rows, 'row')}: {', '.join(shown)}."]
    lines += [f"This run worked on {counted(result.worked, 'claim')}. Manifest: {result.manifest}"]
    if result.options:
        lines += [f"Columns read as options of `prove`: {', '.join(result.options)}."]
    lines += ignored_columns(result.ignored_columns)
    if result.set_aside:
        lines += [f"Your cells in rows that have left the table are now in {result.set_aside}"]
    if result.note:
        lines += [f"Where Stein's condition is refuted: {result.note}"]
    return Output(result.code, result.to_json(), "\n".join(lines))
