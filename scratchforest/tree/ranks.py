"""Replace each value by its rank in its column, once, so that growing a tree handles only small integers."""

import math
from typing import NamedTuple

import numpy as np

from scratchforest.core.segments import blocks, starts_of


class Ranked(NamedTuple):
    """A table as ranks, which count from 1. A category's rank follows its position. Rank 0 is a gap."""

    ranks: np.ndarray  # (n_features, n_rows)
    by_row: np.ndarray  # (n_rows, n_features) the same, for reading whole rows
    n_ranks: np.ndarray  # (n_features,) one more than the highest rank
    distinct: np.ndarray  # every column's distinct values, ascending, end to end
    offsets: np.ndarray  # (n_features + 1,) where each column's values begin in `distinct`
    n_categories: np.ndarray  # (n_features,) 0 for a numeric column
    is_flag: np.ndarray  # (n_features,) whether a column has no gaps, and at most two values
    has_gaps: bool

    def at(self, rows: np.ndarray, features: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """(..., n_rows) the ranks of `rows` in the (..., n_nodes) `features` of their nodes."""
        cells = (features * len(self.by_row)).repeat(lengths, axis=-1)
        cells += rows
        return self.ranks.take(cells, mode="wrap")  # the quickest mode; no index is out of range

    def varies(self, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """(n_nodes, n_features) whether the `rows` of each node differ at all in each feature."""
        ranks, starts = self.by_row.take(rows, axis=0), starts_of(lengths)
        # Padded to whole words, so that eight features are merged at a time.
        differs = np.zeros((len(rows), math.ceil(ranks.shape[1] / 8) * 8), dtype=bool)
        np.not_equal(ranks, ranks[starts].repeat(lengths, axis=0), out=differs[:, : ranks.shape[1]])
        return np.bitwise_or.reduceat(differs.view(np.uint64), starts).view(bool)[:, : ranks.shape[1]]

    def value(self, features: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        """The values that `ranks` stand for in numeric `features`. That of rank 0 has no meaning."""
        return self.distinct.take(self.offsets.take(features) + ranks.astype(np.intp) - 1, mode="clip")

    def round_down(self, features: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
        """The largest value of each feature that is not above its threshold."""
        lowered = thresholds.copy()
        for feature in np.unique(features):
            values = self.distinct[self.offsets[feature] : self.offsets[feature + 1]]
            mine = features == feature
            lowered[mine] = values[values.searchsorted(thresholds[mine], side="right") - 1]
        return lowered


def rank_table(values: np.ndarray, n_categories: np.ndarray) -> Ranked:
    """Rank (n_rows, n_features) `values`, a block of columns at a time."""
    ranks = np.empty(values.shape[::-1], dtype=np.uint32)
    distinct, lengths = [], []
    for block in blocks(values.shape[1], max(8, 2**17 // len(values))):
        ranks[block], block_distinct, block_lengths = _rank_columns(values[:, block].T)
        distinct.append(block_distinct)
        lengths.append(block_lengths)
    n_values = np.concatenate([*lengths, [0]])
    nominal, gaps = n_categories > 0, np.isnan(values.T)
    ranks[nominal] = np.nan_to_num(values.T[nominal]) + 1
    if has_gaps := bool(gaps.any()):
        ranks[gaps] = 0
    n_ranks = np.where(nominal, n_categories, n_values[:-1]) + 1
    ranks = ranks.astype(np.min_scalar_type(n_ranks.max()), copy=False)
    is_flag, offsets = (n_ranks <= 3) & (ranks.min(axis=1) > 0), starts_of(n_values)
    return Ranked(
        ranks, ranks.T.copy(), n_ranks, np.concatenate(distinct), offsets, n_categories, is_flag, has_gaps
    )


def _rank_columns(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For (n_columns, n_rows) values: their ranks, the distinct values end to end, and how many each has."""
    columns = np.fmin(columns, np.finfo(float).max, order="C")  # without NaN, which NumPy sorts slowly
    order, ascending = _sort_each(columns)
    new = np.ones(columns.shape, dtype=bool)
    new[:, 1:] = ascending[:, 1:] != ascending[:, :-1]
    seen = new.cumsum(axis=1, dtype=np.uint32)
    ranks = np.empty(columns.size, dtype=np.uint32)
    ranks[order] = seen
    return ranks.reshape(columns.shape), ascending[new], seen[:, -1].astype(np.intp)


def _sort_each(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The flat positions that sort each of the (n_columns, n_rows) `columns`, and the sorted values.

    `sort` is five times as fast as `argsort`, so each value's position takes the place of its last few bits.
    Values that differ only in those bits may come out swapped; a sort suited to nearly sorted data follows.
    """
    n_rows, firsts = columns.shape[1], np.arange(0, columns.size, columns.shape[1])[:, None]
    low_bits = (1 << n_rows.bit_length()) - 1
    order = columns.view(np.int64) & ~low_bits | np.arange(n_rows)
    order ^= (order >> 63) & (np.iinfo(np.int64).max & ~low_bits)  # negative floats then order as integers do
    order.sort()
    order &= low_bits
    order += firsts
    ascending = columns.take(order, mode="wrap")
    if (ascending[:, 1:] < ascending[:, :-1]).any():
        order = order.take(ascending.argsort(kind="stable") + firsts)
        ascending = columns.take(order, mode="wrap")
    return order, ascending
