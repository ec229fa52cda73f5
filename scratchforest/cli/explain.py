"""Show how a saved model decides one row of DATA: the path, the vote, and what each column added."""

import argparse

from scratchforest.cli.console import check_output
from scratchforest.cli.options import add_file_options
from scratchforest.cli.sheets import add_sheet_options, show
from scratchforest.cli.sources import load_rows
from scratchforest.core.settings import whole_number
from scratchforest.data.reading.formats import files_read
from scratchforest.ensemble import load
from scratchforest.worksheets import explain

EXAMPLES = """
scratchforest explain loans.npz applicants.csv --row 7
scratchforest explain loans.npz applicants.csv --row 7 --tree 3 --out row7.html
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file that fit wrote")
    parser.add_argument("data", metavar="DATA", help="a file or a bundled set, with or without the target")
    parser.add_argument(
        "--row", type=int, default=0, metavar="R", help="0 is the first row of data (default)"
    )
    parser.add_argument("--tree", type=int, default=0, metavar="T", help="the tree whose path is shown")
    parser.add_argument("--label", metavar="CLASS", help="the class whose score is shared among the columns")
    add_sheet_options(parser)
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.out is not None:
        check_output(args.out, [args.model, *files_read(args.data)])
    model = load(args.model)
    X = load_rows(args.data, model, args).X
    row = whole_number("--row", args.row, 0, len(X) - 1)
    sheet = explain(model, X[row], tree=args.tree, label=args.label)
    sheet.title = sheet.title.replace("one row", f"row {row}")
    return show(sheet, args)
