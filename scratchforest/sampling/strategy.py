"""Read `sampling_strategy`: how large each class should become, or which classes may be cleaned."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.labels import class_position
from scratchforest.core.limits import MAX_CELLS
from scratchforest.core.settings import choice, whole_number


@equation("N_grown = floor(r * N_maj + 1e-9)", source="imbalanced-learn's sampling ratio", status="standard")
def grown_size(r: float, N_maj: float) -> float:
    """Rows that a small class needs to be `r` times the largest. The 1e-9 keeps 0.29 * 100 from being 28."""
    return np.floor(r * N_maj + 1e-9)


@equation("N_cut = floor(N_min / r + 1e-9)", source="imbalanced-learn's sampling ratio", status="standard")
def cut_size(r: float, N_min: float) -> float:
    """Rows that a large class may keep if the smallest is to be `r` times its size."""
    return np.floor(N_min / r + 1e-9)


def grown_counts(strategy: Any, classes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(n_classes,) the size of each class after over-sampling."""
    counts = np.bincount(labels)
    if isinstance(strategy, str):
        return np.where(
            _named(strategy, counts, auto="not majority", barred="majority"), counts.max(), counts
        )
    if isinstance(strategy, Real):
        size = int(grown_size(_ratio(strategy, counts), int(counts.max())))
        return np.maximum(counts, size)
    targets = _listed_counts(strategy, classes, labels)
    _refuse_first(targets < counts, classes, counts, targets, "An over-sampler cannot remove rows.")
    return targets


def cut_counts(strategy: Any, classes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(n_classes,) the size of each class after under-sampling."""
    counts = np.bincount(labels)
    if isinstance(strategy, str):
        return np.where(
            _named(strategy, counts, auto="not minority", barred="minority"), counts.min(), counts
        )
    if isinstance(strategy, Real):
        size = int(cut_size(_ratio(strategy, counts), int(counts.min())))
        return np.minimum(counts, size)
    targets = _listed_counts(strategy, classes, labels)
    _refuse_first(targets > counts, classes, counts, targets, "An under-sampler cannot add rows.")
    return targets


def cleaned_classes(strategy: Any, classes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(n_classes,) True for each class from which a cleaner may remove rows."""
    if isinstance(strategy, str):
        return _named(strategy, np.bincount(labels), auto="not minority", barred="minority")
    if not isinstance(strategy, list | tuple | set | np.ndarray):
        raise InputError(
            'A cleaner cannot reach a given size, so sampling_strategy must be a name such as "all" '
            f"or a list of classes, not {strategy!r}."
        )
    return np.isin(np.arange(len(classes)), [class_position(classes, label) for label in strategy])


def _named(name: str, counts: np.ndarray, auto: str, barred: str) -> np.ndarray:
    """(n_classes,) the classes that a name stands for. Of classes of equal size, the first is taken."""
    positions = np.arange(len(counts))
    minority, majority = positions == counts.argmin(), positions == counts.argmax()
    meanings = {
        "minority": minority,
        "majority": majority,
        "not minority": ~minority,
        "not majority": ~majority,
        "all": positions >= 0,
    }
    if name == barred:
        raise InputError(
            f'sampling_strategy names the classes to change, and this sampler cannot change the "{name}". '
            f'Use "{auto}", which is the default.'
        )
    name = choice("sampling_strategy", name, ["auto", *meanings])
    return meanings[auto if name == "auto" else name]


def _ratio(strategy: Any, counts: np.ndarray) -> float:
    if isinstance(strategy, bool) or not 0 < strategy <= 1:
        raise InputError(
            "As a number, sampling_strategy is the smallest class's size over the largest's, "
            f"above 0 and at most 1, not {strategy!r}."
        )
    if grown_size(strategy, counts.max()) < counts.min():
        raise InputError(
            f"sampling_strategy={strategy} asks for less balance than there is: the smallest class has "
            f"{counts.min():,} rows to the largest's {counts.max():,}. Raise the ratio."
        )
    return float(strategy)


def _listed_counts(strategy: Any, classes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(n_classes,) sizes from a dict by label, or from a function of `y` that returns one."""
    wanted = strategy(classes[labels]) if callable(strategy) else strategy
    if not isinstance(wanted, Mapping):
        raise InputError(
            'sampling_strategy must be a name such as "auto", a ratio, a dict of sizes by class, '
            f"or a function of y that returns such a dict, not {wanted!r}."
        )
    targets = np.bincount(labels)
    for label, size in wanted.items():
        name = f'The size of class "{label}" in sampling_strategy'
        targets[class_position(classes, label)] = whole_number(name, size, high=MAX_CELLS)
    return targets


def _refuse_first(
    wrong: np.ndarray, classes: np.ndarray, counts: np.ndarray, targets: np.ndarray, reason: str
) -> None:
    if wrong.any():
        first = wrong.argmax()
        raise InputError(
            f'sampling_strategy asks for {targets[first]:,} rows of class "{classes[first]}", '
            f"which has {counts[first]:,}. {reason}"
        )
