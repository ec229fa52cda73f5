"""The options that commands share, and the data that they name."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import scratchforest.data as data
from scratchforest.cli.console import note, use_utf8_output
from scratchforest.core.errors import InputError, counted, unknown_name
from scratchforest.core.inputs import as_table
from scratchforest.core.labels import encode_labels
from scratchforest.core.table import column_positions
from scratchforest.core.texttable import FORMATS


def add_data_options(parser: argparse.ArgumentParser) -> None:
    """Say how DATA is to be read. The command declares DATA itself, since it may take one or many."""
    group = parser.add_argument_group("reading DATA", "A COLUMN is a name, or a number counted from 1.")
    several: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMNS"}
    group.add_argument("--target", metavar="COLUMN", help="the column of labels (default: the last)")
    group.add_argument("--positive", metavar="CLASS", help="the class of interest (default: the rarest)")
    group.add_argument("--nominal", **several, help="columns to take as categories, as a,b")
    group.add_argument("--numeric", **several, help="row numbers or ISO dates to keep, as numbers")
    group.add_argument("--drop", **several, help="columns to leave out")
    group.add_argument("--groups", metavar="COLUMN", help='rows that share its value share a fold; or "none"')
    group.add_argument("--multiclass", action="store_true", help="keep a bundled set's original classes")
    add_file_options(group)


def add_file_options(parser: Any) -> None:
    """Settle what a file cannot say about itself."""
    parser.add_argument("--encoding", metavar="NAME", help="of a file that is not UTF-8, such as cp1252")
    parser.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a row of names comes first"
    )
    parser.add_argument("--decimal", choices=["point", "comma"], help="the mark in a number such as 1,234")


def add_fit_options(parser: argparse.ArgumentParser, jobs: int | None = None) -> None:
    """--seed, --jobs and --set, which `models.build_models` reads."""
    group = parser.add_argument_group("fitting")
    group.add_argument("--seed", type=int, default=0, metavar="N", help="fixes every draw (default: 0)")
    group.add_argument(
        "--jobs", type=int, default=jobs, metavar="N", help=f"cores to use; -1 for all (default: {jobs or 1})"
    )
    group.add_argument(
        "--set",
        action="append",
        default=[],
        dest="settings",
        metavar="NAME=VALUE",
        help="change a setting: n_estimators=50, sampler=SMOTE, sampler__k_neighbors=3",
    )


def add_format_option(parser: argparse.ArgumentParser, formats: tuple[str, ...] = FORMATS) -> None:
    """--format, which defaults to the first of `formats`."""

    def chosen(name: str) -> str:
        if name.lower() != "text":  # argparse passes the default through here too
            use_utf8_output()
        return name.lower()

    parser.add_argument("--format", type=chosen, choices=formats, default=formats[0], help="of the result")


def load_data(source: str, args: argparse.Namespace) -> data.Dataset:
    """The bundled set or file that DATA names, read as `add_data_options` allows, with a note of it."""
    if _is_bundled(source):
        dataset = _bundled(source, args).with_positive(args.positive)
    else:
        dataset = data.read_table(
            source,
            args.target,
            positive=args.positive,
            nominal=args.nominal,
            numeric=args.numeric,
            drop=args.drop,
            groups=None if args.groups == "none" else args.groups,
            **_file_options(args),
        )
    try:
        encode_labels(dataset.y)
    except InputError as error:
        raise InputError(
            f'{source}, column "{dataset.target}": {error}\n--target names another column.'
        ) from None
    note(dataset.summary())
    return dataset


def load_test_data(source: str, train: data.Dataset, args: argparse.Namespace) -> data.Dataset:
    """A hold-out file, with the columns and classes of `train`."""
    dataset = data.read_test_table(source, train, **_file_options(args))
    note("\n".join([f"{dataset.name}: {counted(len(dataset.y), 'test row')}.", *dataset.notes]))
    return dataset


def load_rows(source: str, model: Any, args: argparse.Namespace, keep: Sequence[str] = ()) -> data.NewRows:
    """The rows of a bundled set or a file in a fitted model's columns. It needs `add_file_options`."""
    if not _is_bundled(source):
        rows = data.read_rows(source, model, keep, **_file_options(args))
        for line in rows.notes:
            note(line)
        return rows
    dataset, kept = data.load_dataset(source, multiclass=len(model.classes_) > 2), {}
    for name in _names(keep):
        cells = dataset.y if name == dataset.target else dataset.X[name].cells(0)
        kept[name] = cells.tolist()
    return data.NewRows(model._match_columns(dataset.X), kept, ())


def _is_bundled(source: str) -> bool:
    """Whether DATA names a bundled set. A file of that name comes first."""
    if Path(source).is_file():
        return False
    if (
        source not in data.dataset_names()
        and source.replace("-", "_").isidentifier()
        and not Path(source).exists()
    ):
        raise unknown_name("file or bundled set", source, data.dataset_names())
    return source in data.dataset_names()


def _bundled(name: str, args: argparse.Namespace) -> data.Dataset:
    dataset = data.load_dataset(name, args.multiclass)
    if args.target not in (None, dataset.target) or args.groups not in (None, "none") or args.numeric:
        raise InputError(f"{name} is a bundled set: --target, --groups and --numeric are for your own files.")
    X = as_table(dataset.X, _names(args.nominal))
    dropped = column_positions(_names(args.drop), X.names)
    X = X[:, [j for j in range(X.shape[1]) if j not in dropped]] if dropped else X
    return replace(dataset, X=X, groups=None if args.groups == "none" else dataset.groups)


def _names(lists: Sequence[str]) -> list[str]:
    return [name.strip() for names in lists for name in names.split(",")]


def _file_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"encoding": args.encoding, "header": args.header, "decimal": args.decimal}
