"""The worksheets of the samplers: the class sizes, then one new or removed row in full."""

from numbers import Real
from typing import Any, TypeVar

import numpy as np

from scratchforest.core.errors import InputError, counted
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table
from scratchforest.sampling import SMOTE, ClusterSMOTE, HybridSampler, RandomUnderSampler
from scratchforest.sampling.base import OverSampler, Sampler
from scratchforest.sampling.cleaning import Cleaner
from scratchforest.sampling.combined import SMOTEThenClean
from scratchforest.sampling.hybrid import class_gap, rows_added, rows_removed
from scratchforest.sampling.strategy import cut_counts, cut_size, grown_counts, grown_size
from scratchforest.worksheets.cleaning import write_cleaning
from scratchforest.worksheets.clusters import write_class_clusters
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.neighbourhoods import Neighbourhoods
from scratchforest.worksheets.refit import refitted
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.smote import write_parents
from scratchforest.worksheets.synthetic import every_new_row, write_new_row
from scratchforest.worksheets.wording import some, write_data

Kind = TypeVar("Kind", bound=Sampler)


def write_over_sampler(
    sheet: Worksheet, fitted: OverSampler, X: Table, y: np.ndarray, *, row: Any = None
) -> None:
    """`row` is a row of the output, by default the first new one."""
    sampler = _begin(sheet, fitted, X, y)
    _write_targets(sheet, sampler, y)
    _write_growth(sheet, sampler, X, y, _position(row, len(sampler.origin_.source)))


def write_under_sampler(
    sheet: Worksheet, fitted: RandomUnderSampler, X: Table, y: np.ndarray, *, row: Any = None
) -> None:
    """`row` is a row of the input."""
    sampler = _begin(sheet, fitted, X, y)
    targets = cut_counts(sampler.sampling_strategy, sampler.classes_, sampler.classes_.searchsorted(y))
    if isinstance(sampler.sampling_strategy, Real):
        sheet.step("size of a cut class", cut_size, r=sampler.sampling_strategy, N_min=sampler.counts_.min())
    _write_sizes(sheet, sampler, targets)
    _write_dropped(sheet, sampler, len(X))
    if (at := _position(row, len(X))) is not None:
        times = int(np.sum(sampler.origin_.source == at))
        sheet.finding(f"Row {at}, of class {label(y[at])}, is in the output {counted(times, 'time')}.")


def write_hybrid(
    sheet: Worksheet, fitted: HybridSampler, X: Table, y: np.ndarray, *, row: Any = None
) -> None:
    """`row` is a row of the output, by default the first new one."""
    sampler = _begin(sheet, fitted, X, y)
    N_maj, N_min = sampler.counts_.max(), sampler.counts_.min()
    gap = sheet.step("gap", class_gap, N_maj=N_maj, N_min=N_min, given=("N_maj", "N_min"))
    with sheet.headline():
        removed = sheet.step("rows removed", rows_removed, alpha=sampler.alpha, P_mix=gap)
    added = sheet.step("rows added", rows_added, P_mix=gap, P_M=removed)
    _write_sizes(sheet, sampler, np.full_like(sampler.counts_, N_min + added))
    n_kept = int(np.minimum(sampler.counts_, N_min + added).sum())
    _write_dropped(sheet, sampler, len(X))
    sheet.verify("different kept rows", n_kept, len(np.unique(sampler.origin_.source[:n_kept])))
    grower = sampler.over_sampler_
    at = _position(row, len(sampler.origin_.source))
    sheet.verify(
        "new rows", grower.origin_.take(slice(len(X), None)), sampler.origin_.take(slice(n_kept, None))
    )
    # The over-sampler numbers its rows as if none had been removed.
    at = n_kept if at is None and added else at
    inner = None
    if at is not None:
        inner = int(sampler.origin_.source[at]) if at < n_kept else at - n_kept + len(X)
    _write_growth(sheet, grower, X, y, inner, shown_as=at)


def write_cleaner(sheet: Worksheet, fitted: Cleaner, X: Table, y: np.ndarray, *, row: Any = None) -> None:
    """`row` is a row of the input, by default the first that is removed."""
    cleaner = _begin(sheet, fitted, X, y)
    _write_sizes(sheet, cleaner, _sizes_after(cleaner, y))
    write_cleaning(sheet, cleaner, X, y, _position(row, len(X)))


def write_combined(
    sheet: Worksheet, fitted: SMOTEThenClean, X: Table, y: np.ndarray, *, row: Any = None, removed: Any = None
) -> None:
    """`row` is a row of the output. `removed` is one that the cleaner removed, by its number before that."""
    sampler = _begin(sheet, fitted, X, y)
    smote, cleaner = sampler.smote_, sampler.cleaner_
    at = _before_cleaning(cleaner, row, removed)
    grown = X.with_values(smote.make_rows(X, smote.origin_))
    labels = y[smote.origin_.source]
    targets = grown_counts(smote.sampling_strategy, smote.classes_, smote.classes_.searchsorted(y))
    sheet.verify("class sizes before cleaning", targets, cleaner.counts_)
    sheet.verify("origin_", smote.origin_.take(cleaner.origin_.source), sampler.origin_)
    _write_sizes(sheet, sampler, _sizes_after(cleaner, labels))
    sheet.note("Below, rows are numbered as before the cleaning. Pass removed= for one that it removed.")
    if row is not None:
        sheet.finding(f"Output row {row} was row {at} then.")
    # Unless a row is asked for, the making of one is shown in brief, to leave room for the cleaning.
    making = sheet if at is not None else Worksheet("")
    _write_growth(making, smote, X, y, at)
    if making is not sheet:
        sheet.nest("A new row", making)
    write_cleaning(sheet, cleaner, grown, labels, at)


def _before_cleaning(cleaner: Cleaner, row: Any, removed: Any) -> int | None:
    """The row that was asked for, as the cleaner numbers it."""
    if removed is None:
        at = _position(row, len(cleaner.origin_.source))
        return None if at is None else int(cleaner.origin_.source[at])
    if row is not None or whole_number("removed", removed, low=0) not in cleaner.removed_:
        raise InputError(f"Pass removed= without row=, as one of: {some(cleaner.removed_) or 'none'}.")
    return int(removed)


def _begin(sheet: Worksheet, fitted: Kind, X: Table, y: np.ndarray) -> Kind:
    sampler = refitted(sheet, fitted, lambda new: new.fit(X, y))
    sheet.stage("The class sizes")
    write_data(sheet, X, y, None)
    sheet.verify("counts_", np.unique(y, return_counts=True)[1], sampler.counts_)
    return sampler


def _position(row: Any, n_rows: int) -> int | None:
    return None if row is None else whole_number("row", row, low=0, high=n_rows - 1)


def _sizes_after(cleaner: Cleaner, y: np.ndarray) -> np.ndarray:
    return np.unique(np.delete(y, cleaner.removed_), return_counts=True)[1]


def _write_targets(sheet: Worksheet, sampler: OverSampler, y: np.ndarray) -> None:
    strategy = sampler.sampling_strategy
    if isinstance(strategy, Real):
        sheet.step("size of a grown class", grown_size, r=strategy, N_maj=sampler.counts_.max())
    elif isinstance(strategy, str):
        sheet.note(
            f'With sampling_strategy="{strategy}", a class that grows reaches the size of the largest.'
        )
    _write_sizes(sheet, sampler, grown_counts(strategy, sampler.classes_, sampler.classes_.searchsorted(y)))


def _write_sizes(sheet: Worksheet, sampler: Sampler, targets: np.ndarray) -> None:
    lines = zip(map(label, sampler.classes_), sampler.counts_, targets, strict=True)
    with sheet.headline():
        sheet.table(["class", "rows before", "rows after"], lines, given=2, most=6)
    sheet.verify("class sizes after resampling", targets, sampler.resampled_counts_)


def _write_dropped(sheet: Worksheet, sampler: Sampler, n_rows: int) -> None:
    dropped = np.setdiff1d(np.arange(n_rows), sampler.origin_.source)
    which = f"rows {some(dropped)}" if dropped.size else "no row"
    sheet.finding(f"Dropped at random, with the seed {sampler.seed_}: {which}.")


def _write_growth(
    sheet: Worksheet,
    sampler: OverSampler,
    X: Table,
    y: np.ndarray,
    row: int | None,
    shown_as: int | None = None,
) -> None:
    """How the over-sampler's output `row` came about. `check` will redo every new row."""
    origin = sampler.origin_
    if row is None and len(origin.source) == len(X):
        sheet.finding("No class needs new rows.")
        return
    row = len(X) if row is None else row
    source = int(origin.source[row])
    if isinstance(sampler, ClusterSMOTE):
        write_class_clusters(sheet, sampler, X, y, source)
    elif isinstance(sampler, SMOTE):
        write_parents(sheet, sampler, Neighbourhoods(X, y, sampler.scale), source)
    sheet.stage(f"Row {row if shown_as is None else shown_as} of the resampled table")
    sheet.note("Pass row= for another.")
    if origin.synthetic[row]:
        write_new_row(sheet, sampler, X, row)
    else:
        how = "kept as it was" if row < len(X) else "copied"
        sheet.finding(f"It is row {source} of the input, of class {label(y[source])}, {how}.")
    sheet.verify_later(lambda: every_new_row(sampler, X))
