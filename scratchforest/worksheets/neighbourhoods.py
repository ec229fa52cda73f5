"""The samplers' and k-means' distances on a worksheet, and rows' neighbours confirmed the plain way."""

from collections.abc import Iterator, Sequence

import numpy as np

from scratchforest.core.distance import differences, squared_distance, squared_euclidean
from scratchforest.core.neighbours import nearest_neighbours
from scratchforest.core.neighbours.space import Ranges, Space
from scratchforest.core.neighbours.ties import MOST_SLACK
from scratchforest.core.scaling import scale_to_range
from scratchforest.core.table import Table
from scratchforest.sampling.units import measuring_ranges, search_space
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import exact, label
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import some

PLAIN_CELLS = 10**8  # differences that `check` works out to confirm one search: under a second


def write_units(sheet: Worksheet, X: Table, ranges: Ranges, scale: bool, row: int) -> None:
    """Say how distances are measured, and scale one value of `row` as an example."""
    (low, high), numeric, rules = ranges, ~X.nominal, []
    if not scale and (high != 1).any():
        rules.append(
            f"Numbers are divided by {exact(high[numeric][0])}, so that their squares fit in a float."
        )
    elif numeric.any():
        rules.append(f"Numbers are {'scaled to their training range' if scale else 'in their own units'}.")
    if not numeric.all():
        rules.append("Two different categories are 1 apart.")
    if np.isnan(X.values).any():
        rules.append("Only the m of d columns known on both sides count.")
    sheet.note(" ".join(rules))
    workable = numeric & ~np.isnan(X.values[row]) & (low < high) & (high / 2 - low / 2 < 1e307)
    if scale and workable.any():
        j = workable.argmax()
        name = f"scaled {label(X.names[j])} of row {row}"
        sheet.step(name, scale_to_range, x=X.values[row, j], low=low[j], high=high[j])


def write_distances(
    sheet: Worksheet, name: str, diff: np.ndarray, columns: Sequence[str], each: Sequence[str] | None = None
) -> None:
    """Squared distances from (n_columns, n_pairs) differences, which are NaN where a value is missing."""
    known = np.sum(~np.isnan(diff), axis=0)
    if not known.all():
        sheet.finding("No column is known on both sides, which counts as infinitely far.")
        return
    arguments = {"diff": np.nan_to_num(diff), "d": len(diff), "m": known}
    sheet.step(name, squared_distance, terms=columns, each=each, shown=2, given=("d", "m"), **arguments)


def class_numbers(classes: np.ndarray) -> str:
    """A sentence to add to a note, unless the labels are already the numbers that the formulas use."""
    numbered = list(map(label, classes)) == list(map(str, range(len(classes))))
    return "" if numbered else f" In the formulas, classes count from 0: {some(classes)}."


class Neighbourhoods:
    """Labelled rows as a sampler measures them."""

    def __init__(self, X: Table, y: np.ndarray, scale: bool) -> None:
        self.X, self.y, self.scale = X, y, scale
        self.labels = np.unique(y, return_inverse=True)[1]
        self.everyone = np.arange(len(X))
        self.ranges = measuring_ranges(X, scale)
        self._searched = search_space(X, scale)
        self.scaled = (self._searched if scale else Space(X, self.ranges)).measured
        # If the numbers had to be shrunk, so is the difference between two categories.
        self._unit = 1.0 if scale else 1 / self.ranges[1].max()
        self._explained = False

    def members(self, position: int) -> np.ndarray:
        """The rows of the class at `position`."""
        return np.flatnonzero(self.labels == position)

    def search(self, rows: np.ndarray, k: int, among: np.ndarray) -> np.ndarray:
        """(len(rows), k) each row's nearest others `among` those rows, from a new search."""
        return nearest_neighbours(self._searched, k, rows, among)

    def confirm(self, rows: np.ndarray, found: np.ndarray, among: np.ndarray) -> Iterator[Comparison]:
        """That no row is nearer than those `found`, by sorting all the distances.

        This takes quadratic time, so on a large table it is done for evenly spaced rows only.
        """
        stride = 1 + len(rows) * len(among) * (self.X.shape[1] + 10) // PLAIN_CELLS
        for row, near in zip(rows[::stride], found[::stride], strict=True):
            least = np.sort(self._distances(row, among[among != row]))[: len(near)]
            what = f"distances from row {row} to its neighbours"
            yield Comparison(what, least, self._distances(row, near), 3 * MOST_SLACK, scale=1e-290)

    def write(self, sheet: Worksheet, row: int, k: int, among: np.ndarray, title: str) -> np.ndarray:
        """A table of a row's neighbours, which it returns. The first on a sheet also works out a distance."""
        rows = np.array([row])
        (near,) = self.search(rows, k, among)
        sheet.verify_later(lambda: self.confirm(rows, near[None], among))
        if not self._explained:
            write_units(sheet, self.X, self.ranges, self.scale, row)
            values = self.scaled.values
            diff = differences(values[rows].T, values[near[:1]].T, self.X.n_categories, self._unit)
            write_distances(sheet, f"squared distance from row {row} to the nearest", diff, self.X.names)
            self._explained = True
        lines = zip(
            (f"row {i}" for i in near), map(label, self.y[near]), self._distances(row, near), strict=True
        )
        with sheet.spoiler():
            sheet.table(["neighbour", "class", "squared distance"], lines, title, given=2, most=10)
        return near

    def _distances(self, row: int, others: np.ndarray) -> np.ndarray:
        values = self.scaled.values
        return squared_euclidean(values[row, :, None], values[others].T, self.X.n_categories, self._unit)
