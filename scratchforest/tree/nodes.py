"""The node table: any number of trees as a few flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scratchforest.core.segments import ranges, starts_of


class Nodes(NamedTuple):
    """Trees, one after another. A node's children are neighbours, in branch order, and come after it.

    A numeric test sends `x <= threshold` to the first child and the rest to the second. A nominal test sends
    a category to the child whose `branch` is that category's position. If there is no such child,
    the row stops where it is. A row that lacks the value goes to every child in proportion to its weight.
    """

    roots: np.ndarray  # (n_trees,)
    feature: np.ndarray  # (n_nodes,) the column tested; -1 at a leaf
    threshold: np.ndarray  # (n_nodes,) NaN at a leaf and at a nominal test
    first_child: np.ndarray  # (n_nodes,) a leaf points to itself, so that a row that has arrived stays put
    n_children: np.ndarray  # (n_nodes,)
    branch: np.ndarray  # (n_nodes,) which of its parent's branches a node is; 0 at a root
    counts: np.ndarray  # (n_classes, n_nodes) the weight of each class among the training rows

    @property
    def n_nodes(self) -> int:
        """How many nodes all the trees have together."""
        return len(self.feature)

    @property
    def bounds(self) -> np.ndarray:
        """(n_trees + 1,) where each tree's nodes begin, and where the last one's end."""
        return np.concatenate([self.roots, [self.n_nodes]])

    def children(self, nodes: np.ndarray) -> np.ndarray:
        """The children of all the `nodes`, end to end."""
        return ranges(self.first_child[nodes], self.n_children[nodes])

    def parents(self) -> np.ndarray:
        """(n_nodes,) each node's parent; -1 at a root."""
        everything, parents = np.arange(self.n_nodes), np.full(self.n_nodes, -1)
        parents[self.children(everything)] = everything.repeat(self.n_children)
        return parents

    def levels(self) -> list[np.ndarray]:
        """The nodes at each depth, from the roots down."""
        levels = [self.roots]
        while (below := self.children(levels[-1])).size:
            levels.append(below)
        return levels

    def tree(self, number: int) -> "Nodes":
        """One tree as a table of its own, with its root as node 0."""
        return self.trees(range(number, number + 1))

    def trees(self, numbers: range) -> "Nodes":
        """A run of trees as a table of their own."""
        first, last = self.bounds[[numbers.start, numbers.stop]].tolist()
        run = Nodes(self.roots[numbers] - first, *(field[..., first:last].copy() for field in self[1:]))
        run.first_child[:] -= first
        return run

    def select(self, kept: np.ndarray, roots: np.ndarray) -> "Nodes":
        """The `kept` nodes, renumbered in that order. They must include each other's children."""
        new_place = np.zeros(self.n_nodes, dtype=np.int32)
        new_place[kept] = np.arange(len(kept))
        first_child, n_children = new_place[self.first_child[kept]], self.n_children[kept]
        fields = self.feature[kept], self.threshold[kept], first_child, n_children, self.branch[kept]
        return Nodes(new_place[roots], *fields, self.counts.take(kept, axis=1))

    def make_leaves(self, nodes: np.ndarray) -> None:
        """Cut off, in place, everything below the `nodes`."""
        self.feature[nodes], self.threshold[nodes] = -1, np.nan
        self.first_child[nodes], self.n_children[nodes] = nodes, 0

    def with_every_branch(self, n_categories: np.ndarray) -> "Nodes":
        """One tree, with an empty leaf for each declared category that no row took, as J48 has."""
        widths = np.where(self.feature >= 0, np.maximum(n_categories[self.feature], self.n_children), 0)
        firsts = 1 + starts_of(widths)
        place = np.append(0, firsts[self.parents()[1:]] + self.branch[1:])
        branch = np.append(0, ranges(0 * widths, widths))
        full = leaves(np.zeros((len(self.counts), len(branch))), branch, self.roots)
        full.feature[place] = self.feature
        full.threshold[place] = self.threshold
        full.n_children[place] = widths
        full.first_child[place] = np.where(widths > 0, firsts, place)
        full.counts[:, place] = self.counts
        return full

    def compacted(self) -> "Nodes":
        """One tree, without the nodes that are cut off and the categories that no row took."""
        reached = np.concatenate(self.levels())
        parents = self.parents()
        reached = reached[self.counts[:, reached].any(axis=0) | ~np.isnan(self.threshold[parents[reached]])]
        n_children = np.bincount(parents[reached[1:]], minlength=self.n_nodes).astype(np.int32)
        first_child = np.where(n_children > 0, self.n_nodes, np.arange(self.n_nodes))
        np.minimum.at(first_child, parents[reached[1:]], reached[1:])
        return self._replace(first_child=first_child, n_children=n_children).select(reached, self.roots)


def leaves(counts: np.ndarray, branch: np.ndarray, roots: np.ndarray) -> Nodes:
    """A table of nodes with (n_classes, n_nodes) `counts` that are all leaves, for the caller to link up."""
    feature, n_children = (np.full(len(branch), fill, dtype=np.int32) for fill in (-1, 0))
    threshold = np.full(len(branch), np.nan)
    first_child = np.arange(len(branch), dtype=np.int32)
    return Nodes(roots, feature, threshold, first_child, n_children, branch.astype(np.int32), counts)


def stack(tables: Sequence[Nodes]) -> Nodes:
    """Several tables as one."""
    sizes = np.array([table.n_nodes for table in tables])
    offsets = starts_of(sizes).astype(np.int32)
    stacked = Nodes(*(np.concatenate(field, axis=-1) for field in zip(*tables, strict=True)))
    stacked.roots[:] += offsets.repeat([len(table.roots) for table in tables])
    stacked.first_child[:] += offsets.repeat(sizes)
    return stacked
