"""A k-d tree that many queries walk together, so that Python works per node and NumPy per query."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

Visit = tuple[slice, np.ndarray]  # a leaf's stretch of `KDTree.order`, and the queries that must look at it
SAMPLE = 48  # rows that are enough to see which column spreads most


class Node(NamedTuple):
    """A stretch of rows. Unless it is a leaf, `column` parts it into a lower and an upper half."""

    rows: slice
    column: int = -1
    halves: tuple["Node", ...] = ()
    spans: tuple[tuple[float, float], ...] = ()  # each half's least and greatest value in `column`


class KDTree:
    """Halves the (n, n_columns) `points` by their widest column, until at most `leaf_size` are together.

    order : (n,) positions of the points, arranged so that every node is one stretch.
    """

    def __init__(self, points: np.ndarray, nominal: np.ndarray, leaf_size: int) -> None:
        self.points, self.nominal, self.leaf_size = points, nominal, leaf_size
        self.order = np.arange(len(points))
        self.root = self._grow(0, len(points))

    def _grow(self, start: int, stop: int) -> Node:
        if stop - start <= self.leaf_size:
            return Node(slice(start, stop))
        rows, half = self.order[start:stop], (stop - start) // 2
        sample = self.points[rows[:: max(1, len(rows) // SAMPLE)]]
        spread = np.abs(sample - sample.sum(axis=0) / len(sample)).sum(axis=0) / len(sample)
        spread[self.nominal] = np.minimum(spread[self.nominal], 0.5)  # categories are never far apart
        column = int(np.argmax(np.fmax(spread, -1.0)))  # a column with gaps comes last
        values = self.points[:, column][rows]
        parted = np.argpartition(values, half)
        rows[:], values = rows[parted], values[parted]
        # A half with a gap has the span (NaN, NaN), which rules nothing out.
        spans = tuple((side.min(), side.max()) for side in (values[:half], values[half:]))
        halves = self._grow(start, start + half), self._grow(start + half, stop)
        return Node(slice(start, stop), column, halves, spans)

    def homes(self, queries: np.ndarray) -> Iterator[Visit]:
        """Each of the (n_queries, n_columns) `queries` once, with the leaf that it falls in."""
        waiting = [(self.root, np.arange(len(queries)))]
        while waiting:
            node, group = waiting.pop()
            if not node.halves:
                yield node.rows, group
                continue
            upper = queries[:, node.column][group] > node.spans[0][1]
            waiting += [(node.halves[0], group[~upper]), (node.halves[1], group[upper])]

    def within_reach(
        self, queries: np.ndarray, reach: np.ndarray, cost: Callable[[np.ndarray, int], np.ndarray]
    ) -> Iterator[Visit]:
        """Every leaf, with the queries that are not provably farther from it than their `reach`.

        `reach` is (n_queries,), and the caller may shrink it between visits. `cost(gap, column)` is the
        least that a gap in one column adds to a distance.
        """
        columns = np.ascontiguousarray(queries.T)
        no_spans: dict[int, tuple[float, float]] = {}
        waiting = [(self.root, np.arange(len(queries)), np.zeros(len(queries)), no_spans)]
        while waiting:
            node, group, at_least, spans = waiting.pop()
            near = np.flatnonzero(at_least <= reach[group])
            if len(near) < len(group):
                group, at_least = group[near], at_least[near]
            if not node.halves:
                yield node.rows, group
            elif len(group):
                # Only one column's span narrows here, so only its term of the lower bound changes.
                column, values = node.column, columns[node.column][group]
                if column in spans:
                    at_least = at_least - cost(_gap(values, *spans[column]), column)
                for half, span in zip(node.halves, node.spans, strict=True):
                    bound = at_least + cost(_gap(values, *span), column)
                    waiting.append((half, group, bound, spans | {column: span}))


def _gap(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """How far each value lies outside [low, high]; 0 if anything is missing."""
    return np.fmax(np.maximum(low - values, values - high), 0.0)
