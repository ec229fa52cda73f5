"""`read_table`: a file of labelled rows as a `Dataset`."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError, listing
from scratchforest.core.limits import MAX_CLASSES, check_limit
from scratchforest.core.table import Column, Table
from scratchforest.data.dataset import Dataset
from scratchforest.data.reading import convert, kinds
from scratchforest.data.reading.formats import FilePath, read_sheet
from scratchforest.data.reading.header import TARGET_NAMES
from scratchforest.data.reading.layout import Declared, Hints, Layout
from scratchforest.data.reading.sheet import Cells, Sheet
from scratchforest.data.reading.spelling import is_number, key, name_key


class Roles(NamedTuple):
    """The positions of the columns that the user has spoken for."""

    target: int
    groups: list[int]
    nominal: list[int]
    numeric: list[int]
    drop: list[int]


def read_table(
    path: FilePath,
    target: str | int | None = None,
    *,
    positive: Any = None,
    nominal: Any = None,
    numeric: Any = None,
    drop: Any = None,
    groups: str | int | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read labelled rows from a CSV, TSV, white-space, ARFF, KEEL or C4.5 file.

    A column is given by its name, or by its position from 0. Print the result to see what was read.

    target : the column of labels. By default, the one that the file declares, or else the last.
    positive : the class of interest. By default, the rarest.
    nominal : columns to take as categories, though they hold numbers or look like identifiers.
    numeric : columns to keep as numbers, though they look like row numbers or hold ISO dates.
    drop : columns to leave out. Identifiers and dates are left out in any case.
    groups : a column whose value keeps rows together in folds, such as the patient.
    encoding : of a file that is not UTF-8.
    header, decimal : whether there is a row of names, and "point" or "comma". Both are found by default.
    """

    def roles(layout: Layout) -> Roles:
        return _roles(layout, target, groups, nominal, numeric, drop)

    def as_text(layout: Layout) -> list[int]:
        chosen = roles(layout)
        return [chosen.target, *chosen.groups, *chosen.nominal]

    names = frozenset(name_key(name) for name in (target, groups) if isinstance(name, str))
    sheet = read_sheet(path, Hints(encoding, header, decimal, names), as_text)
    chosen = roles(sheet.layout)
    if target is None and sheet.layout.target is None:
        _note_likelier_target(sheet.layout, chosen)
    y, class_order = take_labels(sheet, chosen.target)
    row_groups = _groups(sheet.cells(chosen.groups[0])) if chosen.groups else None
    X, layout = _features(sheet, chosen), sheet.layout
    data = Dataset(X, y, Path(path).stem, row_groups, class_order, None, layout.names[chosen.target])
    return replace(data, notes=tuple(layout.notes)).with_positive(positive)


def _roles(layout: Layout, target: Any, groups: Any, nominal: Any, numeric: Any, drop: Any) -> Roles:
    if len(layout.used) < 2:
        raise InputError(
            f"{layout.path} has only one column. A table needs labels and something to learn from, "
            "parted by commas, semicolons, tabs or spaces."
        )
    dropped = layout.find_all(drop)
    grouped = [] if groups is None else [layout.find(groups)]
    taken = {*dropped, *grouped}
    at = layout.target if target is None else layout.find(target)
    if at is None:
        at = max(set(layout.used) - taken, default=layout.used[-1])
    if at in taken:
        raise InputError(
            f'Column "{layout.names[at]}" is the target, so it cannot be dropped or give groups.'
        )
    chosen = Roles(at, grouped, layout.find_all(nominal), layout.find_all(numeric), dropped)
    if both := set(chosen.nominal) & set(chosen.numeric):
        raise InputError(f'Column "{layout.names[min(both)]}" cannot be both nominal and numeric.')
    return chosen


def _note_likelier_target(layout: Layout, roles: Roles) -> None:
    """A column named "label" that is not last would otherwise be learned from, with nothing to show it."""
    named = [j for j in layout.used if key(layout.names[j]) in TARGET_NAMES and j not in roles.drop]
    if named and roles.target not in named:
        layout.notes.append(
            f'The target is the last column. If "{layout.names[named[0]]}" holds the labels, '
            f'pass --target "{layout.names[named[0]]}".'
        )


def take_labels(sheet: Sheet, target: int) -> tuple[np.ndarray, tuple[str, ...] | None]:
    """(n_rows,) the labels, and the declared classes if any. Rows without a label leave the sheet."""
    cells, declared = sheet.cells(target), sheet.layout.declared.get(target)
    class_order = declared.categories if declared and declared.kind == "nominal" else None
    if class_order is None:
        classes, positions = convert.labels(cells)
        _refuse_stray_label(cells, classes)
    else:
        classes = np.array(class_order, dtype=str)
        positions = convert.declared_positions(cells, class_order)
    if classes.dtype.kind == "U":
        check_limit(
            f'classes in column "{cells.name}"', len(classes), MAX_CLASSES, "Name another with --target."
        )
    unlabelled = np.isnan(positions)
    if unlabelled.all():
        raise InputError(
            f'{sheet.layout.path}: column "{cells.name}" has no labels. Name another with --target.'
        )
    sheet.leave_out(unlabelled, "without a label")
    return classes[positions[~unlabelled].astype(np.intp)], class_order


def _refuse_stray_label(cells: Cells, classes: np.ndarray) -> None:
    """One word among numeric labels is a slip, and would otherwise become a class."""
    if classes.dtype.kind == "U" and len(classes) > 2:
        counts = cells.counts()
        words = {key(label) for label in classes.tolist() if not is_number(label)}
        strays = [text for text in counts if key(text) in words]
        if len(words) == 1 and sum(counts[text] for text in strays) == 1 and len(cells.values) >= 10:
            raise cells.fault_at(
                strays, "is the only label that is not a number. Correct it, or leave it empty."
            )


def _groups(cells: Cells) -> np.ndarray:
    names, positions = convert.labels(cells)
    if np.isnan(positions).any():
        raise cells.fault(int(np.argmax(np.isnan(positions))), "the row has no group. Give it one.")
    return names[positions.astype(np.intp)]


def _features(sheet: Sheet, roles: Roles) -> Table:
    """The columns to learn from. Each is converted in its place in the sheet, to save a copy."""
    layout, columns = sheet.layout, {}
    forced = dict.fromkeys(roles.nominal, "nominal") | dict.fromkeys(roles.numeric, "numeric")
    unused: dict[str, list[str]] = {}
    for j in sorted(set(layout.used) - {roles.target, *roles.groups, *roles.drop}):
        cells = sheet.cells(j)
        kind = forced.get(j) or kinds.judge(cells, layout.declared.get(j))
        if kind == "nominal":
            columns[j], sheet.values[:, j] = _nominal(cells, layout.declared.get(j))
        elif kind == "numeric":
            advice = f'Correct or clear it, or else pass --nominal "{cells.name}" or --drop "{cells.name}".'
            values = convert.numbers(cells, advice)
            if cells.texts is not None:
                sheet.values[:, j] = values
            kind = forced.get(j) or kinds.judge_numbers(cells, values, j in layout.declared)
            if kind == "numeric":
                columns[j] = Column(cells.name)
        if kind in kinds.UNUSED:
            unused.setdefault(kind, []).append(cells.name)
    notes = [f"Left out {listing(names)}: {kinds.UNUSED[kind]}." for kind, names in unused.items()]
    if not columns:
        raise InputError(" ".join([f"{layout.path} has no column to learn from.", *notes]))
    layout.notes += notes + _repeated_ids(list(columns.values()))
    return Table(sheet.reduce_to(list(columns)), list(columns.values()), layout.named)


def _nominal(cells: Cells, declared: Declared | None) -> tuple[Column, np.ndarray]:
    categories = declared.categories if declared and declared.kind == "nominal" else convert.categories(cells)
    return Column(cells.name, categories), convert.declared_positions(cells, categories)


def _repeated_ids(columns: list[Column]) -> list[str]:
    names = [column.name for column in columns if kinds.named_like_id(column.name)]
    advice = "If it says whose row this is, pass it as --groups."
    return [f"Kept {listing(names)}, though named like an ID. {advice}"] if names else []
