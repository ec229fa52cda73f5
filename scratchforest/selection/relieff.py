"""ReliefF: a column is useful if it differs between near rows of different classes, and not of the same."""

from typing import Any

import numpy as np

from scratchforest.core.distance import relief_differences
from scratchforest.core.equations import equation
from scratchforest.core.neighbours import Space, nearest_neighbours
from scratchforest.core.segments import blocks
from scratchforest.core.settings import resolve_seed, whole_number
from scratchforest.core.table import Table
from scratchforest.selection.selector import Selector

BLOCK = 2**16  # differences held at once: few enough to stay in the processor's cache


@equation("m = sum(diff) / k", source="Wang and Liu, eq. 5: the mean over neighbours", status="standard")
def mean_difference(diff: np.ndarray, k: np.ndarray | int) -> np.ndarray:
    """(...) the mean of (k, ...) differences between a probe and its `k` neighbours in one class."""
    return np.sum(diff, axis=0) / k


@equation("f = N_C / (N - N_R)", source="Wang and Liu, eq. 5: p(C) / (1 - p(class of R))", status="standard")
def miss_factor(N_C: np.ndarray, N_R: np.ndarray, N: int) -> np.ndarray:
    """How much misses from class C count: its share of the rows outside the probe's class. Any shape."""
    return N_C / (N - N_R)


@equation("M = sum(f * m)", source="Wang and Liu, eq. 5: the sum over misses", status="standard")
def weighted_misses(f: np.ndarray, m: np.ndarray) -> np.ndarray:
    """(...) the total of (n_terms, ...) mean differences `m` to misses, each with its factor `f`."""
    return np.sum(f * m, axis=0)


@equation("W = (M - H) / n_s", source="Wang and Liu, eq. 5 (Kononenko's ReliefF)", status="standard")
def relieff_weight(M: np.ndarray, H: np.ndarray, n_s: int) -> np.ndarray:
    """(n_columns,) weights, from the differences to misses `M` and to hits `H`, added over `n_s` probes."""
    return (M - H) / n_s


class ReliefF(Selector):
    """Weigh columns by ReliefF, and keep the best. Takes nominal columns, gaps and any number of classes.

    Each probe row finds its nearest rows in its own class (hits) and in every other class (misses).
    A column gains its differences to the misses and loses those to the hits, so weights lie in [-1, 1].

    Parameters
    ----------
    n_neighbors : hits, and misses from each other class, of one probe. A small class gives what it has.
    n_probes : how many probes to draw, with replacement. None, or as many as the rows, is each row once.
    n_features_to_select, threshold, share, recursive : which columns to keep; see `Selector`.

    >>> rows = [[0, 5], [1, 9], [2, 1], [7, 6], [8, 8], [9, 0]]
    >>> ReliefF(n_neighbors=2).fit(rows, list("aaabbb")).get_support()
    array([ True, False])
    """

    def __init__(
        self,
        n_neighbors: int = 10,
        n_probes: int | None = None,
        n_features_to_select: int | None = None,
        threshold: float | None = None,
        share: float = 0.95,
        recursive: bool = False,
        categorical_features: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.n_probes = n_probes
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.share = share
        self.recursive = recursive
        self.categorical_features = categorical_features
        self.random_state = random_state

    def probes(self, n_rows: int) -> np.ndarray:
        """(n_probes,) the rows that the fit probed, out of its `n_rows`, drawn again from `seed_`."""
        self._check_fitted()
        if self.n_probes is None or self.n_probes >= n_rows:
            return np.arange(n_rows)
        return np.sort(np.random.default_rng(self.seed_).integers(n_rows, size=self.n_probes))

    def _prepare(self) -> None:
        super()._prepare()
        whole_number("n_neighbors", self.n_neighbors)
        if self.n_probes is not None:
            whole_number("n_probes", self.n_probes)
        self.seed_ = resolve_seed(self.random_state)

    def _weigh(self, table: Table, labels: np.ndarray) -> np.ndarray:
        probes = self.probes(len(table))
        to_misses, to_hits = difference_totals(Space.scaled(table), labels, probes, self.n_neighbors)
        return relieff_weight(to_misses, to_hits, len(probes))


def difference_totals(
    space: Space, labels: np.ndarray, probes: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """(n_columns,) the mean differences to misses, and those to hits, each added over all `probes`."""
    counts = np.bincount(labels)
    to_misses, to_hits = np.zeros((2, space.table.shape[1]))
    for label, count in enumerate(counts):
        # A probe's neighbours in this class are its hits if it belongs there, and otherwise misses.
        members, own = np.flatnonzero(labels == label), labels[probes] == label
        neighbours = nearest_neighbours(space, min(k, int(count)), probes, members, metric="manhattan")
        means = _mean_differences(space.measured, probes, neighbours)
        factors = miss_factor(np.asarray(count), counts[labels[probes[~own]]], len(labels))
        to_misses += weighted_misses(factors[:, None], means[~own])
        to_hits += means[own].sum(axis=0)
    return to_misses, to_hits


def _mean_differences(scaled: Table, probes: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """(n_probes, n_columns) mean differences to (n_probes, k) `neighbours`, of which -1 is nobody."""
    values, n_categories = scaled.values, scaled.n_categories
    means = np.empty((len(probes), scaled.shape[1]))
    for block in blocks(len(probes), BLOCK // (neighbours.shape[1] * scaled.shape[1])):
        near = neighbours[block].T
        a, b = values[probes[block]][None], values.take(near, axis=0)
        diff = relief_differences(a.T, b.T, n_categories).T  # (k, block, n_columns)
        diff[near < 0] = 0.0
        means[block] = mean_difference(diff, np.maximum(1, np.sum(near >= 0, axis=0))[:, None])
    return means
