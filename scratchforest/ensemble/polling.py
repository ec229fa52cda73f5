"""Send new rows down every tree of a forest, and count their votes."""

import copy
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from scratchforest.core.memory import keep_freed_memory
from scratchforest.core.segments import blocks
from scratchforest.core.table import Table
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


class LastPoll:
    """Keeps a forest's `Poll` from one prediction to the next. A pickle or deep copy of it is empty."""

    def __init__(self) -> None:
        self.poll: Poll | None = None

    def of(self, nodes: Nodes, features: Any, voter: Voter) -> "Poll":
        """The same poll as last time, unless the trees or their way of voting have changed."""
        poll = self.poll
        if (
            poll is None
            or poll.nodes is not nodes
            or poll.features is not features
            or not all(np.all(new == old) for new, old in zip(voter, poll.voter, strict=True))
        ):
            poll = self.poll = Poll(nodes, features, copy.deepcopy(voter))  # so that later edits to it show
        return poll

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return LastPoll, ()


class Poll:
    """A forest's trees, ready to vote. What is worked out about them is kept from one count to the next."""

    def __init__(self, nodes: Nodes, features: Any, voter: Voter) -> None:
        self.nodes, self.features, self.voter = nodes, features, voter
        self.box = BallotBox(nodes, voter)
        self.routes: Routes | None = None  # waits for the columns that the trees see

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
            routes = self.routes = self.routes or Routes(self.nodes, view.n_categories)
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
                yield trees, *descend_in_parts(routes, ready, rows, starts.ravel())
