"""The grower: many trees at once, one level at a time.

At each level it takes the open nodes of all the trees (`frontier.py`), finds their best tests (`search.py`)
and sends their rows down the branches (`partition.py`). It makes the same choices as `textbook.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scratchforest.tree.frontier import Entries, Frontier, join
from scratchforest.tree.nodes import Nodes, leaves
from scratchforest.tree.partition import partition
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import Rules
from scratchforest.tree.search import BLOCK, Tests, search

LEAST_CHUNK = 2**13  # entries; with fewer, NumPy spends its time being called

Draw = Callable[[int, np.random.Generator], np.ndarray]  # n_nodes -> (n_nodes, n_tried) features


class Attempt(NamedTuple):
    """One search at some nodes, kept so that an audit can replay it."""

    nodes: np.ndarray  # (n_nodes,)
    tried: np.ndarray  # (n_tried, n_nodes)
    u: np.ndarray | None  # (n_tried, n_nodes) how far along its range each random threshold lay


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
        front = self._roots(bags, labels, n_classes)
        sizes = front.counts.sum(axis=0) if self.rules.c45 else front.lengths
        born, splits = [_Born(front.trees, 0 * front.trees, front.counts)], []
        is_open = self.rules.may_split(front.counts, sizes, depth=0)
        front = front if is_open.all() else front.take(is_open.nonzero()[0])
        n_nodes, depth = len(bags), 0
        n_tried = len(self._draw(1))
        while len(front.ids):
            opened = []
            for chunk in front.chunks(max(BLOCK // n_tried, LEAST_CHUNK)):
                tests = self._find_tests(chunk)
                children, still_open = partition(chunk, tests, self.table, self.rules, depth, n_nodes)
                n_children = np.bincount(children.parent, minlength=len(chunk.ids))
                first_child = n_nodes + n_children.cumsum() - n_children
                splits.append(_Split(chunk.ids, tests.feature, tests.threshold, first_child, n_children))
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

    def _draw(self, n_nodes: int) -> np.ndarray:
        """(n_tried, n_nodes) the features that each node tries first."""
        drawn = np.tile(self.usable, (n_nodes, 1)) if self.draw is None else self.draw(n_nodes, self.rng)
        return np.ascontiguousarray(drawn.T, dtype=np.intp)

    def _find_tests(self, front: Frontier) -> Tests:
        """Search the drawn features. Where none of them can split a node, try more, until none is left."""
        tried = self._draw(len(front.ids))
        tests = self._search(front, tried)
        stuck = (tests.feature < 0).nonzero()[0]
        if self.draw is None or not stuck.size:
            return tests
        others = self.rng.permuted(np.tile(self.usable, (len(stuck), 1)), axis=1).T
        n_more = len(tried)
        while stuck.size and len(others):
            n_more *= 2
            second = self._search(front.take(stuck), np.ascontiguousarray(others[:n_more]))
            for all_nodes, stuck_nodes in zip(tests, second, strict=True):
                all_nodes[stuck] = stuck_nodes
            stuck, others = stuck[second.feature < 0], others[n_more:, second.feature < 0]
        return tests

    def _search(self, front: Frontier, tried: np.ndarray) -> Tests:
        u = self.rng.random(tried.shape) if self.rules.random_thresholds else None
        if self.attempts is not None:
            self.attempts.append(Attempt(front.ids, tried, u))
        return search(front, tried, u, self.table, self.rules)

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
