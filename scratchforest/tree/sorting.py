"""Order a chunk's entries by sorting one integer for each, whose bits are | node | rank | cargo |.

The sort groups the entries by node and orders them by value, and the cargo comes along for nothing.
This is several times as fast as `argsort`.
"""

from itertools import pairwise

import numpy as np

from scratchforest.tree.frontier import Frontier
from scratchforest.tree.items import Items
from scratchforest.tree.packing import Packing

NODES_AT_ONCE = 256  # sorting a few at a time is quicker than all at once, and needs fewer bits for the node


def sort_entries(front: Frontier, ranks: np.ndarray, packing: Packing, sizes: np.ndarray | None) -> Items:
    """Sort each node's entries by (n_tried, n_entries) `ranks`. `sizes` is (n_entries,)."""
    labels, weights, n_tried = front.entries.labels, front.entries.weights, len(ranks)
    if packing.scale is None and sizes is None:  # a whole row's label and count fit in the key
        count_bits = int(weights.max()).bit_length()
        ranks, cargo = _sort_by_node(ranks, labels.astype(np.uint32) << count_bits | weights, front.lengths)
        labels = cargo >> count_bits
        in_lane = packing.in_lane(labels, cargo & ((1 << count_bits) - 1))
    else:  # a fraction does not, so the key carries the entry's position
        ranks, cargo = _sort_by_node(ranks, np.arange(len(labels), dtype=np.uint32), front.lengths)
        order = cargo.astype(np.intp)
        in_lane = packing.in_lane(labels, weights).take(order)
        labels = labels.take(order)
        sizes = None if sizes is None else sizes.take(order)

    differs, mixed = _differs_from_next(ranks), _differs_from_next(labels)
    mixed[1:] |= ~differs[:-1]  # tied values may hide another class
    mixed[:-1] |= ~differs[1:]
    lengths = np.concatenate([front.lengths] * n_tried)
    return Items(lengths, ranks, differs, mixed, packing.spread(labels, in_lane), sizes)


def _sort_by_node(ranks: np.ndarray, cargo: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n_tried * n_entries,) the ranks in ascending order within each node, and each one's cargo."""
    cargo_bits = int(cargo.max()).bit_length()
    low_bits = cargo_bits + int(ranks.max()).bit_length()
    key = np.dtype(np.uint32 if low_bits <= 26 else np.uint64)  # the shorter sorts twice as fast
    at_once = min(NODES_AT_ONCE, 1 << (8 * key.itemsize - low_bits))
    nodes = (np.arange(len(lengths)) % at_once).astype(key) << low_bits

    keys = np.left_shift(ranks, cargo_bits, dtype=key)
    keys |= nodes.repeat(lengths) | cargo
    for start, end in pairwise([0, *lengths.cumsum()[at_once - 1 : -1 : at_once].tolist(), None]):
        keys[:, start:end].sort()
    keys &= (1 << low_bits) - 1
    return keys.ravel() >> cargo_bits, keys.ravel() & ((1 << cargo_bits) - 1)


def _differs_from_next(values: np.ndarray) -> np.ndarray:
    differs = np.ones(len(values), dtype=bool)
    np.not_equal(values[:-1], values[1:], out=differs[:-1])
    return differs
