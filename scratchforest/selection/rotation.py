"""A `features` part that shows each group of trees the data from another angle."""

import math
from typing import Any, Self

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.estimator import all_or_nothing
from scratchforest.core.scaling import column_ranges, scale_to_range
from scratchforest.core.segments import blocks
from scratchforest.core.settings import resolve_seed, whole_number
from scratchforest.core.table import Column, Table
from scratchforest.selection.encoding import VALUE, learn_encoding
from scratchforest.selection.random_features import RandomFeatures

ROWS_FOR_AXES = 200  # few, so that the same columns get other axes in another group
PRODUCTS = 2**16  # formed at once, so that they stay in cache
TERMS_NAMED = 3
DECIMALS = 11


@equation("z = (x - mu) / sigma", source="Standard score", status="standard")
def standard_score(x: np.ndarray, mu: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """How many standard deviations `x` lies above the mean. `x` is (..., n_columns)."""
    return (x - mu) / sigma


@equation("r = sum(a * z)", source="Projection on a principal axis, after Rotation Forest", status="standard")
def along_axis(a: np.ndarray, z: np.ndarray) -> np.ndarray:
    """How far the points `z` lie along the unit axes `a`. Both are (n_members, ...); the result is (...)."""
    return np.sum(a * z, axis=0)


class RotatedFeatures(RandomFeatures):
    """Adds slanted columns, which a tree can cut where the classes are not parted along any one column.

    The table is first made numeric and complete (see `Encoding`). For each group of trees, the standardised
    columns are dealt into hands, each hand is turned onto its principal axes, and the results stand beside
    the originals. No label is used, so out-of-bag scores stay valid.

    Parameters
    ----------
    group_size : how many trees share one rotation.
    hand_size : the most columns that are rotated together.

    Attributes
    ----------
    encoding_, low_, high_, mean_, deviation_ : the encoded columns; their range; the mean and the standard
        deviation of each once it is scaled to that range.
    members_, axes_ : (n_groups, n_members, n_encoded) the columns in each rotated one, and their factors.
    """

    def __init__(self, group_size: int = 10, hand_size: int = 10, random_state: Any = None) -> None:
        self.group_size = group_size
        self.hand_size = hand_size
        self.random_state = random_state

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the encoding and the scales. The labels are not looked at."""
        table = self._learn_columns(X)
        self.group_size_ = whole_number("group_size", self.group_size)
        self.seed_ = resolve_seed(self.random_state)
        self.encoding_ = learn_encoding(table)
        encoded = self.encoding_.apply(table)
        self.low_, self.high_ = column_ranges(encoded)
        scaled = scale_to_range(encoded, self.low_, self.high_)  # so that no square overflows
        self.mean_ = scaled.mean(axis=0)
        self.deviation_ = np.where(self.high_ > self.low_, scaled.std(axis=0), 1)
        self.kept_ = np.arange(2 * encoded.shape[1])
        return self

    def plan_groups(self, X: Table, n_trees: int) -> None:
        """Draw a rotation for each group of `n_trees` trees, from the training rows `X`."""
        rng = np.random.default_rng(self.seed_)
        rotations = [self._draw_rotation(X, rng) for _ in range(0, n_trees, self.group_size_)]
        self.members_, self.axes_ = (np.array(part) for part in zip(*rotations, strict=True))

    def view(self, X: Table, groups: range) -> Table:
        """The rows as some groups see them: (n_groups * n_rows, 2 * n_encoded), one group below another."""
        encoded = self.encoding_.apply(X)
        scores, width = self._standardised(encoded).T, encoded.shape[1]
        views = np.empty((len(groups), len(X), 2 * width))
        views[:, :, :width] = encoded
        for block in blocks(len(X), max(16, PRODUCTS // self.axes_[0].size)):
            some = np.ascontiguousarray(scores[:, block])
            for view, group in zip(views[:, block], groups, strict=True):
                members = some.take(self.members_[group], axis=0)
                rotated = along_axis(self.axes_[group, :, :, None], members)
                # Terms that cancel, as those of repeated columns do, must leave no rounding noise to cut.
                view[:, width:] = rotated.round(DECIMALS).T
        return Table(views.reshape(-1, 2 * width), [Column("")] * (2 * width), named=False)

    def view_columns(self, group: int) -> tuple[Column, ...]:
        """The names of a group's columns. A rotated one shows its largest terms: 0.71 z(a) - 0.70 z(b) ..."""
        names, sums = self.encoding_.names(self.columns_), []
        kinds = zip(names, self.encoding_.kind, strict=True)
        scores = [f"z({name})" if kind == VALUE else f"z{name}" for name, kind in kinds]
        for members, axis in zip(self.members_[group].T, self.axes_[group].T, strict=True):
            largest = np.argsort(-np.abs(axis), kind="stable")[: np.count_nonzero(axis)]
            terms = [
                f"{'-' if axis[i] < 0 else '+'} {abs(axis[i]):.2f} {scores[members[i]]}" for i in largest
            ]
            more = " ..." if len(terms) > TERMS_NAMED else ""
            sums.append(" ".join(terms[:TERMS_NAMED]).removeprefix("+ ") + more)
        return tuple(Column(name) for name in names + sums)

    def credit(self, groups: np.ndarray, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(n_members, n) the user's columns behind (n,) features of (n,) groups, and each one's share.

        An axis has length 1, so the squares of its factors sum to 1 and serve as the shares.
        """
        is_rotated, column = np.divmod(features, len(self.encoding_.source))
        members = np.where(is_rotated, self.members_[groups, :, column].T, column)
        shares = np.where(is_rotated, self.axes_[groups, :, column].T ** 2, np.eye(len(members), 1))
        return self.encoding_.source[members], shares

    def _standardised(self, encoded: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):  # a new row may lie unimaginably far outside the training range
            scaled = np.clip(scale_to_range(encoded, self.low_, self.high_), -1e100, 1e100)
        return standard_score(scaled, self.mean_, self.deviation_)

    def _draw_rotation(self, X: Table, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """(n_members, n_encoded) members and factors. A short last hand is padded with zeros."""
        rows = rng.choice(len(X), min(len(X), ROWS_FOR_AXES), replace=False)
        scores = self._standardised(self.encoding_.apply(X[rows]))
        width = scores.shape[1]
        size = math.ceil(width / math.ceil(width / whole_number("hand_size", self.hand_size)))
        hands = np.append(rng.permutation(width), np.full(-width % size, -1)).reshape(-1, size)
        centred = (scores - scores.mean(axis=0)).T[hands] * (hands >= 0)[:, :, None]
        scatter = np.einsum("hir,hjr->hij", centred, centred)
        scatter -= np.eye(size) * (hands < 0)[:, None]  # a padded axis then comes last, and is cut off
        axes = np.linalg.eigh(scatter).eigenvectors[:, :, ::-1] * (hands >= 0)[:, :, None]
        members = np.maximum(hands, 0).repeat(size, axis=0)
        axes = axes.transpose(0, 2, 1).reshape(-1, size)
        return members[:width].T.copy(), axes[:width].T.copy()
