"""Move many rows down many trees, a level at a time. A *walker* is one row in one tree.

`take` is given a `mode` because that is quicker than its check of every index.
"""

from typing import NamedTuple

import numpy as np

from scratchforest.core.table import Table
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.routes import MOST_LISTED, Routes

# Dropping the walkers that have arrived costs about a step, so it waits until only this share is still going.
KEEP_GOING = 0.6


class Rows(NamedTuple):
    """A table, readied for walking."""

    cells: np.ndarray  # (n_rows * n_features,) row after row
    n_features: int
    has_gaps: bool
    codes: np.ndarray | None  # 0 for a gap, 1 + a listed category, or else 1. None if no column is nominal.

    @staticmethod
    def of(X: Table) -> "Rows":
        """Flatten a table, and note once what every step would otherwise ask."""
        known, n_categories = ~np.isnan(X.values), X.n_categories
        has_gaps, codes = not known.all(), known.view(np.uint8)
        listed = (n_categories > 0) & (n_categories <= MOST_LISTED)
        codes[:, listed] += np.fmax(X.values[:, listed], 0).astype(np.uint8)
        return Rows(X.values.ravel(), X.shape[1], has_gaps, codes.ravel() if n_categories.any() else None)


def walk(routes: Routes, X: Rows, offsets: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """(n_walkers,) the node where each stops: a leaf, or a test that has no branch for its value.

    A walker sets out from its node in `starts`, and its row begins in `X.cells` at its place in `offsets`.
    """
    at = ends = starts.astype(np.intp)
    walkers, moved = None, np.True_
    only_leaves_stop = X.codes is None and not X.has_gaps
    while True:
        features = routes.nodes.feature.take(at, mode="wrap")
        going = features >= 0 if only_leaves_stop else (features >= 0) & moved
        if (n_going := np.count_nonzero(going)) <= KEEP_GOING * len(at):
            if walkers is None:
                ends = at
            else:
                ends[walkers] = at
            if not n_going:
                return ends
            kept = going.nonzero()[0]
            walkers = kept if walkers is None else walkers.take(kept, mode="wrap")
            at, offsets, features = (part.take(kept, mode="wrap") for part in (at, offsets, features))
        below = _step(routes, X, offsets, features, at)
        at, moved = below, moved if only_leaves_stop else below != at


def _step(routes: Routes, X: Rows, offsets: np.ndarray, features: np.ndarray, at: np.ndarray) -> np.ndarray:
    """One level down. A child comes after its parent, so a walker that is pointed to node 0 stays put."""
    nodes, cells = routes.nodes, offsets + features
    values = X.cells.take(cells, mode="clip")
    goes_right = values > nodes.threshold.take(at, mode="wrap")  # false where either is NaN
    if X.codes is None:
        below = nodes.first_child.take(at, mode="wrap")  # that of a leaf is itself
        below += goes_right
        return np.maximum(below * ~np.isnan(values), at) if X.has_gaps else below.astype(np.intp)
    sign = X.codes.take(cells, mode="wrap") + goes_right.view(np.uint8)  # which of the test's signs to read
    places = routes.first_sign.take(at, mode="wrap")
    places += sign
    below = routes.signs.take(places, mode="wrap")
    if routes.is_wide.any():
        wide = (routes.is_wide.take(features) & (features >= 0) & (sign > 0)).nonzero()[0]
        below[wide] = _child_of_category(nodes, at.take(wide), values.take(wide).astype(np.int32))
    return np.maximum(below, at)


def _child_of_category(nodes: Nodes, at: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """The child for each category, by binary search; or the node itself, if it has no such child."""
    first = nodes.first_child.take(at)
    child = first + np.minimum(categories, nodes.n_children.take(at) - 1)  # right if no branch is absent
    unsure = (nodes.branch.take(child) != categories).nonzero()[0]
    low, high, wanted = first.take(unsure), child.take(unsure), categories.take(unsure)
    for _ in range(int((high - low).max(initial=0)).bit_length()):
        middle = low + (high - low) // 2
        too_low = (nodes.branch.take(middle) < wanted) & (low < high)
        low, high = np.where(too_low, middle + 1, low), np.where(too_low, high, middle)
    child[unsure] = np.where(nodes.branch.take(low) == wanted, low, at.take(unsure))
    return child
