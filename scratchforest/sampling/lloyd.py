"""Lloyd's algorithm: send each row to its nearest centre, move each centre to its rows' mean, and repeat."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scratchforest.core.distance import squared_euclidean
from scratchforest.core.equations import equation
from scratchforest.core.memory import keep_freed_memory
from scratchforest.core.neighbours import Space
from scratchforest.core.neighbours.ties import Rounding
from scratchforest.core.scaling import rough_medians
from scratchforest.core.segments import blocks

BLOCK_CELLS = 2**16  # rows times centres scored at once, so that the scores stay in cache
GIANT = 1e4  # times further out than a typical row


@equation("cluster = argmin(D2)", source="Lloyd's k-means, the assignment", status="standard")
def nearest_centre(D2: np.ndarray) -> np.ndarray:
    """(...) the centre at the least of (n_centres, ...) squared distances. A tie goes to the lower one."""
    return np.argmin(D2, axis=0)


@equation("c = S / n", source="Lloyd's k-means, the update", status="standard")
def cluster_mean(S: np.ndarray, n: np.ndarray) -> np.ndarray:
    """A centre's value in a numeric column, whose `n` known values in the cluster add up to `S`."""
    return S / n


@equation("c = argmax(n_v)", source="Wang and Liu's k-means, on categories", status="reconstructed")
def cluster_mode(n_v: np.ndarray) -> np.ndarray:
    """(...) a centre's category: the first commonest of the cluster's (n_categories, ...) counts."""
    return np.argmax(n_v, axis=0)


@equation("J = sum(D2)", source="k-means, the inertia", status="standard")
def inertia(D2: np.ndarray) -> float:
    """What k-means lowers: the sum of (n_rows,) squared distances from each row to its own centre."""
    return float(np.sum(D2))


def centre_distances(space: Space, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(n_centres, len(rows)) squared distances by definition. Those that tie for the least are equal."""
    points = space.take(rows)
    columns = np.ascontiguousarray(points.T)
    D2 = np.array([squared_euclidean(columns, centre[:, None], space.n_categories) for centre in centres])
    least = np.sqrt(D2.min(axis=0))
    slack = Rounding.around(points, space.n_categories, space.offset).slack(least)
    return np.where(np.sqrt(D2) <= least + slack, D2.min(axis=0), D2)


class Pass(NamedTuple):
    """One round: (n_rows,) the cluster of each row, then (n_clusters, n_columns) the moved centres."""

    labels: np.ndarray
    centres: np.ndarray


class Points:
    """Rows laid out so that each half of a pass is one matrix product.

    Over the numeric columns, |x - c|^2 = |x|^2 - 2 x.c + |c|^2, and |x|^2 is the same for every centre.
    `terms` holds the numbers, with 0 for a gap, and below them 1 where a number is known (a single line
    of ones if all are). So [-2 c, c^2] @ terms ranks the centres, and adding up the terms of a cluster's
    rows gives its sums and counts. Centres never have gaps.
    """

    def __init__(self, space: Space) -> None:
        keep_freed_memory()
        self.space, table = space, space.measured
        self.values, self.n_categories = table.values, table.n_categories
        self.numeric, self.nominal = np.flatnonzero(~table.nominal), np.flatnonzero(table.nominal)
        self.codes = np.ascontiguousarray(table.values[:, self.nominal].T)
        numbers = table.values[:, self.numeric] if self.nominal.size else table.values
        # Measured from a typical value, dates near 1.7e9 do not drown their differences in rounding.
        self.shift = rough_medians(numbers)
        d, gaps = len(self.numeric), np.isnan(numbers.T)
        self.has_gaps = bool(gaps.any())
        self.terms = np.empty((2 * d if self.has_gaps else d + 1, len(table)))
        np.subtract(numbers.T, self.shift[:, None], out=self.terms[:d])
        self.terms[d:] = ~gaps if self.has_gaps else 1.0
        if self.has_gaps:
            self.terms[:d][gaps] = 0.0
        sizes = np.einsum("ij,ij->j", self.terms[:d], self.terms[:d])  # (n_rows,) |x|^2
        self.largest = sizes.max() + len(self.nominal)
        # A row taken out of a sum leaves its rounding error behind, which matters if it dwarfs the others.
        self.has_giants = sizes.max() > GIANT**2 * rough_medians(sizes[:, None])[0]

    def passes(self, centres: np.ndarray, max_iter: int) -> Iterator[Pass]:
        """Each pass from the starting `centres`, up to and including the first that moves no row."""
        before = None
        for _ in range(max_iter):
            labels = self.nearest(centres)
            moved = np.arange(len(labels)) if before is None else np.flatnonzero(labels != before)
            if not moved.size:
                yield Pass(labels, centres)
                return
            if before is None or self.has_giants:
                totals = self._totals(self.terms, len(centres), labels)
            else:  # few rows change sides, so correcting the totals halves the work of a pass
                movers = self.terms.take(moved, axis=1)
                totals += self._totals(movers, len(centres), labels[moved], before[moved])
            centres, before = self._moved(centres, labels, totals), labels
            yield Pass(labels, centres)

    def nearest(self, centres: np.ndarray) -> np.ndarray:
        """(n_rows,) each row's nearest of the (n_clusters, n_columns) `centres`."""
        c = centres.take(self.numeric, axis=1) - self.shift
        length = (c * c).sum(axis=1, keepdims=True)
        weights = np.concatenate([-2 * c, c * c if self.has_gaps else length], axis=1)
        doubt = self._doubt(self.largest + length.max())
        positions = np.arange(len(centres), dtype=np.min_scalar_type(len(centres)))[:, None]
        labels = np.empty(len(self.values), dtype=np.intp)
        for block in blocks(len(labels), BLOCK_CELLS // len(centres)):
            scores = weights @ self.terms[:, block]
            for column, codes in zip(self.nominal, self.codes, strict=True):
                scores += codes[block] != centres[:, column, None]  # a gap adds 1 to every centre alike
            # Whole lines of small integers are several times quicker than an argmin for each row.
            near = scores <= scores.min(axis=0) + doubt
            labels[block] = (near.view(np.uint8) * positions).max(axis=0)
            if np.count_nonzero(near) > near.shape[1]:
                tied = block.start + np.flatnonzero(near.sum(axis=0) > 1)
                labels[tied] = nearest_centre(centre_distances(self.space, tied, centres))
        return labels

    def filled(self, rows: np.ndarray) -> np.ndarray:
        """`rows` made fit to be centres: each gap takes the mean or mode of its whole column."""
        if not np.isnan(rows).any():
            return rows
        overall = next(self.passes(np.zeros((1, rows.shape[1])), max_iter=1)).centres
        return np.where(np.isnan(rows), overall, rows)

    def distances(self, centres: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """(n_rows,) the squared distance from each row to `centres[labels]`; 0 for a row with no values."""
        found = np.empty(len(self.values))
        for block in blocks(len(found), BLOCK_CELLS // len(self.n_categories)):
            own = centres.take(labels[block], axis=0)
            found[block] = squared_euclidean(self.values[block].T, own.T, self.n_categories)
        return np.where(np.isinf(found), 0.0, found)

    def _doubt(self, squares: float) -> float:
        """How near two scores must be for the definition to decide, if no |x|^2 + |c|^2 exceeds `squares`."""
        d, farthest = len(self.n_categories), np.sqrt([2 * squares])
        largest_row = np.abs(self.shift).sum() + d * farthest + self.space.offset
        tie = 3 * farthest * Rounding(largest_row, d).slack(farthest)  # between squared distances
        return 1e-14 * d * squares + tie.item()

    @staticmethod
    def _totals(
        terms: np.ndarray, n_clusters: int, joining: np.ndarray, leaving: np.ndarray | None = None
    ) -> np.ndarray:
        """(n_clusters, n_terms) what each cluster gains from the rows `joining` it, less those `leaving`."""
        clusters = np.arange(n_clusters)[:, None]
        totals = np.zeros((n_clusters, len(terms)))
        for block in blocks(len(joining), BLOCK_CELLS // n_clusters):
            signs = (joining[block] == clusters).astype(np.float64)
            if leaving is not None:
                signs -= leaving[block] == clusters
            totals += signs @ terms[:, block].T
        return totals

    def _moved(self, centres: np.ndarray, labels: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """The new centres. Where a cluster has no known value, or no row, its centre stays."""
        moved, d = centres.copy(), len(self.numeric)
        sums, counts = totals[:, :d], totals[:, d:]
        means = self.shift + cluster_mean(sums, np.maximum(counts, 1))
        moved[:, self.numeric] = np.where(counts > 0, means, centres.take(self.numeric, axis=1))
        for column, codes in zip(self.nominal, self.codes, strict=True):
            known, shape = ~np.isnan(codes), (self.n_categories[column], len(centres))
            cells = codes[known].astype(np.intp) * len(centres) + labels[known]
            counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
            moved[:, column] = np.where(counts.any(axis=0), cluster_mode(counts), centres[:, column])
        return moved
