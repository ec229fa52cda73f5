"""Class labels: checking them, numbering them, and settling which class is positive."""

from numbers import Real
from typing import Any

import numpy as np

from scratchforest.core.cells import fold, is_missing
from scratchforest.core.errors import InputError, listing, unknown_name
from scratchforest.core.limits import MAX_CLASSES, check_limit


def as_labels(y: Any, n_rows: int | None = None) -> np.ndarray:
    """(n_rows,) the user's labels as an array, none of them missing."""
    if y is None:
        raise InputError("This method requires y to be passed, but the target y is None.")
    if hasattr(y, "filled"):
        y = y.tolist()  # a masked array, which gives None for each masked label
    labels = np.array(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if labels.shape[1:] == (1,):
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise InputError(f"y must hold one label for each row, but it has shape {labels.shape}.")
    if n_rows is not None and len(labels) != n_rows:
        raise InputError(f"X has {n_rows:,} rows but y has {len(labels):,} labels: their lengths must match.")
    if labels.dtype == object:
        labels = _of_one_type(labels)
    if labels.dtype.kind == "c":
        raise InputError("Complex data not supported: y must hold class labels.")
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        row = np.flatnonzero(~np.isfinite(labels))[0]
        raise InputError(f"The label of row {row} is missing or infinite ({labels[row]}). Drop that row.")
    return labels


def encode_labels(y: Any, n_rows: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and (n_rows,) each row's position among them. There must be two or more."""
    labels = as_labels(y, n_rows)
    classes = np.unique(labels)
    if len(classes) < 2:
        found = f"only one class, {listing(classes)}" if len(classes) else "no labels"
        raise InputError(f"y has {found}. At least two classes are needed.")
    fractions = classes.dtype.kind == "f" and bool((classes != np.round(classes)).any())
    mostly_different = len(classes) > max(2, len(labels) / 2)
    if (fractions and (len(classes) > 10 or mostly_different)) or (len(classes) > 30 and mostly_different):
        raise InputError(
            f"The target looks continuous: {len(classes):,} different values in {len(labels):,} rows. "
            "scratchforest classifies and does not do regression. Choose another target, or bin this one."
        )
    check_limit("classes", len(classes), MAX_CLASSES, "If the target is continuous, bin it.")
    return classes, np.searchsorted(classes, labels)


def class_position(classes: np.ndarray, label: Any) -> int:
    """Where `label` stands among `classes`. The text "1" finds the number 1, and "Yes" finds "yes"."""
    known = classes.tolist()
    if label in known:
        return known.index(label)
    folded = [fold(one) for one in known]
    if fold(label) not in folded:
        raise unknown_name("class", label, known)
    return folded.index(fold(label))


def positive_position(classes: np.ndarray, counts: np.ndarray, positive: Any = None) -> int:
    """The position of the positive class: the one named, or else the rarest (the last, if several are)."""
    if positive is not None:
        return class_position(classes, positive)
    return len(counts) - 1 - int(np.argmin(counts[::-1]))


def _of_one_type(labels: np.ndarray) -> np.ndarray:
    values = labels.tolist()
    types = set(map(type, values))
    if any(all(issubclass(one, text) for one in types) for text in (str, bytes)):
        return np.array(values)
    for row, value in enumerate(values):
        if is_missing(value):
            raise InputError(f"The label of row {row} is missing ({value}). Drop that row.")
    if not all(issubclass(one, Real | np.bool_) for one in types):
        names = sorted(one.__name__ for one in types)
        raise InputError(f"Labels must be all text or all numbers, but y holds {listing(names)}.")
    return np.array(values)
