"""SMOTE: new rows on the lines between a class's rows and their nearest neighbours in the class."""

from typing import Any

import numpy as np

from scratchforest.core.errors import warn
from scratchforest.core.neighbours import Space, nearest_neighbours
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table
from scratchforest.sampling.base import OverSampler
from scratchforest.sampling.interpolation import rows_between_neighbours
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.units import search_space


class SMOTE(OverSampler):
    """Each new row lies between a random row of its class and one of that row's nearest in the class.

    A category, or a value that either parent lacks, comes from the nearer parent.

    Parameters
    ----------
    sampling_strategy : a name such as "auto" or "minority", a ratio, or a dict of final sizes by class.
    k_neighbors : how many neighbours a partner is drawn from; lowered, with a warning, for a tiny class.
    scale : False measures distances in the columns' own units, not as shares of their training ranges.

    >>> smote = SMOTE(k_neighbors=1, random_state=0)
    >>> X, y = smote.fit_resample([[0], [1], [2], [10], [20]], ["a", "a", "a", "b", "b"])
    >>> y[-1], 10 <= X[-1][0] <= 20, sorted([smote.origin_.source[-1], smote.origin_.partner[-1]]) == [3, 4]
    ('b', True, True)
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state
        self.k_neighbors = k_neighbors
        self.scale = scale
        self.categorical_features = categorical_features

    def make_rows(self, table: Table, origin: Origin) -> np.ndarray:
        return rows_between_neighbours(table, origin)

    def _add(
        self, table: Table, labels: np.ndarray, growing: dict[int, int], rng: np.random.Generator
    ) -> list[Origin]:
        space, added = search_space(table, self.scale), []
        self._prepare(len(space))
        for position, n_new in growing.items():
            members = np.flatnonzero(labels == position)
            if len(members) == 1:
                added.append(copies_of_only_row(members, n_new, self.classes_[position]))
            else:
                added.append(self._grow(space, labels, members, n_new, rng))
        return added

    def _prepare(self, n_rows: int) -> None:
        """Check the settings before any class is grown."""
        self.k_ = whole_number("k_neighbors", self.k_neighbors)

    def _grow(
        self, space: Space, labels: np.ndarray, members: np.ndarray, n_new: int, rng: np.random.Generator
    ) -> Origin:
        """`n_new` rows for the class whose rows are `members`. The variants differ only here."""
        return self._pair_in_class(space, labels, members, rng.choice(members, n_new), rng)

    def _pair_in_class(
        self,
        space: Space,
        labels: np.ndarray,
        members: np.ndarray,
        sources: np.ndarray,
        rng: np.random.Generator,
    ) -> Origin:
        if len(members) <= self.k_:
            warn(
                f'Class "{self.classes_[labels[members[0]]]}" has only {len(members)} rows, so '
                f"{type(self).__name__} uses k = {len(members) - 1} for it in place of {self.k_} neighbours."
            )
        return pair_up(space, sources, members, self.k_, rng)


def pair_up(space: Space, sources: np.ndarray, among: np.ndarray, k: int, rng: np.random.Generator) -> Origin:
    """Give each of the (n_new,) `sources` a partner, one of its `k` nearest `among` those rows, and a `u`."""
    k = min(k, len(among) - 1)
    # Neighbours are sought once for each row that was drawn, and not at all for the others.
    drawn = np.bincount(sources) > 0
    neighbours = nearest_neighbours(space, k, np.flatnonzero(drawn), among)
    place = np.cumsum(drawn)[sources] - 1
    return Origin(sources, neighbours[place, rng.integers(k, size=len(sources))], rng.random(len(sources)))


def copies_of_only_row(members: np.ndarray, n_new: int, label: Any) -> Origin:
    """One row has nothing to be mixed with."""
    warn(f'Class "{label}" has a single row, so its {n_new:,} new rows are copies of that row.')
    return Origin.copies(members.repeat(n_new))
