"""List the bundled data sets, or show how DATA is read, column by column."""

import argparse

import numpy as np

from scratchforest.cli.options import add_data_options, add_format_option
from scratchforest.cli.sources import load_data
from scratchforest.core.errors import listing
from scratchforest.core.texttable import TextTable
from scratchforest.data import Dataset, catalogue, load_dataset

EXAMPLES = """
scratchforest datasets
scratchforest datasets hepatitis
scratchforest datasets loans.csv --target default --nominal postcode
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="?", metavar="DATA", help="a bundled set or a file to describe")
    add_format_option(parser)
    add_data_options(parser)


def run(args: argparse.Namespace) -> None:
    table = _bundled_sets() if args.data is None else _columns(load_data(args.data, args))
    print(table.render(args.format))


def _bundled_sets() -> TextTable:
    rows = []
    for name, entry in catalogue().items():
        data = load_dataset(name)
        minority, majority = sorted(data.class_counts().values())
        n_classes = len(load_dataset(name, multiclass=True).class_counts())
        columns = [data.X.shape[1], data.X.nominal.sum(), np.isnan(data.X.values).sum()]
        rows.append([name, len(data.X), *columns, n_classes, minority, majority / minority, entry["title"]])
    header = ["name", "rows", "columns", "nominal", "missing", "classes", "minority", "ratio", "title"]
    return TextTable(header, rows, digits=1)


def _columns(data: Dataset) -> TextTable:
    rows = []
    for column, values in zip(data.X.columns, data.X.values.T, strict=True):
        known = np.unique(values[~np.isnan(values)])
        span = f"{known[0]:g} to {known[-1]:g}" if len(known) else ""
        shown = span if column.categories is None else listing(column.categories, most=5)
        rows.append([column.name, column.kind, np.isnan(values).sum(), len(known), shown])
    return TextTable(["column", "kind", "missing", "distinct", "values"], rows)
