"""Line up the entries of many nodes by many features at once, with a running count of the classes.

A *candidate* is one feature at one node. There are two ways to line one up, with the same outcome:
sorting its entries, or, where there are not many more values than entries, counting them into a histogram.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scratchforest.core.segments import starts_of
from scratchforest.tree.frontier import Frontier
from scratchforest.tree.packing import Packing, fixed_point
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import Rules

BINS_PER_ENTRY = 3  # up to which a histogram beats a sort


class Lineup(NamedTuple):
    """Each candidate's *items* in ascending order, gaps first. An item is an entry, or all those of one value."""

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


def line_up(front: Frontier, tried: np.ndarray, table: Ranked, packing: Packing, rules: Rules) -> Lineup:
    """Line up every node's entries by each of its (n_tried, n_nodes) features."""
    ranks, n_bins = table.at(front.entries.rows, tried, front.lengths), table.n_ranks.take(tried)
    # C4.5 has a rule on the number of known entries, which a histogram does not keep.
    binned = not rules.c45 and n_bins.sum() * packing.n_words <= BINS_PER_ENTRY * ranks.size
    sizes, size_unit = front.entries.sizes, 1.0
    if sizes is None and binned and rules.min_leaf > 1:
        sizes = np.ones(ranks.shape[1])
    if sizes is not None:
        size_unit = fixed_point(sizes.sum() * len(tried))
        sizes = (sizes * size_unit).astype(np.int64)
    if binned:
        ranks, ends, mixed, words, sizes = _by_histogram(front, ranks, n_bins, packing, sizes)
        changes = np.ones(len(ranks), dtype=bool)
    else:
        ranks, ends, labels, words, sizes = _by_sorting(front, ranks, int(n_bins.max()), packing, sizes)
        changes = _differs_from_next(ranks)
        mixed = _differs_from_next(labels)
        mixed[1:] |= ~changes[:-1]  # tied values may hide another class
        mixed[:-1] |= ~changes[1:]
    changes[ends - 1] = False
    starts = np.append(0, ends[:-1])
    if table.has_gaps:
        changes &= ranks != 0
        starts += np.add.reduceat(ranks == 0, starts, dtype=np.intp)
    running_size = None if sizes is None else _running_sum(sizes)
    return Lineup(
        tried.ravel(), starts, ends, ranks, changes, mixed, _running_sum(words), running_size, size_unit
    )


Items = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray | None]


def _by_histogram(
    front: Frontier, ranks: np.ndarray, n_bins: np.ndarray, packing: Packing, sizes: np.ndarray | None
) -> Items:
    """Give every value of every candidate a bin, add each entry to its bin, and keep the bins that fill."""
    entries, total = front.entries, int(n_bins.sum())
    firsts = starts_of(n_bins.ravel())
    bins = firsts.reshape(n_bins.shape).repeat(front.lengths, axis=1)
    bins += ranks
    histogram = np.zeros((packing.n_words, total), dtype=packing.word)
    places = (
        bins if packing.n_words == 1 else bins + (entries.labels // packing.per_word).astype(np.intp) * total
    )
    _add_each(histogram.ravel(), places, packing.in_lane(entries.labels, entries.weights))
    filled = (histogram[0] != 0 if packing.n_words == 1 else histogram.any(axis=0)).nonzero()[0]
    words = histogram.take(filled, axis=1)
    if sizes is not None:
        sizes = _add_each(np.zeros(total, dtype=np.int64), bins, sizes).take(filled)
    starts = filled.searchsorted(firsts)
    ends = np.append(starts[1:], len(filled))
    mixed = np.append(packing.is_mixed(words[:, :-1] | words[:, 1:]), True)
    return filled - firsts.repeat(ends - starts), ends, mixed, words, sizes


def _by_sorting(
    front: Frontier, ranks: np.ndarray, n_ranks: int, packing: Packing, sizes: np.ndarray | None
) -> Items:
    """Sort one integer for each entry, whose bits are | node | rank | cargo |.

    The sort groups the entries by node and orders them by value, and the cargo comes along for nothing, which
    is several times as fast as `argsort`. It is the label and count of a whole row, or else the entry's position.
    """
    entries, whole = front.entries, packing.scale is None and sizes is None
    count_bits = int(entries.weights.max()).bit_length() if whole else 0
    cargo_bits = count_bits + ((packing.n_classes if whole else len(entries.rows)) - 1).bit_length()
    low_bits = cargo_bits + (n_ranks - 1).bit_length()
    key = np.dtype(np.uint32 if low_bits <= 26 else np.uint64)
    cargo = (
        entries.labels.astype(key) << count_bits | entries.weights
        if whole
        else np.arange(ranks.shape[1], dtype=key)
    )
    # Sorting a few nodes at a time is quicker than all at once, and needs fewer bits for the node.
    at_once = min(256, 1 << (8 * key.itemsize - low_bits))
    nodes = (np.arange(len(front.lengths)) % at_once).astype(key) << low_bits
    keys = np.left_shift(ranks, cargo_bits, dtype=key)
    keys |= nodes.repeat(front.lengths) | cargo
    node_ends = front.lengths.cumsum()
    for start, end in pairwise([0, *node_ends[at_once - 1 : -1 : at_once].tolist(), None]):
        keys[:, start:end].sort()

    keys = keys.ravel() & ((1 << low_bits) - 1)
    cargo = keys & ((1 << cargo_bits) - 1)
    keys >>= cargo_bits
    if whole:
        labels = cargo >> count_bits
        in_lane = packing.in_lane(labels, cargo & ((1 << count_bits) - 1))
    else:
        order = cargo.view(f"i{key.itemsize}").astype(np.intp, copy=False)
        labels, in_lane = (
            entries.labels.take(order),
            packing.in_lane(entries.labels, entries.weights).take(order),
        )
        sizes = None if sizes is None else sizes.take(order)
    ends = (node_ends + np.arange(0, len(keys), ranks.shape[1])[:, None]).ravel()
    return keys, ends, labels, packing.spread(labels, in_lane), sizes


def _add_each(totals: np.ndarray, places: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    for for_one_feature in places:
        np.add.at(totals, for_one_feature, amounts)
    return totals


def _differs_from_next(values: np.ndarray) -> np.ndarray:
    differs = np.ones(len(values), dtype=bool)
    np.not_equal(values[:-1], values[1:], out=differs[:-1])
    return differs


def _running_sum(amounts: np.ndarray) -> np.ndarray:
    """Along the last axis, with a 0 in front."""
    running = np.empty((*amounts.shape[:-1], amounts.shape[-1] + 1), dtype=amounts.dtype)
    running[..., 0] = 0
    amounts.cumsum(axis=-1, dtype=amounts.dtype, out=running[..., 1:])
    return running
