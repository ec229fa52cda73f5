"""k-means SMOTE: cluster all the rows, and run SMOTE inside the clusters that a small class dominates."""

import math
from numbers import Integral
from typing import Any

import numpy as np

from scratchforest.core.distance import squared_euclidean
from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError, warn
from scratchforest.core.estimator import seeded_clone
from scratchforest.core.neighbours import Space
from scratchforest.core.settings import real_number
from scratchforest.core.table import Table
from scratchforest.sampling.kmeans import KMeans
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.quotas import whole_quotas
from scratchforest.sampling.smote import SMOTE, pair_up
from scratchforest.sampling.units import measuring_ranges

MOST_COMPARED = 200  # rows of a cluster whose distances are averaged; all pairs would take quadratic time


@equation("usable = (n / N >= t) * (n > k)", source="k-means SMOTE in imbalanced-learn", status="standard")
def usable_cluster(n: np.ndarray, N: np.ndarray, t: float, k: int) -> np.ndarray:
    """Whether a class's `n` rows are a share `t` of a cluster's `N`, and enough for `k` neighbours."""
    return (n / N >= t) & (n > k)


@equation("w = (D / D_max) ** e / n", source="Douzas et al., k-means SMOTE", status="standard")
def sparsity(D: np.ndarray, D_max: float, e: float, n: np.ndarray) -> np.ndarray:
    """The room for each of a class's `n` rows in a cluster, where their mean distance apart is `D`.

    Dividing by the largest `D` changes no cluster's share, and keeps the power from overflowing.
    """
    return (D / D_max) ** e / n


class KMeansSMOTE(SMOTE):
    """SMOTE inside the clusters that a class dominates, with more new rows for the sparser clusters.

    If a class has no usable cluster, plain SMOTE is used, with a warning. This is not `ClusterSMOTE`.

    Parameters
    ----------
    sampling_strategy, k_neighbors, scale : as for `SMOTE`.
    kmeans_estimator : a number of clusters or a `KMeans`, which takes this `scale`. None is 8 clusters.
    cluster_balance_threshold : the least share of a cluster that a class must hold. "auto" is half of the
        class's share of all the new rows, so 1/2 with two classes.
    density_exponent : the power of the mean distance in a cluster's weight. "auto" is the number of columns.

    Attributes
    ----------
    kmeans_estimator_ : the fitted `KMeans`.
    cluster_weights_ : (n_classes, n_clusters) each cluster's weight for each class; 0 if it was not used.
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 2,
        kmeans_estimator: int | KMeans | None = None,
        cluster_balance_threshold: float | str = "auto",
        density_exponent: float | str = "auto",
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        super().__init__(sampling_strategy, random_state, k_neighbors, scale, categorical_features)
        self.kmeans_estimator = kmeans_estimator
        self.cluster_balance_threshold = cluster_balance_threshold
        self.density_exponent = density_exponent

    def _add(
        self, table: Table, labels: np.ndarray, growing: dict[int, int], rng: np.random.Generator
    ) -> list[Origin]:
        self.thresholds_ = np.zeros(len(self.classes_))
        self.exponent_ = self._setting("density_exponent", table.shape[1], high=np.inf)
        self.kmeans_estimator_ = self._new_kmeans(int(rng.integers(2**32))).cluster(table)
        several = len(self.kmeans_estimator_.cluster_centers_) > 1  # a single cluster is never turned down
        for position, n_new in growing.items():
            auto = n_new / sum(growing.values()) / 2
            self.thresholds_[position] = self._setting("cluster_balance_threshold", auto, high=1) * several
        self.cluster_weights_ = np.zeros((len(self.classes_), len(self.kmeans_estimator_.cluster_centers_)))
        return super()._add(table, labels, growing, rng)

    def _new_kmeans(self, seed: int) -> KMeans:
        given = KMeans() if self.kmeans_estimator is None else self.kmeans_estimator
        given = KMeans(int(given)) if isinstance(given, Integral) else given
        if not isinstance(given, KMeans):
            raise InputError(f"kmeans_estimator must be a number or scratchforest's KMeans, not {given!r}.")
        return seeded_clone(given, seed).set_params(scale=self.scale)

    def _grow(
        self, space: Space, labels: np.ndarray, members: np.ndarray, n_new: int, rng: np.random.Generator
    ) -> Origin:
        position, clusters = labels[members[0]], self.kmeans_estimator_.labels_
        sizes = np.bincount(clusters)
        held = np.bincount(clusters[members], minlength=len(sizes))
        usable = np.flatnonzero(
            usable_cluster(held, np.maximum(sizes, 1), self.thresholds_[position], self.k_)
        )
        if not usable.size:
            warn(
                f'No cluster has enough rows of class "{self.classes_[position]}", so plain SMOTE is used. '
                "Try more clusters (kmeans_estimator) or a lower cluster_balance_threshold."
            )
            return super()._grow(space, labels, members, n_new, rng)
        groups = [members[clusters[members] == cluster] for cluster in usable]
        weights = self.cluster_weights_[position, usable] = self._weigh(space, groups)
        quotas = zip(groups, whole_quotas(n_new, weights, rng), strict=True)
        return Origin.joined(
            [pair_up(space, rng.choice(rows, n), rows, self.k_, rng) for rows, n in quotas if n]
        )

    def _weigh(self, space: Space, groups: list[np.ndarray]) -> np.ndarray:
        """(n_groups,) the sparsity of each group of rows."""
        shrunk = Space(space.measured, measuring_ranges(space.measured, scale=False))
        spreads = mean_distances(shrunk.measured, groups)
        return sparsity(spreads, spreads.max(), self.exponent_, np.array([len(rows) for rows in groups]))

    def _setting(self, name: str, auto: float, high: float) -> float:
        value = getattr(self, name)
        return auto if value == "auto" else real_number(f'{name}, unless "auto",', value, 0, high)


def mean_distances(space: Table, groups: list[np.ndarray]) -> np.ndarray:
    """(n_groups,) the mean distance between two rows of each group. A large group is thinned evenly.

    If every group is a mere point they all get 1, and only their sizes tell them apart.
    """
    means, n_categories = [], space.n_categories
    for rows in groups:
        points = np.ascontiguousarray(space.values[rows[:: math.ceil(len(rows) / MOST_COMPARED)]].T)
        onward = [
            squared_euclidean(points[:, [i]], points[:, i + 1 :], n_categories)
            for i in range(points.shape[1] - 1)
        ]
        distances = np.sqrt(np.concatenate(onward))
        comparable = distances[np.isfinite(distances)]  # two rows may have no known column in common
        means.append(comparable.mean() if comparable.size else 0.0)
    return np.array(means) if any(means) else np.ones(len(means))
