"""Whatever a user passes as data becomes a `Problem`: checked rows, a settled positive class, and splits."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, listing, warn
from scratchforest.core.estimator import data_hash
from scratchforest.core.inputs import as_table, is_frame, match_columns
from scratchforest.core.labels import as_labels, class_position, encode_labels, positive_position
from scratchforest.core.settings import whole_number
from scratchforest.data import Dataset, dataset_names, load_dataset, read_table, read_test_table
from scratchforest.experiments.folds import Split, make_splits, too_few


@dataclass(frozen=True, eq=False)
class Problem:
    """One data set, as every model will meet it. With a hold-out, its rows follow the training rows.

    labels : (n_rows,) each row's position in the sorted `classes`.
    positive : the class that is measured against the rest, or None to average over many classes.
    frame : no rows, but the columns of the user's data frame if there was one, for other libraries' models.
    """

    data: Dataset
    classes: np.ndarray
    labels: np.ndarray
    positive: Any
    splits: list[Split]
    held_out: bool = False
    frame: Any = None

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the values, columns and labels as they were read."""
        about = (data_hash(self.data.X.values, self.labels), self.data.X.columns, self.classes.tolist())
        return hashlib.sha256(repr(about).encode()).hexdigest()


def named_sources(data: Any) -> list[tuple[str | None, Any]]:
    """One data set or several, each with the name that the user gave it, if any."""
    if isinstance(data, Mapping):
        found: list[tuple[str | None, Any]] = [(str(name), source) for name, source in data.items()]
    else:
        several = isinstance(data, list | tuple) and not _is_pair(data)
        found = [(None, source) for source in (data if several else [data])]
    if not found:
        raise InputError("There is no data to compare the models on.")
    return found


def as_dataset(source: Any, categorical_features: Any = None) -> Dataset:
    """A `Dataset`, a bundled set's name, a file's path or a pair (X, y), as a checked `Dataset`."""
    if _is_bundled(source):
        source = load_dataset(source)
    elif isinstance(source, str | os.PathLike):
        source = read_table(source)
    elif _is_pair(source):
        source = Dataset(*source)
    if not isinstance(source, Dataset):
        raise InputError(
            "data must be a Dataset, a bundled set's name, a file's path, a pair (X, y), or a list or dict "
            f"of these, not a {type(source).__name__}."
        )
    X = as_table(source.X, categorical_features)
    return replace(source, X=X, y=as_labels(source.y, len(X)))


def frame_of(source: Any) -> Any:
    """The columns of the data frame in a pair (X, y), without its rows; otherwise None."""
    return source[0].iloc[:0] if _is_pair(source) and is_frame(source[0]) else None


def cross_validated(data: Dataset, folds: int, repeats: int, seed: int) -> Problem:
    """The problem of predicting each fold from the others."""
    classes, labels, positive = _settle_classes(data)
    splits = make_splits(data.y, folds, repeats, data.groups, seed, data.name)
    if positive is not None:
        n_holding = sum(positive in data.y[split.test] for split in splits[:folds])
        if n_holding < folds:
            raise too_few(data.name, positive, n_holding, "row" if data.groups is None else "group", folds)
    return Problem(data, classes, labels, positive, splits)


def held_out(data: Dataset, source: Any, repeats: int) -> Problem:
    """The problem of predicting the rows of `source` from all of `data`. Repeats differ only in the seed."""
    classes, labels, positive = _settle_classes(data)
    if isinstance(source, str | os.PathLike) and not _is_bundled(source):
        source = read_test_table(source, data)  # so that each column is of the kind that it is in training
    test = Dataset(*source) if _is_pair(source) else as_dataset(source)
    X = match_columns(test.X, data.X.columns, data.X.named, "the training data")
    test_labels = _test_labels(as_labels(test.y, len(X)), classes, positive)
    _warn_of_overlap(data, replace(test, X=X))
    labels = np.concatenate([labels, test_labels])
    both = data.X.with_values(np.concatenate([data.X.values, X.values]))
    rows = np.arange(len(data.X), len(both))
    splits = [Split(repeat, 0, rows) for repeat in range(whole_number("repeats", repeats, high=1000))]
    return Problem(
        replace(data, X=both, y=classes[labels], groups=None), classes, labels, positive, splits, True
    )


def _is_bundled(source: Any) -> bool:
    return isinstance(source, str) and source in dataset_names() and not Path(source).is_file()


def _is_pair(source: Any) -> bool:
    """Whether `source` is (X, y), and not two data sets. Only labels make a flat list."""
    if not isinstance(source, list | tuple) or len(source) != 2:
        return False
    X, y = source
    if any(isinstance(one, str | os.PathLike | Dataset) for one in source):
        return False
    return not (_is_pair(X) and _is_pair(y))


def _settle_classes(data: Dataset) -> tuple[np.ndarray, np.ndarray, Any]:
    """The classes, each row's position among them, and the positive class: here, so no fold can differ."""
    classes, labels = encode_labels(data.y)
    if len(classes) > 2 and data.positive is None:
        return classes, labels, None
    return classes, labels, classes.tolist()[positive_position(classes, np.bincount(labels), data.positive)]


def _test_labels(y: np.ndarray, classes: np.ndarray, positive: Any) -> np.ndarray:
    """(n_test,) the positions of the hold-out's labels among the training `classes`."""
    found, which = np.unique(y, return_inverse=True)
    try:
        positions = np.array([class_position(classes, label) for label in found.tolist()])
    except InputError:
        raise InputError(
            f"The test rows have a class that the training rows lack: they have {listing(found)}, "
            f"and the training rows have {listing(classes)}."
        ) from None
    if len(set(positions)) < 2 or (positive is not None and positive not in classes[positions]):
        raise InputError(
            f"The test rows hold only {listing(found)}. Recall and AUC need rows of the positive class "
            "and of another."
        )
    return positions[which]


def _warn_of_overlap(data: Dataset, test: Dataset) -> None:
    seen = {row.tobytes() for row in data.X.values}
    n_seen = sum(row.tobytes() in seen for row in test.X.values)
    # Where few different rows are possible, the training rows repeat each other too.
    if n_seen > len(test.X) / 2 and len(seen) > 0.9 * len(data.X):
        warn(f"{n_seen:,} of the {len(test.X):,} test rows are training rows too, so the scores flatter.")
