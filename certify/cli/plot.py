"""`certify plot`."""

from argparse import ArgumentParser, Namespace

from certify.cli.common import Output
from certify.reports.plots import SUBJECTS, plot

EXAMPLES = """
  certify plot result.json -o condition.pdf
  certify plot result.json -o risk.svg --what risk
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "-o", "--output", required=True, metavar="FIGURE", help=".pdf, .svg or .png"
    )
    text = "default: the risk for a claim about risk, else the condition"
    parser.add_argument("--what", type=str.lower, choices=SUBJECTS, help=text)
    parser.add_argument("--force", action="store_true", help="replace a different file")


def run(args: Namespace) -> Output:
    plot(args.file, args.output, args.what, force=args.force)
    text = f"Wrote {args.output}. Its curve is uncertified, and is labelled so."
    return Output(0, {"figure": args.output}, text)
