"""Tables that take a row down any kind of test in one lookup. Each is made when it is first wanted.

Every test has a row of *signs*: sign 0 for a gap, and then one for each branch, whether or not a training row
took it. A sign holds the child to go to, or 0 if the row must stop.
"""

from functools import cached_property

import numpy as np

from scratchforest.core.segments import starts_of
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.rules import branch_fraction

MOST_LISTED = 64  # categories. A *wide* column has more: its signs are blank, and its branches are searched.


class Routes:
    """The ways down some trees, whose features have (n_features,) `n_categories`."""

    def __init__(self, nodes: Nodes, n_categories: np.ndarray) -> None:
        self.nodes, self.is_wide = nodes, n_categories > MOST_LISTED
        self._n_signs = 1 + np.where(self.is_wide, 1, np.maximum(n_categories, 2))

    @cached_property
    def first_sign(self) -> np.ndarray:
        """(n_nodes,) where each node's signs begin. All the leaves share a blank row at the front."""
        is_test = self.nodes.feature >= 0
        return (1 + MOST_LISTED + starts_of(self._n_signs.take(self.nodes.feature) * is_test)) * is_test

    @cached_property
    def signs(self) -> np.ndarray:
        """(n_signs,) every test's signs, end to end."""
        signs = np.zeros(self.first_sign.max() + 1 + MOST_LISTED, dtype=np.int32)
        children, parents = self._families()
        listed = (~self.is_wide.take(self.nodes.feature.take(parents))).nonzero()[0]
        children, parents = children.take(listed), parents.take(listed)
        signs[self.first_sign.take(parents) + 1 + self.nodes.branch.take(children)] = children
        return signs

    @cached_property
    def fractions(self) -> np.ndarray:
        """(n_nodes,) the part of a row that a node gets, if the row lacks the value that its parent tests."""
        children, parents = self._families()
        weights, fractions = self.nodes.counts.sum(axis=0).take(children), np.ones(self.nodes.n_nodes)
        fractions[children] = branch_fraction(weights, np.bincount(parents, weights).take(parents))
        return fractions

    def _families(self) -> tuple[np.ndarray, np.ndarray]:
        """(n_children,) every node that has a parent, and that parent."""
        tests = (self.nodes.feature >= 0).nonzero()[0]
        return self.nodes.children(tests), tests.repeat(self.nodes.n_children.take(tests))
