"""How much each test of a tree lowered the impurity."""

import numpy as np

from scratchforest.core.criterion import Criterion
from scratchforest.core.equations import equation
from scratchforest.tree.nodes import Nodes


@equation("share = a / sum(a)", source="Normalisation", status="standard")
def shares_of(a: np.ndarray) -> np.ndarray:
    """(n, ...) amounts as shares of their sum along the first axis; all 0 if there is nothing to share."""
    total = np.sum(a, axis=0)
    return a / np.where(total > 0, total, 1)


def impurity_decrease(nodes: Nodes, criterion: Criterion) -> np.ndarray:
    """(n_nodes,) each node's gain times its weight; 0 at a leaf."""
    inner, decrease = (nodes.feature >= 0).nonzero()[0], np.zeros(nodes.n_nodes)
    if not inner.size:
        return decrease
    widths, counts = nodes.n_children[inner], nodes.counts.take(inner, axis=1)
    below = nodes.counts.take(nodes.children(inner), axis=1)
    if criterion.class_weights is not None:
        factors = criterion.class_weights(counts)
        factors = factors * (counts.sum(axis=0) / (counts * factors).sum(axis=0))
        counts, below = counts * factors, below * factors.repeat(widths, axis=1)
    decrease[inner] = criterion.impurity(counts) - np.add.reduceat(
        criterion.impurity(below), widths.cumsum() - widths
    )
    return np.maximum(decrease, 0)
