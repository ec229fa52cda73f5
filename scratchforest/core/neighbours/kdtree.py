"""A k-d tree that many queries walk together, so that Python works per node and NumPy per query."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

Span = tuple[float, float]  # the least and the greatest value in one column
SAMPLE = 48  # points that are enough to see which column spreads most


class Node(NamedTuple):
    """Some points. Unless it is a leaf, `column` parts them into a lower and an upper half."""

    members: np.ndarray
    column: int = -1
    halves: tuple["Node", ...] = ()
    spans: tuple[Span, ...] = ()  # of each half, in `column`


class KDTree:
    """Halves the `members` by their widest column, until at most `leaf_size` are together.

    `points` is (n, n_columns). Members and queries are positions among them.
    """

    def __init__(self, points: np.ndarray, members: np.ndarray, nominal: np.ndarray, leaf_size: int) -> None:
        self.points, self.nominal, self.leaf_size = points, nominal, leaf_size
        self.root = self._grow(members.copy())

    def _grow(self, members: np.ndarray) -> Node:
        if len(members) <= self.leaf_size:
            return Node(members)
        sample = self.points[members[:: max(1, len(members) // SAMPLE)]]
        spread = np.abs(sample - sample.sum(axis=0) / len(sample)).sum(axis=0) / len(sample)
        spread[self.nominal] = np.minimum(spread[self.nominal], 0.5)  # categories are never far apart
        column = int(np.argmax(np.fmax(spread, -1.0)))  # a column with gaps comes last
        values, half = self.points[:, column][members], len(members) // 2
        parted = np.argpartition(values, half)
        members[:], values = members[parted], values[parted]
        # A half with a missing value has the span (NaN, NaN), which rules nothing out.
        spans = tuple((side.min(), side.max()) for side in (values[:half], values[half:]))
        return Node(members, column, (self._grow(members[:half]), self._grow(members[half:])), spans)

    def homes(self, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each leaf's members, with the positions among `queries` of those that fall in it."""
        waiting = [(self.root, np.arange(len(queries)))]
        while waiting:
            node, group = waiting.pop()
            if not node.halves:
                yield node.members, group
            elif len(group):
                upper = self.points[:, node.column][queries[group]] > node.spans[0][1]
                waiting += [(node.halves[0], group[~upper]), (node.halves[1], group[upper])]

    def within_reach(
        self, queries: np.ndarray, reach: np.ndarray, cost: Callable[[np.ndarray, int], np.ndarray]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each leaf's members, with the positions among `queries` of those that may be within `reach`.

        `reach` is (n_queries,), and the caller may shrink it between leaves. `cost(gap, column)` is the
        least that a gap in one column adds to a distance.
        """
        no_spans: dict[int, Span] = {}
        waiting = [(self.root, np.arange(len(queries)), np.zeros(len(queries)), no_spans)]
        while waiting:
            node, group, at_least, spans = waiting.pop()
            near = np.flatnonzero(at_least <= reach[group])
            if len(near) < len(group):
                group, at_least = group[near], at_least[near]
            if not node.halves:
                yield node.members, group
            elif len(group):
                # Only one column's span narrows here, so only its term of the lower bound changes.
                column, values = node.column, self.points[:, node.column][queries[group]]
                if column in spans:
                    at_least = at_least - cost(_gap(values, *spans[column]), column)
                for half, span in zip(node.halves, node.spans, strict=True):
                    bound = at_least + cost(_gap(values, *span), column)
                    waiting.append((half, group, bound, spans | {column: span}))


def _gap(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """How far each value lies outside [low, high]; 0 if anything is missing."""
    return np.fmax(np.maximum(low - values, values - high), 0.0)
