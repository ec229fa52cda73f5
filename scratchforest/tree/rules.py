"""The rules of growth, which the textbook tree and the grower share."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from scratchforest.core.criterion import Criterion
from scratchforest.core.equations import equation
from scratchforest.core.segments import starts_of

EPSILON = 1e-6  # J48 takes weights and gains that differ by less than this as equal


class Rules(NamedTuple):
    """How a tree grows.

    A node's *size* is what `min_leaf` is compared with. In a forest it counts distinct rows, a row split by
    a gap counting as its fraction. With `c45` it is the node's weight, and C4.5's further rules hold:
    a larger least side in large nodes, thresholds that are values of the data, and J48's tolerance for ties.
    """

    criterion: Criterion
    min_leaf: int = 1
    max_depth: float = math.inf
    random_thresholds: bool = False
    c45: bool = False
    mdl: bool = False
    min_gap: float = 0.0
    n_classes: int = 2  # C4.5's K: the declared classes, whether or not any row has them

    @property
    def tolerance(self) -> float:
        """Gains closer than this are tied. In a forest it only has to absorb rounding."""
        return EPSILON if self.c45 else 1e-10

    @property
    def sizes_matter(self) -> bool:
        """Whether one whole row can be too little for a leaf."""
        return self.min_leaf > 1 or self.c45

    def may_split(self, counts: np.ndarray, size: np.ndarray, depth: int) -> np.ndarray:
        """Whether nodes with (n_classes, ...) `counts` are mixed, large and shallow enough to be searched."""
        mixed = counts.sum(axis=0) - counts.max(axis=0) >= EPSILON
        return mixed & (size >= 2 * self.min_leaf - EPSILON) & (depth < self.max_depth)


@equation(
    "b = B if B >= 0.1 * W_k / K else min(0.1 * W_k / K, 25)", source="Quinlan, C4.5", status="standard"
)
def least_side(W_k: np.ndarray, K: int, B: float) -> np.ndarray:
    """The weight that each side of a cut needs, given known weight `W_k`, `K` classes and leaves of `B`."""
    tenth = 0.1 * W_k / K
    return np.where(tenth - B < EPSILON, B, np.minimum(tenth, 25))


@equation("corrected = gain - log2(A) / W", source="Quinlan, C4.5 release 8", status="standard")
def mdl_correction(gain: np.ndarray, A: np.ndarray, W: np.ndarray) -> np.ndarray:
    """A numeric feature's gain, less the bits that say which of its `A` admissible cuts was used."""
    return gain - np.log2(A) / W


@equation("t = (1 - u) * low + u * high", source="A point between two values", status="standard")
def threshold_between(low: np.ndarray, high: np.ndarray, u: np.ndarray | float) -> np.ndarray:
    """The threshold a share `u` of the way from `low` to `high`. 1/2 gives the midpoint.

    Rounding can land on `high`, which would send it left too; `low` then serves.
    """
    t = (1 - u) * low + u * high
    return np.where((low <= t) & (t < high), t, low)


@equation("f_b = W_b / W_k", source="Quinlan, C4.5", status="standard")
def branch_fraction(W_b: np.ndarray, W_k: np.ndarray) -> np.ndarray:
    """The part of a row with a missing value that a branch gets: its share of the known weight."""
    return W_b / W_k


def typical_features(n_categories: np.ndarray, n_rows: int, rules: Rules) -> np.ndarray:
    """(n_features,) False for the nominal features that C4.5 leaves out of the average gain."""
    many = n_categories > max(0, 0.3 * n_rows - EPSILON)
    return ~many if rules.c45 and not many.all() else np.ones_like(many)


def first_best(values: Iterable[float], tolerance: float) -> int:
    """Scan from a best of 0, and take a value only if it clearly beats the best so far. -1 if none does.

    >>> first_best([0.2, 0.5, 0.5000001, 0.3], tolerance=1e-6)
    1
    """
    winner, best = -1, 0.0
    for position, value in enumerate(values):
        if value - best > tolerance:
            winner, best = position, value
    return winner


def first_best_of_each(
    values: np.ndarray, lengths: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """`first_best` in every segment: (n_segments,) positions in `values`, and whether there was a winner."""
    starts = starts_of(lengths)
    top = np.maximum.reduceat(values, starts)
    near = (values >= (top - 2 * tolerance).repeat(lengths)).nonzero()[0]
    winner, found = near.take(near.searchsorted(starts)), top > tolerance
    # The first value near the top wins, unless a chain of near-ties makes the whole scan matter.
    first = values[winner]
    for unsure in (found & ((top - first > tolerance / 2) | (first <= tolerance))).nonzero()[0]:
        start = starts[unsure]
        winner[unsure] = start + first_best(values[start : start + lengths[unsure]].tolist(), tolerance)
    return winner, found
