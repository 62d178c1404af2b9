"""`certify sparse risk` and `certify sparse posterior`."""

from argparse import ArgumentParser, Namespace
from fractions import Fraction
from typing import Any

from certify import sparse
from certify.claims.errors import BadInput
from certify.cli.common import Output, result_output
from certify.files import write_file

EXAMPLES = """
  certify sparse risk --tau 1/100 -n 1000 -q 10
  certify sparse risk --tau 1e-4 -n 1e6 -q 100 --variance 'inverse-gamma(shape=3, scale=2)'
  certify sparse posterior --a 1/2 --b 1/2 --tau 1e-6 --variance exponential --x 20
  certify sparse posterior data.csv --tau 1/100 --digits 8 -o moments.csv
"""
#: The options that only one of the two modes takes.
_ONLY = {
    "risk": {"n": "-n", "q": "-q", "sigma0": "--sigma0"},
    "posterior": {"x": "--x", "data": "a data file", "column": "--column"},
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("mode", type=str.lower, choices=_ONLY)
    parser.add_argument("data", nargs="?", metavar="DATA", help="posterior: a file of observations")
    prior = parser.add_argument_group("the prior: t has density t^(b-1)*(1+t)^(-a-b)")
    for name in ("--a", "--b"):
        prior.add_argument(name, default=sparse.DEFAULT_SHAPE, help="default 1/2, the horseshoe")
    prior.add_argument("--tau", required=True, help="the global scale, above 0 and at most 1")
    text = "known(sigma=1), the default; exponential; or inverse-gamma(shape=, scale=)"
    prior.add_argument("--variance", default=sparse.DEFAULT_VARIANCE, metavar="MODEL", help=text)
    parser.add_argument("-n", help="risk: the number of means")
    parser.add_argument("-q", help="risk: how many of them may be nonzero")
    parser.add_argument("--sigma0", help="risk: the true standard deviation of X (default 1)")
    parser.add_argument("--x", help="posterior: one observation")
    parser.add_argument("--column", help="posterior: the name or number of the column of DATA")
    text = f"default {sparse.RISK_DIGITS} for risk and {sparse.POSTERIOR_DIGITS} for posterior"
    parser.add_argument("--digits", type=int, help=text)
    text = "risk: the certificate's file or folder (default: here); posterior: a CSV file"
    parser.add_argument("-o", "--output", metavar="FILE", help=text)
    parser.add_argument("--force", action="store_true", help="replace a different file")


def run(args: Namespace) -> Output:
    other = "posterior" if args.mode == "risk" else "risk"
    for key, name in _ONLY[other].items():
        if getattr(args, key) is not None:
            raise BadInput(f"{name} belongs to `sparse {other}`, not to `sparse {args.mode}`")
    keys = ("a", "b", "tau", "variance", "digits", "sigma0")
    options = {key: getattr(args, key) for key in keys if getattr(args, key) is not None}
    return _risk(args, options) if args.mode == "risk" else _posterior(args, options)


def _risk(args: Namespace, options: dict[str, Any]) -> Output:
    if args.n is None or args.q is None:
        raise BadInput("`sparse risk` needs -n, the number of means, and -q, how many are nonzero")
    output = args.output or "."
    result = sparse.sparse_risk(n=args.n, q=args.q, output=output, force=args.force, **options)
    rows = {
        "worst total risk": result.total,
        "ratio to 2σ₀²q·log(n/q)": result.ratio or "undefined, as q is 0 or n",
        "expected total posterior variance": result.posterior_variance,
    }
    return result_output(result, "\n".join(f"  {name:<35}{text}" for name, text in rows.items()))


def _posterior(args: Namespace, options: dict[str, Any]) -> Output:
    if (args.x is None) == (args.data is None):
        raise BadInput("`sparse posterior` needs either --x or a data file, and not both")
    if args.x is not None and args.column is not None:
        raise BadInput("--column needs a data file")
    observations = [args.x] if args.data is None else _read_column(args.data, args.column)
    rows = sparse.sparse_posterior(observations, **options)
    if args.data is None:
        x, mean, variance = rows[0]
        data = rows[0].to_json()
        text = f"At x = {x}:\n  posterior mean      {mean}\n  posterior variance  {variance}"
    else:
        data, text = {"rows": [row.to_json() for row in rows]}, _csv(rows)
    if args.output is not None:
        write_file(args.output, f"{_csv(rows)}\n".encode(), args.force)
        data["output"] = args.output
        text = f"Wrote the posterior moments of {len(rows)} observation(s) to {args.output}"
    return Output(0, data, text)


def _csv(rows: list[sparse.PosteriorMoments]) -> str:
    lines = [",".join((row.x, *row.mean, *row.variance)) for row in rows]
    return "\n".join(["x,mean_lower,mean_upper,variance_lower,variance_upper", *lines])


def _read_column(path: str, column: str | None) -> list[Fraction]:
    from certify.tables import read_numbers

    return read_numbers(path)
