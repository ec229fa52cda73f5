"""A forest's `voting` part: what each tree's ballot says, and how much it counts."""

from typing import ClassVar

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.estimator import Estimator
from scratchforest.metrics.counts import share_right
from scratchforest.metrics.ranking import macro_auc


@equation("V = sum(h) / T", source="Wang and Liu, eq. 1", status="standard")
def majority_share(h: np.ndarray, T: int) -> np.ndarray:
    """The share of `T` trees that vote for a class. `h` is (n_trees, ...) 1 where a tree does, else 0."""
    return np.sum(h, axis=0) / T


@equation(
    "V = sum(w * h) / sum(w)",
    source="Wang and Liu, eq. 9; Ren, the AUC-weighted vote",
    status="reconstructed",
)
def weighted_share(w: np.ndarray, h: np.ndarray) -> np.ndarray:
    """A class's score when (n_trees, ...) ballots `h` count with weights `w`. The highest score wins."""
    return np.sum(w * h, axis=0) / np.sum(w, axis=0)


@equation("omega = a / sum(a)", source="Wang and Liu, eq. 8", status="reconstructed")
def vote_weights(a: np.ndarray) -> np.ndarray:
    """(n_trees,) weights in proportion to the trees' out-of-bag scores `a`.

    The prose says only that accuracy is the weight. Dividing by the sum cannot change a winner.
    """
    return a / np.sum(a, axis=0)


class MajorityVote(Estimator):
    """One tree, one vote. Subclass it and write `weigh` to make a vote of your own."""

    soft: ClassVar[bool] = False  # whether a ballot is the tree's probabilities rather than its label

    def weigh(self, labels: np.ndarray, predicted: np.ndarray, proba: np.ndarray) -> float:
        """One tree's score, at least 0, from its out-of-bag rows. NaN takes the mean of the other trees.

        `labels` and `predicted` are (n_oob,) class positions, and `proba` is (n_oob, n_classes).
        """
        return 1.0


class ProbabilityVote(MajorityVote):
    """The mean of the trees' leaf probabilities."""

    soft = True


class AUCVote(MajorityVote):
    """Ren's vote: a tree counts as much as its AUC out of bag, or 1/2 if it has only one class there."""

    def weigh(self, labels: np.ndarray, predicted: np.ndarray, proba: np.ndarray) -> float:
        """One tree's AUC on its out-of-bag rows; for many classes, the mean of each against the rest."""
        return macro_auc(labels, proba)


class OOBAccuracyVote(MajorityVote):
    """Wang and Liu's vote: a tree counts as much as its accuracy out of bag."""

    def weigh(self, labels: np.ndarray, predicted: np.ndarray, proba: np.ndarray) -> float:
        """The share of its out-of-bag rows that one tree gets right; NaN if it has none."""
        return float(share_right(labels == predicted, len(labels))) if len(labels) else np.nan


def complete_scores(scores: np.ndarray) -> np.ndarray:
    """(n_trees,) scores with the mean of the others in place of NaN; all 1 if none is positive."""
    known = scores[~np.isnan(scores)]
    return np.where(np.isnan(scores), known.mean(), scores) if known.any() else np.ones(len(scores))
