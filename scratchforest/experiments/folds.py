"""Deal rows into folds, so that each fold has its share of every class and no group is split."""

from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError, counted, listing, warn
from scratchforest.core.labels import as_labels, encode_labels
from scratchforest.core.settings import resolve_seed, whole_number

GROUP_DEALS = 20  # shuffles tried in search of grouped folds that all hold every class


class Split(NamedTuple):
    """One fold of one repeat, both counted from 0. Every row outside (n_test,) `test` is for training."""

    repeat: int
    fold: int
    test: np.ndarray

    def train(self, n_rows: int) -> np.ndarray:
        """(n_train,) the training rows, in their order."""
        return np.delete(np.arange(n_rows), self.test)


def make_splits(
    y: Any,
    folds: int = 5,
    repeats: int = 1,
    groups: Any = None,
    random_state: Any = 0,
    name: str = "The data",
) -> list[Split]:
    """The stratified splits that `compare` uses. Rows of one of the (n_rows,) `groups` share a fold.

    >>> [split.test.size for split in make_splits([0] * 8 + [1] * 3, folds=3)]
    [4, 4, 3]
    """
    classes, labels = encode_labels(y)
    folds, repeats = whole_number("folds", folds, low=2), whole_number("repeats", repeats, high=1000)
    members = None if groups is None else _group_numbers(groups, len(labels))
    _check_fold_count(classes, labels, members, folds, name)
    seed, splits = resolve_seed(random_state), []
    for repeat in range(repeats):
        rng = np.random.default_rng([seed, repeat, folds])
        if members is None:
            fold_of = stratified_folds(labels, folds, rng)
        else:
            fold_of = grouped_folds(labels, members, folds, rng, name)
        splits += [Split(repeat, fold, np.flatnonzero(fold_of == fold)) for fold in range(folds)]
    return splits


def stratified_folds(labels: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """(n_rows,) each row's fold: shuffle, line the rows up class by class, and deal them out in turn."""
    shuffled = rng.permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    fold_of = np.empty(len(labels), dtype=np.intp)
    fold_of[by_class] = np.arange(len(labels)) % folds
    return fold_of


def grouped_folds(
    labels: np.ndarray, members: np.ndarray, folds: int, rng: np.random.Generator, name: str = "The data"
) -> np.ndarray:
    """(n_rows,) each row's fold, given the number of its group in (n_rows,) `members`."""
    counts = _group_counts(labels, members)
    wanted = np.count_nonzero(counts, axis=0) >= folds
    for _ in range(GROUP_DEALS):
        fold_of = _deal_groups(counts / counts.sum(axis=0), folds, rng)[members]
        present = np.zeros((folds, counts.shape[1]), dtype=bool)
        present[fold_of, labels] = True
        if present[:, wanted].all():
            return fold_of
    raise InputError(f"{name}: no {folds} folds of whole groups all hold every class. Use fewer folds.")


def _deal_groups(shares: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """(n_groups,) each group's fold. `shares` is (n_groups, n_classes) its part of each class's rows."""
    # Large groups go first, so that the small ones can even things out. The jitter makes repeats differ.
    order = np.argsort(-shares.max(axis=1) * rng.uniform(0.25, 1, len(shares)))
    held = np.zeros((folds, shares.shape[1]))
    fold_of = np.empty(len(shares), dtype=np.intp)
    for group in order:
        # The fold that has least of what this group brings.
        fold_of[group] = np.argmin((held * shares[group]).sum(axis=1))
        held[fold_of[group]] += shares[group]
    return fold_of


def _group_counts(labels: np.ndarray, members: np.ndarray) -> np.ndarray:
    """(n_groups, n_classes) the rows of each group by class."""
    counts = np.zeros((members.max() + 1, labels.max() + 1), dtype=np.int32)
    np.add.at(counts, (members, labels), 1)
    return counts


def _group_numbers(groups: Any, n_rows: int) -> np.ndarray:
    try:
        return np.unique(as_labels(groups, n_rows), return_inverse=True)[1]
    except InputError:
        raise InputError(
            f"groups must name the group of each of the {n_rows:,} rows, all as text or all as numbers."
        ) from None


def _check_fold_count(
    classes: np.ndarray, labels: np.ndarray, members: np.ndarray | None, folds: int, name: str
) -> None:
    """Every test fold needs two classes. Among many classes, the very rare may be absent from some."""
    unit = "row" if members is None else "group"
    sizes = np.bincount(labels) if members is None else (_group_counts(labels, members) > 0).sum(axis=0)
    second = np.argsort(-sizes, kind="stable")[1]
    if sizes[second] < folds:
        raise too_few(name, classes[second], sizes[second], unit, folds)
    if (sizes < folds).any():
        warn(
            f"{name}: class {listing(classes[sizes < folds])} has fewer {unit}s than the {folds} folds. "
            "A fold's macro averages cover the classes that it holds."
        )


def too_few(name: str, label: Any, size: int, unit: str, folds: int) -> InputError:
    """The error for a class that cannot be in every fold."""
    advice = f"Use at most {size} folds" if size > 1 else f"Cross-validation needs at least 2 {unit}s of it"
    return InputError(
        f'{name}: class "{label}" has only {counted(size, unit)}, too few for {folds} folds, '
        f"each of which must test it. {advice}."
    )
