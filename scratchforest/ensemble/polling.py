"""Send new rows down every tree of a forest, and count their votes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from scratchforest.core.memory import keep_freed_memory
from scratchforest.core.segments import blocks
from scratchforest.core.table import Column, Table
from scratchforest.core.threads import in_order
from scratchforest.ensemble.ballot_box import BallotBox
from scratchforest.ensemble.ballots import Voter, group_size, seen_by
from scratchforest.tree.crowns import Crowns, find_crowns
from scratchforest.tree.descent import Pieces, descend_in_parts
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.routes import Routes
from scratchforest.tree.walking import Rows

WALKERS = 2**17  # rows times trees sent down at once: few enough that the working arrays stay in cache
ROWS = 2**12  # that one thread takes at a time


class Poll:
    """A forest's trees, ready to vote. What is worked out about them is kept from one count to the next."""

    def __init__(self, nodes: Nodes, features: Any, voter: Voter, columns: Sequence[Column]) -> None:
        self.nodes, self.features, self.voter = nodes, features, voter
        view, _ = seen_by(features, Table(np.zeros((1, len(columns))), columns), range(1))
        self.routes, self.box = Routes(nodes, view.n_categories), BallotBox(nodes, voter)

    def is_of(self, nodes: Nodes, features: Any, voter: Voter) -> bool:
        """Whether it was made for these."""
        same_trees = nodes is self.nodes and features is self.features
        return same_trees and all(np.all(new == old) for new, old in zip(voter, self.voter, strict=True))

    def count(self, X: Table, weights: np.ndarray, n_jobs: int) -> np.ndarray:
        """(n_rows, n_classes) the share of the ballots that each class gets, by the trees' `weights`."""
        keep_freed_memory()
        crowns = self._crowns if len(X) * len(weights) >= WALKERS // 4 and len(X) >= 256 else None
        weights = self.box.on_grid(weights / weights.max())

        def count_some(rows: slice) -> np.ndarray:
            totals = np.zeros((rows.stop - rows.start, len(self.nodes.counts)))
            for trees, ends, parts in self._walk(X[rows], crowns):
                totals += self.box.add_up(trees, weights[trees], ends, parts)
            return totals / totals.sum(axis=1, keepdims=True)

        return np.concatenate(list(in_order(count_some, blocks(len(X), ROWS), n_jobs)))

    @cached_property
    def _crowns(self) -> Crowns:
        return find_crowns(self.nodes)

    def _walk(self, X: Table, crowns: Crowns | None) -> Iterator[tuple[slice, np.ndarray, Iterator[Pieces]]]:
        """Send all the rows down a few trees at a time. Yields the trees, and `descend`'s result for them."""
        n_trees, size = len(self.nodes.roots), group_size(self.features, len(self.nodes.roots))
        at_once = max(1, WALKERS // len(X))
        groups_at_once = max(1, min(at_once, 8 * WALKERS // X.values.size) // size)
        for block in blocks(n_trees, size * groups_at_once):
            viewers = range(n_trees)[block]
            view, offsets = seen_by(self.features, X, viewers)
            ready, columns = Rows.of(view), None
            # The crowns need the table turned on its side, which pays only if enough trees then read it.
            if crowns is not None and view.values.size <= 3 * len(X) * len(viewers):
                by_group = view.values.reshape(-1, len(X), view.shape[1])
                columns = by_group.transpose(0, 2, 1).copy().reshape(-1, len(X))
            for run in blocks(len(viewers), at_once):
                trees, firsts = slice(block.start + run.start, block.start + run.stop), offsets[run]
                if crowns is None or columns is None:
                    starts = self.nodes.roots[trees].repeat(len(X))
                else:
                    starts = crowns.pass_through(
                        trees, columns, firsts // len(X) * view.shape[1], ready.has_gaps
                    )
                rows = (firsts[:, None] + np.arange(len(X))).ravel()
                yield trees, *descend_in_parts(self.routes, ready, rows, starts.ravel())
