"""The clusters inside `ClusterSMOTE` and `KMeansSMOTE`. One class is shown, and every class is checked."""

import numpy as np

from scratchforest.core.table import Table
from scratchforest.sampling.cluster_smote import ClusterSMOTE
from scratchforest.sampling.kmeans import KMeans
from scratchforest.sampling.kmeans_smote import KMeansSMOTE, mean_distances, sparsity, usable_cluster
from scratchforest.sampling.quotas import fair_share
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.kmeans import write_centre, write_centres, write_passes
from scratchforest.worksheets.neighbourhoods import Neighbourhoods
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.synthetic import children_of, mixed_classes


def write_class_clusters(sheet: Worksheet, sampler: ClusterSMOTE, X: Table, y: np.ndarray, row: int) -> None:
    """The k-means of the class of `row`, and the centre of its cluster."""
    first_centre, new = len(X), sampler.origin_.take(sampler.origin_.synthetic)
    for name, kmeans in sampler.kmeans_.items():
        members = np.flatnonzero(y == name)
        page = sheet if name == y[row] else sheet.aside()
        page.stage(f"The clusters of class {label(name)}")
        page.note("For the passes in full, audit the class's rows with its model in kmeans_.")
        write_passes(page, kmeans, X[members], most=4)
        write_centres(page, X, kmeans.cluster_centers_, "The last centres", np.bincount(kmeans.labels_))
        if page is sheet:
            _write_own_centre(sheet, kmeans, X[members], row, kmeans.labels_[members.searchsorted(row)])
        source, partner, _ = new.take(y[new.source] == name)
        own_centres = first_centre + kmeans.labels_[members.searchsorted(source)]
        sheet.verify(f"centres of the new rows of class {label(name)}", own_centres, partner)
        first_centre += len(kmeans.cluster_centers_)


def write_cluster_weights(sheet: Worksheet, sampler: KMeansSMOTE, around: Neighbourhoods, row: int) -> None:
    """Which clusters the class of `row` may grow in, and by how much."""
    sheet.stage("The clusters of all rows")
    write_passes(sheet, sampler.kmeans_estimator_, around.X, most=2)
    cluster_of = sampler.kmeans_estimator_.labels_
    # Only the first cluster is written out, so the row's own goes first.
    clusters = np.array(sorted(np.unique(cluster_of), key=lambda cluster: cluster != cluster_of[row]))
    sizes = np.bincount(cluster_of)[clusters]
    for position in mixed_classes(sampler):
        page = sheet if position == around.labels[row] else sheet.aside()
        name = label(sampler.classes_[position])
        page.note(f"Class {name} holds n of a cluster's N rows, a mean distance D apart.")
        held = np.bincount(cluster_of[around.members(position)], minlength=clusters.max() + 1)[clusters]
        t, k = sampler.thresholds_[position], sampler.k_
        used = page.step("usable", usable_cluster, n=held, N=sizes, t=t, k=k, each=_names(clusters), shown=1)
        unused = sampler.cluster_weights_[position, clusters[~used]]
        page.verify("weights of unusable clusters", np.zeros_like(unused), unused)
        if used.any():
            _write_shares(page, sampler, around, position, clusters[used])
        else:
            page.finding("No cluster is usable, so plain SMOTE is used.")


def _write_own_centre(sheet: Worksheet, kmeans: KMeans, members: Table, row: int, cluster: int) -> None:
    sheet.finding(f"Row {row} is in cluster {cluster}.")
    if kmeans.n_iter_ < kmeans.max_iter:  # otherwise the centres lag a pass behind the clusters
        write_centre(sheet, members[kmeans.labels_ == cluster], with_mode=False)


def _write_shares(
    sheet: Worksheet, sampler: KMeansSMOTE, around: Neighbourhoods, position: int, clusters: np.ndarray
) -> None:
    members = around.members(position)
    children = children_of(sampler)
    each = _names(clusters)
    groups = [members[sampler.kmeans_estimator_.labels_[members] == cluster] for cluster in clusters]
    D = mean_distances(around.scaled, groups)
    stored = sampler.cluster_weights_[position, clusters]
    arguments = {"D": D, "D_max": D.max(), "e": sampler.exponent_, "n": list(map(len, groups))}
    w = sheet.step("sparsity", sparsity, stored=stored, each=each, shown=1, **arguments)
    shares = sheet.step(
        "fair share", fair_share, G=children[members].sum(), w=w, W=w.sum(), each=each, shown=1
    )
    quotas = np.array([children[rows].sum() for rows in groups])
    sheet.verify("quotas of the clusters", np.clip(quotas, np.floor(shares), np.ceil(shares)), quotas)


def _names(clusters: np.ndarray) -> list[str]:
    return [f"cluster {cluster}" for cluster in clusters]
