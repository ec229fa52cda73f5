"""Measures of predicted labels.

Each takes the true and the predicted labels. With two classes the rarer in `y_true` is positive, unless
`positive` names one. With more, `positive` sets that class against the rest; without it the result covers
all the classes in `y_true`. `classes` lists every class, for test rows that may lack one.
"""

from typing import Any

import numpy as np

from scratchforest.core.errors import listing, warn
from scratchforest.metrics import counts
from scratchforest.metrics.inputs import Confusion, check_predictions


def confusion_matrix(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> np.ndarray:
    """(n_classes, n_classes) rows counted by [true, predicted], the classes in sorted order.

    With `positive`, that class against the rest: [[TN, FP], [FN, TP]].

    >>> confusion_matrix(["ill", "well", "well"], ["ill", "ill", "well"]).tolist()
    [[1, 0], [1, 1]]
    """
    confusion = check_predictions(y_true, y_pred, positive, classes)
    if positive is None:
        return confusion.matrix
    tp, fp, fn, tn = _judged_counts(confusion)
    return np.reshape([tn, fp, fn, tp], (2, 2))


def accuracy(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> float:
    """The share of rows predicted rightly, whichever class is positive. It flatters on imbalanced data."""
    matrix = check_predictions(y_true, y_pred, positive, classes).matrix
    return float(counts.share_right(np.diagonal(matrix), matrix.sum()))


def recall(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> float:
    """The share of positive rows that were found; for many classes, its macro average.

    >>> recall([0, 0, 0, 1, 1], [0, 0, 1, 1, 0])
    0.5
    """
    confusion = check_predictions(y_true, y_pred, positive, classes)
    tp, _, fn, _ = _judged_counts(confusion)
    _warn_of_zero("Recall", confusion, tp + fn, "no row is truly of")
    return float(counts.macro_average(counts.true_positive_rate(tp, fn)))


def specificity(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> float:
    """The share of negative rows that were not called positive; for many classes, its macro average."""
    confusion = check_predictions(y_true, y_pred, positive, classes)
    _, fp, _, tn = _judged_counts(confusion)
    _warn_of_zero("Specificity", confusion, tn + fp, "every row is truly of")
    return float(counts.macro_average(counts.true_negative_rate(tn, fp)))


def precision(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> float:
    """The share of rows called positive that are; for many classes, its macro average."""
    confusion = check_predictions(y_true, y_pred, positive, classes)
    tp, fp, _, _ = _judged_counts(confusion)
    _warn_of_zero("Precision", confusion, tp + fp, "no row was predicted to be of")
    return float(counts.macro_average(counts.positive_predictive_value(tp, fp)))


def f1(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> float:
    """The harmonic mean of precision and recall; for many classes, its macro average."""
    confusion = check_predictions(y_true, y_pred, positive, classes)
    tp, fp, fn, _ = _judged_counts(confusion)
    _warn_of_zero("F1", confusion, tp + fp + fn, "no row is, or was predicted to be, of")
    return float(counts.macro_average(counts.f_measure(tp, fp, fn)))


def gmean(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> float:
    """The geometric mean of recall and specificity; for many classes, that of every class's recall."""
    confusion = check_predictions(y_true, y_pred, positive, classes)
    tp, fp, fn, tn = _judged_counts(confusion)
    recalls = counts.true_positive_rate(tp, fn)
    if confusion.positive is None:
        return float(counts.multiclass_g_mean(recalls))
    _warn_of_zero("G-mean", confusion, (tp + fn) * (tn + fp), "no row, or every row, is truly of")
    return counts.g_mean(recalls, counts.true_negative_rate(tn, fp)).item()


def mcc(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> float:
    """Matthews' correlation between truth and prediction; for many classes, Gorodkin's form of it.

    It is 0 when either side holds a single class, as there is then nothing to correlate.
    """
    confusion = check_predictions(y_true, y_pred, positive, classes)
    if confusion.positive is not None:
        return counts.matthews_correlation(*_judged_counts(confusion)).item()
    matrix = confusion.matrix
    true_totals, predicted_totals = matrix.sum(axis=1), matrix.sum(axis=0)
    return float(counts.multiclass_correlation(np.trace(matrix), matrix.sum(), true_totals, predicted_totals))


def _judged_counts(confusion: Confusion) -> tuple[np.ndarray, ...]:
    """TP, FP, FN and TN, each (n_judged,)."""
    return tuple(count[confusion.judged] for count in counts.one_against_rest(confusion.matrix))


def _warn_of_zero(measure: str, confusion: Confusion, denominators: np.ndarray, reason: str) -> None:
    undefined = confusion.classes[confusion.judged][denominators == 0]
    if len(undefined):
        warn(f"{measure} divides by zero and counts as 0: {reason} class {listing(undefined)}.")
