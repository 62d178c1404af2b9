"""`certify prove`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from certify.claims.claim import PRIOR_KINDS
from certify.claims.errors import BadInput
from certify.cli.common import VERDICT_CODES, Output, add_output_options, result_output
from certify.cli.model import add_future_variance, add_model_options, model_options, model_words

if TYPE_CHECKING:
    from certify.api.deciding import Result

EXAMPLES = """
  certify prove half-cauchy -k 7
  certify prove half-cauchy -k 6.. --claim minimax
  certify prove 'beta(a=1/2, b=2/3)' -k 3..12 --each
  certify prove 'mixture(log(v)/(sqrt(v)*(v-1)))' -k 8 -o result.json
  certify prove 'kernel(t^n) where 0 <= n <= k-3' -k 3..
  certify prove 'hyper-g(a=3)' -k 6 --df 22 --claim minimax
  certify prove harmonic --covariance 6,7,5,5,10,5,7,7,5 --toward mean
  certify prove harmonic -k 3.. --dominates james-stein
  certify prove 'strawderman(a=1/2)' -k 5.. --future-variance 1 --claim minimax
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("prior", metavar="PRIOR", help="see `certify priors`")
    parser.add_argument("-k", help="the dimension: 7, 7..12, or 7.. for all k >= 7")
    parser.add_argument("--claim", type=str.lower, choices=PRIOR_KINDS, default="stein")
    parser.add_argument("--each", action="store_true", help="one verdict and certificate per k")
    text = "the claim is that PRIOR's estimator dominates this prior's, or this estimator"
    parser.add_argument("--dominates", metavar="RIVAL", help=text)
    add_future_variance(parser)
    add_output_options(parser)
    add_model_options(parser)


def _command(args: Namespace, k: str | None, claim: str) -> str:
    """This command for another k or claim. It must repeat every option that sets the model."""
    import shlex

    words = ["certify", "prove", " ".join(args.prior.split()), *(["-k", k] if k else [])]
    words += model_words(args)
    for flag, value in (("dominates", args.dominates), ("future-variance", args.future_variance)):
        words += [] if value is None else [f"--{flag}={value}"]
    if args.each:
        words += ["--each"]
    if args.output != "." and os.path.isdir(args.output):  # A file's name is taken by now.
        words += [f"--output={args.output}"] if args.output[0] == "-" else ["-o", args.output]
    return shlex.join([*words, "--claim", claim])


def _advice(args: Namespace, k: str | None) -> str:
    return f"To decide minimaxity itself, run:\n{_command(args, k, 'minimax')}"


def _span(dimensions: list[int]) -> str:
    """The least range that holds these dimensions."""
    first, last = dimensions[0], dimensions[-1]
    return str(first) if first == last else f"{first}..{last}"


def run(args: Namespace) -> Output:
    from certify.api.proving import prove, prove_each

    options = {"output": args.output, "force": args.force}
    options |= {"dominates": args.dominates, "future_variance": args.future_variance}
    options |= model_options(args)
    if args.each:
        if args.k is None:
            raise BadInput("--each needs the dimensions, as in -k 3..12")
        return _each_output(args, prove_each(args.prior, args.k, args.claim, **options))
    result = prove(args.prior, args.k, args.claim, **options)
    output = result_output(result)
    if (
        result.claim.kind.endswith("stein")
        and result.verdict == "refuted"
        and "spread" not in result.claim.fields()
    ):
        return output._replace(text=f"{output.text}\n\n{_advice(args, args.k)}")
    return output


def stopped(args: Namespace, kept: list[Result], reason: str) -> Output:
    return _each_output(args, kept, reason)


def _each_output(args: Namespace, results: list[Result], reason: str = "") -> Output:
    """The results are those of the first dimensions, and `reason` says why any are left."""
    from certify.claims.normal.wording import NOT_A_DISPROOF
    from certify.notation.reading import each_dimension

    dimensions = each_dimension(args.k)
    left = dimensions[len(results) :]
    lines = [f"{r.verdict.upper():<9} {r.claim.subject}: {r.path or r.reason}" for r in results]
    verdicts = {result.verdict for result in results}
    if left:
        verdicts.add("undecided")
        saved = sum(1 for result in results if result.path)
        lines += ["", f"UNDECIDED for k = {_span(left)}: {reason}."]
        lines += [f"Certificates saved: {saved}. To go on, run:"]
        lines += [_command(args, _span(left), args.claim)]
    refuted = [k for k, r in zip(dimensions, results, strict=False) if r.verdict == "refuted"]
    if args.claim == "stein" and args.dominates is None and refuted:
        lines += ["", f"Where it is refuted, Stein's condition fails. {NOT_A_DISPROOF}"]
        lines += [_advice(args, _span(refuted))]
    verdict = max(verdicts, key=VERDICT_CODES.__getitem__)
    rows = [result.to_json() for result in results]
    data = {"verdict": verdict, "results": rows, "left": left, "reason": reason or None}
    return Output(VERDICT_CODES[verdict], data, "\n".join(lines))
