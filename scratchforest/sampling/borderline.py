"""Two SMOTEs that grow a class where it meets the others: Borderline-SMOTE and ADASYN.

Both count each row's rivals: the rows of other classes among its nearest neighbours.
"""

from typing import Any

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import warn
from scratchforest.core.neighbours import Space, nearest_neighbours
from scratchforest.core.settings import choice, whole_number
from scratchforest.sampling.base import usable_neighbours
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.quotas import whole_quotas
from scratchforest.sampling.smote import SMOTE, pair_up


@equation(
    "rivals = sum(y_nn != y)", source="Han et al., Borderline-SMOTE; He et al., ADASYN", status="standard"
)
def rival_count(y_nn: np.ndarray, y: np.ndarray) -> np.ndarray:
    """(...) how many of the (n_neighbours, ...) neighbours' classes differ from the row's own class `y`."""
    return np.sum(y_nn != y, axis=0)


@equation(
    "danger = (rivals >= m / 2) * (rivals < m)", source="Han et al., Borderline-SMOTE", status="standard"
)
def in_danger(rivals: np.ndarray, m: int) -> np.ndarray:
    """Whether a row is on the border. With fewer than `m` / 2 rivals it is safe; with `m`, noise."""
    return (rivals >= m / 2) & (rivals < m)


def count_rivals(space: Space, labels: np.ndarray, rows: np.ndarray, m: int) -> np.ndarray:
    """(len(rows),) the rivals among each row's `m` nearest neighbours of any class."""
    return rival_count(labels[nearest_neighbours(space, m, rows).T], labels[rows])


class BorderlineSMOTE(SMOTE):
    """SMOTE from the rows in danger only: those for which half or more, but not all, neighbours are rivals.

    If a class has no such row, all its rows are used, with a warning.

    Parameters
    ----------
    sampling_strategy, k_neighbors, scale : as for `SMOTE`.
    m_neighbors : how many neighbours, of any class, decide whether a row is in danger.
    kind : "borderline-1" takes partners from the row's own class. "borderline-2" takes them from every
        class, and goes less than half way towards a rival.

    Attributes
    ----------
    n_rivals_ : (n_rows,) each row's rivals among `m_` neighbours; -1 if its class was not searched.
    danger_ : the positions of the rows in danger.
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
        m_neighbors: int = 10,
        kind: str = "borderline-1",
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        super().__init__(sampling_strategy, random_state, k_neighbors, scale, categorical_features)
        self.m_neighbors = m_neighbors
        self.kind = kind

    @property
    def danger_(self) -> np.ndarray:
        """(n_danger,) the positions of the rows in danger."""
        return np.flatnonzero(in_danger(self.n_rivals_, self.m_))

    def _prepare(self, n_rows: int) -> None:
        super()._prepare(n_rows)
        choice("kind", self.kind, ["borderline-1", "borderline-2"])
        self.m_ = usable_neighbours("m_neighbors", self.m_neighbors, n_rows)
        self.n_rivals_ = np.full(n_rows, -1)

    def _grow(
        self, space: Space, labels: np.ndarray, members: np.ndarray, n_new: int, rng: np.random.Generator
    ) -> Origin:
        self.n_rivals_[members] = count_rivals(space, labels, members, self.m_)
        danger = members[in_danger(self.n_rivals_[members], self.m_)]
        if not danger.size:
            warn(
                f'No row of class "{self.classes_[labels[members[0]]]}" is in danger, so plain SMOTE is used.'
            )
            return super()._grow(space, labels, members, n_new, rng)
        sources = rng.choice(danger, n_new)
        if self.kind == "borderline-1":
            return self._pair_in_class(space, labels, members, sources, rng)
        _, partners, u = pair_up(space, sources, np.arange(len(space)), self.k_, rng)
        return Origin(sources, partners, np.where(labels[partners] == labels[sources], u, u / 2))


class ADASYN(SMOTE):
    """SMOTE in which each row's share of the new rows is in proportion to its rivals.

    If no row of a class has a rival, all are used alike, with a warning.

    Parameters
    ----------
    sampling_strategy, scale : as for `SMOTE`.
    n_neighbors : how many neighbours are searched for rivals, and how many a partner is drawn from.

    Attributes
    ----------
    n_rivals_ : (n_rows,) each row's rivals among `m_` neighbours; -1 if its class was not searched.
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        n_neighbors: int = 5,
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state
        self.n_neighbors = n_neighbors
        self.scale = scale
        self.categorical_features = categorical_features

    def _prepare(self, n_rows: int) -> None:
        self.k_ = whole_number("n_neighbors", self.n_neighbors)
        self.m_ = min(self.k_, n_rows - 1)
        self.n_rivals_ = np.full(n_rows, -1)

    def _grow(
        self, space: Space, labels: np.ndarray, members: np.ndarray, n_new: int, rng: np.random.Generator
    ) -> Origin:
        rivals = self.n_rivals_[members] = count_rivals(space, labels, members, self.m_)
        if not rivals.any():
            warn(
                f'No row of class "{self.classes_[labels[members[0]]]}" has a neighbour of another class, '
                "so plain SMOTE is used."
            )
            return super()._grow(space, labels, members, n_new, rng)
        return self._pair_in_class(
            space, labels, members, members.repeat(whole_quotas(n_new, rivals, rng)), rng
        )
