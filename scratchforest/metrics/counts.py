"""Measures of a confusion matrix, as equations on its counts.

TP, FP, FN and TN are the true and false positives and negatives. They may be fractional, and may be
arrays of one shape (one entry for each class, or for each threshold), which the result then shares.
A zero denominator gives 0.
"""

import numpy as np

from scratchforest.core.equations import equation

Count = np.ndarray | float


@equation("accuracy = sum(right) / N", source="Share of rows predicted rightly", status="standard")
def share_right(right: np.ndarray, N: Count) -> np.ndarray:
    """Accuracy. `right` is (n_classes, ...) the diagonal of the confusion matrix, and `N` counts all rows."""
    return np.sum(right, axis=0) / N


@equation("recall = TP / (TP + FN) if TP + FN > 0 else 0", source="Wang and Liu, eq. 10", status="standard")
def true_positive_rate(TP: Count, FN: Count) -> np.ndarray:
    """Recall: the share of positive rows that were found.

    >>> print(true_positive_rate(3, 1))
    0.75
    """
    return _share(TP, TP + FN)


@equation(
    "specificity = TN / (TN + FP) if TN + FP > 0 else 0", source="True negative rate", status="standard"
)
def true_negative_rate(TN: Count, FP: Count) -> np.ndarray:
    """Specificity: the share of negative rows that were left alone. Ren calls it majority accuracy."""
    return _share(TN, TN + FP)


@equation(
    "precision = TP / (TP + FP) if TP + FP > 0 else 0", source="Wang and Liu, eq. 10", status="standard"
)
def positive_predictive_value(TP: Count, FP: Count) -> np.ndarray:
    """Precision: the share of rows called positive that are."""
    return _share(TP, TP + FP)


@equation(
    "F1 = 2 * TP / (2 * TP + FP + FN) if TP > 0 else 0", source="Wang and Liu, eq. 11", status="standard"
)
def f_measure(TP: Count, FP: Count, FN: Count) -> np.ndarray:
    """The harmonic mean of precision and recall. The paper's prose gives no beta, so we take F1."""
    return _share(2 * TP, 2 * TP + FP + FN)


@equation("G = sqrt(recall * specificity)", source="Kubat and Matwin, G-mean", status="standard")
def g_mean(recall: Count, specificity: Count) -> np.ndarray:
    """The geometric mean of the two classes' recalls, which is 0 for a model that ignores either class."""
    return np.sqrt(np.asarray(recall * specificity))


@equation(
    "G = exp(mean(ln(recalls))) if min(recalls) > 0 else 0",
    source="G-mean for many classes",
    status="standard",
)
def multiclass_g_mean(recalls: np.ndarray) -> np.ndarray:
    """The geometric mean of (n_classes, ...) recalls. Logarithms keep a long product from underflowing."""
    logs = np.log(np.where(recalls > 0, recalls, 1.0))
    return np.where(np.min(recalls, axis=0) > 0, np.exp(np.mean(logs, axis=0)), 0.0)


@equation(
    "MCC = (TP * TN - FP * FN) / sqrt((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN)) if TP * TN != FP * FN else 0",  # noqa: E501
    source="Matthews correlation",
    status="standard",
)
def matthews_correlation(TP: Count, FP: Count, FN: Count, TN: Count) -> np.ndarray:
    """The correlation between truth and prediction, from -1 to 1."""
    # In floats, because the product of four integer counts overflows from about 110,000 rows.
    margins = np.asarray(TP + FP, dtype=np.float64) * (TP + FN) * (TN + FP) * (TN + FN)
    return _share(TP * TN - FP * FN, np.sqrt(margins))


@equation(
    "MCC = (c * N - sum(t * p)) / sqrt((N**2 - sum(t**2)) * (N**2 - sum(p**2))) if c * N != sum(t * p) else 0",  # noqa: E501
    source="Gorodkin, Matthews correlation for many classes",
    status="standard",
)
def multiclass_correlation(c: Count, N: Count, t: np.ndarray, p: np.ndarray) -> np.ndarray:
    """MCC when `c` of `N` rows are right; `t` and `p` are (n_classes, ...) the true and predicted totals."""
    spread = np.float64(N**2 - np.sum(t**2, axis=0)) * (N**2 - np.sum(p**2, axis=0))
    # With fractional counts, rounding can leave a spread of 0 just below it.
    return _share(c * N - np.sum(t * p, axis=0), np.sqrt(np.maximum(spread, 0)))


@equation("macro = mean(per_class)", source="Macro average", status="standard")
def macro_average(per_class: np.ndarray) -> np.ndarray:
    """The plain mean of (n_classes, ...) values, so that a rare class counts as much as a common one."""
    return np.mean(per_class, axis=0)


def one_against_rest(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """TP, FP, FN and TN, each (n_classes,), taking each class of a [true, predicted] matrix as positive."""
    right = np.diagonal(matrix)
    false_alarms, misses = matrix.sum(axis=0) - right, matrix.sum(axis=1) - right
    return right, false_alarms, misses, matrix.sum() - right - false_alarms - misses


def _share(part: Count, whole: Count) -> np.ndarray:
    """`part / whole`. Wherever `whole` is 0 above, so is `part`, and dividing by 1 instead gives 0."""
    return part / np.where(whole == 0, 1, whole)
