"""`certify construct`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from certify.claims.normal.construction import FORMS, PROPERTIES, Construction, ConstructionFamily
from certify.cli.common import Output, add_output_options, result_output

if TYPE_CHECKING:
    from certify.api.deciding import Result

EXAMPLES = """
  certify construct --form spherical --phi '-2/u^2' -k 5
  certify construct --form spherical --phi '-exp(-u^2)' -k 5 --c1 1 --c2 1
  certify construct --form mixture --phi 'k/(s+1)' -k 5 -o result.json
  certify construct --form mixture --phi 'k/s' -k 5 --claim is-marginal
  certify construct --form spherical --phi '-2*b/u^2 where 0 <= b <= (k-2)^2/4' -k 3..

spherical: m = (c1*z1 + c2*z2)^2, where z'' + (k-1)*z'/u = phi(u)*z/2 and z2 is the
           less singular solution at u = 0; it needs phi <= 0
mixture:   m = (c1*J + c2)^2, where J(s) is the integral from s to infinity of
           exp(-1/2 * the integral of phi from 1); it needs phi <= k/s
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--form", type=str.lower, choices=FORMS, required=True)
    text = "a formula in u = |x| (spherical) or in s = u^2/2 (mixture)"
    parser.add_argument("--phi", required=True, metavar="EXPR", help=text)
    parser.add_argument("-k", required=True, help="the dimension: 7, 7..12, or 7.. for all k >= 7")
    text = "the ranges of the parameters in phi, c1 and c2; they may also follow phi"
    parser.add_argument("--where", metavar="RANGES", help=text)
    parser.add_argument("--c1", help="a rational number (default: 0 spherical, 1 mixture)")
    parser.add_argument("--c2", help="a rational number (default: 1 spherical, 0 mixture)")
    text = "the finding that gives the certificate and the exit code (default %(default)s)"
    parser.add_argument("--claim", type=str.lower, choices=PROPERTIES, default="stein", help=text)
    add_output_options(parser)


def _finding(question: str, result: Result, stated: Result) -> list[str]:
    """The verdict, with the part of its statement that follows the definition of m."""
    if result is stated:
        return [f"{question}: {result.verdict.upper()}, as stated above"]
    if result.theorem is None:
        return [f"{question}: UNDECIDED", f"   Neither proved nor refuted: {result.reason}."]
    assert isinstance(result.claim, Construction | ConstructionFamily)
    conclusion = result.claim.conclusion(result.verdict, result.theorem.finding).replace("`", "")
    return [f"{question}: {result.verdict.upper()}", f"   {conclusion}"]


def run(args: Namespace) -> Output:
    from certify.api.constructions import construct

    found = construct(
        args.form, args.phi, args.k, args.c1, args.c2, args.claim,
        where=args.where, output=args.output, force=args.force,
    )  # fmt: skip
    main, prior = result_output(found.result), found.prior
    lines = [main.text, "", *([f"In closed form, m = {found.marginal}", ""] * bool(found.marginal))]
    lines += _finding("1. Stein's condition, with m positive (stein)", found.stein, found.result)
    lines += _finding(
        "2. Some prior has the marginal m (is-marginal)", found.is_marginal, found.result
    )
    lines += ["3. The prior", f"   {prior.description}"]
    lines += [f"   As input: {prior.formula}"] * bool(prior.formula)
    for row in (prior.columns, *prior.rows) if prior.rows else ():
        lines.append("   " + "".join(f"{cell:>14}" for cell in row))
    return Output(main.code, found.to_json(), "\n".join(lines))
