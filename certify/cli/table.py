"""`certify table`."""

from argparse import ArgumentParser, Namespace

from certify.cli.common import Output
from certify.reports.tables import FORMATS, table

EXAMPLES = """
  certify table first.json second.json
  certify table results --format latex > results.tex
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="certificates, or folders of them")
    parser.add_argument("--format", type=str.lower, choices=FORMATS, default="markdown")


def run(args: Namespace) -> Output:
    text = table(args.files, args.format)
    return Output(0, {"format": args.format, "table": text}, text)
