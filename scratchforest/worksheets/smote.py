"""How SMOTE and its variants came to the two parents of a new row."""

from collections.abc import Iterator

import numpy as np

from scratchforest.sampling import ADASYN, SMOTE, BorderlineSMOTE, KMeansSMOTE
from scratchforest.worksheets.clusters import write_cluster_weights
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.danger import every_rival_count, write_danger, write_quota
from scratchforest.worksheets.neighbourhoods import Neighbourhoods
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.synthetic import children_of, mixed_classes


def write_parents(sheet: Worksheet, sampler: SMOTE, around: Neighbourhoods, row: int) -> None:
    """Why input `row` may be the source of new rows, and from which neighbours their partners are drawn."""
    if isinstance(sampler, BorderlineSMOTE | ADASYN):
        sheet.verify_later(lambda: every_rival_count(sampler, around))
    if isinstance(sampler, KMeansSMOTE):
        write_cluster_weights(sheet, sampler, around, row)
    sheet.verify_later(lambda: _every_partner(sampler, around))
    if around.labels[row] not in mixed_classes(sampler):
        return
    if isinstance(sampler, BorderlineSMOTE):
        write_danger(sheet, sampler, around, row)
    if isinstance(sampler, ADASYN):
        write_quota(sheet, sampler, around, row)
    for pool in _pools(sampler, around, around.labels[row]):
        if row in pool:
            sheet.stage(f"The partners open to row {row}")
            around.write(
                sheet, row, min(sampler.k_, len(pool) - 1), pool, "A partner is one of these, at random"
            )


def _pools(sampler: SMOTE, around: Neighbourhoods, position: int) -> list[np.ndarray]:
    """The groups of rows within which the class at `position` finds its partners."""
    members = around.members(position)
    if isinstance(sampler, KMeansSMOTE) and sampler.cluster_weights_[position].any():
        clusters = sampler.kmeans_estimator_.labels_[members]
        return [members[clusters == one] for one in np.unique(clusters[children_of(sampler)[members] > 0])]
    if isinstance(sampler, BorderlineSMOTE) and np.isin(sampler.danger_, members).any():
        return [around.everyone if sampler.kind == "borderline-2" else members]
    return [members]


def _every_partner(sampler: SMOTE, around: Neighbourhoods) -> Iterator[Comparison]:
    new = sampler.origin_.take(sampler.origin_.synthetic)
    for position in mixed_classes(sampler):
        for pool in _pools(sampler, around, position):
            source, partner, _ = new.take(np.isin(new.source, pool) & (around.labels[new.source] == position))
            rows, place = np.unique(source, return_inverse=True)
            near = around.search(rows, min(sampler.k_, len(pool) - 1), pool)
            yield from around.confirm(rows, near, pool)
            allowed = (near[place] == partner[:, None]).any(axis=1)
            yield Comparison("partners that are near neighbours", np.where(allowed, partner, -1), partner)
