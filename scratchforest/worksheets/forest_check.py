"""The check of a whole forest: every tree, every weight, and what was decided out of bag."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from scratchforest.core.estimator import clone
from scratchforest.core.table import Table
from scratchforest.ensemble.harvest import credit_columns
from scratchforest.ensemble.voting import complete_scores, vote_weights
from scratchforest.tree.descent import leaf_probability
from scratchforest.tree.importance import impurity_decrease, shares_of
from scratchforest.tree.nodes import Nodes
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.regrowth import Regrown, Regrowth, rows_seen
from scratchforest.worksheets.replay import compare_tables, compare_with_textbook
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.votes import write_tree_score

SEARCHES = 50_000  # columns times nodes that the textbook searches in the trees that are not shown


def forest_comparisons(again: Regrowth, shown: int, thorough: bool) -> Iterator[Comparison]:
    """Grow every tree again and count every node afresh.

    The textbook is slow. Unless `thorough`, it searches the whole of the `shown` tree, and in a large
    forest only each root and an even sample of the other nodes.
    """
    forest, scores = again.forest, []
    work = int(np.sum(forest.nodes_.feature >= 0)) * again.planting.n_tried
    stride = 1 if thorough else 1 + work // SEARCHES
    decrease = np.zeros(again.X.shape[1])
    yield from _same_fit("", again.twin, forest, ["prior_", "smoothing_"])
    for slot in ("sampler_", "features_", "cost_"):
        yield from _same_fit(f"{slot}.", getattr(again.twin, slot), getattr(forest, slot))
    for trees in again.planting.batches:
        for tree in again.batch(trees):
            yield from _tree_comparisons(again, tree, 1 if tree.number == shown else stride)
            scores.append(write_tree_score(Worksheet(""), again, tree))
            decrease += _decrease_by_column(again, tree)
    yield Comparison("tree_scores_", complete_scores(np.array(scores)), forest.tree_scores_)
    yield Comparison("tree_weights_", vote_weights(complete_scores(np.array(scores))), forest.tree_weights_)
    yield Comparison("feature_importances_", shares_of(decrease), forest.feature_importances_)
    yield from _decision_comparisons(again)


def _tree_comparisons(again: Regrowth, tree: Regrown, stride: int) -> Iterator[Comparison]:
    name, nodes = f"tree {tree.number}", tree.replay.nodes
    yield from compare_tables(name, nodes, again.forest.nodes_.tree(tree.number))
    yield from compare_with_textbook(name, tree.replay, searched=lambda node: node % stride == 0)
    if tree.unseen.size:
        unseen = rows_seen(again.twin, tree.number, again.training.scored[tree.unseen])
        leaves = leaf_probability(nodes.counts, again.voter.smoothing, again.voter.prior[:, None])
        yield Comparison(f"{name}, out-of-bag probabilities", _plain_proba(nodes, leaves, unseen), tree.proba)


def _plain_proba(nodes: Nodes, at_node: np.ndarray, X: Table) -> np.ndarray:
    """(n_classes, n_rows) probabilities, found node by node from the (n_classes, n_nodes) ones `at_node`."""
    proba, weights = np.zeros((len(at_node), len(X))), nodes.counts.sum(axis=0)
    waiting = [(0, np.arange(len(X)), np.ones(len(X)))]
    while waiting:
        node, rows, shares = waiting.pop()
        values = X.values[rows, nodes.feature[node]]
        stays = np.ones(len(rows), dtype=bool)
        children = range(nodes.first_child[node], nodes.first_child[node] + nodes.n_children[node])
        branches = values if np.isnan(nodes.threshold[node]) else values > nodes.threshold[node]
        # Not the node's own weight: a branch with under a millionth of it got no part of the rows with gaps.
        total = weights[children.start : children.stop].sum()
        for child in children:
            fractions = np.where(np.isnan(values), weights[child] / total, branches == nodes.branch[child])
            if (goes := fractions > 0).any():
                waiting.append((child, rows[goes], (shares * fractions)[goes]))
                stays &= ~goes
        proba[:, rows[stays]] += at_node[:, [node]] * shares[stays]
    return proba


def _decrease_by_column(again: Regrowth, tree: Regrown) -> np.ndarray:
    nodes = tree.replay.nodes
    inner = np.flatnonzero(nodes.feature >= 0)
    columns, shares = credit_columns(
        again.twin.features_, np.full(len(inner), tree.number), nodes.feature[inner]
    )
    decrease = shares * impurity_decrease(nodes, tree.replay.rules.criterion)[inner]
    return np.bincount(columns.ravel(), decrease.ravel(), again.X.shape[1])


def _decision_comparisons(again: Regrowth) -> Iterator[Comparison]:
    twin = copy.copy(again.twin)
    twin.decision_ = clone(twin.decision_)
    twin._decide(again.training, again.ballots, np.flatnonzero(again.weights), len(again.X))
    yield from _same_fit("decision_.", twin.decision_, again.forest.decision_)
    if not again.forest.oob_refusal_:
        yield from _same_fit("", twin, again.forest, ["oob_proba_", "oob_accuracy_", "oob_class_coverage_"])


def _same_fit(owner: str, refitted: Any, stored: Any, names: Sequence[str] = ()) -> Iterator[Comparison]:
    """The numbers that two fits learned. This covers a user's own part too, even if it lists no steps."""
    for name in names or list(getattr(refitted, "__dict__", {})):
        value = getattr(refitted, name, None)
        if (
            name.endswith("_")
            and isinstance(value, np.ndarray | float)
            and np.asarray(value).dtype.kind in "biuf"
        ):
            yield Comparison(owner + name, value, getattr(stored, name, np.nan))
