"""`certify bundle`."""

from argparse import ArgumentParser, Namespace

from certify.cli.common import Output
from certify.reports.bundle import bundle

EXAMPLES = "  certify bundle results extra.json -o supplement.zip"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="certificates, or folders of them")
    parser.add_argument("-o", "--output", required=True, metavar="ARCHIVE.zip")
    parser.add_argument("--force", action="store_true", help="replace a different file")


def run(args: Namespace) -> Output:
    listed = bundle(args.files, args.output, force=args.force)["certificates"]
    text = (
        f"Replayed {len(listed)} certificate(s) and wrote {args.output}.\n"
        "To verify it, unpack it and run: python -I -S verify.py"
    )
    return Output(0, {"bundle": args.output, "certificates": listed}, text)
