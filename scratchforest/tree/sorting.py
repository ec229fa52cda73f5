"""Sort the entries of many nodes by many features at once.

Each entry becomes one integer, whose bits are its node, then its rank, then its kind:

    | node | rank | kind |

`np.sort` then groups the entries by node and orders them by value, and the kind, which stands for a label
and a weight, comes along for nothing. This is several times as fast as `argsort` and a gather.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scratchforest.tree.frontier import Entries, Frontier
from scratchforest.tree.ranks import Ranked


class Kinds(NamedTuple):
    """Entries with the same label and weight are of one kind. Kind 0 weighs nothing."""

    of_entry: np.ndarray  # (n_entries,)
    labels: np.ndarray  # (n_kinds,)
    weights: np.ndarray  # (n_kinds,)
    sizes: np.ndarray  # (n_kinds,)


class Sorted(NamedTuple):
    """A *candidate* is one feature at one node. The candidates' sorted entries lie end to end."""

    features: np.ndarray  # (n_candidates,)
    starts: np.ndarray  # (n_candidates,)
    lengths: np.ndarray  # (n_candidates,)
    n_known: np.ndarray  # (n_candidates,) entries that have a value; they come first
    ranks: np.ndarray  # (n_sorted,)
    kinds: np.ndarray  # (n_sorted,) 0 where the value is missing


def find_kinds(entries: Entries, n_classes: int, size_is_weight: bool) -> Kinds:
    """Whole rows come in a few kinds, one for each label and count. A fractional row is a kind of its own."""
    if entries.weights.dtype.kind == "f":
        own_sizes = np.ones(len(entries.rows)) if entries.sizes is None else entries.sizes
        labels, weights, sizes = (
            np.append(0, field) for field in (entries.labels, entries.weights, own_sizes)
        )
        return Kinds(np.arange(1, len(labels)), labels.astype(entries.labels.dtype), weights, sizes)
    n_counts = int(entries.weights.max()) + 1
    labels, weights = np.divmod(np.arange(n_classes * n_counts), n_counts)
    of_entry = entries.labels * np.uint32(n_counts) + entries.weights
    sizes = weights if size_is_weight else np.sign(weights)
    return Kinds(of_entry, labels.astype(entries.labels.dtype), weights, sizes)


def sort_entries(front: Frontier, tried: np.ndarray, table: Ranked, kinds: Kinds) -> Sorted:
    """Sort every node's entries by each of its (n_tried, n_nodes) features."""
    kind_bits = (len(kinds.labels) - 1).bit_length()
    low_bits = kind_bits + table.missing.bit_length()
    word = np.uint32 if low_bits <= 26 else np.uint64
    # Sorting a few hundred nodes at a time is quicker than all at once, and needs fewer bits for the node.
    nodes_per_sort = min(256, 1 << (8 * word().itemsize - low_bits))
    nodes = (np.arange(len(front.lengths)) % nodes_per_sort).astype(word) << low_bits

    cells = tried.repeat(front.lengths, axis=1)
    cells += front.entries.rows * table.ranks.shape[1]
    keys = table.ranks.take(cells, mode="wrap").astype(word, copy=False)
    keys <<= kind_bits
    keys |= nodes.repeat(front.lengths) | kinds.of_entry.astype(word, copy=False)
    ends = front.lengths.cumsum()
    for start, end in pairwise([0, *ends[nodes_per_sort - 1 : -1 : nodes_per_sort].tolist(), None]):
        keys[:, start:end].sort()

    keys = keys.ravel()
    sorted_kinds = np.bitwise_and(keys, (1 << kind_bits) - 1, out=cells.ravel(), casting="unsafe")
    keys >>= kind_bits
    keys &= table.missing
    lengths = np.tile(front.lengths, len(tried))
    starts, n_known = lengths.cumsum() - lengths, lengths
    if table.has_gaps:
        known = keys != table.missing
        sorted_kinds *= known
        n_known = np.add.reduceat(known, starts, dtype=np.intp)
    return Sorted(tried.ravel(), starts, lengths, n_known, keys, sorted_kinds)
