"""Rank columns by how much each, on its own, says about the class."""

from typing import Any

import numpy as np

from scratchforest.core.binning import NO_GAIN, binned_columns
from scratchforest.core.equations import equation
from scratchforest.core.information import entropy, information_gain
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table
from scratchforest.selection.selector import Selector


@equation("w = gain * n_known / N", source="Quinlan, gain with missing values", status="standard")
def gain_over_all_rows(gain: np.ndarray, n_known: np.ndarray, N: int) -> np.ndarray:
    """The `gain` among the rows where a column is known, discounted by the rows where it says nothing."""
    return gain * n_known / N


class InformationGain(Selector):
    """Weigh each column by its information gain in bits, and keep the best.

    Much faster than `ReliefF`, but blind to columns that matter only together, and partial to columns
    with many categories.

    Parameters
    ----------
    n_features_to_select, threshold, share : which columns to keep; see `Selector`.
    n_bins : equal-frequency bins for a numeric column.

    >>> InformationGain().fit([[0, 5], [0, 9], [1, 5], [1, 9]], list("aabb")).feature_importances_
    array([1., 0.])
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        threshold: float | None = None,
        share: float = 0.95,
        n_bins: int = 10,
        categorical_features: Any = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.threshold = threshold
        self.share = share
        self.n_bins = n_bins
        self.categorical_features = categorical_features

    def _weigh(self, table: Table, labels: np.ndarray) -> np.ndarray:
        n_bins = whole_number("n_bins", self.n_bins, low=2)
        weights = np.zeros(table.shape[1])
        for j, counts in binned_columns(table, labels, len(self.classes_), n_bins):
            weights[j] = gain_over_all_rows(_gain(counts), counts.sum(), len(labels))
        return np.where(weights > NO_GAIN, weights, 0.0)


def _gain(counts: np.ndarray) -> np.ndarray:
    """The gain of (n_bins, n_classes) counts."""
    sizes = counts.sum(axis=1)
    whole = entropy(counts.sum(axis=0) / sizes.sum())
    return information_gain(whole, sizes, entropy(counts.T / np.maximum(sizes, 1)))
