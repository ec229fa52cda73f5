"""Send many rows down many trees at once.

`take` is given a `mode` because that is quicker than its check of every index.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.segments import starts_of
from scratchforest.core.table import Table
from scratchforest.tree.frontier import join
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.rules import branch_fraction

# Dropping the rows that have arrived costs about a step, so it waits until only this share is still going.
KEEP_GOING = 0.6
MOST_PIECES = 2**20  # held at once


class Pieces(NamedTuple):
    """Walkers, or fractions of them, and where each stands. A walker is one row in one tree."""

    walker: np.ndarray
    node: np.ndarray
    share: np.ndarray

    def take(self, chosen: np.ndarray) -> "Pieces":
        """The pieces at some positions."""
        return Pieces(self.walker[chosen], self.node[chosen], self.share[chosen])

    def renumbered(self) -> tuple[np.ndarray, "Pieces"]:
        """The walkers that have pieces here, and the same pieces with those walkers numbered from 0."""
        is_split = np.bincount(self.walker) > 0
        return is_split.nonzero()[0], self._replace(walker=(is_split.cumsum() - 1).take(self.walker))


NO_PIECES = Pieces(np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp), np.zeros(0))


class Rows(NamedTuple):
    """A table, readied for descent."""

    cells: np.ndarray  # (n_rows * n_features,) row after row
    n_features: int
    nominal: np.ndarray  # (n_features,)
    has_gaps: bool
    plain: bool  # every cell is a known number

    @staticmethod
    def of(X: Table) -> "Rows":
        """Flatten a table, and note once what every step would otherwise ask."""
        nominal, has_gaps = X.nominal, bool(np.isnan(X.values).any())
        return Rows(X.values.ravel(), X.shape[1], nominal, has_gaps, not (has_gaps or nominal.any()))


@equation(
    "p = (n + m * prior) / (sum(n) + m)",
    source="Cestnik's m-estimate; m = 0 is C4.5's leaf",
    status="standard",
)
def leaf_probability(n: np.ndarray, m: float, prior: np.ndarray) -> np.ndarray:
    """A leaf's class shares, as if it held `m` more rows with the shares `prior`. `n` is (n_classes, ...)."""
    return (n + m * prior) / (np.sum(n, axis=0) + m)


def descend(nodes: Nodes, X: Rows, rows: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, Pieces]:
    """Walk each of the (n_walkers,) `rows` down from its node in `starts`.

    Returns the node at which each walker ends or first lacks a value, and where the pieces of the latter end.
    """
    ends, parts = descend_in_parts(nodes, X, rows, starts)
    return ends, join([NO_PIECES, *parts])


def descend_in_parts(
    nodes: Nodes, X: Rows, rows: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, Iterator[Pieces]]:
    """`descend`, with the pieces of only some walkers at a time. A blank row leaves a piece in every leaf."""
    offsets = rows * X.n_features
    ends = _walk(nodes, X, offsets, starts)
    if not X.has_gaps:
        return ends, iter(())
    split = _lacks_value(nodes, X, offsets, ends).nonzero()[0]
    return ends, _land(nodes, X, offsets, Pieces(split, ends[split], np.ones(len(split))))


def _land(nodes: Nodes, X: Rows, offsets: np.ndarray, pieces: Pieces) -> Iterator[Pieces]:
    """Share `pieces` out until all have landed. If they grow too many, half of the walkers wait."""
    waiting = [(pieces, NO_PIECES)] if pieces.walker.size else []
    while waiting:
        pieces, *landed = waiting.pop()
        while pieces.walker.size:
            first, last = pieces.walker[[0, -1]]
            n_pieces = nodes.n_children.take(pieces.node).sum() + sum(len(part.walker) for part in landed)
            if n_pieces > MOST_PIECES and first < last:
                middle, so_far = (first + last) // 2, join(landed)
                waiting.append((pieces.take(pieces.walker > middle), so_far.take(so_far.walker > middle)))
                pieces, landed = pieces.take(pieces.walker <= middle), [so_far.take(so_far.walker <= middle)]
                continue
            pieces = _share_out(nodes, pieces)
            pieces = pieces._replace(node=_walk(nodes, X, offsets[pieces.walker], pieces.node))
            splits_again = _lacks_value(nodes, X, offsets[pieces.walker], pieces.node)
            landed.append(pieces.take((~splits_again).nonzero()[0]))
            pieces = pieces.take(splits_again.nonzero()[0])
        yield join(landed)


def posteriors(
    nodes: Nodes, ends: np.ndarray, pieces: Pieces, smoothing: float = 0.0, prior: np.ndarray | None = None
) -> np.ndarray:
    """(n_classes, n_walkers) the class probabilities of walkers that have descended."""
    prior = np.zeros((len(nodes.counts), 1)) if prior is None else prior[:, None]
    shares = leaf_probability(nodes.counts.take(ends, axis=1), smoothing, prior)
    if pieces.walker.size:
        parts = leaf_probability(nodes.counts.take(pieces.node, axis=1), smoothing, prior) * pieces.share
        mixed = np.array([np.bincount(pieces.walker, part, len(ends)) for part in parts])
        shares = mixed + shares * ~mixed.any(axis=0)
    return shares


def probabilities(
    nodes: Nodes,
    X: Rows,
    rows: np.ndarray,
    starts: np.ndarray,
    smoothing: float = 0.0,
    prior: np.ndarray | None = None,
) -> np.ndarray:
    """(n_classes, n_walkers) the `posteriors` of `rows` that descend from `starts`, in bounded memory."""
    ends, parts = descend_in_parts(nodes, X, rows, starts)
    shares = posteriors(nodes, ends, NO_PIECES, smoothing, prior)
    for split, pieces in map(Pieces.renumbered, parts):
        shares[:, split] = posteriors(nodes, ends[split], pieces, smoothing, prior)
    return shares


def _walk(nodes: Nodes, X: Rows, offsets: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """(n_walkers,) the node where each stops: a leaf, or a test that has no branch for its value."""
    at = ends = starts.astype(np.intp, copy=False)
    walkers, moved = None, np.True_
    while True:
        features = nodes.feature.take(at, mode="wrap")
        going = features >= 0 if X.plain else (features >= 0) & moved
        n_going = np.count_nonzero(going)
        if n_going <= KEEP_GOING * len(at):
            if walkers is None:
                ends = at.copy()
            else:
                ends[walkers] = at
            if not n_going:
                return ends
            kept = going.nonzero()[0]
            walkers = kept if walkers is None else walkers.take(kept, mode="wrap")
            at, offsets, features = (part.take(kept, mode="wrap") for part in (at, offsets, features))
        below = _step(nodes, X, X.cells.take(offsets + features, mode="clip"), features, at)
        at, moved = below, moved if X.plain else below != at


def _step(nodes: Nodes, X: Rows, values: np.ndarray, features: np.ndarray, at: np.ndarray) -> np.ndarray:
    """One level down. At a leaf the comparison with NaN is false, and the first child is the leaf itself."""
    below = nodes.first_child.take(at, mode="wrap")
    below += values > nodes.threshold.take(at, mode="wrap")
    if X.nominal.any():
        is_named = np.append(X.nominal, False).take(features.astype(np.intp))  # a leaf's feature is -1
        named = (is_named & ~np.isnan(values) if X.has_gaps else is_named).nonzero()[0]
        below[named] = _child_of_category(nodes, at.take(named), values.take(named).astype(np.int32))
    if X.has_gaps:
        lacks = np.isnan(values).nonzero()[0]
        below[lacks] = at[lacks]
    return below.astype(np.intp)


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


def _lacks_value(nodes: Nodes, X: Rows, offsets: np.ndarray, at: np.ndarray) -> np.ndarray:
    features = nodes.feature[at]
    return (features >= 0) & np.isnan(X.cells.take(offsets + features, mode="clip"))


def _share_out(nodes: Nodes, pieces: Pieces) -> Pieces:
    """Divide each piece among its node's children, in proportion to their training weight."""
    widths = nodes.n_children.take(pieces.node)
    piece = np.arange(len(widths)).repeat(widths)
    children = (nodes.first_child.take(pieces.node) - starts_of(widths)).take(piece) + np.arange(len(piece))
    weights = nodes.counts.take(children, axis=1).sum(axis=0)
    fractions = branch_fraction(weights, np.bincount(piece, weights).take(piece))
    return Pieces(pieces.walker.take(piece), children, pieces.share.take(piece) * fractions)
