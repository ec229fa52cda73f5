"""Gather what a forest's `decision` learns from, so that each class counts as it does in the data."""

from typing import TYPE_CHECKING

import numpy as np

from scratchforest.core.errors import listing, warn
from scratchforest.ensemble.decision import Evidence
from scratchforest.ensemble.planting import Training
from scratchforest.ensemble.polling import Poll
from scratchforest.tree.importance import shares_of

if TYPE_CHECKING:
    from scratchforest.ensemble.forest import Forest


def class_coverage(labels: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """(n_classes,) the share of each class's rows that are `covered`."""
    return np.bincount(labels, covered) / np.bincount(labels)


def gather_evidence(
    forest: "Forest", training: Training, ballots: np.ndarray, covered: np.ndarray
) -> Evidence:
    """The scores of the (n_scored,) `covered` rows, from (n_classes, n_scored) out-of-bag `ballots`.

    Where only some of a class's rows were ever out of bag, they stand for the others too.
    """
    labels, voter, scores = training.scored_labels, forest.voter(), shares_of(ballots).T
    absent = class_coverage(labels, covered) == 0
    if absent.any() and getattr(forest.decision_, "needs_out_of_bag", False):
        # Left out, the class would seem not to exist, and its threshold could fall below every score.
        warn(
            f"No row of the class {listing(forest.classes_[absent])} was ever out of bag, so its "
            "probabilities are calibrated on rows that the trees saw, and are only a guess."
        )
        seen = absent[labels]
        poll = Poll(forest.nodes_, forest.features_, voter)
        scores[seen] = poll.count(training.scored[seen], forest.tree_weights_, n_jobs=1)
        covered = covered | seen
    weights = training.scored_weights[covered] / class_coverage(labels, covered)[labels[covered]]
    matrix = voter.matrix if voter.soft else None
    return Evidence(scores[covered], labels[covered], weights, forest.classes_, forest.positive_, matrix)
