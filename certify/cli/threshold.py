"""`certify threshold`."""

from argparse import ArgumentParser, Namespace

from certify.api.brackets import Threshold
from certify.api.thresholds import threshold
from certify.claims.claim import PRIOR_KINDS
from certify.cli.common import VERDICT_CODES, Output
from certify.cli.model import add_future_variance, add_model_options, model_options

EXAMPLES = """
  certify threshold 'beta(a=1/2, b=b) where 1/2 <= b <= 1' -k 6 --digits 30
  certify threshold 'student-t(df=m) where m >= 1' -k 8 --digits 6 -o results
  certify threshold 'hyper-g(a=a) where 2 < a <= 4' -k 8 --df 20 --digits 4
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("family", metavar="FAMILY", help="a prior with one parameter, after where")
    parser.add_argument("-k", help="the dimension: 7, 7..12, or 7.. for all k >= 7")
    parser.add_argument("--digits", type=int, default=10, help="how many (default %(default)s)")
    parser.add_argument("--claim", type=str.lower, choices=PRIOR_KINDS, default="stein")
    text = "the folder for the two certificates (default: here)"
    parser.add_argument("-o", "--output", default=".", metavar="FOLDER", help=text)
    parser.add_argument("--force", action="store_true", help="replace a different file")
    add_future_variance(parser)
    add_model_options(parser)


def run(args: Namespace) -> Output:
    options = {"output": args.output, "force": args.force, **model_options(args)}
    options |= {"future_variance": args.future_variance}
    return _output(threshold(args.family, args.k, args.digits, args.claim, **options))


def stopped(args: Namespace, kept: list[Threshold], reason: str) -> Output | None:
    found = kept[-1]
    return _output(found.cut_short(reason)) if found.holds_at or found.fails_at else None


def _output(found: Threshold) -> Output:
    title = "BRACKETED" if found else "UNDECIDED"
    lines = [f"{title} ({found.claim.kind}): {found.claim.subject}", ""]
    if found.statement:
        lines += [found.statement, "", "Both sides were replayed by the checker."]
    for label, side in (("Holds", found.holds), ("Fails", found.fails)):
        if side is not None:
            lines += [] if found.statement else [f"{side.statement}", ""]
            lines += [f"{label}: {side.path}"]
    if not found:
        lines += [f"{found.reason[0].upper()}{found.reason[1:]}."]
    return Output(0 if found else VERDICT_CODES["undecided"], found.to_json(), "\n".join(lines))
