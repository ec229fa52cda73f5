"""The nodes that are still to be split, with their rows, from all the trees of a batch."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.segments import ranges, starts_of


class Entries(NamedTuple):
    """Rows as they stand in nodes. A row has an entry in each tree that drew it. Fields are (n_entries,)."""

    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray  # small integers while they can be, since those are counted fastest
    sizes: np.ndarray | None  # what each entry adds to its node's size; None means 1

    def take(self, chosen: Any) -> "Entries":
        """The entries at some positions, or in a slice."""
        if isinstance(chosen, slice):
            return Entries._make(None if field is None else field[chosen] for field in self)
        return Entries._make(None if field is None else field.take(chosen, mode="wrap") for field in self)

    def scaled(self, fractions: np.ndarray) -> "Entries":
        """These entries, each cut down to a fraction of itself."""
        sizes = fractions if self.sizes is None else self.sizes * fractions
        return Entries(self.rows, self.labels, self.weights * fractions, sizes)


class Frontier(NamedTuple):
    """Open nodes. Their entries lie end to end, and `lengths` says how many each node has."""

    ids: np.ndarray  # (n_nodes,) places in the node table
    trees: np.ndarray  # (n_nodes,)
    counts: np.ndarray  # (n_classes, n_nodes) class weights
    lengths: np.ndarray  # (n_nodes,)
    entries: Entries

    def take(self, nodes: np.ndarray) -> "Frontier":
        """Some of the nodes, in the order given."""
        return self._part(nodes, ranges(starts_of(self.lengths)[nodes], self.lengths[nodes]))

    def chunks(self, n_entries: int) -> Iterator[tuple[slice, "Frontier"]]:
        """Even runs of whole nodes, of up to about `n_entries` entries, and where each run stands."""
        n_chunks = math.ceil(len(self.entries.rows) / n_entries)
        if n_chunks == 1:
            yield slice(None), self
            return
        bounds = np.concatenate([[0], self.lengths.cumsum()])
        cuts = bounds.searchsorted(np.arange(n_chunks + 1) * int(bounds[-1]) // n_chunks).tolist()
        for first, last in pairwise(dict.fromkeys(cuts)):
            yield slice(first, last), self._part(slice(first, last), slice(bounds[first], bounds[last]))

    def by_classes_held(self, least: int) -> Iterator["Frontier"]:
        """The nodes with up to 2 classes, then up to 4, and so on. Under `least` entries join the next."""
        held, fewer, most = np.count_nonzero(self.counts, axis=0), 0, 2
        while (later := held > fewer).any():
            group = later & (held <= most)
            if self.lengths[group].sum() >= least or np.array_equal(group, later):
                yield self.take(group.nonzero()[0])
                fewer = most
            most *= 2

    def with_present_classes(self) -> "Frontier":
        """The same nodes, each with the classes that it holds numbered from 0. Deep nodes hold few."""
        present, nodes = self.counts > 0, np.arange(len(self.ids))
        numbers = present.cumsum(axis=0, dtype=self.entries.labels.dtype) - 1
        classes, holders = present.nonzero()
        counts = np.zeros((int(numbers[-1].max()) + 1, len(nodes)), dtype=self.counts.dtype)
        counts[numbers[classes, holders], holders] = self.counts[classes, holders]
        labels = numbers.take(self.entries.labels * np.intp(len(nodes)) + nodes.repeat(self.lengths))
        return self._replace(counts=counts, entries=self.entries._replace(labels=labels))

    def _part(self, nodes: Any, entries: Any) -> "Frontier":
        counts, lengths = self.counts[:, nodes], self.lengths[nodes]
        return Frontier(self.ids[nodes], self.trees[nodes], counts, lengths, self.entries.take(entries))


def roots_of(
    bags: list[tuple[np.ndarray, np.ndarray]],
    labels: np.ndarray,
    n_classes: int,
    gaps: bool,
    size_is_weight: bool,
) -> Frontier:
    """A root for each bag of rows and weights. Where the table has `gaps`, rows will break into fractions."""
    rows, weights = (np.concatenate(part) for part in zip(*bags, strict=True))
    trees = np.arange(len(bags))
    lengths = np.array([len(bag_rows) for bag_rows, _ in bags])
    labels = labels.astype(np.min_scalar_type(n_classes)).take(rows)
    counts = np.bincount((trees * n_classes).repeat(lengths) + labels, weights, len(bags) * n_classes)
    if not gaps and weights.max() < 256 and (weights.astype(np.uint8) == weights).all():
        weights, counts = weights.astype(np.uint8), counts.astype(np.intp)
    else:
        weights = weights.astype(float)
    sizes = weights if size_is_weight and (weights != 1).any() else np.ones(len(rows)) if gaps else None
    return Frontier(
        trees, trees, counts.reshape(-1, n_classes).T, lengths, Entries(rows, labels, weights, sizes)
    )


def join(parts: Sequence[Any]) -> Any:
    """Frontiers, or other named tuples of arrays, laid end to end field by field."""
    first = parts[0]
    if first is None or len(parts) == 1:
        return first
    if isinstance(first, tuple):
        return type(first)(*(join(field) for field in zip(*parts, strict=True)))
    return np.concatenate(parts, axis=-1)
