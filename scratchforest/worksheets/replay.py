"""Follow the training rows down a stored tree, and hold each of its nodes to the textbook."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scratchforest.core.table import Table
from scratchforest.tree import textbook
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.rules import Rules, threshold_between
from scratchforest.tree.textbook import Candidate, Sample
from scratchforest.worksheets.comparison import Comparison


class Search(NamedTuple):
    """The columns that a node tried, and how far along each one's range a random threshold lay."""

    tried: Sequence[int]
    u: Sequence[float] | None = None


class Replay(NamedTuple):
    """One tree, with all that went into it."""

    nodes: Nodes
    X: Table
    classes: np.ndarray
    sample: Sample  # at the root
    rules: Rules
    searches: Mapping[int, list[Search]] | None = None  # by node; None if every node tries every column

    def children(self, node: int, sample: Sample) -> list[tuple[int, Sample]]:
        """A node's children, each with its part of `sample`."""
        if self.nodes.feature[node] < 0:
            return []
        parts = textbook.divide(self.X, sample, self.nodes.feature[node], self.nodes.threshold[node])
        first = int(self.nodes.first_child[node])
        return [
            (child, parts[self.nodes.branch[child]])
            for child in range(first, first + self.nodes.n_children[node])
        ]

    def visit(self, node: int = 0, sample: Sample | None = None) -> Iterator[tuple[int, Sample, int]]:
        """(node, its rows, its depth) for a node and all below it."""
        waiting = [(node, self.sample if sample is None else sample, 0)]
        while waiting:
            node, sample, depth = waiting.pop()
            yield node, sample, depth
            waiting += [(child, part, depth + 1) for child, part in self.children(node, sample)]

    def sample_at(self, node: int) -> Sample:
        """The rows that reach a node."""
        sample, path = self.sample, path_to(self.nodes, node)
        for parent, child in pairwise(path):
            sample = dict(self.children(parent, sample))[child]
        return sample

    def searches_at(self, node: int) -> list[Search]:
        """In a forest, a node whose drawn columns cannot split it draws again."""
        return [Search(range(self.X.shape[1]))] if self.searches is None else self.searches.get(node, [])

    def decide(self, sample: Sample, search: Search) -> tuple[list[Candidate], Candidate | None]:
        """The textbook's candidates and winner, for one search among these rows."""
        return textbook.decide(self.X, sample, len(self.classes), search.tried, self.rules, search.u)


def path_to(nodes: Nodes, node: int) -> list[int]:
    """The nodes from the root down to `node`."""
    parents, path = nodes.parents(), [node]
    while parents[path[-1]] >= 0:
        path.append(int(parents[path[-1]]))
    return path[::-1]


def compare_tables(name: str, regrown: Nodes, stored: Nodes) -> Iterator[Comparison]:
    """Two node tables, field by field. Counts may differ by rounding, and nothing else at all."""
    if regrown.n_nodes != stored.n_nodes:
        yield Comparison(f"{name}, number of nodes", regrown.n_nodes, stored.n_nodes)
        return
    for field, ours, theirs in zip(Nodes._fields, regrown, stored, strict=True):
        yield Comparison(f"{name}, {field}", ours, theirs, tolerance=1e-9 if field == "counts" else 0)


def compare_with_textbook(name: str, tree: Replay, searched: Callable[[int], bool]) -> Iterator[Comparison]:
    """Count the rows at every node, and search again at the `searched` ones.

    Elsewhere a threshold must still be the midpoint of the values on its two sides.
    """
    nodes = tree.nodes
    counts = np.zeros(nodes.counts.shape)
    feature = nodes.feature.copy()
    threshold = nodes.threshold.copy()
    for node, sample, depth in tree.visit():
        counts[:, node] = sample.counts(len(tree.classes))
        if not tree.rules.may_split(counts[:, node], sample.sizes.sum(), depth):
            feature[node], threshold[node] = -1, np.nan
        elif searched(node):
            winners = (tree.decide(sample, search)[1] for search in tree.searches_at(node))
            winner = next(filter(None, winners), None)
            feature[node], threshold[node] = (winner.feature, winner.threshold) if winner else (-1, np.nan)
        elif not (np.isnan(threshold[node]) or tree.rules.random_thresholds):
            values = tree.X.values[sample.rows, feature[node]]
            low = values[values <= threshold[node]].max()
            high = values[values > threshold[node]].min()
            threshold[node] = threshold_between(low, high, 0.5)
    yield Comparison(f"{name}, counts by class and node", counts, nodes.counts)
    yield Comparison(f"{name}, column tested by node", feature, nodes.feature)
    yield Comparison(f"{name}, threshold by node", threshold, nodes.threshold, tolerance=0)
