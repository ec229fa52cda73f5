"""A cleaner's decisions on a worksheet: one row in full, and which rows go."""

from collections.abc import Iterator

import numpy as np

from scratchforest.core.errors import counted
from scratchforest.core.table import Table
from scratchforest.sampling.borderline import rival_count
from scratchforest.sampling.cleaning import Cleaner, EditedNearestNeighbours, outvoted, tomek_link
from scratchforest.sampling.strategy import cleaned_classes
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.neighbourhoods import Neighbourhoods, class_numbers
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import some


def write_cleaning(sheet: Worksheet, cleaner: Cleaner, X: Table, y: np.ndarray, row: int | None) -> None:
    """The decision on `row`, by default the first that is removed. `check` will redo every decision."""
    around = Neighbourhoods(X, y, cleaner.scale)
    cleaned = cleaned_classes(cleaner.sampling_strategy, cleaner.classes_, around.labels)
    may_go = cleaned[around.labels]
    if row is None:
        row = int(cleaner.removed_[0] if cleaner.removed_.size else may_go.argmax())
    sheet.stage(f"Does row {row}, of class {label(y[row])}, stay?")
    names = some(cleaner.classes_[cleaned]) or "none"
    sheet.note(f"Classes that may lose rows: {names}.{class_numbers(cleaner.classes_)}")
    if isinstance(cleaner, EditedNearestNeighbours):
        suspect = _write_vote(sheet, cleaner, around, row)
    else:
        suspect = _write_link(sheet, around, row)
    if row in cleaner.removed_:
        sheet.finding("It is removed.")
    elif suspect:
        spared = "Removal would empty its class" if may_go[row] else "Its class is not cleaned"
        sheet.finding(f"{spared}, so it stays.")
    else:
        sheet.finding("It stays.")
    with sheet.headline():
        which = f": {some(cleaner.removed_)}" if cleaner.removed_.size else ""
        sheet.finding(f"Cleaning removes {counted(len(cleaner.removed_), 'row')}{which}.")
    sheet.verify_later(lambda: _every_decision(cleaner, around, may_go))


def _write_link(sheet: Worksheet, around: Neighbourhoods, a: int) -> bool:
    (b,) = around.write(sheet, a, 1, around.everyone, f"The nearest row to a = {a}, called b")
    (nn_b,) = around.write(sheet, b, 1, around.everyone, "The nearest row to b")
    y_a, y_b = around.labels[[a, b]]
    return bool(sheet.step("Tomek link", tomek_link, a=a, y_a=y_a, y_b=y_b, nn_b=nn_b, given=("a", "y_a")))


def _write_vote(sheet: Worksheet, cleaner: EditedNearestNeighbours, around: Neighbourhoods, row: int) -> bool:
    near = around.labels[around.write(sheet, row, cleaner.k_, around.everyone, "Its nearest rows")]
    if cleaner.kind_sel == "all":
        sheet.note("One rival, a neighbour of another class, is enough to remove a row.")
        return bool(sheet.step("rivals", rival_count, y_nn=near, y=around.labels[row], given=("y",)))
    votes = np.bincount(near, minlength=len(cleaner.classes_))
    return bool(sheet.step("outvoted", outvoted, votes=votes, y=around.labels[row], given=("y",)))


def _every_decision(cleaner: Cleaner, around: Neighbourhoods, may_go: np.ndarray) -> Iterator[Comparison]:
    """Every row is searched here, whereas the fit skips those that cannot matter."""
    labels, rows = around.labels, around.everyone
    near = around.search(rows, getattr(cleaner, "k_", 1), rows)
    yield from around.confirm(rows, near, rows)
    if not isinstance(cleaner, EditedNearestNeighbours):
        suspect = tomek_link(rows, labels, labels[near[:, 0]], near[near[:, 0], 0])
    elif cleaner.kind_sel == "all":
        suspect = rival_count(labels[near.T], labels) > 0
    else:
        suspect = np.array([outvoted(np.bincount(labels[near[row]]), labels[row]) for row in rows])
    goes = suspect & may_go
    survivors = np.bincount(labels, weights=~goes)
    yield Comparison("removed rows", np.flatnonzero(goes & (survivors[labels] > 0)), cleaner.removed_)
