"""Prepare a forest's training rows, and say when its out-of-bag scores could not be trusted."""

from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, listing
from scratchforest.core.table import Table
from scratchforest.ensemble.planting import Training
from scratchforest.sampling.bagging import resample

WEIGHT_RANGE = 1e30  # times a typical row, either way, so that products of weights stay within a float


def prepare(X: Table, labels: np.ndarray, classes: np.ndarray, weights: np.ndarray, sampler: Any) -> Training:
    """Leave out the rows that weigh nothing, and run the `sampler`, if there is one."""
    if not weights.all():
        X, labels, weights = X[weights > 0], labels[weights > 0], weights[weights > 0]
        _check_classes(labels, classes, "sample_weight is 0 for every row of")
    # Only the ratios of the weights matter to a forest. A typical row counts as 1, as smoothing assumes.
    typical = max(np.partition(weights, len(weights) // 2)[len(weights) // 2], weights.max() / WEIGHT_RANGE)
    weights = np.maximum(weights / typical, 1 / WEIGHT_RANGE)
    if sampler is None:
        return Training(X, labels, weights, X, labels, weights, None)
    new_X, new_labels = resample(sampler, X, labels, classes)
    _check_classes(new_labels, classes, f"{type(sampler).__name__} left no row of")
    source = sampler.origin_.source if hasattr(sampler, "origin_") else None
    new_weights = np.ones(len(new_X)) if source is None else weights[source]
    if _leaves_rows_unseen(sampler):
        return Training(new_X, new_labels, new_weights, X, labels, weights, source)
    return Training(new_X, new_labels, new_weights, new_X, new_labels, new_weights, None)


def check_weights_fit(sampler: Any) -> None:
    """Refuse a sampler whose rows could not inherit the user's weights."""
    if sampler is not None and getattr(sampler, "synthesises", not getattr(sampler, "only_copies", False)):
        raise InputError(
            f"sample_weight cannot be used with {type(sampler).__name__}, because a synthetic row has no "
            "weight of its own. Use the weights or the sampler, not both."
        )


def why_no_row_is_unseen(sampler: Any, features: Any) -> str | None:
    """The reason why out-of-bag scores would flatter the forest, or None if they would not."""
    if sampler is not None and not _leaves_rows_unseen(sampler):
        return f"{type(sampler).__name__} used every row before the bags were drawn"
    if getattr(features, "uses_labels", True):
        return f"{type(features).__name__} chose the columns by every row's label"
    return None


def _leaves_rows_unseen(sampler: Any) -> bool:
    """Whether a fitted sampler has only copied or dropped rows, and says which."""
    return getattr(sampler, "only_copies", False) and hasattr(sampler, "origin_")


def _check_classes(labels: np.ndarray, classes: np.ndarray, complaint: str) -> None:
    absent = classes[np.bincount(labels, minlength=len(classes)) == 0]
    if absent.size:
        raise InputError(
            f"{complaint} the class {listing(absent)}. Every class in y needs a row to learn from."
        )
