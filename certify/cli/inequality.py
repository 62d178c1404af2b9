"""`certify inequality`."""

from argparse import ArgumentParser, Namespace

from certify.cli.common import Output, add_output_options, result_output

EXAMPLES = """
  certify inequality 'exp(x) >= 1 + x' --on 'x=-inf..inf'
  certify inequality 'x/(1+x) < log(1+x) < x' --on 'x > 0'
  certify inequality 'hyp1f1(1, k/2, -s) <= 1' --on 's=0..inf' -k 5 -o bound.json
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("inequality", metavar="INEQUALITY", help="with <=, <, >= or >")
    text = "x=0..inf, whose finite ends are included, or bounds such as '0 < x <= pi'"
    parser.add_argument("--on", required=True, metavar="INTERVAL", help=text)
    parser.add_argument("-k", help="the value of k, if the inequality uses it")
    add_output_options(parser)


def at_once(args: Namespace) -> Output | None:
    from certify.api.inequalities import in_integers

    result = in_integers(args.inequality, args.on) if args.k is None else None
    return result_output(result.saved(args.output, args.force)) if result else None


def run(args: Namespace) -> Output:
    from certify.api.inequalities import inequality

    return result_output(
        inequality(args.inequality, args.on, args.k, output=args.output, force=args.force)
    )
