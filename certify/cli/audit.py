"""`certify audit`."""

import sys
from argparse import ArgumentParser, Namespace

from certify.batch.auditing import TIME_LIMIT, Audit, Tally, findings
from certify.cli.arithmetic import REPLAYED, add_arithmetic_option
from certify.cli.batch import (
    add_worker_options,
    collect_often,
    counted,
    ignored_columns,
    print_now,
    progress_bar,
)
from certify.cli.common import Output

EXAMPLES = """
  certify audit certificates
  certify audit results --against table.csv
  certify audit supplement.zip
"""
ISOLATED = False


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", help="a folder of certificates, or a bundle's zip"
    )
    text = "fail unless each row of this CSV table (prior, k, claim, expected) has its certificate"
    parser.add_argument("--against", metavar="TABLE", help=text)
    add_arithmetic_option(parser)
    add_worker_options(parser, "file", TIME_LIMIT)


def _summary(tally: Tally, arithmetic: str) -> str:
    counts = tally.counts
    parts = [
        counted(counts["proved"], "valid proof"),
        counted(counts["refuted"], "valid refutation"),
    ]
    parts += [f"{counts[s]:,} {s}" for s in ("invalid", "malformed", "stopped") if counts[s]]
    outcome = {0: "PASSED", 4: "INCOMPLETE"}.get(tally.code, "FAILED")
    lines = [
        "",
        REPLAYED[arithmetic],
        f"{outcome}. {counted(tally.files, 'file')}: {', '.join(parts)}.",
    ]
    if tally.rows:
        lines += [
            f"{counted(tally.rows, 'row')} in the table: {counts['missing']:,} without a valid "
            f"certificate, {counts['unexpected']:,} with a verdict other than the one expected."
        ]
    lines += ignored_columns(tally.ignored_columns)
    if tally.ignored:
        lines += [
            f"Not examined (hidden, a manifest, or not .json): {counted(tally.ignored, 'file')}."
        ]
    return "\n".join(lines + [f"Where Stein's condition is refuted: {n}" for n in tally.notes])


def run(args: Namespace) -> Output:
    collect_often()
    tally, kept = Tally(), []
    with progress_bar("Replaying", args.json or not sys.stdout.isatty()) as advance:
        found = findings(
            args.folder, tally, args.against, args.jobs, args.time_limit, args.arithmetic
        )
        for done, finding in enumerate(found, 1):
            advance(min(done, tally.files), tally.files)
            if args.json:
                kept.append(finding)
            else:
                print_now(f"{finding.path}: {finding.headline}".replace("\n", "\\n"))
    data = Audit(kept, tally).to_json() | {"arithmetic": args.arithmetic}
    return Output(tally.code, data, _summary(tally, args.arithmetic))
