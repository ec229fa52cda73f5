"""The measures that experiments and the command line report, by their names in a table."""

from collections.abc import Callable

from scratchforest.metrics import of_labels, of_scores

OF_LABELS: dict[str, Callable[..., float]] = {
    "accuracy": of_labels.accuracy,
    "recall": of_labels.recall,
    "specificity": of_labels.specificity,
    "precision": of_labels.precision,
    "f1": of_labels.f1,
    "gmean": of_labels.gmean,
    "mcc": of_labels.mcc,
}
OF_SCORES: dict[str, Callable[..., float]] = {"auc": of_scores.auc, "ap": of_scores.average_precision}
