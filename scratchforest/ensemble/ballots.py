"""What one tree of a forest sees of a row, and the ballot that it casts."""

from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.table import Table
from scratchforest.cost.risk import TIE, least_risk_class
from scratchforest.tree.descent import NO_PIECES, Pieces, leaf_probability, posteriors
from scratchforest.tree.nodes import Nodes


class Voter(NamedTuple):
    """How every tree of a forest turns its leaves into ballots. Arrays have the class axis first."""

    smoothing: float
    prior: np.ndarray  # (n_classes,)
    matrix: np.ndarray | None  # costs
    soft: bool

    def proba(self, nodes: Nodes, ends: np.ndarray, pieces: Pieces = NO_PIECES) -> np.ndarray:
        """(n_classes, n_walkers) probabilities, from where `descend` says that the walkers ended."""
        return posteriors(nodes, ends, pieces, self.smoothing, self.prior)

    def label(self, proba: np.ndarray) -> np.ndarray:
        """The class of least risk; without costs, the likeliest. Of equals, the first."""
        if self.matrix is not None:
            return least_risk_class(proba, self.matrix)
        # `argmax` is slow across the first axis. The first best class has the most classes after it.
        n_after = np.arange(len(proba), dtype=np.uint16)[::-1, None]
        return len(proba) - 1 - ((proba >= proba.max(axis=0) - TIE) * n_after).max(axis=0).astype(np.intp)

    def label_of_counts(self, counts: np.ndarray) -> np.ndarray:
        """(n_nodes,) the class that a leaf with these (n_classes, n_nodes) `counts` votes for."""
        return self.label(leaf_probability(counts, self.smoothing, self.prior[:, None]))

    def ballots(self, proba: np.ndarray) -> np.ndarray:
        """(n_classes, n) the probabilities if the vote is soft, or else True for the class voted for."""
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
