"""The nodes that are still to be split, with their rows, from all the trees of a batch."""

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
        pick = (
            (lambda field: field[chosen])
            if isinstance(chosen, slice)
            else (lambda field: field.take(chosen, mode="wrap"))
        )
        return Entries(
            pick(self.rows),
            pick(self.labels),
            pick(self.weights),
            None if self.sizes is None else pick(self.sizes),
        )

    def scaled(self, fractions: np.ndarray) -> "Entries":
        """These entries, each cut down to a fraction of itself."""
        sizes = fractions if self.sizes is None else self.sizes * fractions
        return Entries(self.rows, self.labels, self.weights * fractions, sizes)


class Frontier(NamedTuple):
    """Open nodes. Their entries lie end to end: the first `lengths[0]` belong to the first node, and so on."""

    ids: np.ndarray  # (n_nodes,) places in the node table
    trees: np.ndarray  # (n_nodes,)
    counts: np.ndarray  # (n_classes, n_nodes) class weights
    lengths: np.ndarray  # (n_nodes,)
    entries: Entries

    def take(self, nodes: np.ndarray) -> "Frontier":
        """Some of the nodes, in the order given."""
        return self._part(nodes, ranges(starts_of(self.lengths)[nodes], self.lengths[nodes]))

    def chunks(self, n_entries: int) -> Iterator[tuple[slice, "Frontier"]]:
        """Runs of whole nodes, each with its place among the nodes: of equal size and about `n_entries` entries at most."""
        bounds = np.concatenate([[0], self.lengths.cumsum()])
        n_chunks = -(-int(bounds[-1]) // n_entries)
        cuts = bounds.searchsorted(np.arange(n_chunks + 1) * int(bounds[-1]) // n_chunks).tolist()
        for first, last in pairwise(dict.fromkeys(cuts)):
            yield slice(first, last), self._part(slice(first, last), slice(bounds[first], bounds[last]))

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


def join(parts: Sequence[Any]) -> Any:
    """Frontiers, or other named tuples of arrays, laid end to end field by field."""
    first = parts[0]
    if first is None or len(parts) == 1:
        return first
    if isinstance(first, tuple):
        return type(first)(*(join(field) for field in zip(*parts, strict=True)))
    return np.concatenate(parts, axis=-1)
