"""How good a prediction is: measures of labels and of scores."""

from scratchforest.metrics.by_class import per_class
from scratchforest.metrics.of_labels import (
    accuracy,
    confusion_matrix,
    f1,
    gmean,
    mcc,
    precision,
    recall,
    specificity,
)
from scratchforest.metrics.of_scores import auc, average_precision, brier, precision_recall_curve, roc_curve
from scratchforest.metrics.significance import corrected_t_test, friedman_test, holm, wilcoxon_test

__all__ = [
    "accuracy",
    "auc",
    "average_precision",
    "brier",
    "confusion_matrix",
    "corrected_t_test",
    "f1",
    "friedman_test",
    "gmean",
    "holm",
    "mcc",
    "per_class",
    "precision",
    "precision_recall_curve",
    "recall",
    "roc_curve",
    "specificity",
    "wilcoxon_test",
]
