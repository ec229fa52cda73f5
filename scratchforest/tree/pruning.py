"""C4.5's collapse and pessimistic pruning, for all the nodes whose children are settled at once.

The training rows are first poured down to the leaves. They then climb: a node is judged when all its
children are, with the rows that they pass up. A raised branch is filled again and judged anew.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scratchforest.core.segments import renumber, starts_of
from scratchforest.core.table import Table
from scratchforest.tree.frontier import join
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.pessimism import COLLAPSE_SLACK, estimated_errors, training_errors, verdict
from scratchforest.tree.rules import EPSILON, branch_fraction


class Placed(NamedTuple):
    """Rows, or fractions of rows, and the node at which each stands. Fields are (n_placed,)."""

    rows: np.ndarray
    weights: np.ndarray
    at: np.ndarray

    def take(self, chosen: np.ndarray) -> "Placed":
        """The rows where `chosen` is True."""
        kept = chosen.nonzero()[0]
        return Placed(self.rows.take(kept), self.weights.take(kept), self.at.take(kept))


def collapse(tree: Nodes) -> Nodes:
    """The tree without the subtrees that make as many training errors as their root would alone."""
    own, parents = training_errors(tree.counts), tree.parents()
    below = own * (tree.feature < 0)
    for level in reversed(tree.levels()[1:]):
        np.add.at(below, parents[level], below[level])
    tree = Nodes(*(field.copy() for field in tree))
    tree.make_leaves((below >= own - COLLAPSE_SLACK).nonzero()[0])
    return tree.compacted()


@dataclass
class Pruner:
    """Prunes a tree that was grown on `X`, `labels` and `weights`."""

    X: Table
    labels: np.ndarray
    weights: np.ndarray
    confidence: float
    raising: bool

    def prune(self, grown: Nodes) -> Nodes:
        """The `grown` tree, pruned."""
        # Raising can send rows down a branch that none took before, so every branch needs its leaf.
        tree = self.tree = grown.with_every_branch(self.X.n_categories)
        self.values = np.ascontiguousarray(self.X.values)
        self.has_gaps = bool(np.isnan(self.X.values).any())
        self.parents = np.append(tree.n_nodes, tree.parents()[1:])
        self.unsettled = np.append(tree.feature >= 0, False)  # the extra place stands for the root's parent
        self.estimate = estimated_errors(tree.counts, self.confidence)  # of the leaves below a settled node
        placed = self._pour(
            Placed(np.arange(len(self.X)), self.weights, np.zeros(len(self.X), dtype=np.intp))
        )
        while self.unsettled[0]:
            ready = self.unsettled.copy()
            ready[self.parents[self.unsettled[:-1]]] = False
            climbs = ready[self.parents[placed.at]]
            placed = join([placed.take(~climbs), self._judge(ready.nonzero()[0], placed.take(climbs))])
        return tree.compacted()

    def _judge(self, nodes: np.ndarray, below: Placed) -> Placed:
        """Settle or raise the `nodes`, given the rows at their children. Returns the rows' new places."""
        tree, children = self.tree, self.tree.children(nodes)
        firsts = starts_of(tree.n_children[nodes])
        weights = tree.counts[:, children].sum(axis=0)
        # As a difference, because a large weight less EPSILON rounds back to that weight.
        is_heaviest = np.maximum.reduceat(weights, firsts).repeat(tree.n_children[nodes]) - weights < EPSILON
        heaviest = np.maximum.reduceat(children * is_heaviest, firsts)  # of equals, the last
        here = self._merged(below._replace(at=self.parents[below.at]))

        as_leaf = estimated_errors(tree.counts[:, nodes], self.confidence)
        as_tree = np.add.reduceat(self.estimate[children], firsts)
        as_branch = np.full(len(nodes), np.inf)  # a leaf that is raised would only equal `as_leaf`
        if self.raising and (inner := tree.feature[heaviest] >= 0).any():
            as_branch[inner] = self._if_raised(nodes[inner], heaviest[inner], below, here)
        becomes_leaf, is_raised = verdict(as_leaf, as_tree, as_branch)

        self.unsettled[nodes] = False
        self.estimate[nodes] = np.where(becomes_leaf, as_leaf, as_tree)
        tree.make_leaves(nodes[becomes_leaf])
        if not is_raised.any():
            return here
        self._raise(nodes[is_raised], heaviest[is_raised])
        moves = self.unsettled[here.at]
        return join([here.take(~moves), self._pour(here.take(moves), recount=True)])

    def _if_raised(self, nodes: np.ndarray, heaviest: np.ndarray, below: Placed, here: Placed) -> np.ndarray:
        """(n_nodes,) the estimated errors if all of each node's rows went through its heaviest child."""
        entrance = np.zeros(self.tree.n_nodes, dtype=np.intp)
        entrance[nodes] = heaviest
        # Without gaps a row's path does not depend on other rows, so the child's own rows need not move.
        stay = not self.has_gaps
        movers = here._replace(at=entrance[here.at])
        movers = movers.take((movers.at > 0) & (movers.at != below.at if stay else True))
        landed = self._pour(movers)
        touched, counts = self._count(landed)
        before = self.tree.counts[:, touched] * stay
        after, earlier = estimated_errors(np.stack([before + counts, before], axis=1), self.confidence)
        origin = np.zeros(self.tree.n_nodes, dtype=np.intp)
        origin[heaviest] = heaviest
        owners = touched
        while not (found := origin[owners] > 0).all():
            owners = np.where(found, owners, self.parents[owners])
        return (
            self.estimate[heaviest] * stay + np.bincount(owners, after - earlier, self.tree.n_nodes)[heaviest]
        )

    def _raise(self, nodes: np.ndarray, heaviest: np.ndarray) -> None:
        """Give the `nodes` the tests and children of their `heaviest` children, and unsettle all below."""
        tree = self.tree
        for field in (tree.feature, tree.threshold, tree.first_child, tree.n_children):
            field[nodes] = field[heaviest]
        tree.make_leaves(heaviest)
        self.parents[tree.children(nodes)] = nodes.repeat(tree.n_children[nodes])
        while nodes.size:
            self.unsettled[nodes] = tree.feature[nodes] >= 0
            nodes = tree.children(nodes)
            tree.counts[:, nodes], self.estimate[nodes] = 0, 0

    def _pour(self, placed: Placed, recount: bool = False) -> Placed:
        """Send rows down to the leaves. With `recount`, the nodes on the way take their counts from them."""
        tree, landed = self.tree, []
        while True:
            arrived = tree.feature[placed.at] < 0
            landed.append(placed.take(arrived))
            if arrived.all():
                return join(landed)
            placed = self._step(placed.take(~arrived))
            if recount:
                touched, counts = self._count(placed)
                tree.counts[:, touched] = counts
                self.estimate[touched] = estimated_errors(counts, self.confidence)

    def _step(self, placed: Placed) -> Placed:
        """Move rows to their children. Those that lack the value are shared out as the others' weight is."""
        tree = self.tree
        values = self.values.take(placed.rows * self.values.shape[1] + tree.feature[placed.at])
        thresholds, lacks = tree.threshold[placed.at], np.isnan(values)
        branches = np.where(np.isnan(thresholds) & ~lacks, values, values > thresholds).astype(np.intp)
        moved = placed._replace(at=tree.first_child[placed.at] + branches)
        if not lacks.any():
            return moved
        known, lacking = moved.take(~lacks), placed.take(lacks)
        widths, children = tree.n_children[lacking.at], tree.children(lacking.at)
        branch_weight = np.bincount(known.at, known.weights, tree.n_nodes)[children]
        known_weight = np.add.reduceat(branch_weight, starts_of(widths)).repeat(widths)
        fractions = branch_fraction(branch_weight, np.maximum(known_weight, EPSILON))
        fractions = np.where(known_weight > EPSILON, fractions, 1 / widths.repeat(widths))
        pieces = Placed(lacking.rows.repeat(widths), lacking.weights.repeat(widths) * fractions, children)
        return join([known, pieces.take(fractions > EPSILON)])

    def _count(self, placed: Placed) -> tuple[np.ndarray, np.ndarray]:
        """The nodes that hold any of the rows, and their (n_classes, n_nodes) class weights."""
        touched, which = renumber(placed.at, self.tree.n_nodes)
        n_classes = len(self.tree.counts)
        cells = which * n_classes + self.labels[placed.rows]
        return touched, np.bincount(cells, placed.weights, len(touched) * n_classes).reshape(-1, n_classes).T

    def _merged(self, placed: Placed) -> Placed:
        """Join the fractions of a row that meet again at a node."""
        if not self.has_gaps:
            return placed
        keys, which = np.unique(placed.at * len(self.X) + placed.rows, return_inverse=True)
        at, rows = np.divmod(keys, len(self.X))
        return Placed(rows, np.bincount(which, placed.weights), at)
