"""`certify sparse risk` and `certify sparse posterior`."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from certify.api import sparse
from certify.claims.errors import BadInput
from certify.claims.language.syntax import excerpt
from certify.claims.sparse import GlobalLocal
from certify.cli.common import Output, printable, result_output
from certify.cli.data import add_data_options, commands_offered
from certify.io.files import write_file

EXAMPLES = """
  certify sparse risk --tau 1/100 -n 1000 -q 10
  certify sparse risk --tau 1e-4 -n 1e6 -q 100 --variance 'inverse-gamma(shape=3, scale=2)'
  certify sparse posterior --a 1/2 --b 1/2 --tau 1e-6 --variance exponential --x 20
  certify sparse posterior data.csv --column z --tau 1/100 --digits 8 -o moments.csv
"""
_FOR_FILES = {"column": "--column", "header": "--header", "all_rows": "--all-rows"}
#: The options that only one of the two modes takes.
_ONLY = {
    "risk": {"n": "-n", "q": "-q", "sigma0": "--sigma0"},
    "posterior": {"x": "--x", "data": "a data file", **_FOR_FILES},
}
_COLUMNS = ("x", "mean_lower", "mean_upper", "variance_lower", "variance_upper")
_Rows = list[sparse.PosteriorMoments]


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
    add_data_options(parser, "posterior: the name or number of the column of DATA")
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
    return _risk(args) if args.mode == "risk" else _posterior(args)


def _risk(args: Namespace) -> Output:
    keys = ("a", "b", "tau", "variance", "digits", "sigma0")
    options = {key: getattr(args, key) for key in keys if getattr(args, key) is not None}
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


def _posterior(args: Namespace) -> Output:
    if (args.x is None) == (args.data is None):
        raise BadInput("`sparse posterior` needs either --x or a data file, and not both")
    prior = sparse.posterior_prior(args.tau, args.a, args.b, args.variance)
    digits = sparse.POSTERIOR_DIGITS if args.digits is None else args.digits
    return _of_one(args, prior, digits) if args.data is None else _of_file(args, prior, digits)


def _model(prior: GlobalLocal) -> str:
    return "Prior: a = {a}, b = {b}, τ = {tau}. Variance model: {variance}.".format(
        **prior.fields()
    )


def _of_one(args: Namespace, prior: GlobalLocal, digits: int) -> Output:
    for key, name in _FOR_FILES.items():
        if getattr(args, key) is not None:
            raise BadInput(f"{name} needs a data file")
    row = sparse.sparse_posterior(str(args.x), digits=digits, **prior.fields())
    data = row.to_json() | {"prior": prior.fields()}
    if args.output is not None:
        return _saved(args, [row], _csv([row], [], []), data, [_model(prior)])
    lines = [f"At x = {row.x}:", f"  posterior mean      {row.mean}"]
    return Output(
        0, data, "\n".join([*lines, f"  posterior variance  {row.variance}", _model(prior)])
    )


def _of_file(args: Namespace, prior: GlobalLocal, digits: int) -> Output:
    from certify.io.data.reading import protect

    protect([args.data], args.output)
    with commands_offered("sparse", configure, args):
        source = sparse.read_observations(args.data, args.column, args.header, bool(args.all_rows))
    rows, labels = sparse.enclose(prior, source.values, digits), source.labels.rows()
    account = [_model(prior), *source.notes]
    if source.name:
        account += [f"Column of data: {excerpt(source.name)}."]
    data: dict[str, Any] = {}
    if args.json:
        entries = [row.to_json() for row in rows]
        for entry, cells in zip(entries, labels, strict=False):
            entry["labels"] = cells
        data = {"prior": prior.fields(), "column": source.name, "notes": source.notes}
        data |= {"label_names": source.labels.names, "rows": entries}
    if args.output is not None:
        return _saved(args, rows, _csv(rows, source.labels.names, labels), data, account)
    if args.json:
        return Output(0, data, "")
    # Standard output is nothing but CSV.
    print(printable("\n".join(account)), file=sys.stderr, flush=True)
    return Output(0, data, _csv(rows, source.labels.names, labels))


def _saved(
    args: Namespace, rows: _Rows, table: str, data: dict[str, Any], account: list[str]
) -> Output:
    write_file(args.output, f"{table}\n".encode(), args.force)
    last = f"Wrote the posterior moments of {len(rows)} observation(s) to {args.output}"
    return Output(0, data | {"output": args.output}, "\n".join([*account, last]))


def _csv(rows: _Rows, names: list[str], labels: list[tuple[str, ...]]) -> str:
    from certify.io.tables import written

    names = [f"{name} (input)" if name in _COLUMNS else name or "label" for name in names]
    copied = [written(column) for column in zip(*labels, strict=True)]
    found = [",".join((row.x, *row.mean, *row.variance)) for row in rows]
    lines = map(",".join, zip(*copied, found, strict=True))
    return "\n".join([",".join([*written(names), *_COLUMNS]), *lines])
