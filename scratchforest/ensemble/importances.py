"""Importance by permutation: how much worse the trees do out of bag when a column is shuffled."""

from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.table import Table
from scratchforest.ensemble.assembly import replant
from scratchforest.ensemble.ballots import seen_by
from scratchforest.ensemble.harvest import credit_columns
from scratchforest.ensemble.planting import Planting
from scratchforest.metrics.counts import macro_average
from scratchforest.sampling.bagging import Bag
from scratchforest.tree.descent import descend

if TYPE_CHECKING:
    from scratchforest.ensemble.forest import Forest


@equation("importance = mean(before - after)", source="Breiman, random forests", status="standard")
def mean_decrease(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The mean fall in the trees' scores when a column is shuffled. Both are (n_trees, ...)."""
    return np.mean(before - after, axis=0)


def permutation_importances(forest: "Forest", X: Any, y: Any, sample_weight: Any = None) -> np.ndarray:
    """(n_columns,) the mean fall in balanced accuracy. Plain accuracy would hardly notice the rare class."""
    planting = replant(forest, X, y, sample_weight)
    rng = np.random.default_rng(forest.seed_)
    table, labels = planting.training.scored, planting.training.scored_labels
    before, after = [], []
    for trees in planting.batches:
        bags = planting.bags(trees)
        _check_same_bags(forest, planting, trees, bags)
        for tree, bag in zip(trees, bags, strict=True):
            rows = planting.unseen_rows(bag)
            if rows.size:
                scores = _shuffled_scores(forest, tree, table[rows], labels[rows], rng)
                before.append(scores[:1])
                after.append(scores[1:])
    return mean_decrease(np.array(before), np.array(after))


def _check_same_bags(forest: "Forest", planting: Planting, trees: range, bags: list[Bag]) -> None:
    """After `set_params`, other bags would be drawn, and rows that a tree saw would pass for unseen."""
    batch, nodes = planting.batch(trees, bags), forest.nodes_
    drawn = [np.bincount(batch.labels[rows], weights, len(nodes.counts)) for rows, weights in batch.bags]
    if planting.n_trees != len(nodes.roots) or not np.allclose(drawn, nodes.counts[:, nodes.roots[trees]].T):
        raise InputError("The forest's settings have changed since it was fitted. Fit it again.")


def _shuffled_scores(
    forest: "Forest", tree: int, X: Table, labels: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """(1 + n_columns,) one tree's balanced accuracy on `X`: as it is, then with each column shuffled."""
    nodes = forest.nodes_.tree(tree)
    voter = forest.voter()
    sizes = np.bincount(labels)

    def balanced_accuracy() -> np.ndarray:
        view, _ = seen_by(forest.features_, X, range(tree, tree + 1))
        ended = descend(nodes, view, np.arange(len(X)), np.zeros(len(X), dtype=np.intp))
        right = np.bincount(labels, voter.label(voter.proba(nodes, *ended)) == labels)
        return macro_average(right[sizes > 0] / sizes[sizes > 0])

    scores = np.full(1 + X.shape[1], balanced_accuracy())
    tested = nodes.feature[nodes.feature >= 0]
    for column in np.unique(credit_columns(forest.features_, np.full(len(tested), tree), tested)[0]):
        original = X.values[:, column].copy()
        X.values[:, column] = rng.permutation(original)
        scores[1 + column] = balanced_accuracy()
        X.values[:, column] = original
    return scores
