"""Grow every batch, and gather what the out-of-bag rows say: each tree's score and each row's ballots."""

from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.progress import progress_bar
from scratchforest.core.threads import in_order
from scratchforest.ensemble.ballots import Voter
from scratchforest.ensemble.planting import OutOfBag, Planting
from scratchforest.tree.importance import impurity_decrease
from scratchforest.tree.nodes import Nodes, stack


class Harvest(NamedTuple):
    """Some trees, and what their out-of-bag rows and their splits have shown."""

    nodes: Nodes
    tree_scores: np.ndarray  # (n_trees,) NaN where the vote could not tell
    ballots: np.ndarray  # (n_classes, n_scored) weighted, from the trees that did not see each row
    decrease: np.ndarray  # (n_columns,) the impurity that each of the user's columns removed


def harvest(planting: Planting, voter: Voter, voting: Any, n_jobs: int, progress: bool) -> Harvest:
    """Grow the whole forest."""
    training = planting.training
    if not planting.makes_tables:
        _ = planting.ranked  # now, or each thread would rank the table for itself

    def one_batch(trees: range) -> Harvest:
        bags = planting.bags(trees)
        batch = planting.batch(trees, bags)
        nodes = planting.grow(trees, batch)
        unseen = planting.out_of_bag(trees, bags, nodes, voter, batch)
        scores = score_trees(unseen, training.scored_labels, voting)
        ballots = unseen.ballots(scores, len(training.scored), voter.soft)
        return Harvest(nodes, scores, ballots, _decrease_by_column(planting, trees, nodes))

    tables, scores, ballots, decrease = [], [], np.zeros(1), np.zeros(1)
    with progress_bar(progress, planting.n_trees, "tree") as advance:
        for part in in_order(one_batch, planting.batches, n_jobs):
            tables.append(part.nodes)
            scores.append(part.tree_scores)
            ballots, decrease = ballots + part.ballots, decrease + part.decrease
            advance(len(part.tree_scores), "")
    return Harvest(stack(tables), np.concatenate(scores), ballots, decrease)


def score_trees(unseen: OutOfBag, labels: np.ndarray, voting: Any) -> np.ndarray:
    """(n_trees,) what the `voting` part makes of each tree's out-of-bag rows."""
    truth, predicted = labels[unseen.rows], unseen.predicted
    ends = unseen.lengths.cumsum().tolist()
    parts = map(slice, [0, *ends], ends)
    scores = np.array(
        [voting.weigh(truth[part], predicted[part], unseen.proba.T[part]) for part in parts], dtype=float
    )
    if scores.ndim != 1 or (scores < 0).any() or np.isinf(scores).any():
        raise InputError(
            f"{type(voting).__name__}.weigh must give each tree one finite number of at least 0."
        )
    return scores


def credit_columns(features: Any, trees: np.ndarray, tested: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n_sources, n) the user's columns behind (n,) features `tested` in (n,) `trees`, and their shares."""
    if hasattr(features, "view"):
        return features.credit(trees // features.group_size_, tested)
    return tested[None], np.ones((1, len(tested)))


def _decrease_by_column(planting: Planting, trees: range, nodes: Nodes) -> np.ndarray:
    inner = (nodes.feature >= 0).nonzero()[0]
    tree_of_node = np.array(trees).repeat(np.diff(nodes.bounds))
    columns, shares = credit_columns(planting.features, tree_of_node[inner], nodes.feature[inner])
    decrease = shares * impurity_decrease(nodes, planting.rules.criterion)[inner]
    return np.bincount(columns.ravel(), decrease.ravel(), planting.training.X.shape[1])
