"""What `audit` and `explain` share: where a worksheet goes, and in which form."""

import argparse
from pathlib import Path

from scratchforest.cli.console import note
from scratchforest.cli.options import add_format_option
from scratchforest.core.errors import InputError
from scratchforest.core.files import write_text
from scratchforest.core.texttable import TextTable
from scratchforest.worksheets import AuditError, Worksheet
from scratchforest.worksheets.sheet import FORMATS, SUFFIXES

OF_VALUES = ("json", "csv")


def add_sheet_options(parser: argparse.ArgumentParser) -> None:
    """--format, --out and --no-answers."""
    add_format_option(parser, FORMATS + OF_VALUES)
    parser.set_defaults(format=None)
    parser.add_argument(
        "--out", metavar="FILE", help="write here; .md, .tex, .html, .json or .csv sets the format"
    )
    parser.add_argument("--no-answers", action="store_true", help="leave the results blank, to set a lab")


def show(sheet: Worksheet, args: argparse.Namespace, check: bool = True) -> int:
    """Print or write a worksheet, then check it. Returns the exit status."""
    by_suffix = SUFFIXES | {f".{name}": name for name in OF_VALUES}
    format = args.format or by_suffix.get(Path(args.out or "").suffix.lower(), "text")
    if format in OF_VALUES and args.no_answers:
        raise InputError(f"The {format} format holds only the answers, so it cannot go with --no-answers.")
    if format in OF_VALUES:
        text = TextTable(["name", "value"], list(sheet.values().items())).render(format)
    else:
        text = sheet.render(format, answers=not args.no_answers)
    if args.out is None:
        print(text, flush=True)
    else:
        write_text(args.out, text + "\n")
    try:
        if check:
            note(f"Checked: {sheet.check():,} numbers agree with the plain equations.")
    except AuditError as error:
        note(f"error: {error}")
        return 1
    return 0
