"""What every sampler shares. A sampler first plans an `Origin`, and then makes the rows that it describes."""

from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from scratchforest.core.containers import labels_like, rows_like
from scratchforest.core.errors import InputError, warn
from scratchforest.core.estimator import Estimator, all_or_nothing, clone
from scratchforest.core.limits import MAX_CELLS, check_limit
from scratchforest.core.settings import resolve_seed, whole_number
from scratchforest.core.table import Table
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.strategy import grown_counts

Part = TypeVar("Part", bound="Sampler")


class Sampler(Estimator):
    """Changes how many rows each class has.

    After a fit, `origin_` says where each output row came from, and `counts_` and `resampled_counts_`
    are (n_classes,) the class sizes before and after, in the order of `classes_`.
    """

    role = "sampler"
    only_copies: ClassVar[bool] = False  # rows are merely repeated or dropped, at random
    synthesises: ClassVar[bool] = True  # some rows may be new, and so could not inherit a row's weight

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Plan the resampling, and so set `origin_`, without making the rows."""
        self._fit(*self._learn_data(X, y))
        return self

    @all_or_nothing
    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """The resampled `X` and `y`, in the containers given: kept rows in their order, then new ones."""
        table, labels = self._learn_data(X, y)
        origin = self._fit(table, labels)
        rows = table.with_values(self.make_rows(table, origin))
        return rows_like(X, rows), labels_like(y, self.classes_[labels[origin.source]])

    @property
    def sample_indices_(self) -> np.ndarray:
        """(n_out,) imbalanced-learn's name for `origin_.source`."""
        return self.origin_.source

    def make_rows(self, table: Table, origin: Origin) -> np.ndarray:
        """(n_out, n_columns) the rows that `origin` describes, given the table that was fitted."""
        return table.values.take(origin.source, axis=0)

    def _plan(self, table: Table, labels: np.ndarray) -> Origin:
        """Decide on every output row. `labels` is (n_rows,) positions in `classes_`."""
        raise NotImplementedError

    def _fit(self, table: Table, labels: np.ndarray) -> Origin:
        if hasattr(self, "random_state"):
            self.seed_ = resolve_seed(self.random_state)
        self.counts_ = np.bincount(labels)
        self.origin_ = self._plan(table, labels)
        self.resampled_counts_ = np.bincount(labels[self.origin_.source])
        return self.origin_

    def _new_part(self, name: str, default: Part, kind: type[Part], handed_down: list[str]) -> Part:
        """A copy of the sampler in the setting `name`, or else `default`, ready for `_fit`.

        It takes those of the `handed_down` settings that were changed here, and a seed if it has none.
        """
        given = getattr(self, name)
        if given is not None and not isinstance(given, kind):
            raise InputError(f"{name} must be a sampler such as {type(default).__name__}(), not {given!r}.")
        part = default if given is None else clone(given)
        for setting in handed_down:
            if hasattr(part, setting) and getattr(self, setting) != self._defaults()[setting]:
                setattr(part, setting, getattr(self, setting))
        if getattr(part, "random_state", 0) is None:
            part.set_params(random_state=self.seed_)
        part.columns_, part.classes_ = self.columns_, self.classes_
        return part


class OverSampler(Sampler):
    """Keeps every row, and adds rows to each class that `sampling_strategy` finds too small."""

    sampling_strategy: Any

    def _plan(self, table: Table, labels: np.ndarray) -> Origin:
        targets = grown_counts(self.sampling_strategy, self.classes_, labels)
        advice = "Ask for fewer rows in sampling_strategy."
        check_limit("cells after over-sampling", int(targets.sum()) * table.shape[1], MAX_CELLS, advice)
        growing = {int(i): int(targets[i] - self.counts_[i]) for i in np.flatnonzero(targets > self.counts_)}
        added = self._add(table, labels, growing, np.random.default_rng(self.seed_))
        return Origin.joined([Origin.copies(np.arange(len(table))), *added])

    def _add(
        self, table: Table, labels: np.ndarray, growing: dict[int, int], rng: np.random.Generator
    ) -> list[Origin]:
        """The new rows of each class. `growing` maps a class's position to how many it needs."""
        raise NotImplementedError


def usable_neighbours(name: str, value: Any, n_rows: int) -> int:
    """The setting `name`, a number of neighbours among all rows; lowered with a warning if too many."""
    wanted = whole_number(name, value)
    if wanted >= n_rows:
        warn(f"X has only {n_rows:,} rows, so {name} is lowered from {wanted:,} to {n_rows - 1:,}.")
    return min(wanted, n_rows - 1)
