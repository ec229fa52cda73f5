"""`KMeans`: clusters of numeric, nominal and incomplete rows."""

from collections import deque
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from scratchforest.core.errors import InputError, warn
from scratchforest.core.estimator import Estimator, all_or_nothing, data_hash
from scratchforest.core.neighbours.space import Ranges, Space
from scratchforest.core.settings import choice, resolve_seed, whole_number
from scratchforest.core.table import Table
from scratchforest.sampling.lloyd import Pass, Points, inertia
from scratchforest.sampling.starts import given_starts, random_starts, spread_starts
from scratchforest.sampling.units import from_range, measuring_ranges

FARTHEST = 1e146  # in k-means' own units; the square of anything further out may overflow


class KMeans(Estimator):
    """Lloyd's k-means. It stops when a pass moves no row.

    Two different categories are 1 apart, and a centre takes its cluster's commonest. Gaps are skipped in
    means and distances. A tie goes to the lower centre, and an empty cluster keeps its centre.

    Parameters
    ----------
    n_clusters : lowered, with a warning, if there are not that many different rows to start from.
    max_iter : the most passes.
    init : "k-means++", "random" (different random rows), or (n_clusters, n_columns) starting centres.
    scale : True measures each numeric column as a share of its training range.

    Attributes
    ----------
    cluster_centers_, starts_ : (n_clusters, n_columns) the last and the first centres, in the columns' own
        units. A category is given by its position in `columns_`.
    labels_ : (n_rows,) the nearest centre of each training row.
    inertia_ : the sum of their squared distances, scaled if `scale`.
    n_iter_ : the passes made, counting the one that moved nothing.

    >>> model = KMeans(2, init=[[0], [1]]).fit([[0], [1], [8], [10]])
    >>> model.cluster_centers_.tolist(), model.labels_.tolist(), model.inertia_
    ([[0.5], [9.0]], [0, 0, 1, 1], 2.5)
    """

    role = "clusterer"

    def __init__(
        self,
        n_clusters: int = 8,
        max_iter: int = 300,
        init: Any = "k-means++",
        random_state: Any = None,
        scale: bool = False,
        categorical_features: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.init = init
        self.random_state = random_state
        self.scale = scale
        self.categorical_features = categorical_features

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the clusters. `y` is ignored."""
        found = len(self.cluster(self._learn_columns(X)).cluster_centers_)
        if found < self.n_clusters:
            warn(f"X has too few different rows for {self.n_clusters:,} clusters, so k-means made {found:,}.")
        return self

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        """(n_rows,) the cluster of each training row."""
        return self.fit(X).labels_

    def predict(self, X: Any) -> np.ndarray:
        """(n_rows,) the nearest centre of each row."""
        points = Points(self._measured(self._match_columns(X), "X"))
        return points.nearest(self.measured_centers_)

    def passes(self, X: Any) -> Iterator[Pass]:
        """Replay the fit on the training rows `X`. The centres are in the columns' own units."""
        points = Points(self._measured(self._match_columns(X), "X"))
        for labels, centres in points.passes(self.measured_starts_, self.n_iter_):
            yield Pass(labels, from_range(centres, *self.ranges_))

    def cluster(self, table: Table, ranges: Ranges | None = None) -> Self:
        """The work of `fit`, on checked rows. A sampler that clusters one class lends all rows' `ranges`."""
        max_iter = whole_number("max_iter", self.max_iter)
        self.columns_, self.seed_ = table.columns, resolve_seed(self.random_state)
        self.data_hash_ = data_hash(table.values)
        self.ranges_lent_ = ranges is not None
        self.ranges_ = ranges or measuring_ranges(table, self.scale)
        points = Points(Space(table, self.ranges_))
        self.measured_starts_ = self._starts(table, points)
        numbered = enumerate(points.passes(self.measured_starts_, max_iter), start=1)
        self.n_iter_, (labels, centres) = deque(numbered, maxlen=1)[0]
        # A run that was cut short has moved its centres since it last assigned the rows.
        self.labels_ = points.nearest(centres) if self.n_iter_ == max_iter else labels
        self.measured_centers_ = centres
        self.starts_ = from_range(self.measured_starts_, *self.ranges_)
        self.cluster_centers_ = from_range(centres, *self.ranges_)
        unit = 1.0 if self.scale else float(self.ranges_[1][table.nominal.argmin()])
        self.inertia_ = inertia(points.distances(centres, self.labels_)) * unit * unit
        return self

    def _starts(self, table: Table, points: Points) -> np.ndarray:
        n_clusters = whole_number("n_clusters", self.n_clusters)
        if not isinstance(self.init, str):
            given = self._measured(given_starts(self.init, table, n_clusters), "init")
            return points.filled(given.measured.values.copy())
        ways = {"k-means++": spread_starts, "random": random_starts}
        return ways[choice("init", self.init, ways)](points, n_clusters, np.random.default_rng(self.seed_))

    def _measured(self, table: Table, name: str) -> Space:
        space = Space(table, self.ranges_)
        with np.errstate(over="ignore"):
            too_far = np.abs(space.measured.values) > FARTHEST
        if too_far.any():
            row, column = np.argwhere(too_far)[0]
            raise InputError(
                f'Row {row} of {name}, column "{table.names[column]}": {table.values[row, column]:g} is so '
                "far from the training rows that no centre is nearer than another. Correct it, or use NaN."
            )
        return space
