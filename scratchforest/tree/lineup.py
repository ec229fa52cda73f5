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
    starts: np.ndarray  # (n_candidates,) the first item whose value is known
    ends: np.ndarray  # (n_candidates,) one past the last item
    ranks: np.ndarray  # (n_items,)
    changes: np.ndarray  # (n_items,) whether the next item is of the same candidate, with another known value
    mixed: np.ndarray  # (n_items,) False where this value and the next surely hold one class between them
    running: np.ndarray  # (n_words, n_items + 1) the packed class weights of all earlier items
    running_size: np.ndarray | None  # (n_items + 1,) their size; None if each item may count as 1
    size_unit: float  # a size of 1 in `running_size`, which is in fixed point

    def each_item(self, of_candidate: np.ndarray) -> np.ndarray:
        """(n_items,) a value for each candidate, repeated for its items."""
        return of_candidate.repeat(self.ends - np.append(0, self.ends[:-1]))

    def size_between(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The size of the items from each of `starts` up to its end, in `size_unit`s."""
        if self.running_size is None:
            return ends - starts
        return self.running_size[ends] - self.running_size[starts]


def line_up(front: Frontier, tried: np.ndarray, table: Ranked, packing: Packing, rules: Rules) -> Lineup:
    """Line up every node's entries by each of its (n_tried, n_nodes) features."""
    ranks = table.at(front.entries.rows, tried, front.lengths)
    n_bins = table.n_ranks.take(tried)
    # C4.5 has a rule on the number of known entries, which a histogram does not keep.
    binned = not rules.c45 and n_bins.sum() * packing.n_words <= BINS_PER_ENTRY * ranks.size
    sizes, size_unit = front.entries.sizes, 1.0
    if sizes is None and binned and rules.min_leaf > 1:
        sizes = np.ones(ranks.shape[1])
    if sizes is not None:
        size_unit = fixed_point(sizes.sum() * len(tried))
        sizes = (sizes * size_unit).astype(np.int64)
    if binned:
        ends, ranks, changes, mixed, words, sizes = count_into_bins(front, ranks, n_bins, packing, sizes)
    else:
        ends, ranks, changes, mixed, words, sizes = sort_entries(front, ranks, packing, sizes)

    changes[ends - 1] = False
    starts = np.append(0, ends[:-1])
    if table.has_gaps:
        changes &= ranks != 0
        starts += np.add.reduceat(ranks == 0, starts, dtype=np.intp)
    running = _running_sum(words)
    running_size = None if sizes is None else _running_sum(sizes)
    return Lineup(tried.ravel(), starts, ends, ranks, changes, mixed, running, running_size, size_unit)


def _running_sum(amounts: np.ndarray) -> np.ndarray:
    """Along the last axis, with a 0 in front."""
    running = np.empty((*amounts.shape[:-1], amounts.shape[-1] + 1), dtype=amounts.dtype)
    running[..., 0] = 0
    # Row by row, since only then does NumPy let other threads run meanwhile.
    for row, sums in zip(np.atleast_2d(amounts), np.atleast_2d(running), strict=True):
        row.cumsum(dtype=row.dtype, out=sums[1:])
    return running
