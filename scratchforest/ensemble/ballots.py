"""From the leaves that rows reach to the forest's scores."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.table import Table
from scratchforest.core.threads import in_order
from scratchforest.cost.risk import least_risk_class
from scratchforest.tree.descent import NO_PIECES, Pieces, Rows, descend, leaf_probability, posteriors
from scratchforest.tree.nodes import Nodes

WALKERS = 2**15  # rows times trees sent down at once: few enough that the working arrays stay in cache
ROWS = 2**12


class Voter(NamedTuple):
    """How every tree of a forest turns its leaves into ballots. Arrays have the class axis first."""

    smoothing: float
    prior: np.ndarray  # (n_classes,)
    matrix: np.ndarray | None  # costs
    soft: bool

    def proba(self, nodes: Nodes, ends: np.ndarray, pieces: Pieces = NO_PIECES) -> np.ndarray:
        return posteriors(nodes, ends, pieces, self.smoothing, self.prior)

    def label(self, proba: np.ndarray) -> np.ndarray:
        """The class of least risk; without costs, the likeliest. Of equals, the first."""
        if self.matrix is not None:
            return least_risk_class(proba, self.matrix)
        label, best = np.zeros(proba.shape[1], dtype=np.intp), proba[0]
        for position in range(1, len(proba)):  # `argmax` is slow across a short first axis
            label, best = (
                np.maximum(label, position * (proba[position] > best)),
                np.maximum(best, proba[position]),
            )
        return label

    def label_of_counts(self, counts: np.ndarray) -> np.ndarray:
        return self.label(leaf_probability(counts, self.smoothing, self.prior[:, None]))

    def ballots(self, proba: np.ndarray) -> np.ndarray:
        return proba if self.soft else self.label(proba) == np.arange(len(proba))[:, None]


def group_size(features: Any, n_trees: int) -> int:
    """How many trees in a row see the same columns."""
    return features.group_size_ if hasattr(features, "view") else n_trees


def seen_by(features: Any, X: Table, trees: range) -> tuple[Table, np.ndarray]:
    """The rows as some trees see them, and (n_trees,) where each tree's copy of the rows begins."""
    if not hasattr(features, "view"):
        return X, np.zeros(len(trees), dtype=np.intp)
    groups = np.array(trees) // features.group_size_
    return features.view(X, range(groups[0], groups[-1] + 1)), (groups - groups[0]) * len(X)


def runs(length: int, step: int) -> list[range]:
    """`range(length)`, cut into runs of `step`."""
    return [range(start, min(start + step, length)) for start in range(0, length, step)]


def walk(nodes: Nodes, features: Any, X: Table) -> Iterator[tuple[range, np.ndarray, Pieces]]:
    """Send all the rows down a few trees at a time. Yields the trees, and `descend`'s result tree by tree."""
    n_trees, size = len(nodes.roots), group_size(features, len(nodes.roots))
    at_once = max(1, WALKERS // len(X))
    for viewers in runs(n_trees, size * max(1, min(at_once, 8 * WALKERS // X.values.size) // size)):
        view, offsets = seen_by(features, X, viewers)
        ready = Rows.of(view)
        for run in runs(len(viewers), at_once):
            trees, rows = viewers[run.start : run.stop], offsets[run, None] + np.arange(len(X))
            yield trees, *descend(nodes, ready, rows.ravel(), nodes.roots[trees].repeat(len(X)))


def poll(nodes: Nodes, features: Any, voter: Voter, weights: np.ndarray, X: Table, n_jobs: int) -> np.ndarray:
    """(n_rows, n_classes) the weighted share of the ballots that each class gets."""
    weights = weights / weights.max()
    by_node = None
    if len(X) * len(weights) > nodes.n_nodes:  # many rows will share each leaf
        node_weights = weights.repeat(np.diff(nodes.roots, append=nodes.n_nodes))
        by_node = _on_grid(
            voter.ballots(voter.proba(nodes, np.arange(nodes.n_nodes))) * node_weights, weights
        )

    def count(rows: range) -> np.ndarray:
        totals = np.zeros((len(nodes.counts), len(rows)))
        for trees, ends, pieces in walk(nodes, features, X[rows.start : rows.stop]):
            if by_node is None or pieces.walker.size:
                cast = voter.ballots(voter.proba(nodes, ends, pieces)) * weights[trees].repeat(len(rows))
                cast = _on_grid(cast, weights)
            else:
                cast = by_node.take(ends, axis=1, mode="wrap")
            totals += cast.reshape(len(totals), len(trees), len(rows)).sum(axis=1)
        return (totals / totals.sum(axis=0)).T

    return np.concatenate(list(in_order(count, runs(len(X), ROWS), n_jobs)))


def _on_grid(cast: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Round away the last bits, so that sums of ballots are exact and do not depend on their order.

    A row then gets the same score, bit for bit, whichever rows it is predicted with.
    """
    large = float(1 << len(weights).bit_length())
    cast += large
    cast -= large
    return cast
