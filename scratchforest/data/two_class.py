"""Make any data set two-class, and as imbalanced as an experiment needs."""

from dataclasses import replace
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, listing
from scratchforest.core.labels import class_position, encode_labels, positive_position
from scratchforest.core.settings import real_number, resolve_seed
from scratchforest.data.dataset import Dataset


def make_two_class(
    data: Dataset, positive: Any = None, ratio: float | None = None, random_state: Any = None
) -> Dataset:
    """`data` with the label 1 for the `positive` class (or list of classes) and 0 for all others.

    positive : by default the set's own positive class, or else its rarest.
    ratio : rows of class 0 for each row of class 1. It is reached by leaving out, at random, rows of
        whichever class has too many. None keeps every row. The rows stay in their order.

    >>> from scratchforest.data import load_dataset
    >>> make_two_class(load_dataset("glass", multiclass=True), [1, 3], ratio=10).class_counts()
    {0: 127, 1: 13}
    """
    if not isinstance(data, Dataset):
        raise InputError("make_two_class takes a Dataset, as read_table and load_dataset give.")
    classes, labels = encode_labels(data.y)
    named = data.positive if positive is None else positive
    if isinstance(named, list | tuple | set | np.ndarray):
        chosen = sorted({class_position(classes, label) for label in named})
    else:
        chosen = [positive_position(classes, np.bincount(labels), named)]
    if len(chosen) in (0, len(classes)):
        raise InputError(f"positive must name some of the classes {listing(classes)}, but not all of them.")
    y = np.isin(labels, chosen).astype(np.int64)
    note = f"Class 1 stands for {listing(classes[chosen])}, and class 0 for the rest."
    result = replace(data, y=y, class_order=None, positive=1, notes=(*data.notes, note))
    if ratio is None:
        return result
    rng = np.random.default_rng(resolve_seed(random_state))
    return result.take(_thinned(y, real_number("ratio", ratio, low=1), rng))


def _thinned(y: np.ndarray, ratio: float, rng: np.random.Generator) -> np.ndarray:
    """(n_kept,) the sorted positions of as many rows as can stand in this ratio."""
    majority, minority = np.flatnonzero(y == 0), np.flatnonzero(y == 1)
    if len(majority) > ratio * len(minority):
        majority = rng.choice(majority, round(ratio * len(minority)), replace=False)
    elif len(majority) >= ratio:
        minority = rng.choice(minority, round(len(majority) / ratio), replace=False)
    else:
        raise InputError(f"ratio={ratio:g} leaves no positive row: the rest have {len(majority):,} rows.")
    return np.sort(np.concatenate([majority, minority]))
