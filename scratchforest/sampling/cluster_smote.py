"""Wang and Liu's cluster-centre SMOTE: new rows on the lines from a cluster's centre to its members."""

from typing import Any

import numpy as np

from scratchforest.core.errors import warn
from scratchforest.core.neighbours.space import Ranges
from scratchforest.core.table import Table
from scratchforest.sampling.base import OverSampler
from scratchforest.sampling.interpolation import rows_from_centres
from scratchforest.sampling.kmeans import KMeans
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.smote import copies_of_only_row
from scratchforest.sampling.units import measuring_ranges


class ClusterSMOTE(OverSampler):
    """Cluster each small class, and put each new row between a random member and that member's centre.

    The paper states the line, the 5 random starts and the 50 passes. The rest is our reconstruction: members
    are drawn uniformly, so clusters grow in proportion to their size (equal quotas would multiply outliers),
    and a new row has its member's categories and gaps. This is not `KMeansSMOTE`.

    Parameters
    ----------
    sampling_strategy, scale : as for `SMOTE`.
    n_clusters, max_iter, init : as for `KMeans`, which runs on each class that is to grow.

    Attributes
    ----------
    cluster_centers_ : (n_centres, n_columns) the centres of those classes in turn, in the columns' own units.
        A new row's `origin_.partner` is n_rows plus the position of its centre here, and its `origin_.u`
        is measured from the centre.
    kmeans_ : the `KMeans` of each of those classes, by label.
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        n_clusters: int = 5,
        max_iter: int = 50,
        init: Any = "random",
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.init = init
        self.scale = scale
        self.categorical_features = categorical_features

    def make_rows(self, table: Table, origin: Origin) -> np.ndarray:
        return rows_from_centres(table, self.cluster_centers_, origin)

    def _add(
        self, table: Table, labels: np.ndarray, growing: dict[int, int], rng: np.random.Generator
    ) -> list[Origin]:
        ranges, added = measuring_ranges(table, self.scale), []
        self.cluster_centers_ = np.empty((0, table.shape[1]))
        self.kmeans_: dict[Any, KMeans] = {}
        for position, n_new in growing.items():
            members = np.flatnonzero(labels == position)
            label = self.classes_[position].item()
            if len(members) == 1:
                added.append(copies_of_only_row(members, n_new, label))
                continue
            first_centre = len(table) + len(self.cluster_centers_)
            clusters = self._cluster(table[members], label, ranges, int(rng.integers(2**32)))
            drawn = rng.integers(len(members), size=n_new)
            added.append(Origin(members[drawn], first_centre + clusters[drawn], rng.random(n_new)))
        return added

    def _cluster(self, rows: Table, label: Any, ranges: Ranges, seed: int) -> np.ndarray:
        """Run k-means on one class and keep its centres. Returns (n_members,) the cluster of each row."""
        kmeans = KMeans(self.n_clusters, self.max_iter, self.init, seed, self.scale).cluster(rows, ranges)
        centres, varied = kmeans.cluster_centers_.copy(), False
        for cluster in np.unique(kmeans.labels_):
            # Rounding must not move a centre off a value that all its members share: a tree would
            # recognise the new rows by their last digit.
            members = rows.values[kmeans.labels_ == cluster]
            low, high = np.fmin.reduce(members), np.fmax.reduce(members)  # NaN limits nothing below
            centres[cluster] = np.fmin(np.fmax(centres[cluster], low), high)
            varied |= bool((low < high).any())
        if not varied:
            warn(
                f'Each cluster of class "{label}" holds just one different row, so the new rows are copies. '
                "Lower n_clusters, or use SMOTE."
            )
        self.kmeans_[label] = kmeans
        self.cluster_centers_ = np.vstack([self.cluster_centers_, centres])
        return kmeans.labels_
