"""`certify risk`."""

from argparse import ArgumentParser, Namespace

from certify.api.risks import DEFAULT_DIGITS, DEFAULT_MAX_DIGITS, RiskValues, Supremum, risk
from certify.cli.common import VERDICT_CODES, Output, add_output_options, result_output
from certify.cli.model import add_future_variance, add_model_options, model_options

EXAMPLES = """
  certify risk half-cauchy -k 8 --theta 0,1.5,4
  certify risk james-stein-plus -k 5 --df 10 --theta 0:10:0.5 --digits 4
  certify risk half-cauchy -k 5 --max
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("prior", metavar="PRIOR", help="a prior or an estimator")
    parser.add_argument("-k", help="the dimension")
    text = "lengths of theta, in units of sigma: 0,1.5,4 or start:stop:step"
    parser.add_argument("--theta", metavar="LIST", help=text)
    text = "enclose the supremum over all theta, and write a certificate"
    parser.add_argument("--max", action="store_true", help=text)
    text = f"the relative width is at most 10^-D (default {DEFAULT_DIGITS}, or with --max "
    text += f"{DEFAULT_MAX_DIGITS})"
    parser.add_argument("--digits", type=int, metavar="D", help=text)
    add_output_options(parser)
    add_future_variance(parser)
    add_model_options(parser)


def run(args: Namespace) -> Output:
    output = args.output if args.max or args.output != "." else None
    options = {"digits": args.digits, "output": output, "force": args.force, **model_options(args)}
    options |= {"future_variance": args.future_variance}
    found = risk(args.prior, args.k, args.theta, max=args.max, **options)
    text = _table(found) if isinstance(found, RiskValues) else _largest(found)
    return Output(0 if found.reached else VERDICT_CODES["undecided"], found.to_json(), text)


def _bracket(lower: str, upper: str) -> str:
    return "infinite" if lower == "inf" else lower if lower == upper else f"[{lower}, {upper}]"


def _table(found: RiskValues) -> str:
    width = max(map(len, [found.measure, *found.theta])) + 2
    lines = [f"The {found.what} of {found.claim.subject}", "", f"{found.measure:<{width}}risk"]
    lines += [
        f"{x:<{width}}{_bracket(*ends)}" for x, ends in zip(found.theta, found.risk, strict=True)
    ]
    return "\n".join(lines + ["", f"Note: {found.reason}."] * (not found.reached))


def _largest(found: Supremum) -> str:
    if not found.max:
        return result_output(found.result).text
    note = f" Note: {found.reason}." * (not found.reached)
    return result_output(found.result, f"Largest risk: {_bracket(*found.max)}.{note}").text
