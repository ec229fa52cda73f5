"""The metrics' door: check labels and scores, and settle which class is positive."""

from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError, listing, warn
from scratchforest.core.labels import as_labels, class_position, positive_position
from scratchforest.core.limits import MAX_CLASSES, check_limit


class Confusion(NamedTuple):
    """Checked predictions."""

    classes: np.ndarray  # (n_classes,) sorted
    matrix: np.ndarray  # (n_classes, n_classes) rows counted by [true, predicted]
    positive: int | None  # the positive class's position; None when many classes are averaged

    @property
    def judged(self) -> np.ndarray:
        """The positions of the classes that count: the positive one, or all that truly occur."""
        return np.flatnonzero(self.matrix.any(axis=1)) if self.positive is None else np.array([self.positive])


class Scored(NamedTuple):
    """Checked scores, for each class that counts: the positive one, or all that truly occur."""

    classes: np.ndarray  # (n_judged,)
    is_positive: np.ndarray  # (n_judged, n_rows) whether the row is of that class
    scores: np.ndarray  # (n_judged, n_rows) the row's score for that class
    averaged: bool


def check_predictions(y_true: Any, y_pred: Any, positive: Any = None, classes: Any = None) -> Confusion:
    """Count the rows by true and predicted class."""
    truth = _as_truth(y_true)
    if y_pred is None or np.ndim(y_pred) == 2 and np.shape(y_pred)[1] > 1:
        raise InputError("y_pred must hold one label for each row. Pass the result of predict(X).")
    predicted = as_labels(y_pred)
    _check_lengths(truth, predicted, "y_pred")
    if predicted.dtype.kind == "f" and (predicted % 1).any() and not _has_fractions(truth):
        raise InputError("y_pred holds scores, but this measure needs labels. Pass the result of predict(X).")
    known = _find_classes({"y_true": truth, "y_pred": predicted}, classes, positive)
    pairs = np.searchsorted(known, truth) * len(known) + np.searchsorted(known, predicted)
    matrix = np.bincount(pairs, minlength=len(known) ** 2).reshape(len(known), len(known))
    return Confusion(known, matrix, _settle_positive(known, matrix.sum(axis=1), positive))


def check_scores(y_true: Any, scores: Any, positive: Any = None, classes: Any = None) -> Scored:
    """Pair each class that counts with its scores, which are (n_rows,) or (n_rows, n_classes)."""
    truth, values = _as_truth(y_true), _as_scores(scores)
    _check_lengths(truth, values, "scores")
    known = _find_classes({"y_true": truth}, classes, positive)
    labels = np.searchsorted(known, truth)
    counts = np.bincount(labels, minlength=len(known))
    chosen = _settle_positive(known, counts, positive)
    if len(known) == 1:
        raise InputError(f"y_true has only one class, {listing(known)}. This measure needs two.")
    if (values.ndim == 1 and chosen is None) or (values.ndim == 2 and values.shape[1] != len(known)):
        raise InputError(
            f"scores has shape {values.shape}, but there are {len(known)} classes: {listing(known)}. Pass "
            "predict_proba(X) with classes=model.classes_, or one class's scores with positive= naming it."
        )
    judged = np.flatnonzero(counts) if chosen is None else np.array([chosen])
    if values.ndim == 1 and positive is None and chosen == 0 and counts.all():
        _warn_if_reversed(known, labels, values)
    by_class = values[np.newaxis] if values.ndim == 1 else values.T[judged]
    return Scored(known[judged], labels == judged[:, np.newaxis], by_class, averaged=chosen is None)


def _as_truth(y_true: Any) -> np.ndarray:
    truth = as_labels(y_true)
    if len(truth) == 0:
        raise InputError("y_true is empty: there is nothing to measure.")
    return truth


def _as_scores(scores: Any) -> np.ndarray:
    try:
        values = np.asarray(scores)
        values = values.astype(np.float64, casting="unsafe" if values.dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise InputError("scores must hold numbers. Pass the result of predict_proba(X).") from None
    if values.ndim not in (1, 2):
        raise InputError(f"scores must hold a number or a row of numbers for each row, not {values.shape}.")
    if not np.isfinite(values).all():
        raise InputError(
            f"The score of row {np.argwhere(~np.isfinite(values))[0, 0]} is missing or infinite."
        )
    return values[:, 0] if values.shape[1:] == (1,) else values


def _check_lengths(truth: np.ndarray, other: np.ndarray, name: str) -> None:
    if len(truth) != len(other):
        raise InputError(f"y_true has {len(truth):,} rows but {name} has {len(other):,}: lengths must match.")


def _has_fractions(labels: np.ndarray) -> bool:
    return labels.dtype.kind == "f" and bool((labels % 1).any())


def _find_classes(arrays: dict[str, np.ndarray], declared: Any, positive: Any) -> np.ndarray:
    """The sorted classes: those declared, or else those that occur."""
    found = {name: np.unique(labels) for name, labels in arrays.items()}
    if declared is not None:
        found["classes"] = np.unique(as_labels(declared))
    if len({_kind(labels) for labels in found.values()}) > 1:
        held = "; ".join(f"{name} holds {_kind(one)} ({listing(one, most=3)})" for name, one in found.items())
        raise InputError(f"The labels are of different types, so none could match: {held}.")
    known = np.unique(np.concatenate(list(found.values())))
    check_limit("classes", len(known), MAX_CLASSES, "Were scores passed in place of labels?")
    if declared is not None and len(known) > len(found["classes"]):
        raise InputError(f"classes lacks the label {listing(np.setdiff1d(known, found['classes']))}.")
    if len(known) == 1 and positive is not None and _kind(np.asarray(positive)) == _kind(known):
        return np.union1d(known, [positive])  # a small test set may well hold no positive row
    return known


def _kind(labels: np.ndarray) -> str:
    return {"U": "text", "T": "text", "S": "bytes"}.get(labels.dtype.kind, "numbers")


def _settle_positive(classes: np.ndarray, counts: np.ndarray, positive: Any) -> int | None:
    if positive is not None:
        return class_position(classes, positive)
    return positive_position(classes, counts) if len(classes) <= 2 else None


def _warn_if_reversed(classes: np.ndarray, labels: np.ndarray, scores: np.ndarray) -> None:
    """Habit passes `predict_proba(X)[:, 1]`, which is the wrong column when the first class is the rarer."""
    if np.median(scores[labels == 0]) < np.median(scores[labels == 1]):
        first, second = classes.tolist()
        warn(
            f'The scores are taken to be those of "{first}", the rarer class, but they are higher for '
            f'"{second}". Pass both columns of predict_proba(X), or say whose they are with positive=.'
        )
