"""Load the bundled set or the file that DATA names, as the options say."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import scratchforest.data as data
from scratchforest.cli.console import note
from scratchforest.cli.options import comma_separated
from scratchforest.core.errors import InputError, counted, unknown_name
from scratchforest.core.inputs import as_table
from scratchforest.core.labels import encode_labels
from scratchforest.core.table import column_positions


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
    dataset = data.load_dataset(source, multiclass=len(model.classes_) > 2)
    kept = {}
    for name in comma_separated(keep):
        cells = dataset.y if name == dataset.target else dataset.X[name].cells(0)
        kept[name] = cells.tolist()
    return data.NewRows(model._match_columns(dataset.X), kept, ())


def _is_bundled(source: str) -> bool:
    """Whether DATA names a bundled set. A file of that name comes first."""
    if Path(source).is_file():
        return False
    is_bare_word = source.replace("-", "_").isidentifier() and not Path(source).exists()
    if is_bare_word and source not in data.dataset_names():
        raise unknown_name("file or bundled set", source, data.dataset_names())
    return source in data.dataset_names()


def _bundled(name: str, args: argparse.Namespace) -> data.Dataset:
    dataset = data.load_dataset(name, args.multiclass)
    if args.target not in (None, dataset.target) or args.groups not in (None, "none") or args.numeric:
        raise InputError(f"{name} is a bundled set: --target, --groups and --numeric are for your own files.")
    X = as_table(dataset.X, comma_separated(args.nominal))
    dropped = column_positions(comma_separated(args.drop), X.names)
    X = X[:, [j for j in range(X.shape[1]) if j not in dropped]] if dropped else X
    return replace(dataset, X=X, groups=None if args.groups == "none" else dataset.groups)


def _file_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"encoding": args.encoding, "header": args.header, "decimal": args.decimal}
