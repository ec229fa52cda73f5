"""Measures and curves of scores.

`scores` is the whole of `predict_proba(X)`, one column for each sorted class, or (n_rows,) the scores of the
positive class. `positive` and `classes` are as for the measures of labels.
"""

from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, listing
from scratchforest.metrics import counts, ranking
from scratchforest.metrics.inputs import Scored, check_scores


def auc(y_true: Any, scores: Any, positive: Any = None, classes: Any = None) -> float:
    """The area under the ROC curve; for many classes, the mean of each against the rest.

    >>> auc([0, 0, 0, 0, 1, 1], [0.1, 0.4, 0.4, 0.6, 0.4, 0.9])
    0.75
    """
    scored = _with_both_sides("AUC", check_scores(y_true, scores, positive, classes))
    areas = list(map(ranking.binary_auc, scored.is_positive, scored.scores))
    return float(counts.macro_average(np.array(areas)))


def average_precision(y_true: Any, scores: Any, positive: Any = None, classes: Any = None) -> float:
    """The area under the precision-recall curve, in steps; for many classes, its macro average."""
    scored = _with_both_sides("Average precision", check_scores(y_true, scores, positive, classes))
    areas = list(map(ranking.binary_average_precision, scored.is_positive, scored.scores))
    return float(counts.macro_average(np.array(areas)))


def brier(y_true: Any, scores: Any, positive: Any = None, classes: Any = None) -> float:
    """The mean squared error of the positive class's probability; for many classes, its macro average.

    Lower is better.
    """
    scored = check_scores(y_true, scores, positive, classes)
    low, high = scored.scores.min(), scored.scores.max()
    if low < -1e-9 or high > 1 + 1e-9:  # a sum of shares can pass 1 by a rounding error
        raise InputError(f"The Brier score needs probabilities, but the scores run from {low:g} to {high:g}.")
    return float(counts.macro_average(ranking.squared_error(scored.scores.T, scored.is_positive.T)))


def roc_curve(
    y_true: Any, scores: Any, positive: Any = None, classes: Any = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The false positive rates, the recalls and the thresholds, from (0, 0) at infinity to (1, 1).

    There is one point for each distinct score. A row at or above the threshold is called positive.
    """
    thresholds, tp, fp = _curve_counts("A ROC curve", check_scores(y_true, scores, positive, classes))
    false_alarms = 1 - counts.true_negative_rate(fp[-1] - fp, fp)
    recalls = counts.true_positive_rate(tp, tp[-1] - tp)
    return np.append(0.0, false_alarms), np.append(0.0, recalls), np.append(np.inf, thresholds)


def precision_recall_curve(
    y_true: Any, scores: Any, positive: Any = None, classes: Any = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The precisions, the recalls and the rising thresholds, laid out as scikit-learn does.

    A last point, with precision 1 and recall 0, closes the curve and has no threshold.
    """
    scored = check_scores(y_true, scores, positive, classes)
    thresholds, tp, fp = _curve_counts("A precision-recall curve", scored)
    precisions = counts.positive_predictive_value(tp, fp)
    recalls = counts.true_positive_rate(tp, tp[-1] - tp)
    return np.append(precisions[::-1], 1.0), np.append(recalls[::-1], 0.0), thresholds[::-1]


def _curve_counts(curve: str, scored: Scored) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if scored.averaged:
        raise InputError(f"{curve} is of one class. Name one of {listing(scored.classes)} with positive=.")
    _with_both_sides(curve, scored)
    return ranking.threshold_counts(scored.is_positive[0], scored.scores[0])


def _with_both_sides(measure: str, scored: Scored) -> Scored:
    for label, is_positive in zip(scored.classes, scored.is_positive, strict=True):
        if is_positive.all() or not is_positive.any():
            found = "every row" if is_positive.all() else "no row"
            raise InputError(
                f'{measure} is undefined with one class: {found} of y_true is of class "{label}".'
            )
    return scored
