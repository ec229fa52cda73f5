"""Send new rows down every tree of a forest, and add up the ballots."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scratchforest.core.memory import keep_freed_memory
from scratchforest.core.segments import blocks
from scratchforest.core.table import Table
from scratchforest.core.threads import in_order
from scratchforest.ensemble.ballots import Voter, group_size, seen_by
from scratchforest.tree.crowns import Crowns, find_crowns
from scratchforest.tree.descent import NO_PIECES, Pieces, Rows, descend_in_parts
from scratchforest.tree.nodes import Nodes

WALKERS = 2**17  # rows times trees sent down at once: few enough that the working arrays stay in cache
ROWS = 2**12  # that one thread takes at a time


def poll(nodes: Nodes, features: Any, voter: Voter, weights: np.ndarray, X: Table, n_jobs: int) -> np.ndarray:
    """(n_rows, n_classes) the weighted share of the ballots that each class gets."""
    keep_freed_memory()
    crowns = find_crowns(nodes) if len(X) * len(weights) >= WALKERS // 4 and len(X) >= 256 else None
    box = _BallotBox(nodes, voter, weights)

    def count(rows: slice) -> np.ndarray:
        walks = _walk(nodes, crowns, features, X[rows])
        totals = sum((box.add_up(*walked, rows.stop - rows.start) for walked in walks), start=np.zeros(1))
        return totals / totals.sum(axis=1, keepdims=True)

    return np.concatenate(list(in_order(count, blocks(len(X), ROWS), n_jobs)))


def _walk(
    nodes: Nodes, crowns: Crowns | None, features: Any, X: Table
) -> Iterator[tuple[slice, np.ndarray, Iterator[Pieces]]]:
    """Send all the rows down a few trees at a time. Yields the trees, and `descend`'s result tree by tree."""
    n_trees, size = len(nodes.roots), group_size(features, len(nodes.roots))
    at_once = max(1, WALKERS // len(X))
    groups_at_once = max(1, min(at_once, 8 * WALKERS // X.values.size) // size)
    for block in blocks(n_trees, size * groups_at_once):
        viewers = range(n_trees)[block]
        view, offsets = seen_by(features, X, viewers)
        ready, columns = Rows.of(view), None
        # The crowns need the table turned on its side, which pays only if enough trees then read it.
        if crowns is not None and view.values.size <= 3 * len(X) * len(viewers):
            by_group = view.values.reshape(-1, len(X), view.shape[1])
            columns = by_group.transpose(0, 2, 1).copy().reshape(-1, len(X))
        for run in blocks(len(viewers), at_once):
            trees = slice(block.start + run.start, block.start + run.stop)
            firsts = offsets[run]
            if crowns is None or columns is None:
                starts = nodes.roots[trees].repeat(len(X))
            else:
                starts = crowns.pass_through(trees, columns, firsts // len(X) * view.shape[1], ready.has_gaps)
            rows = (firsts[:, None] + np.arange(len(X))).ravel()
            yield trees, *descend_in_parts(nodes, ready, rows, starts.ravel())


class _BallotBox:
    """Adds up weighted ballots. A node's ballot is worked out when a row first ends there."""

    def __init__(self, nodes: Nodes, voter: Voter, weights: np.ndarray) -> None:
        self.nodes, self.voter = nodes, voter
        self.large = float(1 << len(weights).bit_length())
        self.weights = self._on_grid(weights / weights.max())
        self.known = np.zeros(nodes.n_nodes, dtype=bool)
        self.of_node = (
            np.empty(nodes.counts.shape[::-1]) if voter.soft else np.empty(nodes.n_nodes, np.uint16)
        )

    def add_up(self, trees: slice, ends: np.ndarray, parts: Iterator[Pieces], n_rows: int) -> np.ndarray:
        """(n_rows, n_classes) the ballots of some trees, given where the rows ended, tree after tree."""
        self._learn(trees, ends)
        cast = self.of_node.take(ends, axis=0, mode="wrap")
        for split, pieces in map(Pieces.renumbered, parts):
            cast[split] = self._cast(ends[split], pieces)
        weights, n_classes = self.weights[trees], len(self.nodes.counts)
        if self.voter.soft:
            weighted = self._on_grid(cast.reshape(len(weights), -1) * weights[:, None])
            return weighted.sum(axis=0).reshape(n_rows, -1)
        if n_classes == 2:
            second = np.einsum("t,tr->r", weights, cast.reshape(-1, n_rows))
            return np.column_stack([weights.sum() - second, second])
        cells: np.ndarray = cast.reshape(-1, n_rows) + np.arange(0, n_rows * n_classes, n_classes)
        return np.bincount(cells.ravel(), weights.repeat(n_rows), n_rows * n_classes).reshape(n_rows, -1)

    def _learn(self, trees: slice, ends: np.ndarray) -> None:
        first, last = self.nodes.bounds[[trees.start, trees.stop]]
        if last - first <= len(ends):  # nearly every leaf will be reached
            reached = first + (~self.known[first:last]).nonzero()[0]
        else:
            reached = np.sort(ends[~self.known[ends]])
            reached = reached[np.diff(reached, prepend=-1) > 0]
        for block in blocks(len(reached), WALKERS // len(self.nodes.counts)):
            some = reached[block]
            self.of_node[some] = self._cast(some, NO_PIECES)
        self.known[reached] = True

    def _cast(self, ends: np.ndarray, pieces: Pieces) -> np.ndarray:
        """(n_walkers, n_classes) probabilities if the vote is soft, or else (n_walkers,) labels."""
        proba = self.voter.proba(self.nodes, ends, pieces)
        return np.ascontiguousarray(proba.T) if self.voter.soft else self.voter.label(proba).astype(np.uint16)

    def _on_grid(self, amounts: np.ndarray) -> np.ndarray:
        """Round away the last bits of amounts up to 1, so that their sums are exact in any order.

        A row then gets the same score, bit for bit, whichever rows it is predicted with.
        """
        amounts += self.large
        amounts -= self.large
        return amounts
