"""Find where rows end in trees, and their class probabilities there.

A row that lacks a tested value breaks into pieces, one for each branch, and each piece walks on.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.segments import renumber, starts_of
from scratchforest.core.table import Table
from scratchforest.tree.frontier import join
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.routes import Routes
from scratchforest.tree.walking import Rows, walk

MOST_PIECES = 2**20  # held at once


class Pieces(NamedTuple):
    """Walkers, or fractions of them, and where each stands."""

    walker: np.ndarray
    node: np.ndarray
    share: np.ndarray

    def parted(self, chosen: np.ndarray) -> tuple["Pieces", "Pieces"]:
        """The pieces where `chosen` is True, and the others."""
        these, others = chosen.nonzero()[0], (~chosen).nonzero()[0]
        return Pieces(*(field.take(these) for field in self)), Pieces(*(field.take(others) for field in self))

    def renumbered(self) -> tuple[np.ndarray, "Pieces"]:
        """The walkers that have pieces here, and the same pieces with those walkers numbered from 0."""
        split, walker = renumber(self.walker, self.walker.max() + 1)
        return split, self._replace(walker=walker)


NO_PIECES = Pieces(np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp), np.zeros(0))


@equation(
    "p = (n + m * prior) / (sum(n) + m)",
    source="Cestnik's m-estimate; m = 0 is C4.5's leaf",
    status="standard",
)
def leaf_probability(n: np.ndarray, m: float, prior: np.ndarray) -> np.ndarray:
    """A leaf's class shares, as if it held `m` more rows with the shares `prior`. `n` is (n_classes, ...)."""
    return (n + m * prior) / (np.sum(n, axis=0) + m)


def descend(nodes: Nodes, X: Table, rows: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, Pieces]:
    """Walk each of the (n_walkers,) `rows` down from its node in `starts`.

    Returns the node at which each walker ends or first lacks a value, and where the pieces of the latter end.
    """
    ends, parts = descend_in_parts(Routes(nodes, X.n_categories), Rows.of(X), rows, starts)
    return ends, join([NO_PIECES, *parts])


def descend_in_parts(
    routes: Routes, X: Rows, rows: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, Iterator[Pieces]]:
    """`descend`, with the pieces of only some walkers at a time. A blank row leaves a piece in every leaf."""
    offsets = rows * X.n_features
    ends = walk(routes, X, offsets, starts)
    if not X.has_gaps:
        return ends, iter(())
    split = _lacks_value(routes.nodes, X, offsets, ends).nonzero()[0]
    return ends, _land(routes, X, offsets, Pieces(split, ends[split], np.ones(len(split))))


def _land(routes: Routes, X: Rows, offsets: np.ndarray, pieces: Pieces) -> Iterator[Pieces]:
    """Share `pieces` out until all have landed. If they grow too many, half of the walkers wait."""
    waiting = [(pieces, NO_PIECES)] if pieces.walker.size else []
    while waiting:
        pieces, *landed = waiting.pop()
        while pieces.walker.size:
            first, last = pieces.walker[[0, -1]]
            n_landed = sum(len(part.walker) for part in landed)
            if first < last and n_landed + routes.nodes.n_children.take(pieces.node).sum() > MOST_PIECES:
                middle, so_far = (first + last) // 2, join(landed)
                later, pieces = pieces.parted(pieces.walker > middle)
                landed_later, *landed = so_far.parted(so_far.walker > middle)
                waiting.append((later, landed_later))
                continue
            pieces = _share_out(routes, pieces)
            own_offsets = offsets.take(pieces.walker)
            pieces = pieces._replace(node=walk(routes, X, own_offsets, pieces.node))
            pieces, arrived = pieces.parted(_lacks_value(routes.nodes, X, own_offsets, pieces.node))
            landed.append(arrived)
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
    routes: Routes,
    X: Rows,
    rows: np.ndarray,
    starts: np.ndarray,
    smoothing: float = 0.0,
    prior: np.ndarray | None = None,
) -> np.ndarray:
    """(n_classes, n_walkers) the `posteriors` of `rows` that descend from `starts`, in bounded memory."""
    ends, parts = descend_in_parts(routes, X, rows, starts)
    shares = posteriors(routes.nodes, ends, NO_PIECES, smoothing, prior)
    for split, pieces in map(Pieces.renumbered, parts):
        shares[:, split] = posteriors(routes.nodes, ends[split], pieces, smoothing, prior)
    return shares


def _lacks_value(nodes: Nodes, X: Rows, offsets: np.ndarray, at: np.ndarray) -> np.ndarray:
    features = nodes.feature.take(at)
    return (features >= 0) & np.isnan(X.cells.take(offsets + features, mode="clip"))


def _share_out(routes: Routes, pieces: Pieces) -> Pieces:
    """Divide each piece among its node's children, in proportion to their training weight."""
    widths = routes.nodes.n_children.take(pieces.node)
    piece = np.arange(len(widths)).repeat(widths)
    children = (routes.nodes.first_child.take(pieces.node) - starts_of(widths)).take(piece)
    children += np.arange(len(piece))
    shares = pieces.share.take(piece) * routes.fractions.take(children)
    return Pieces(pieces.walker.take(piece), children, shares)
