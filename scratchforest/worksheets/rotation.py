"""The worksheets of `RandomFeatures` and `RotatedFeatures`."""

import numpy as np

from scratchforest.core.scaling import scale_to_range
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table
from scratchforest.selection import RandomFeatures, RotatedFeatures
from scratchforest.selection.rotation import along_axis, standard_score
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import counted, some


def write_random_features(sheet: Worksheet, features: RandomFeatures, X: Table, y: np.ndarray | None) -> None:
    """Which columns the nodes draw from."""
    sheet.note(f"Each node draws afresh from {counted(len(features.kept_), 'column')}, all equally likely.")
    if dropped := [name for j, name in enumerate(X.names) if j not in features.kept_]:
        sheet.note(
            f"Left out, because they differ in every row and could only be memorised: {some(dropped)}."
        )


def write_rotation(
    sheet: Worksheet,
    features: RotatedFeatures,
    X: Table,
    y: np.ndarray | None,
    *,
    tree: int = 0,
    row: int = 0,
) -> None:
    """How one row gets its value in one of the rotated columns that a tree sees."""
    names, encoded = features.encoding_.names(X.columns), features.encoding_.apply(X)
    sheet.note(
        "First the table is made numeric and complete: a gap takes its column's median, and 0/1 columns "
        f"mark the gaps and the common categories. That gives {counted(len(names), 'column')}: {some(names)}."
    )
    scaled = scale_to_range(encoded, encoded.min(axis=0), encoded.max(axis=0))
    mu, sigma = scaled.mean(axis=0), np.where(scaled.any(axis=0), scaled.std(axis=0), 1)
    sheet.verify("means", mu, features.mean_)
    sheet.verify("standard deviations", sigma, features.deviation_)
    if not hasattr(features, "axes_"):
        sheet.note("The rotations are drawn when a forest is fitted. Audit the forest to see one.")
        return
    group = (
        whole_number("tree", tree, 0, len(features.axes_) * features.group_size_ - 1) // features.group_size_
    )
    row, used = whole_number("row", row, 0, len(X) - 1), features.axes_[group, :, 0] != 0
    members, axis = features.members_[group, used, 0], features.axes_[group, used, 0]
    each, ranges = (
        [names[j] for j in members],
        {"low": features.low_[members], "high": features.high_[members]},
    )
    x = sheet.step(
        f"row {row}, scaled", scale_to_range, x=encoded[row, members], each=each, symbol="x", **ranges
    )
    z = sheet.step(
        f"row {row}, standard score", standard_score, x=x, mu=mu[members], sigma=sigma[members], each=each
    )
    view = features.view(X[row], range(group, group + 1))
    with sheet.headline():
        sheet.note(
            f"For every {counted(features.group_size_, 'tree')}, the standard scores z are dealt into "
            "triples, and each triple is turned onto its principal axes a. The results join the originals."
        )
        title = f"row {row} in the first rotated column of tree {tree}"
        sheet.step(title, along_axis, a=axis, z=z, terms=each, stored=view.values[0, len(names)])
    rotated = features.view_columns(group)[len(names) :]
    sheet.table(
        ["rotated column", f"row {row}"],
        zip((one.name for one in rotated), view.values[0, len(names) :], strict=True),
        most=6,
    )
    sheet.verify(
        "length of each axis", np.ones((len(features.axes_), len(names))), (features.axes_**2).sum(axis=1)
    )
