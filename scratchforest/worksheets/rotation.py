"""The worksheets of `RandomFeatures` and `RotatedFeatures`."""

import numpy as np

from scratchforest.core.errors import counted
from scratchforest.core.scaling import scale_to_range
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table
from scratchforest.selection import RandomFeatures, RotatedFeatures
from scratchforest.selection.rotation import along_axis, standard_score
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import some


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
    names = features.encoding_.names(X.columns)
    encoded = features.encoding_.apply(X)
    sheet.note(
        "First the table is made numeric and complete: a gap takes its column's median, and 0/1 columns "
        f"mark the gaps and the common categories. That gives {counted(len(names), 'column')}: {some(names)}."
    )
    scaled = scale_to_range(encoded, encoded.min(axis=0), encoded.max(axis=0))
    mu = scaled.mean(axis=0)
    sigma = np.where(scaled.any(axis=0), scaled.std(axis=0), 1)
    sheet.verify("means", mu, features.mean_)
    sheet.verify("standard deviations", sigma, features.deviation_)
    if not hasattr(features, "axes_"):
        sheet.note("The rotations are drawn when a forest is fitted. Audit the forest to see one.")
        return
    lengths = (features.axes_**2).sum(axis=1)
    sheet.verify("length of each axis", np.ones(lengths.shape), lengths)
    tree = whole_number("tree", tree, 0, len(features.axes_) * features.group_size_ - 1)
    _write_projection(sheet, features, X, tree, whole_number("row", row, 0, len(X) - 1))


def _write_projection(sheet: Worksheet, features: RotatedFeatures, X: Table, tree: int, row: int) -> None:
    group = tree // features.group_size_
    names = features.encoding_.names(X.columns)
    used = features.axes_[group, :, 0] != 0
    members, axis = features.members_[group, used, 0], features.axes_[group, used, 0]
    each = [names[j] for j in members]
    x = features.encoding_.apply(X[row])[0, members]
    low, high = features.low_[members], features.high_[members]
    x = sheet.step(f"row {row}, scaled", scale_to_range, x=x, low=low, high=high, each=each, symbol="x")
    mu, sigma = features.mean_[members], features.deviation_[members]
    z = sheet.step(f"row {row}, standard score", standard_score, x=x, mu=mu, sigma=sigma, each=each)
    rotated = features.view(X[row], range(group, group + 1)).values[0, len(names) :]
    with sheet.headline():
        sheet.note(
            f"For every {counted(features.group_size_, 'tree')}, the standard scores z are dealt into "
            "hands, and each hand is turned onto its principal axes a. The results join the originals."
        )
        title = f"row {row} in the first rotated column of tree {tree}"
        sheet.step(title, along_axis, a=axis, z=z, terms=each, stored=rotated[0])
    sums = [column.name for column in features.view_columns(group)[len(names) :]]
    sheet.table(["rotated column", f"row {row}"], zip(sums, rotated, strict=True), most=6)
