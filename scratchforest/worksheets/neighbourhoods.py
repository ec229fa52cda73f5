"""The samplers' and k-means' distances on a worksheet, and rows' neighbours found the plain way."""

from collections.abc import Iterator, Sequence

import numpy as np

from scratchforest.core.distance import differences, squared_distance, squared_euclidean
from scratchforest.core.neighbours import nearest_neighbours
from scratchforest.core.scaling import scale_to_range
from scratchforest.core.table import Table
from scratchforest.sampling.units import Ranges, in_ranges, measuring_ranges
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import exact, label
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import some

PLAIN_CELLS = 10**8  # differences that `check` works out to confirm one search: under a second


def write_units(sheet: Worksheet, X: Table, ranges: Ranges, scale: bool, row: int) -> None:
    """Say how distances are measured, and scale one value of `row` as an example."""
    low, high = ranges
    rules = [f"Numbers are {'scaled to their training range' if scale else 'in their own units'}."]
    if not scale and (high != 1).any():
        rules = [
            f"Numbers are divided by {exact(high[~X.nominal][0])}, so that their squares fit in a float."
        ]
    rules = [] if X.nominal.all() else rules
    rules += ["Two different categories are 1 apart."] * bool(X.nominal.any())
    rules += ["Only the m of d columns known on both sides count."] * bool(np.isnan(X.values).any())
    sheet.note(" ".join(rules))
    workable = np.flatnonzero(
        ~X.nominal & ~np.isnan(X.values[row]) & (low < high) & (high / 2 - low / 2 < 1e307)
    )
    if scale and workable.size:
        j = workable[0]
        name = f"scaled {label(X.names[j])} of row {row}"
        sheet.step(name, scale_to_range, x=X.values[row, j], low=low[j], high=high[j])


def write_distances(
    sheet: Worksheet, name: str, space: Table, row: int, others: np.ndarray, each: Sequence[str] | None = None
) -> None:
    """The squared distances from `row` to the (n_others, n_columns) `others`, the first two in full."""
    diff = differences(space.values[row, :, None].repeat(len(others), axis=1), others.T, space.n_categories)
    known = np.sum(~np.isnan(diff), axis=0)
    if not known.all():
        sheet.finding(f"Row {row} has no known column in common with it, which counts as infinitely far.")
        return
    arguments = {"diff": np.nan_to_num(diff), "d": len(diff), "m": known}
    sheet.step(name, squared_distance, terms=space.names, each=each, shown=2, given=("d", "m"), **arguments)


def class_numbers(classes: np.ndarray) -> str:
    """A sentence to add to a note, unless the labels are already the numbers that the formulas use."""
    numbered = list(map(label, classes)) == list(map(str, range(len(classes))))
    return "" if numbered else f" In the formulas, classes count from 0: {some(classes)}."


class Neighbourhoods:
    """Labelled rows as a sampler measures them."""

    def __init__(self, X: Table, y: np.ndarray, scale: bool) -> None:
        self.X, self.y, self.scale = X, y, scale
        self.labels = np.unique(y, return_inverse=True)[1]
        self.ranges = measuring_ranges(X, scale)
        self.space = in_ranges(X, self.ranges)
        self.everyone = np.arange(len(X))
        self._explained = False

    def plain(self, row: int, k: int, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The `k` others nearest to `row`, and their squared distances, by sorting all the distances."""
        others = among[among != row]
        D2 = squared_euclidean(
            self.space.values[row, :, None], self.space.values[others].T, self.X.n_categories
        )
        order = np.argsort(D2, kind="stable")[:k]
        return others[order], D2[order]

    def of_many(self, rows: np.ndarray, k: int, among: np.ndarray) -> tuple[np.ndarray, Iterator[Comparison]]:
        """(len(rows), k) neighbours from a new search, and its comparison with the plain way.

        The plain way takes quadratic time, so on a large table it confirms evenly spaced rows only.
        """
        found = nearest_neighbours(self.space, k, rows, among)
        stride = 1 + len(rows) * len(among) * (self.X.shape[1] + 10) // PLAIN_CELLS
        pairs = zip(rows[::stride], found[::stride], strict=True)
        return found, (
            Comparison(f"neighbours of row {i}", self.plain(i, k, among)[0], near) for i, near in pairs
        )

    def write(self, sheet: Worksheet, row: int, k: int, among: np.ndarray, title: str) -> np.ndarray:
        """A table of a row's neighbours, which it returns. The first on a sheet also works out a distance."""
        near, D2 = self.plain(row, k, among)
        if not self._explained:
            write_units(sheet, self.X, self.ranges, self.scale, row)
            name = f"squared distance from row {row} to the nearest"
            write_distances(sheet, name, self.space, row, self.space.values[near[:1]])
            self._explained = True
        with sheet.spoiler():
            lines = [[f"row {i}", label(self.y[i]), far] for i, far in zip(near, D2, strict=True)]
            sheet.table(["neighbour", "class", "squared distance"], lines, title, given=2, most=10)
        return near
