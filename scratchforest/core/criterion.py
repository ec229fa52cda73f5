"""What the grower needs to know about a split criterion."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Splits(NamedTuple):
    """The best split of each tried feature at each node. Every field is (n_tried, n_nodes)."""

    valid: np.ndarray  # whether the feature can split the node at all
    gain: np.ndarray  # the fall in impurity for each unit of the node's weight; 0 where not valid
    split_information: np.ndarray  # the entropy of the branch sizes, in bits
    typical: np.ndarray  # False for a nominal feature with so many values that C4.5 distrusts its gain


def plain_gain(splits: Splits) -> np.ndarray:
    """The merit of a feature is its gain."""
    return splits.gain


class Criterion(NamedTuple):
    """Two pure functions: `impurity` scores the cuts of a feature, and `merit` picks among the features.

    impurity : (n_classes, ...) class weights -> (...) the impurity of the whole branch, which is its weight
        times its impurity per row. An empty branch must give 0.
    merit : `Splits` -> (n_tried, n_nodes). The first valid feature with the highest positive merit wins.
    class_weights : (n_classes, n_nodes) a node's class weights -> factors, of the same shape, by which
        the classes are multiplied at that node before `impurity` sees them.
    concave : promises that `impurity` is concave. The best cut then lies where the class changes,
        and the grower scores no others.
    symmetric : promises that all classes are treated alike, so that the grower may leave out absent ones.

    >>> errors = Criterion(impurity=lambda counts: counts.sum(axis=0) - counts.max(axis=0))
    """

    impurity: Callable[[np.ndarray], np.ndarray]
    merit: Callable[[Splits], np.ndarray] = plain_gain
    class_weights: Callable[[np.ndarray], np.ndarray] | None = None
    concave: bool = False
    symmetric: bool = False

    def __repr__(self) -> str:
        return f"Criterion({getattr(self.impurity, '__name__', 'impurity')})"
