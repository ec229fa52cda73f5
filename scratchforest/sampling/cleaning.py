"""Cleaners: remove the rows that lie among other classes. Tomek links, and edited nearest neighbours."""

from typing import Any

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import warn
from scratchforest.core.neighbours import Space, nearest_neighbours
from scratchforest.core.settings import choice
from scratchforest.core.table import Table
from scratchforest.sampling.base import Sampler, usable_neighbours
from scratchforest.sampling.borderline import rival_count
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.strategy import cleaned_classes
from scratchforest.sampling.units import search_space


@equation("link = (y_a != y_b) * (nn_b == a)", source="Tomek links", status="standard")
def tomek_link(a: np.ndarray, y_a: np.ndarray, y_b: np.ndarray, nn_b: np.ndarray) -> np.ndarray:
    """Whether row `a` and its nearest neighbour b differ in class, and b's nearest, `nn_b`, is `a`."""
    return (y_a != y_b) & (nn_b == a)


@equation("outvoted = argmax(votes) != y", source="Wilson, edited nearest neighbours", status="standard")
def outvoted(votes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """(...) whether the first class with the most (n_classes, ...) neighbours is not the row's own, `y`."""
    return np.argmax(votes, axis=0) != y


class Cleaner(Sampler):
    """Removes suspect rows from the classes that `sampling_strategy` names, but never a whole class.

    After a fit, `removed_` holds the positions of the removed rows.
    """

    synthesises = False

    sampling_strategy: Any
    scale: bool

    def _plan(self, table: Table, labels: np.ndarray) -> Origin:
        may_go = cleaned_classes(self.sampling_strategy, self.classes_, labels)[labels]
        removed = np.zeros(len(table), dtype=bool)
        removed[self._suspects(search_space(table, self.scale), labels, may_go)] = True
        left = np.bincount(labels[~removed], minlength=len(self.classes_))
        for position in np.flatnonzero(left == 0):
            warn(
                f'{type(self).__name__} would remove every row of class "{self.classes_[position]}", '
                "so that class is left as it is."
            )
            removed[labels == position] = False
        self.removed_ = np.flatnonzero(removed)
        return Origin.copies(np.flatnonzero(~removed))

    def _suspects(self, space: Space, labels: np.ndarray, may_go: np.ndarray) -> np.ndarray:
        """The positions of the rows to remove, among those where (n_rows,) `may_go` is True."""
        raise NotImplementedError


class TomekLinks(Cleaner):
    """Remove the ends of Tomek links: pairs of rows of different classes that are each other's nearest.

    Parameters
    ----------
    sampling_strategy : the classes to clean: a name ("auto" is all but the smallest) or a list of labels.
    scale : as for `SMOTE`.

    After a fit, `links_` is (n_links, 2) the positions of each link's rows, the lower first.

    >>> TomekLinks().fit([[0], [1], [5], [6], [9]], ["a", "a", "a", "b", "b"]).links_
    array([[2, 3]])
    """

    def __init__(
        self, sampling_strategy: Any = "auto", scale: bool = True, categorical_features: Any = None
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.scale = scale
        self.categorical_features = categorical_features

    def _suspects(self, space: Space, labels: np.ndarray, may_go: np.ndarray) -> np.ndarray:
        # Every link has an end outside the largest class. So most rows need no search: only those ends,
        # and then the rivals that turn out to be nearest to one of them.
        nearest = np.full(len(space), -1)
        ends = np.flatnonzero(labels != self.counts_.argmax())
        others = nearest[ends] = nearest_neighbours(space, 1, ends)[:, 0]
        unsearched = np.unique(others[nearest[others] < 0])
        nearest[unsearched] = nearest_neighbours(space, 1, unsearched)[:, 0]
        linked = tomek_link(ends, labels[ends], labels[others], nearest[others])
        lower = np.unique(np.minimum(ends, others)[linked])
        self.links_ = np.column_stack([lower, nearest[lower]])
        return self.links_[may_go[self.links_]]


class EditedNearestNeighbours(Cleaner):
    """Remove the rows whose nearest neighbours disagree with their label.

    Parameters
    ----------
    sampling_strategy, scale : as for `TomekLinks`.
    n_neighbors : how many neighbours are asked.
    kind_sel : "all" keeps a row only if all of them agree. "mode" keeps it if its class wins their vote;
        a tie goes to the first class in sorted order.

    >>> X, y = [[0], [1], [5], [6], [9]], ["a", "a", "a", "b", "b"]
    >>> EditedNearestNeighbours(n_neighbors=1).fit(X, y).removed_
    array([2])
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        n_neighbors: int = 3,
        kind_sel: str = "all",
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.n_neighbors = n_neighbors
        self.kind_sel = kind_sel
        self.scale = scale
        self.categorical_features = categorical_features

    def _suspects(self, space: Space, labels: np.ndarray, may_go: np.ndarray) -> np.ndarray:
        kind = choice("kind_sel", self.kind_sel, ["all", "mode"])
        self.k_ = usable_neighbours("n_neighbors", self.n_neighbors, len(space))
        rows = np.flatnonzero(may_go)
        around = labels[nearest_neighbours(space, self.k_, rows).T]
        disputed = rival_count(around, labels[rows]) > 0
        rows, around = rows[disputed], around[:, disputed]
        if kind == "all":
            return rows
        small = np.min_scalar_type(self.k_)
        votes = np.array([np.sum(around == i, axis=0, dtype=small) for i in range(len(self.classes_))])
        return rows[outvoted(votes, labels[rows])]
