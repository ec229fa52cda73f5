"""Write nodes down as they are born and split, and make the node table at the end."""

from typing import NamedTuple

import numpy as np

from scratchforest.core.segments import starts_of
from scratchforest.tree.frontier import Frontier, join
from scratchforest.tree.nodes import Nodes, leaves
from scratchforest.tree.partition import Children
from scratchforest.tree.search import Tests


class _Born(NamedTuple):
    """What is known of new nodes. `counts` is (n_classes, n_nodes), and the rest (n_nodes,)."""

    tree: np.ndarray
    branch: np.ndarray
    counts: np.ndarray


class _Searched(NamedTuple):
    """What nodes ask, and where their children are. Fields are (n_nodes,)."""

    node: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    first_child: np.ndarray
    n_children: np.ndarray


class Ledger:
    """The nodes of a batch, numbered in order of birth, so that its trees lie mixed together."""

    def __init__(self, roots: Frontier) -> None:
        self.n_trees = self.n_nodes = len(roots.ids)
        self.searched: list[_Searched] = []
        # With many classes the counts are most of the table, so whole ones are kept short until the end.
        is_whole = roots.counts.dtype.kind == "i"
        self.count_type = np.min_scalar_type(roots.counts.max()) if is_whole else roots.counts.dtype
        self.born = [_Born(roots.trees, np.zeros_like(roots.trees), roots.counts.astype(self.count_type))]

    def record(self, parents: Frontier, tests: Tests, children: Children) -> None:
        """Note the `tests` of some nodes, and their `children`, which take the next numbers."""
        n_children = np.bincount(children.parent, minlength=len(parents.ids))
        first_child = np.where(n_children > 0, self.n_nodes + starts_of(n_children), parents.ids)
        self.searched.append(_Searched(parents.ids, tests.feature, tests.threshold, first_child, n_children))
        counts = children.counts.astype(self.count_type, copy=False)
        self.born.append(_Born(parents.trees[children.parent], children.branch, counts))
        self.n_nodes += len(children.parent)

    def table(self, n_categories: np.ndarray) -> tuple[Nodes, np.ndarray]:
        """The node table, tree after tree, and (n_nodes,) the number that each of its nodes had here."""
        born = join(self.born)
        nodes = leaves(born.counts, born.branch, roots=np.arange(self.n_trees))
        if self.searched:
            node, feature, threshold, first_child, n_children = join(self.searched)
            nodes.feature[node] = feature
            nodes.first_child[node] = first_child
            nodes.n_children[node] = n_children
            nodes.threshold[node] = np.where((feature >= 0) & (n_categories[feature] == 0), threshold, np.nan)
        order = born.tree.astype(np.min_scalar_type(self.n_trees)).argsort(kind="stable")
        nodes = nodes.select(order, nodes.roots)
        return nodes._replace(counts=nodes.counts.astype(float, copy=False)), order
