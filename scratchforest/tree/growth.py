"""The grower: many trees at once, one level at a time.

At each level it takes the open nodes of all the trees (`frontier.py`), finds their best tests (`search.py`)
and sends their rows down the branches (`partition.py`). It makes the same choices as `textbook.py`.

In all these files, `take(..., mode="wrap")` is there for speed: it skips the check of every index.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scratchforest.core.draws import shuffles
from scratchforest.core.memory import keep_freed_memory
from scratchforest.tree.frontier import Frontier, join, roots_of
from scratchforest.tree.ledger import Ledger
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.partition import partition
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import Rules
from scratchforest.tree.search import BLOCK, FEW_CLASSES, Tests, search

LEAST_CHUNK = 2**13  # entries; with fewer, NumPy spends its time being called
MOST_ENTRIES = 2**21  # that go down a level together

Draw = Callable[[int, np.random.Generator], np.ndarray]  # n_nodes -> (n_nodes, n_tried) features


class Attempt(NamedTuple):
    """One search at some nodes, kept so that an audit can replay it."""

    nodes: np.ndarray  # (n_nodes,)
    tried: np.ndarray  # (n_tried, n_nodes)
    u: np.ndarray | None  # (n_tried, n_nodes) how far along its range each random threshold lay

    def of_winners(self, features: np.ndarray) -> "Attempt":
        """The same search with one feature a node: the one that was taken, if any was."""
        place = (self.tried == features).argmax(axis=0)[None]
        u = None if self.u is None else np.take_along_axis(self.u, place, axis=0)
        return Attempt(self.nodes, np.take_along_axis(self.tried, place, axis=0), u)


@dataclass
class Grower:
    """Grows one batch of trees.

    usable : (n_usable,) the features that the trees may test.
    draw : picks the features that a node tries first; None tries them all, in order.
    attempts : if a list is given, it is filled with every search that was made.
    """

    table: Ranked
    rules: Rules
    usable: np.ndarray
    draw: Draw | None = None
    rng: np.random.Generator = field(default_factory=np.random.default_rng)
    attempts: list[Attempt] | None = None

    def grow(self, bags: list[tuple[np.ndarray, np.ndarray]], labels: np.ndarray, n_classes: int) -> Nodes:
        """One tree for each bag, which is its distinct rows and their positive weights."""
        keep_freed_memory()
        front = roots_of(bags, labels, n_classes, self.table.has_gaps, size_is_weight=self.rules.c45)
        ledger, depth = Ledger(front), 0
        sizes = front.counts.sum(axis=0) if self.rules.c45 else front.lengths
        if not (is_open := self.rules.may_split(front.counts, sizes, depth)).all():
            front = front.take(is_open.nonzero()[0])
        waiting = [(front, depth)] if len(front.ids) else []
        while waiting:
            front, depth = waiting.pop()
            front = self._next_level(front, depth, ledger)
            # Gaps multiply the entries. If they grow too many, some nodes wait until the others are finished.
            if len(front.ids):
                waiting += [(part, depth + 1) for _, part in front.chunks(MOST_ENTRIES)]
        return self._finish(*ledger.table(self.table.n_categories))

    def _next_level(self, front: Frontier, depth: int, ledger: Ledger) -> Frontier:
        """Split every node that can be split, and return the children that are still open."""
        if self.rules.criterion.symmetric and len(front.counts) > FEW_CLASSES:
            # Nodes that hold few classes are searched together, so that the absent ones cost nothing.
            return join([self._split(alike, depth, ledger) for alike in front.by_classes_held(LEAST_CHUNK)])
        return self._split(front, depth, ledger)

    def _split(self, front: Frontier, depth: int, ledger: Ledger) -> Frontier:
        tests, opened = self._find_tests(front), []
        for nodes, chunk in front.chunks(BLOCK // 2):
            asked = Tests(tests.feature[nodes], tests.rank[nodes], tests.threshold[nodes])
            children, still_open = partition(chunk, asked, self.table, self.rules, depth, ledger.n_nodes)
            ledger.record(chunk, asked, children)
            opened.append(still_open)
        return join(opened)

    def _find_tests(self, front: Frontier) -> Tests:
        """Search the features that each node draws. Where none can split it, search on."""
        if self.draw is None:
            return self._search(front, np.broadcast_to(self.usable, (len(front.ids), len(self.usable))))
        tests = self._search(front, self.draw(len(front.ids), self.rng))
        if (stuck := (tests.feature < 0).nonzero()[0]).size:
            for nodes, chunk in front.take(stuck).chunks(max(1, 16 * BLOCK // len(self.usable))):
                tests.put(stuck[nodes], self._search_on(chunk))
        return tests

    def _search_on(self, front: Frontier) -> Tests:
        """Take the first feature, in random order, that can split each node. Constant ones go last."""
        varies = self.table.varies(front.entries.rows, front.lengths).take(self.usable, axis=1)
        order = self.usable.take(shuffles(len(varies), len(self.usable), self.rng, first=varies))
        n_done = max(1, LEAST_CHUNK // (8 * len(front.entries.rows)))
        tests = self._search(front, order[:, :n_done], any_will_do=True)
        while (stuck := ((tests.feature < 0) & (varies.sum(axis=1) > n_done)).nonzero()[0]).size:
            more = order[stuck, n_done : 8 * n_done]
            tests.put(stuck, self._search(front.take(stuck), more, any_will_do=True))
            n_done *= 8
        return tests

    def _search(self, front: Frontier, drawn: np.ndarray, any_will_do: bool = False) -> Tests:
        """Search each node's (n_nodes, n_tried) features, a chunk of nodes at a time."""
        parts = []
        for nodes, chunk in front.chunks(max(BLOCK // drawn.shape[1], LEAST_CHUNK)):
            tried = np.ascontiguousarray(drawn[nodes].T, dtype=np.intp)
            u = np.asarray(self.rng.random(tried.shape)) if self.rules.random_thresholds else None
            parts.append(search(chunk, tried, u, self.table, self.rules, any_will_do))
            if self.attempts is not None:
                attempt = Attempt(chunk.ids, tried, u)
                self.attempts.append(attempt.of_winners(parts[-1].feature) if any_will_do else attempt)
        return join(parts)

    def _finish(self, nodes: Nodes, birth_numbers: np.ndarray) -> Nodes:
        if self.rules.c45:
            numeric = ~np.isnan(nodes.threshold)
            nodes.threshold[numeric] = self.table.round_down(nodes.feature[numeric], nodes.threshold[numeric])
        if self.attempts:
            place = birth_numbers.argsort()
            self.attempts[:] = [attempt._replace(nodes=place[attempt.nodes]) for attempt in self.attempts]
        return nodes
