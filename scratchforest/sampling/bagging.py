"""A forest's `bagging` part: which rows each tree sees, and how often."""

from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.estimator import Estimator, seeded_clone
from scratchforest.core.inputs import match_columns
from scratchforest.core.labels import as_labels
from scratchforest.core.settings import flag
from scratchforest.core.table import Table


class Bag(NamedTuple):
    """The training rows of one tree. A row that was never drawn is out of bag."""

    drawn: np.ndarray  # (n_rows,) how often each row was drawn
    counts: np.ndarray  # (n_rows,) how often the tree sees it, after any sampler
    new_rows: np.ndarray | None = None  # (n_new, n_columns) made by a sampler from the drawn rows
    new_labels: np.ndarray | None = None  # (n_new,)


@equation("P = (1 - 1 / N) ** N", source="Wang and Liu, eq. 7", status="standard")
def undrawn_probability(N: int) -> float:
    """The chance that `N` draws with replacement all miss a given one of `N` rows. It tends to 1/e."""
    return (1 - 1 / N) ** N


class Bootstrap(Estimator):
    """Each tree gets as many rows as there are, drawn with replacement.

    Parameters
    ----------
    stratified : draw class by class, so that every bag has the class sizes of the data.
    balanced : draw the size of the rarest class from every class.
    sampler : resample each bag after it is drawn (class by class), as in SMOTEBagging and underbagging.
        It never sees the tree's out-of-bag rows, so their scores stay valid.
    """

    def __init__(self, stratified: bool = False, balanced: bool = False, sampler: Any = None) -> None:
        self.stratified = stratified
        self.balanced = balanced
        self.sampler = sampler

    def draw(
        self, X: Table, labels: np.ndarray, classes: np.ndarray, n_bags: int, rng: np.random.Generator
    ) -> list[Bag]:
        """Draw bags. `labels` is (n_rows,) positions in `classes`."""
        balanced, n_rows = flag("balanced", self.balanced), len(labels)
        if flag("stratified", self.stratified) or balanced or self.sampler is not None:
            strata = [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels))]
            sizes = [min(map(len, strata)) if balanced else len(rows) for rows in strata]
            parts = [
                rows[rng.integers(len(rows), size=(n_bags, n))] for rows, n in zip(strata, sizes, strict=True)
            ]
            draws = np.hstack(parts)
        else:
            draws = rng.integers(n_rows, size=(n_bags, n_rows))
        counts = [np.bincount(rows, minlength=n_rows) for rows in draws]
        if self.sampler is None:
            return [Bag(drawn, drawn) for drawn in counts]
        return [self._resampled(X, labels, classes, drawn, int(rng.integers(2**32))) for drawn in counts]

    def _resampled(
        self, X: Table, labels: np.ndarray, classes: np.ndarray, drawn: np.ndarray, seed: int
    ) -> Bag:
        rows = np.arange(len(drawn)).repeat(drawn)
        sampler = seeded_clone(self.sampler, seed)
        if hasattr(sampler, "random_state"):
            sampler.random_state = seed  # one fixed seed would make the same choices in every bag
        table, new_labels = resample(sampler, X[rows], labels[rows], classes)
        if not hasattr(sampler, "origin_"):
            return Bag(drawn, np.zeros_like(drawn), table.values, new_labels)
        is_new = sampler.origin_.partner >= 0
        counts = np.bincount(rows[sampler.origin_.source[~is_new]], minlength=len(drawn))
        if not is_new.any():
            return Bag(drawn, counts)
        return Bag(drawn, counts, table.values[is_new], new_labels[is_new])


class NoBagging(Estimator):
    """Every tree gets every row once, so no row is out of bag."""

    def draw(
        self, X: Table, labels: np.ndarray, classes: np.ndarray, n_bags: int, rng: np.random.Generator
    ) -> list[Bag]:
        """Bags that all hold the whole table."""
        once = np.ones(len(labels), dtype=np.intp)
        return [Bag(once, once)] * n_bags


def resample(sampler: Any, X: Table, labels: np.ndarray, classes: np.ndarray) -> tuple[Table, np.ndarray]:
    """Run any sampler. Returns its rows in the columns of `X`, and positions in `classes`."""
    if not hasattr(sampler, "fit_resample"):
        raise InputError(
            f"A sampler needs a fit_resample(X, y) method, as SMOTE() has; {sampler!r} has none."
        )
    rows, names = sampler.fit_resample(X, classes[labels])
    if isinstance(rows, np.ndarray) and rows.dtype.kind == "f" and rows.shape[1:] == X.shape[1:]:
        rows = X.with_values(rows)  # built from np.asarray(X), so its categories are positions
    table = match_columns(rows, X.columns, X.named)
    names = as_labels(names, len(table))
    positions = np.minimum(classes.searchsorted(names), len(classes) - 1)
    if (classes[positions] != names).any():
        raise InputError(f"The sampler {type(sampler).__name__} returned labels that y does not have.")
    return table, positions
