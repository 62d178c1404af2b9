"""`certify cite`."""

from argparse import ArgumentParser, Namespace

from certify.cli.common import Output
from certify.reports.citations import FORMATS, citation, replayed

EXAMPLES = """
  certify cite result.json --format latex
  certify cite result.json --format bibtex --author 'Family, Given' --doi 10.5281/zenodo.1234567
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--format", type=str.lower, choices=FORMATS, default="text")
    parser.add_argument("--doi", help="where the certificate is deposited")
    parser.add_argument("--author", action="append", default=[], help="may be repeated")
    parser.add_argument("--year", type=int, help="the year of the deposit")


def run(args: Namespace) -> Output:
    theorem = replayed(args.file)
    text = citation(theorem, args.format, args.doi, args.author, args.year)
    data = {"format": args.format, "citation": text, "identifier": theorem.certificate.identifier}
    return Output(0, data, text)
