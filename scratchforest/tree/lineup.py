"""Line up the entries of many nodes by many features at once, with a running count of the classes.

The weight of a class between any two places in the line is then the difference of two running counts.
"""

from typing import NamedTuple

import numpy as np

from scratchforest.tree.frontier import Frontier
from scratchforest.tree.histogram import count_into_bins
from scratchforest.tree.packing import Packing, fixed_point
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import Rules
from scratchforest.tree.sorting import sort_entries

BINS_PER_ENTRY = 3  # up to which a histogram beats a sort


class Lineup(NamedTuple):
    """`Items`, ready to be cut."""

    features: np.ndarray  # (n_candidates,)
    lengths: np.ndarray  # (n_candidates,) in items
    starts: np.ndarray  # (n_candidates,) the first item whose value is known
    ends: np.ndarray  # (n_candidates,) one past the last item
    ranks: np.ndarray  # (n_items,)
    changes: np.ndarray  # (n_items,) whether the next item is of the same candidate, with another known value
    mixed: np.ndarray  # (n_items,) False where this value and the next surely hold one class between them
    running: np.ndarray  # (n_words, n_items + 1) the packed class weights of all earlier items
    running_size: np.ndarray | None  # (n_items + 1,) their size; None if each item may count as 1
    size_unit: float  # a size of 1 in `running_size`, which is in fixed point
    is_binned: bool

    def each_item(self, of_candidate: np.ndarray) -> np.ndarray:
        """(n_items,) a value for each candidate, repeated for its items."""
        return of_candidate.repeat(self.lengths)

    def size_between(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The size of the items from each of `starts` up to its end, in `size_unit`s."""
        if self.running_size is None:
            return ends - starts
        return self.running_size.take(ends) - self.running_size.take(starts)


def line_up(front: Frontier, tried: np.ndarray, table: Ranked, packing: Packing, rules: Rules) -> Lineup:
    """Line up every node's entries by each of its (n_tried, n_nodes) features."""
    ranks, n_bins = table.at(front.entries.rows, tried, front.lengths), table.n_ranks.take(tried)
    sizes, unit = front.entries.sizes, 1.0
    binned = n_bins.sum() * packing.n_words <= BINS_PER_ENTRY * ranks.size
    # A histogram forgets how many entries there were, which C4.5 must know if one can weigh more than 1.
    binned &= not rules.c45 or sizes is None or sizes.max() <= 1
    if sizes is not None:
        unit = fixed_point(sizes.sum() * len(tried))
        sizes = (sizes * unit).astype(np.int64)
    if binned:
        sizes = np.ones(ranks.shape[1], dtype=np.int64) if sizes is None and rules.sizes_matter else sizes
        lengths, ranks, changes, mixed, words, sizes = count_into_bins(front, ranks, n_bins, packing, sizes)
    else:
        lengths, ranks, changes, mixed, words, sizes = sort_entries(front, ranks, packing, sizes)

    ends = lengths.cumsum()
    starts = ends - lengths
    changes[ends - 1] = False
    if table.has_gaps:
        changes &= ranks != 0
        starts += np.add.reduceat(ranks == 0, starts, dtype=np.intp)
    running, running_size = _running_sum(words), None if sizes is None else _running_sum(sizes[None])[0]
    features = tried.ravel()
    return Lineup(features, lengths, starts, ends, ranks, changes, mixed, running, running_size, unit, binned)


def _running_sum(amounts: np.ndarray) -> np.ndarray:
    """Along each row, with a 0 in front."""
    running = np.empty((len(amounts), amounts.shape[1] + 1), dtype=amounts.dtype)
    running[:, 0] = 0
    # Row by row, since only then does NumPy let other threads run meanwhile.
    for row, sums in zip(amounts, running, strict=True):
        row.cumsum(dtype=row.dtype, out=sums[1:])
    return running
