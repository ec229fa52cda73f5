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

__all__ = [
    "accuracy",
    "auc",
    "average_precision",
    "brier",
    "confusion_matrix",
    "f1",
    "gmean",
    "mcc",
    "per_class",
    "precision",
    "precision_recall_curve",
    "recall",
    "roc_curve",
    "specificity",
]
