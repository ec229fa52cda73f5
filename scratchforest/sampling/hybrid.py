"""Wang and Liu's hybrid sampling: the classes meet part way, the large cut down and the small grown."""

from typing import Any

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.settings import real_number
from scratchforest.core.table import Table
from scratchforest.sampling.base import OverSampler, Sampler
from scratchforest.sampling.cluster_smote import ClusterSMOTE
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.random_rows import kept_rows


@equation("P_mix = N_maj - N_min", source="Wang and Liu, eq. 4", status="reconstructed")
def class_gap(N_maj: int, N_min: int) -> int:
    """Rows to remove and to add, in all. The paper says that the result is balanced, which forces this."""
    return N_maj - N_min


@equation("P_M = floor(alpha * P_mix + 0.5)", source="Wang and Liu, eq. 4", status="reconstructed")
def rows_removed(alpha: float, P_mix: int) -> int:
    """The share `alpha` of the gap, closed by removing majority rows. Rounding half up is our choice."""
    return int(np.floor(alpha * P_mix + 0.5))


@equation("P_N = P_mix - P_M", source="Wang and Liu, eq. 4", status="reconstructed")
def rows_added(P_mix: int, P_M: int) -> int:
    """The rest of the gap, closed by new minority rows: (1 - alpha) * P_mix, rounded so that none is lost."""
    return P_mix - P_M


class HybridSampler(Sampler):
    """Balance the classes by removing majority rows at random and synthesising minority rows.

    With more than two classes, the largest and the smallest settle the size to which all are brought.

    Parameters
    ----------
    alpha : the share of the gap that is closed by removal. 0 only adds rows, and 1 only removes them.
    over_sampler : what makes the new rows; `ClusterSMOTE()` if None. Its own `sampling_strategy` is
        replaced. It sees every training row, the removed ones too.
    scale : False makes the over-sampler measure distances in the columns' own units.

    After a fit, `over_sampler_` is the fitted over-sampler.

    >>> X, y = np.arange(14.0).reshape(14, 1), [0] * 11 + [1] * 3
    >>> from scratchforest.sampling import RandomOverSampler
    >>> HybridSampler(0.25, RandomOverSampler()).fit(X, y).resampled_counts_
    array([9, 9])
    """

    def __init__(
        self,
        alpha: float = 0.5,
        over_sampler: OverSampler | None = None,
        random_state: Any = None,
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        self.alpha = alpha
        self.over_sampler = over_sampler
        self.random_state = random_state
        self.scale = scale
        self.categorical_features = categorical_features

    def _plan(self, table: Table, labels: np.ndarray) -> Origin:
        gap = class_gap(int(self.counts_.max()), int(self.counts_.min()))
        size = self.counts_.min() + rows_added(gap, rows_removed(real_number("alpha", self.alpha, 0, 1), gap))

        self.over_sampler_ = self._new_part("over_sampler", ClusterSMOTE(), OverSampler, ["scale"])
        small = self.classes_[self.counts_ < size].tolist()
        self.over_sampler_.sampling_strategy = dict.fromkeys(small, int(size))
        added = self.over_sampler_._fit(table, labels).take(slice(len(table), None))

        # The over-sampler may share this seed, so the removals draw from a stream of their own.
        rng = np.random.default_rng([self.seed_, 1])
        return Origin.joined([Origin.copies(kept_rows(labels, np.full_like(self.counts_, size), rng)), added])

    def make_rows(self, table: Table, origin: Origin) -> np.ndarray:
        return self.over_sampler_.make_rows(table, origin)
