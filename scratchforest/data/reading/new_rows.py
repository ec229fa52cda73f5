"""Read a file against columns that are already settled: a model's, or a training set's.

Nothing is judged again here. A postcode that was nominal in training stays nominal, however few rows come.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError, listing, unknown_name
from scratchforest.core.table import Column, Table
from scratchforest.data.dataset import Dataset
from scratchforest.data.reading import convert
from scratchforest.data.reading.formats import FilePath, read_sheet
from scratchforest.data.reading.labelled import take_labels
from scratchforest.data.reading.layout import Hints, Layout, default_name
from scratchforest.data.reading.sheet import Sheet
from scratchforest.data.reading.spelling import is_missing, key, name_key


class NewRows(NamedTuple):
    """Rows in a model's columns, the (n_rows,) text of each column to `keep`, and notes on the reading."""

    X: Table
    kept: dict[str, list[Any]]
    notes: tuple[str, ...]


class Expected(NamedTuple):
    """The columns and classes of training. `named` says whether the names were the user's own."""

    columns: Sequence[Column]
    named: bool
    classes: list[Any]


def read_rows(path: FilePath, model: Any, keep: Any = None, **options: Any) -> NewRows:
    """Read rows for a fitted `model` to predict, with or without their labels, in the file's order.

    keep : columns whose text is wanted too, such as an identifier.
    options : `encoding`, `header` and `decimal`, as for `read_table`.
    """
    model._check_fitted()
    expected = Expected(model.columns_, hasattr(model, "feature_names_in_"), model.classes_.tolist())

    def as_text(layout: Layout) -> list[int]:
        return [*_nominal_positions(layout, expected), *layout.find_all(keep)]

    sheet = read_sheet(path, _hints(expected, options), as_text)
    kept = {}
    for cells in map(sheet.cells, sheet.layout.find_all(keep)):
        texts = [text.strip() for text in cells.texts or []]
        kept[cells.name] = [texts[code] for code in cells.codes.tolist()]
    return NewRows(_table(sheet, expected), kept, tuple(sheet.layout.notes))


def read_test_table(path: FilePath, train: Dataset, **options: Any) -> Dataset:
    """Read labelled hold-out rows, with the columns, target and spelling of classes that `train` has."""
    expected = Expected(train.X.columns, train.X.named, list(train.class_counts()))

    def target(layout: Layout) -> int:
        features = set(find_columns(layout, expected))
        at = layout.position(train.target)
        others = [j for j in layout.used if j not in features]
        if at in others:
            return at
        if others and not (layout.named and expected.named):
            return others[-1]
        raise InputError(f'{layout.path} lacks the column of labels, "{train.target}".')

    hints = _hints(expected, options)
    sheet = read_sheet(path, hints, lambda layout: [*_nominal_positions(layout, expected), target(layout)])
    y = _spelled_as(expected.classes, sheet, target(sheet.layout))
    test = replace(train, X=_table(sheet, expected), y=y, name=Path(path).stem, groups=None)
    return replace(test, notes=tuple(sheet.layout.notes))


def find_columns(layout: Layout, expected: Expected) -> list[int]:
    """The file's position of each expected column: by name if both sides have names, otherwise by order."""
    names = [column.name for column in expected.columns]
    found = [layout.position(name) for name in names]
    # Where "x" and "X" are both expected, the one cannot stand in for the other.
    shared = {j for j, count in Counter(found).items() if count > 1}
    found = [
        None if j is None or (j in shared and layout.names[j] != name) else j
        for j, name in zip(found, names, strict=True)
    ]
    if layout.named and None not in found:
        return [j for j in found if j is not None]
    if not (layout.named and expected.named):
        return _by_order(layout, expected)
    absent = [name for name, j in zip(names, found, strict=True) if j is None]
    others = sorted(set(layout.names) - set(names))
    advice = str(unknown_name("column", absent[0], others)).partition(" Did you mean ")[2]
    raise InputError(
        f"{layout.path} lacks the column {listing(absent)}, which the model was fitted on."
        + (f" Is it the one named {advice}" if advice else f" It has {listing(layout.names)}.")
    )


def _by_order(layout: Layout, expected: Expected) -> list[int]:
    used, names = layout.used, [column.name for column in expected.columns]
    if len(used) == len(names):
        return used
    # Training on a file without a header named each column by its place, which shows what was left out.
    by_place = {default_name(j): j for j in used}
    if all(name in by_place for name in names):
        places = [by_place[name] for name in names]
        left_out = set(used) - set(places)
        # Either the labels are here too, or they stood last. Any other lack would have moved the columns.
        if max(places) >= used[-1] or any(_holds_classes(layout, j, expected.classes) for j in left_out):
            return places
    elif len(used) == len(names) + 1:
        ends = [j for j in (used[-1], used[0]) if _holds_classes(layout, j, expected.classes)]
        if len(ends) == 1 or (ends and not expected.named):
            return [j for j in used if j != ends[0]]
    raise InputError(
        f"{layout.path} has {len(used):,} columns, and the model needs {len(names):,}: {listing(names)}. "
        "Give the file these names as a header, or only these columns."
    )


def _holds_classes(layout: Layout, j: int, classes: list[Any]) -> bool:
    if not layout.sample:
        return j == (layout.used[-1] if layout.target is None else layout.target)
    known = set(map(key, classes))
    return all(key(row[j]) in known or is_missing(row[j]) for row in layout.sample)


def _hints(expected: Expected, options: dict[str, Any]) -> Hints:
    names = frozenset(name_key(column.name) for column in expected.columns)
    values = frozenset(key(value) for column in expected.columns for value in column.categories or ())
    return Hints(names=names, values=values, **options)


def _nominal_positions(layout: Layout, expected: Expected) -> list[int]:
    found = zip(find_columns(layout, expected), expected.columns, strict=True)
    return [j for j, column in found if column.categories is not None]


def _table(sheet: Sheet, expected: Expected) -> Table:
    found = find_columns(sheet.layout, expected)
    values = sheet.values.take(found, axis=1)
    for place, (cells, column) in enumerate(zip(map(sheet.cells, found), expected.columns, strict=True)):
        if column.categories is None:
            values[:, place] = convert.numbers(
                cells, "The model takes a number here: correct it, or leave it empty."
            )
        else:
            values[:, place], unknown = convert.positions(cells, column.categories)
            convert.note_unseen(cells, unknown)
    return Table(values, expected.columns, expected.named)


def _spelled_as(classes: list[Any], sheet: Sheet, target: int) -> np.ndarray:
    """(n_rows,) the file's labels as the training set spells them."""
    take_labels(sheet, target)
    cells = sheet.cells(target)
    positions, unknown = convert.positions(cells, classes)
    if unknown:
        raise cells.fault_at(unknown, f"is not a class of the training rows, which have {listing(classes)}.")
    return np.array(classes)[positions.astype(np.intp)]
