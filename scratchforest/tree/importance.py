"""How much each test of a tree lowered the impurity."""

import numpy as np

from scratchforest.core.criterion import Criterion
from scratchforest.core.equations import equation
from scratchforest.core.segments import starts_of
from scratchforest.tree.nodes import Nodes


@equation("share = a / sum(a)", source="Normalisation", status="standard")
def shares_of(a: np.ndarray) -> np.ndarray:
    """(n, ...) amounts as shares of their sum along the first axis; all 0 if there is nothing to share."""
    total = np.sum(a, axis=0)
    return a / np.where(total > 0, total, 1)


def impurity_decrease(nodes: Nodes, criterion: Criterion) -> np.ndarray:
    """(n_nodes,) each node's gain times its weight; 0 at a leaf."""
    inner = (nodes.feature >= 0).nonzero()[0]
    decrease = np.zeros(nodes.n_nodes)
    if not inner.size:
        return decrease
    widths, children = nodes.n_children[inner], nodes.children(inner)
    if criterion.class_weights is None:
        impurity = criterion.impurity(nodes.counts)
        above, below = impurity[inner], impurity[children]
    else:
        counts = nodes.counts.take(inner, axis=1)
        factors = criterion.class_weights(counts)
        factors = factors * (counts.sum(axis=0) / (counts * factors).sum(axis=0))
        above = criterion.impurity(counts * factors)
        below = criterion.impurity(nodes.counts.take(children, axis=1) * factors.repeat(widths, axis=1))
    decrease[inner] = above - np.add.reduceat(below, starts_of(widths))
    return np.maximum(decrease, 0)
