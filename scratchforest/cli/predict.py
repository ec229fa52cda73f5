"""Label the rows of DATA with a saved model, and write CSV: the prediction, then each class's probability.

Columns are matched by name, in any order. The target column may be there or not, and rows keep their order.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import scratchforest
from scratchforest.cli.console import check_output, note, use_utf8_output
from scratchforest.cli.options import add_file_options, add_format_option
from scratchforest.cli.sources import load_rows
from scratchforest.core.errors import InputError, counted
from scratchforest.core.files import atomic_file
from scratchforest.core.texttable import FORMATS, TextTable, csv_lines
from scratchforest.data import NewRows
from scratchforest.data.reading.formats import files_read
from scratchforest.data.reading.layout import distinct_names
from scratchforest.ensemble import Forest

EXAMPLES = """
scratchforest predict loans.npz applicants.csv
scratchforest predict loans.npz applicants.csv --keep id,name --out decisions.csv
"""
FORMAT_OF_SUFFIX = {".json": "json", ".md": "markdown", ".tex": "latex", ".html": "html"}
ROWS_AT_ONCE = 50_000  # turned into text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file written by scratchforest fit")
    parser.add_argument("data", metavar="DATA", help="a file of rows, or a bundled set")
    parser.add_argument("--keep", action="append", default=[], metavar="COLUMNS", help="copy these, as a,b")
    parser.add_argument("--out", metavar="FILE", help="write here instead of to standard output")
    add_format_option(parser, ("csv", *(name for name in FORMATS if name != "csv")))
    parser.set_defaults(format=None)  # left to the name of the file
    add_file_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.out is not None:
        check_output(args.out, [args.model, *files_read(args.data)])
        if Path(args.out).suffix.lower() in (".npz", ".xlsx", ".xls"):
            raise InputError(
                "predict writes text, not a model or a workbook. Give --out a name such as x.csv."
            )
    model = scratchforest.load(args.model)
    rows = load_rows(args.data, model, args, args.keep)
    by_name = FORMAT_OF_SUFFIX.get(Path(args.out or "").suffix.lower(), "csv")
    pieces = _rendered(_columns(model, rows), args.format or by_name)
    if args.out is None:
        if args.format is None:
            use_utf8_output()
        for piece in pieces:
            print(piece, end="")
        return
    with atomic_file(args.out) as file:
        file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
    note(f"Wrote {counted(len(rows.X), 'prediction')} to {args.out}.")


def _columns(model: Any, rows: NewRows) -> dict[str, np.ndarray]:
    """The (n_rows,) columns of the result by name. A kept column gives way if it has one of our names."""
    proba = model.predict_proba(rows.X)
    # A forest's labels follow from its probabilities, which saves a second walk down every tree.
    if isinstance(model, Forest):
        labels = model.classes_[model.decision_.choose(proba)]
    else:
        labels = model.predict(rows.X)
    ours = {"prediction": labels} | {f"p({label})": proba[:, k] for k, label in enumerate(model.classes_)}
    names = distinct_names([*ours, *rows.kept])[len(ours) :]
    kept = [np.array(cells, dtype=object) for cells in rows.kept.values()]
    return dict(zip(names, kept, strict=True)) | ours


def _rendered(columns: dict[str, np.ndarray], format: str) -> Iterator[str]:
    def rows(start: int, stop: int | None) -> list[tuple[Any, ...]]:
        return list(zip(*(column[start:stop].tolist() for column in columns.values()), strict=True))

    if format != "csv":
        yield TextTable(list(columns), rows(0, None)).render(format) + "\n"
        return
    yield csv_lines([columns])
    for start in range(0, len(columns["prediction"]), ROWS_AT_ONCE):
        yield csv_lines(rows(start, start + ROWS_AT_ONCE))
