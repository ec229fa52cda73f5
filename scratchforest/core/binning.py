"""Cut a column into a few bins and count the classes in each, so that its information can be measured."""

from collections.abc import Iterator

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.table import Table

NO_GAIN = 1e-14  # where a gain is 0, rounding leaves less than this, of either sign


@equation("rank = ceil(b * N / B)", source="Equal-frequency bins", status="standard")
def cut_rank(b: np.ndarray, N: int, B: int) -> np.ndarray:
    """Which of `N` sorted values, counting from 1, closes bin `b` of `B`."""
    return np.ceil(b * N / B)


def find_cuts(known: np.ndarray, nominal: bool, n_bins: int) -> np.ndarray:
    """(n_cuts,) the rising upper ends of the bins of (n_known,) values. A last bin lies above them all.

    A nominal column, or one with at most `n_bins` distinct values, has a bin for each value.

    >>> find_cuts(np.array([9.0, 1, 2, 3, 4, 5]), nominal=False, n_bins=3)
    array([2., 4.])
    """
    ordered = np.sort(known)
    all_but_the_largest = ordered[:-1][ordered[:-1] != ordered[1:]]
    if nominal or len(all_but_the_largest) < n_bins:
        return all_but_the_largest
    ranks = cut_rank(np.arange(1, n_bins), len(ordered), n_bins).astype(np.intp)
    return np.unique(ordered[ranks - 1])


def count_by_bin(known: np.ndarray, labels: np.ndarray, n_classes: int, cuts: np.ndarray) -> np.ndarray:
    """(n_cuts + 1, n_classes) rows by bin and class. A value's bin is the number of cuts below it."""
    cells = np.searchsorted(cuts, known) * n_classes + labels
    return np.bincount(cells, minlength=(len(cuts) + 1) * n_classes).reshape(-1, n_classes)


def known_rows(column: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The (n_known,) values of a column that are not missing, and their rows' labels."""
    column = np.ascontiguousarray(column)  # a table's column is strided, and is about to be read often
    known = ~np.isnan(column)
    return (column, labels) if known.all() else (column[known], labels[known])


def binned_columns(
    table: Table, labels: np.ndarray, n_classes: int, n_bins: int
) -> Iterator[tuple[int, np.ndarray]]:
    """The position and the (n_bins, n_classes) counts of each column that has a known value."""
    for position, nominal in enumerate(table.nominal):
        known, theirs = known_rows(table.values[:, position], labels)
        if len(known):
            yield position, count_by_bin(known, theirs, n_classes, find_cuts(known, nominal, n_bins))
