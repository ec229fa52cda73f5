"""How each over-sampler came to the parents of a new row: danger sets, quotas, clusters and neighbours."""

from collections.abc import Iterator

import numpy as np

from scratchforest.core.table import Table
from scratchforest.sampling.borderline import ADASYN, BorderlineSMOTE, in_danger, rival_count
from scratchforest.sampling.cluster_smote import ClusterSMOTE
from scratchforest.sampling.kmeans_smote import KMeansSMOTE, mean_distances, sparsity, usable_cluster
from scratchforest.sampling.quotas import fair_share
from scratchforest.sampling.smote import SMOTE
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.kmeans import write_centre, write_centres, write_passes
from scratchforest.worksheets.neighbourhoods import Neighbourhoods, class_numbers
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import counted, some


def write_cluster_choice(
    sheet: Worksheet, sampler: ClusterSMOTE, X: Table, y: np.ndarray, source: int
) -> None:
    """The clusters of the class of row `source`. Those of every class are checked."""
    first_centre = len(X)
    for name, kmeans in sampler.kmeans_.items():
        members, hidden = np.flatnonzero(y == name), Worksheet("")
        page = sheet if name == y[source] else hidden
        page.stage(f"The clusters of class {label(name)}")
        page.note("For the passes in full, audit the class's rows with its model in kmeans_.")
        write_passes(page, kmeans, X[members], most=4)
        write_centres(page, X, kmeans.cluster_centers_, "The last centres", np.bincount(kmeans.labels_))
        if source in members:
            cluster = kmeans.labels_[members.searchsorted(source)]
            page.finding(f"Row {source} is in cluster {cluster}.")
            if kmeans.n_iter_ < kmeans.max_iter:  # otherwise the centres lag a pass behind the clusters
                write_centre(page, X[members[kmeans.labels_ == cluster]], with_mode=False)
        sheet.verify_later(hidden.comparisons)
        new = sampler.origin_.take(sampler.origin_.synthetic & (y[sampler.origin_.source] == name))
        own = first_centre + kmeans.labels_[members.searchsorted(new.source)]
        sheet.verify(f"centres of the new rows of class {label(name)}", own, new.partner)
        first_centre += len(kmeans.cluster_centers_)


def write_neighbour_choice(sheet: Worksheet, sampler: SMOTE, around: Neighbourhoods, source: int) -> None:
    """Why row `source` may have new rows, and from which neighbours their partners are drawn."""
    if isinstance(sampler, BorderlineSMOTE | ADASYN):
        sheet.verify_later(lambda: _every_rival_count(sampler, around))
    if isinstance(sampler, KMeansSMOTE):
        _write_cluster_weights(sheet, sampler, around, source)
    sheet.verify_later(lambda: _every_partner(sampler, around))
    members = np.flatnonzero(around.labels == around.labels[source])
    if (
        len(members) == 1
        or sampler.counts_[around.labels[source]] == sampler.resampled_counts_[around.labels[source]]
    ):
        return
    if isinstance(sampler, BorderlineSMOTE):
        _write_danger(sheet, sampler, around, source, members)
    if isinstance(sampler, ADASYN):
        _write_quota(sheet, sampler, around, source, members)
    among = next((pool for pool in _pools(sampler, around, members) if source in pool), None)
    if among is not None:
        sheet.stage(f"The partners open to row {source}")
        around.write(sheet, source, sampler.k_, among, "A partner is one of these, drawn at random")


def _write_rivals(
    sheet: Worksheet, sampler: BorderlineSMOTE | ADASYN, around: Neighbourhoods, row: int
) -> int:
    near = around.write(sheet, row, sampler.m_, around.everyone, f"Its {sampler.m_} nearest of any class")
    sheet.note(f"A rival is a neighbour of another class.{class_numbers(sampler.classes_)}")
    arguments = {"y_nn": around.labels[near], "y": around.labels[row]}
    return int(sheet.step("rivals", rival_count, stored=sampler.n_rivals_[row], given=("y",), **arguments))


def _write_danger(
    sheet: Worksheet, sampler: BorderlineSMOTE, around: Neighbourhoods, row: int, members: np.ndarray
) -> None:
    sheet.stage(f"Is row {row} in danger?")
    sheet.step(
        "in danger", in_danger, rivals=_write_rivals(sheet, sampler, around, row), m=sampler.m_, given=("m",)
    )
    danger, n_noise = (
        np.intersect1d(sampler.danger_, members),
        np.sum(sampler.n_rivals_[members] == sampler.m_),
    )
    outcome = (
        f"New rows grow from those in danger: {some(danger)}." if danger.size else "So plain SMOTE is used."
    )
    with sheet.headline():
        sheet.finding(
            f"Rows of class {label(around.y[row])}: {len(members) - len(danger) - n_noise:,} safe, "
            f"{len(danger):,} in danger and {n_noise:,} noise. {outcome}"
        )
    if sampler.kind == "borderline-2" and danger.size:
        sheet.note("Partners come from every class. Towards a rival, the draw u is halved.")


def _write_quota(
    sheet: Worksheet, sampler: ADASYN, around: Neighbourhoods, row: int, members: np.ndarray
) -> None:
    sheet.stage(f"The quota of row {row}")
    rivals, total = _write_rivals(sheet, sampler, around, row), sampler.n_rivals_[members].sum()
    if total == 0:
        sheet.finding("No row of the class has a rival, so plain SMOTE is used.")
        return
    children = _children(sampler)
    sheet.note("G new rows are shared out by each row's rivals w, of which the class has W in all.")
    sheet.step("fair share", fair_share, G=children[members].sum(), w=rivals, W=total, given=("W",))
    sheet.finding(
        f"Shares are rounded down, and the largest remainders take the rest: it gets {children[row]:,}."
    )


def _write_cluster_weights(
    sheet: Worksheet, sampler: KMeansSMOTE, around: Neighbourhoods, source: int
) -> None:
    kmeans, children = sampler.kmeans_estimator_, _children(sampler)
    sheet.stage("The clusters of all rows")
    write_passes(sheet, kmeans, around.X, most=2)
    for position in np.flatnonzero((sampler.resampled_counts_ > sampler.counts_) & (sampler.counts_ > 1)):
        hidden, members = Worksheet(""), np.flatnonzero(around.labels == position)
        page = sheet if position == around.labels[source] else hidden
        sheet.verify_later(hidden.comparisons)
        clusters, sizes = np.unique(kmeans.labels_, return_counts=True)
        held, own = (
            np.bincount(kmeans.labels_[members], minlength=clusters[-1] + 1)[clusters],
            kmeans.labels_[source],
        )
        order = np.argsort(clusters != own, kind="stable")  # the source's own cluster is the one written out
        clusters, sizes, held = clusters[order], sizes[order], held[order]
        names = np.array([f"cluster {i}" for i in clusters])
        page.note(
            f"Class {label(sampler.classes_[position])} holds n of a cluster's N rows, a mean distance D apart."
        )
        t, weights = sampler.thresholds_[position], sampler.cluster_weights_[position, clusters]
        used = page.step("usable", usable_cluster, n=held, N=sizes, t=t, k=sampler.k_, each=names, shown=1)
        page.verify("weights of unusable clusters", np.zeros(np.sum(~used)), weights[~used])
        if not used.any():
            page.finding("No cluster is usable, so plain SMOTE is used.")
            continue
        groups = [members[kmeans.labels_[members] == i] for i in clusters[used]]
        D, shown = mean_distances(around.space, groups), {"each": names[used], "shown": 1}
        w = page.step(
            "sparsity",
            sparsity,
            D=D,
            D_max=D.max(),
            e=sampler.exponent_,
            n=held[used],
            stored=weights[used],
            **shown,
        )
        shares = page.step("fair share", fair_share, G=children[members].sum(), w=w, W=w.sum(), **shown)
        quotas = [children[rows].sum() for rows in groups]
        page.verify(
            "quotas within 1 of their shares", np.abs(quotas - shares) < 1, np.ones(len(w), dtype=bool)
        )


def _children(sampler: SMOTE) -> np.ndarray:
    """(n_rows,) how many new rows each row is the source of."""
    return np.bincount(sampler.origin_.source) - 1


def _pools(sampler: SMOTE, around: Neighbourhoods, members: np.ndarray) -> list[np.ndarray]:
    """The groups of rows within which the `members` of a class find their partners."""
    if isinstance(sampler, KMeansSMOTE):
        held = np.bincount(sampler.kmeans_estimator_.labels_[members], _children(sampler)[members])
        if sampler.cluster_weights_[around.labels[members[0]]].any():
            return [members[sampler.kmeans_estimator_.labels_[members] == i] for i in np.flatnonzero(held)]
    if (
        isinstance(sampler, BorderlineSMOTE)
        and sampler.kind == "borderline-2"
        and np.isin(sampler.danger_, members).any()
    ):
        return [around.everyone]
    return [members]


def _grown_classes(sampler: SMOTE, around: Neighbourhoods) -> list[np.ndarray]:
    sources = sampler.origin_.source[sampler.origin_.synthetic]
    return [np.flatnonzero(around.labels == position) for position in np.unique(around.labels[sources])]


def _every_partner(sampler: SMOTE, around: Neighbourhoods) -> Iterator[Comparison]:
    new = sampler.origin_.take(sampler.origin_.synthetic)
    for members in _grown_classes(sampler, around):
        for pool in _pools(sampler, around, members):
            source, partner, _ = new.take(np.isin(new.source, np.intersect1d(pool, members)))
            rows, place = np.unique(source, return_inverse=True)
            near, plainly = around.of_many(rows, min(sampler.k_, len(pool) - 1), pool)
            yield from plainly
            allowed = (near[place] == partner[:, None]).any(axis=1)
            yield Comparison("partners that are near neighbours", np.where(allowed, partner, -1), partner)


def _every_rival_count(sampler: BorderlineSMOTE | ADASYN, around: Neighbourhoods) -> Iterator[Comparison]:
    for members in _grown_classes(sampler, around):
        near, plainly = around.of_many(members, sampler.m_, around.everyone)
        yield from plainly
        rivals, children = (
            rival_count(around.labels[near.T], around.labels[members]),
            _children(sampler)[members],
        )
        yield Comparison("n_rivals_", rivals, sampler.n_rivals_[members])
        if isinstance(sampler, ADASYN) and rivals.any():
            shares = fair_share(children.sum(), rivals, rivals.sum())
            yield Comparison("quotas", np.clip(children, np.floor(shares), np.ceil(shares)), children)
        elif isinstance(sampler, BorderlineSMOTE) and (danger := in_danger(rivals, sampler.m_)).any():
            yield Comparison("new rows from rows in danger", children * danger, children)
