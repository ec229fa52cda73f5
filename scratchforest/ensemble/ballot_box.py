"""Add up the ballots of many trees on many rows."""

from collections.abc import Iterator

import numpy as np

from scratchforest.core.segments import blocks
from scratchforest.ensemble.ballots import Voter
from scratchforest.tree.descent import NO_PIECES, Pieces
from scratchforest.tree.nodes import Nodes

CELLS = 2**17  # class probabilities worked out at once


class BallotBox:
    """A node's ballot is worked out when a row first ends there, and then kept."""

    def __init__(self, nodes: Nodes, voter: Voter) -> None:
        self.nodes, self.voter = nodes, voter
        self.known = np.zeros(nodes.n_nodes, dtype=bool)
        self.of_node = (
            np.empty(nodes.counts.shape[::-1]) if voter.soft else np.empty(nodes.n_nodes, np.uint16)
        )

    def add_up(
        self, trees: slice, weights: np.ndarray, ends: np.ndarray, parts: Iterator[Pieces]
    ) -> np.ndarray:
        """(n_rows, n_classes) the ballots of some trees, given where the rows ended, tree after tree."""
        self._learn(trees, ends)
        cast = self.of_node.take(ends, axis=0, mode="wrap")
        for split, pieces in map(Pieces.renumbered, parts):
            cast[split] = self._cast(ends[split], pieces)
        n_rows, n_classes = len(ends) // len(weights), len(self.nodes.counts)
        if self.voter.soft:
            weighted = self.on_grid(cast.reshape(len(weights), -1) * weights[:, None])
            return weighted.sum(axis=0).reshape(n_rows, -1)
        if n_classes == 2:
            second = np.einsum("t,tr->r", weights, cast.reshape(-1, n_rows))
            return np.column_stack([weights.sum() - second, second])
        cells: np.ndarray = cast.reshape(-1, n_rows) + np.arange(0, n_rows * n_classes, n_classes)
        return np.bincount(cells.ravel(), weights.repeat(n_rows), n_rows * n_classes).reshape(n_rows, -1)

    def on_grid(self, amounts: np.ndarray) -> np.ndarray:
        """Round away the last bits of amounts up to 1, in place, so that their sums are exact in any order.

        A row then gets the same score, bit for bit, whichever rows it is predicted with.
        """
        large = float(1 << len(self.nodes.roots).bit_length())
        amounts += large
        amounts -= large
        return amounts

    def _learn(self, trees: slice, ends: np.ndarray) -> None:
        first, last = self.nodes.bounds[[trees.start, trees.stop]]
        if last - first <= len(ends):  # nearly every leaf will be reached
            reached = first + (~self.known[first:last]).nonzero()[0]
        else:
            reached = np.sort(ends[~self.known.take(ends)])
            reached = reached[np.diff(reached, prepend=-1) > 0]
        for block in blocks(len(reached), CELLS // len(self.nodes.counts)):
            some = reached[block]
            self.of_node[some] = self._cast(some, NO_PIECES)
        self.known[reached] = True

    def _cast(self, ends: np.ndarray, pieces: Pieces) -> np.ndarray:
        """(n_walkers, n_classes) probabilities if the vote is soft, or else (n_walkers,) labels."""
        proba = self.voter.proba(self.nodes, ends, pieces)
        return np.ascontiguousarray(proba.T) if self.voter.soft else self.voter.label(proba).astype(np.uint16)
