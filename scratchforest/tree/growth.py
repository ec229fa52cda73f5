"""The grower: many trees at once, one level at a time.

At each level it takes the open nodes of all the trees (`frontier.py`), finds their best tests (`search.py`)
and sends their rows down the branches (`partition.py`). It makes the same choices as `textbook.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scratchforest.core.draws import shuffles
from scratchforest.core.memory import keep_freed_memory
from scratchforest.core.segments import starts_of
from scratchforest.tree.frontier import Entries, Frontier, join
from scratchforest.tree.nodes import Nodes, leaves
from scratchforest.tree.partition import partition
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import Rules
from scratchforest.tree.search import BLOCK, FEW_CLASSES, Tests, search

LEAST_CHUNK = 2**13  # entries; with fewer, NumPy spends its time being called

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


class _Born(NamedTuple):
    tree: np.ndarray
    branch: np.ndarray
    counts: np.ndarray


class _Split(NamedTuple):
    node: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    first_child: np.ndarray
    n_children: np.ndarray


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
        front = self._roots(bags, labels, n_classes)
        sizes = front.counts.sum(axis=0) if self.rules.c45 else front.lengths
        born, splits = [_Born(front.trees, 0 * front.trees, front.counts)], []
        is_open = self.rules.may_split(front.counts, sizes, depth=0)
        front = front if is_open.all() else front.take(is_open.nonzero()[0])
        n_nodes, depth = len(bags), 0
        while len(front.ids):
            if self.rules.criterion.symmetric and n_classes > FEW_CLASSES:
                # Nodes that hold few classes are then searched together, and the absent ones cost nothing.
                front = front.take(np.count_nonzero(front.counts, axis=0).argsort(kind="stable"))
            tests, opened = self._find_tests(front), []
            for nodes, chunk in front.chunks(BLOCK // 2):
                asked = Tests(*(field[nodes] for field in tests))
                children, still_open = partition(chunk, asked, self.table, self.rules, depth, n_nodes)
                n_children = np.bincount(children.parent, minlength=len(chunk.ids))
                splits.append(
                    _Split(
                        chunk.ids, asked.feature, asked.threshold, n_nodes + starts_of(n_children), n_children
                    )
                )
                born.append(_Born(chunk.trees[children.parent], children.branch, children.counts))
                opened.append(still_open)
                n_nodes += len(children.parent)
            front, depth = join(opened), depth + 1
        return self._assemble(join(born), splits, len(bags))

    def _roots(
        self, bags: list[tuple[np.ndarray, np.ndarray]], labels: np.ndarray, n_classes: int
    ) -> Frontier:
        rows, weights = (np.concatenate(part) for part in zip(*bags, strict=True))
        trees, lengths = np.arange(len(bags)), np.array([len(bag_rows) for bag_rows, _ in bags])
        labels = labels.astype(np.min_scalar_type(n_classes)).take(rows)
        counts = np.bincount((trees * n_classes).repeat(lengths) + labels, weights, len(bags) * n_classes)
        counts = counts.reshape(-1, n_classes).T
        whole = (
            not self.table.has_gaps and weights.max() < 256 and (weights.astype(np.uint8) == weights).all()
        )
        weights, counts = (
            (weights.astype(np.uint8), counts.astype(np.intp)) if whole else (weights * 1.0, counts)
        )
        sizes = weights if self.rules.c45 else np.ones(len(rows)) if self.table.has_gaps else None
        return Frontier(trees, trees, counts, lengths, Entries(rows, labels, weights, sizes))

    def _find_tests(self, front: Frontier) -> Tests:
        """Search the features that each node draws. If none can split it, take the first of the rest that can."""
        n_nodes = len(front.ids)
        drawn = (
            np.broadcast_to(self.usable, (n_nodes, len(self.usable)))
            if self.draw is None
            else self.draw(n_nodes, self.rng)
        )
        tests = self._search(front, drawn)
        if self.draw is None:
            return tests
        stuck = (tests.feature < 0).nonzero()[0]
        if stuck.size:
            for nodes, chunk in front.take(stuck).chunks(max(1, 16 * BLOCK // len(self.usable))):
                for of_all_nodes, of_stuck_nodes in zip(tests, self._search_on(chunk), strict=True):
                    of_all_nodes[stuck[nodes]] = of_stuck_nodes
        return tests

    def _search_on(self, front: Frontier) -> Tests:
        """Try the features in random order, ever more at a time. Those that are constant at a node go last."""
        varies = self.table.varies(front.entries.rows, front.lengths).take(self.usable, axis=1)
        order, n_varying = (
            self.usable.take(shuffles(*varies.shape, self.rng, first=varies)),
            varies.sum(axis=1),
        )
        n_done = max(1, LEAST_CHUNK // (8 * len(front.entries.rows)))
        tests = self._search(front, order[:, :n_done], any_will_do=True)
        while (stuck := ((tests.feature < 0) & (n_varying > n_done)).nonzero()[0]).size:
            found = self._search(front.take(stuck), order[stuck, n_done : 8 * n_done], any_will_do=True)
            for of_all_nodes, of_stuck_nodes in zip(tests, found, strict=True):
                of_all_nodes[stuck] = of_stuck_nodes
            n_done *= 8
        return tests

    def _search(self, front: Frontier, drawn: np.ndarray, any_will_do: bool = False) -> Tests:
        """Search each node's (n_nodes, n_tried) features, a chunk of nodes at a time."""
        parts = []
        for nodes, chunk in front.chunks(max(BLOCK // drawn.shape[1], LEAST_CHUNK)):
            tried = np.ascontiguousarray(drawn[nodes].T, dtype=np.intp)
            u = self.rng.random(tried.shape) if self.rules.random_thresholds else None
            parts.append(search(chunk, tried, u, self.table, self.rules, any_will_do))
            if self.attempts is not None:
                attempt = Attempt(chunk.ids, tried, u)
                self.attempts.append(attempt.of_winners(parts[-1].feature) if any_will_do else attempt)
        return join(parts)

    def _assemble(self, born: _Born, splits: list[_Split], n_trees: int) -> Nodes:
        """The node table, with each tree's nodes brought together."""
        nodes = leaves(born.counts, born.branch, roots=np.arange(n_trees))
        if splits:
            split = join(splits)
            nodes.feature[split.node], nodes.n_children[split.node] = split.feature, split.n_children
            nodes.first_child[split.node] = np.where(split.n_children > 0, split.first_child, split.node)
            numeric = (split.feature >= 0) & (self.table.n_categories[split.feature] == 0)
            thresholds = split.threshold[numeric]
            if self.rules.c45:
                thresholds = self.table.round_down(split.feature[numeric], thresholds)
            nodes.threshold[split.node[numeric]] = thresholds
        order = born.tree.astype(np.min_scalar_type(n_trees)).argsort(kind="stable")
        if self.attempts:
            new_place = order.argsort()
            self.attempts[:] = [attempt._replace(nodes=new_place[attempt.nodes]) for attempt in self.attempts]
        return nodes.select(order, nodes.roots)
