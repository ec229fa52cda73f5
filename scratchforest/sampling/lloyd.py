"""Lloyd's algorithm: send each row to its nearest centre, move each centre to its rows' mean, and repeat."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scratchforest.core.distance import squared_euclidean
from scratchforest.core.equations import equation
from scratchforest.core.table import Table

BLOCK_CELLS = 2**15  # rows times centres scored at once, so that the scores stay in cache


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


class Pass(NamedTuple):
    """One round: (n_rows,) the cluster of each row, then (n_clusters, n_columns) the moved centres."""

    labels: np.ndarray
    centres: np.ndarray


class Points:
    """Rows laid out so that each half of a pass is one matrix product.

    Over the numeric columns, |x - c|^2 = |x|^2 - 2 x.c + |c|^2, and |x|^2 is the same for every centre.
    `terms` holds the numbers, with 0 for a gap, and below them 1 where a number is known (a single line
    of ones if all are). So [-2 c, c^2] @ terms ranks the centres, and members @ terms.T gives each
    cluster's sums and counts. Centres never have gaps.
    """

    def __init__(self, table: Table) -> None:
        self.values, self.n_categories = table.values, table.n_categories
        self.numeric = self.n_categories == 0
        self.codes = np.ascontiguousarray(table.values[:, ~self.numeric].T)
        numbers = (table.values if self.numeric.all() else table.values[:, self.numeric]).T
        # Measured from a typical value, dates near 1.7e9 do not drown their differences in rounding.
        self.shift = _typical(numbers)
        d, gaps = len(numbers), np.isnan(numbers)
        self.has_gaps = bool(gaps.any())
        self.terms = np.ones((2 * d if self.has_gaps else d + 1, len(table)))
        np.subtract(numbers, self.shift[:, None], out=self.terms[:d])
        if self.has_gaps:
            self.terms[:d][gaps], self.terms[d:] = 0.0, ~gaps
        self.reach = np.einsum("ij,ij->j", self.terms[:d], self.terms[:d]).max() + len(self.codes)

    def passes(self, centres: np.ndarray, max_iter: int) -> Iterator[Pass]:
        """Each pass from the starting `centres`, up to and including the first that moves no row."""
        before = None
        for _ in range(max_iter):
            labels, centres = self.one_pass(centres)
            yield Pass(labels, centres)
            if before is not None and np.array_equal(labels, before):
                return
            before = labels

    def one_pass(self, centres: np.ndarray) -> Pass:
        """Assign the rows to `centres` (n_clusters, n_columns), and move those."""
        labels = np.empty(len(self.values), dtype=np.intp)
        totals = np.zeros((len(centres), len(self.terms)))
        c = centres[:, self.numeric] - self.shift
        length = np.sum(c**2, axis=1, keepdims=True)
        weights = np.hstack([-2 * c, c**2 if self.has_gaps else length])
        rounding = 1e-14 * len(self.n_categories) * (self.reach + length.max())
        for block in self._blocks(len(centres)):
            scores = weights @ self.terms[:, block]
            for codes, modes in zip(self.codes, centres[:, ~self.numeric].T, strict=True):
                scores += codes[block] != modes[:, None]  # a gap adds 1 to every centre alike
            members = (scores <= scores.min(axis=0) + rounding).astype(np.float64)
            labels[block] = self._settle(members, block, centres)
            totals += members @ self.terms[:, block].T
        return Pass(labels, self._moved(centres, labels, totals))

    def filled(self, rows: np.ndarray) -> np.ndarray:
        """`rows` made fit to be centres: each gap takes the mean or mode of its whole column."""
        if not np.isnan(rows).any():
            return rows
        return np.where(np.isnan(rows), self.one_pass(np.zeros((1, rows.shape[1]))).centres, rows)

    def distances(self, centres: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """(n_rows,) the squared distance from each row to `centres[labels]`; 0 for a row with no values."""
        found = np.empty(len(self.values))
        for block in self._blocks(len(self.n_categories)):
            own = centres.take(labels[block], axis=0)
            found[block] = squared_euclidean(self.values[block].T, own.T, self.n_categories)
        return np.where(np.isinf(found), 0.0, found)

    def _blocks(self, width: int) -> list[slice]:
        size = max(1, BLOCK_CELLS // width)
        return [slice(start, start + size) for start in range(0, len(self.values), size)]

    def _settle(self, members: np.ndarray, block: slice, centres: np.ndarray) -> np.ndarray:
        """(n_block,) the cluster of each row, from 0/1 `members` (n_clusters, n_block).

        Where the product cannot tell centres apart a row has several ones. The definition of the distance
        then decides, and `members` is corrected in place.
        """
        positions = np.arange(len(centres))
        labels, n_near = np.array([positions, positions >= 0], dtype=np.float64) @ members
        tied = np.flatnonzero(n_near > 1)
        if tied.size:
            rows = self.values[block][tied].T
            D2 = np.array([squared_euclidean(rows, c[:, None], self.n_categories) for c in centres])
            labels[tied] = nearest_centre(D2)
            members[:, tied] = positions[:, None] == labels[tied]
        return labels

    def _moved(self, centres: np.ndarray, labels: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """The new centres. Where a cluster has no known value, or no row, its centre stays."""
        moved, d = centres.copy(), len(self.shift)
        sums, counts = totals[:, :d], totals[:, d:]
        means = self.shift + cluster_mean(sums, np.maximum(counts, 1))
        moved[:, self.numeric] = np.where(counts > 0, means, centres[:, self.numeric])
        for column, codes in zip(np.flatnonzero(~self.numeric), self.codes, strict=True):
            known, shape = ~np.isnan(codes), (self.n_categories[column], len(centres))
            cells = codes[known].astype(np.intp) * len(centres) + labels[known]
            counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
            moved[:, column] = np.where(counts.any(axis=0), cluster_mode(counts), centres[:, column])
        return moved


def _typical(numbers: np.ndarray) -> np.ndarray:
    """(n_columns,) a middling known value of each line of `numbers`, judged from a few of them; else 0."""
    sample = np.sort(numbers[:, :: 1 + numbers.shape[1] // 32], axis=1)  # gaps sort last
    middle = sample[np.arange(len(sample)), np.sum(~np.isnan(sample), axis=1) // 2]
    return np.where(np.isnan(middle), 0.0, middle)
