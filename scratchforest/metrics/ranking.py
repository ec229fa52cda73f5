"""Measures of scores, as equations and as functions of plain arrays that are trusted without checks."""

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.metrics.counts import macro_average, positive_predictive_value, true_positive_rate


@equation(
    "AUC = (sum(below) + sum(tied) / 2) / (N_pos * N_neg)",
    source="Ren, and Wang and Liu: AUC, as Mann and Whitney count it",
    status="standard",
)
def area_under_roc(below: np.ndarray, tied: np.ndarray, N_pos: float, N_neg: float) -> np.ndarray:
    """The chance that a positive row outscores a negative one, a tie counting half.

    `below` and `tied` are (n_positive,): the negative rows that score less than, and the same as,
    each positive row.

    >>> print(area_under_roc(np.array([4, 1]), np.array([0, 2]), N_pos=2, N_neg=4))
    0.75
    """
    return (np.sum(below, axis=0) + np.sum(tied, axis=0) / 2) / (N_pos * N_neg)


@equation("AP = sum((R - R_before) * P)", source="Average precision", status="standard")
def area_under_precision(P: np.ndarray, R: np.ndarray, R_before: np.ndarray) -> np.ndarray:
    """Each threshold's precision `P`, weighted by the recall that it adds. All are (n_thresholds,)."""
    return np.sum((R - R_before) * P, axis=0)


@equation("Brier = mean((p - o)**2)", source="Brier score", status="standard")
def squared_error(p: np.ndarray, o: np.ndarray) -> np.ndarray:
    """How far (n_rows, ...) probabilities `p` lie from the outcomes `o`, which are 1 or 0."""
    return np.mean((p - o) ** 2, axis=0)


def binary_auc(is_positive: np.ndarray, scores: np.ndarray) -> float:
    """The AUC of (n_rows,) `scores` against a boolean mask that holds both True and False."""
    # Two sorts and a search count all pairs without forming them. Sorted queries keep the search in cache.
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    below = np.searchsorted(negatives, positives, side="left")
    tied = np.searchsorted(negatives, positives, side="right") - below
    return float(area_under_roc(below, tied, len(positives), len(negatives)))


def macro_auc(labels: np.ndarray, scores: np.ndarray) -> float:
    """The mean one-against-rest AUC over the classes present; 1/2 if fewer than two are.

    `labels` is (n_rows,) class positions and `scores` is (n_rows, n_classes), each row summing to 1.
    """
    present = np.flatnonzero(np.bincount(labels))
    if len(present) < 2:
        return 0.5
    if scores.shape[1] == 2:  # the two columns mirror each other, and have the same AUC
        return binary_auc(labels == 1, scores[:, 1])
    return float(macro_average(np.array([binary_auc(labels == k, scores[:, k]) for k in present])))


def threshold_counts(
    is_positive: np.ndarray, scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct scores, highest first, and TP and FP when rows at or above each are called positive.

    The arguments are (n_rows,), and the three results (n_thresholds,).
    """
    thresholds, n_equal = np.unique(scores, return_counts=True)
    positives = np.sort(scores[is_positive])
    found = (len(positives) - np.searchsorted(positives, thresholds))[::-1]
    return thresholds[::-1], found, np.cumsum(n_equal[::-1]) - found


def binary_average_precision(is_positive: np.ndarray, scores: np.ndarray) -> float:
    """The average precision of (n_rows,) `scores` against a boolean mask."""
    _, found, false_alarms = threshold_counts(is_positive, scores)
    recall = true_positive_rate(found, found[-1] - found)
    precision = positive_predictive_value(found, false_alarms)
    return float(area_under_precision(precision, recall, np.append(0.0, recall[:-1])))
