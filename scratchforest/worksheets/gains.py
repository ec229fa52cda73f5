"""The worksheet of `InformationGain`, and the plain binning that it shares with that of the costs."""

import math
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.information import entropy, information_gain
from scratchforest.core.step import Quotient
from scratchforest.core.table import Table, column_positions
from scratchforest.selection.information_gain import InformationGain, gain_over_all_rows
from scratchforest.worksheets.digits import exact, label
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import class_names

MOST_CLASSES = 6  # columns of a printed table of counts


class Bins(NamedTuple):
    """One column's known rows. Empty bins are left out."""

    names: list[str]
    counts: np.ndarray  # (n_bins, n_classes)


def plain_bins(X: Table, position: int, labels: np.ndarray, n_bins: int) -> Bins:
    """Bin a column by the rule as it is stated, without the fast path's code."""
    known = ~np.isnan(X.values[:, position])
    cells = X.values[known, position]
    categories = X.columns[position].categories
    values, bins = np.unique(cells, return_inverse=True)
    if categories is not None:
        names = [label(categories[int(value)]) for value in values]
    elif len(values) <= n_bins:
        names = [exact(value) for value in values]
    else:
        ordered = np.sort(cells)
        cuts = sorted({ordered[math.ceil(b * len(cells) / n_bins) - 1] for b in range(1, n_bins)})
        bins = np.sum([cut < cells for cut in cuts], axis=0)
        names = [*(f"up to {exact(cut)}" for cut in cuts), f"over {exact(cuts[-1])}"][: bins.max() + 1]
    counts = np.zeros((len(names), labels.max() + 1), dtype=np.intp)
    np.add.at(counts, (bins, labels[known]), 1)
    return Bins(names, counts)


def write_bins(sheet: Worksheet, bins: Bins, classes: np.ndarray) -> None:
    """The rows of each class in each bin."""
    header = ["bin", *class_names(classes[:MOST_CLASSES]), "all"]
    rows = [[name, *row[:MOST_CLASSES], row.sum()] for name, row in zip(bins.names, bins.counts, strict=True)]
    sheet.table(header, rows, given=len(header), most=10)


def chosen_column(X: Table, column: Any) -> int:
    """The column to work in full: the one asked for, or else the first in which values differ."""
    if column is None:
        return int(np.argmax(np.fmax.reduce(X.values) > np.fmin.reduce(X.values)))
    if np.ndim(column) != 0:
        raise InputError(f"column must be one name or position, not {column!r}.")
    return column_positions(column, X.names)[0]


def write_information_gain(
    sheet: Worksheet, selector: InformationGain, X: Table, y: np.ndarray, *, column: Any = None
) -> None:
    """One column's gain in full, then every column's, and which are kept."""
    labels = np.searchsorted(selector.classes_, y)
    shown = chosen_column(X, column)
    sheet.stage(f"The gain of {label(X.names[shown])} (pass column= for another)")
    sheet.note(f"A numeric column is cut into at most {selector.n_bins} bins of equal frequency.")
    # The other columns go the same way, on sheets that are not shown.
    sheets = [sheet if j == shown else Worksheet("") for j in range(X.shape[1])]
    weights = np.zeros(X.shape[1])
    for j, page in enumerate(sheets):
        weights[j] = _write_gain(page, plain_bins(X, j, labels, selector.n_bins), selector.classes_, len(X))
    sheet.verify("weights", weights, selector.feature_importances_)
    sheet.stage("All columns")
    # From the stored weights, verified above: rounding may order two equal gains either way.
    kept = selector.survivors(selector.feature_importances_)
    sheet.verify("kept columns", kept, selector.kept_)
    with sheet.headline():
        rows = zip(map(label, X.names), weights, np.where(selector.get_support(), "yes", "no"), strict=True)
        sheet.table(["column", "weight", "kept"], rows, most=10)
        sheet.finding(f"{len(kept):,} of the {len(weights):,} columns are kept.")


def _write_gain(sheet: Worksheet, bins: Bins, classes: np.ndarray, n_rows: int) -> float:
    if not bins.names:
        sheet.note("The column has no known value, so it weighs 0.")
        return 0.0
    write_bins(sheet, bins, classes)
    sizes = bins.counts.sum(axis=1)
    whole = sheet.step("entropy", entropy, p=Quotient(bins.counts.sum(axis=0), sizes.sum()), terms=classes)
    parts = sheet.step(
        "entropy of a bin", entropy, p=Quotient(bins.counts.T, sizes), terms=classes, each=bins.names
    )
    gain = sheet.step("gain", information_gain, H=whole, W_b=sizes, H_b=parts, terms=bins.names)
    return float(sheet.step("weight", gain_over_all_rows, gain=gain, n_known=sizes.sum(), N=n_rows))
