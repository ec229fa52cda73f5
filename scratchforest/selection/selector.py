"""What every feature selector shares: from one weight a column to the columns that are kept."""

from typing import Any, Self

import numpy as np

from scratchforest.core.containers import rows_like
from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError, listing, warn
from scratchforest.core.estimator import Estimator, all_or_nothing
from scratchforest.core.settings import flag, real_number, whole_number
from scratchforest.core.table import Table

ROUNDING = 1e-12  # exactly 95% is enough, even if rounding has made it 0.9499999999999999


@equation("held = W_kept / W_positive", source="Wang and Liu, removal of features", status="reconstructed")
def weight_held(W_kept: np.ndarray, W_positive: np.ndarray) -> np.ndarray:
    """The share of all positive weight that the best columns hold together. Any shape.

    The paper drops useless features, but our copy does not say which those are. We keep the best
    until they hold 95%: the sign of a weight alone drops next to nothing.
    """
    return W_kept / W_positive


def best_first(weights: np.ndarray) -> np.ndarray:
    """(n_columns,) positions by falling weight. Of equal weights, the earlier column comes first.

    >>> best_first(np.array([0.3, 0.1 + 0.2, 0.4]))
    array([2, 0, 1])
    """
    order = np.argsort(-weights)
    # Weights that are equal on paper can differ in their last digits.
    falls = -np.diff(weights[order], prepend=np.inf) > ROUNDING * np.abs(weights).max()
    return order[np.lexsort([order, falls.cumsum()])]


def check_share(share: Any) -> float:
    """The setting `share` as a float above 0 and at most 1."""
    if real_number("share", share, 0, 1) == 0:
        raise InputError("share must be above 0: it is how much of the weight to keep, such as 0.95.")
    return float(share)


def holding_share(weights: np.ndarray, share: float) -> np.ndarray:
    """(n_kept,) the fewest columns, best first, that hold `share` of the positive weight.

    >>> holding_share(np.array([0.3, -0.2, 0.68, 0.02]), 0.95)
    array([2, 0])
    """
    order = best_first(weights)
    positive = order[weights[order] > 0]
    if len(positive) == 0:
        warn("No column has a positive weight, so none stands out as useful. All of them are kept.")
        return order
    if share == 1:
        return positive
    running = np.cumsum(weights[positive])
    enough = weight_held(running, running[-1]) >= share - ROUNDING
    return positive[: np.argmax(enough) + 1]


class Selector(Estimator):
    """Weighs the columns and keeps the best. A subclass stores the settings and writes `_weigh`.

    Settings
    --------
    n_features_to_select : keep at most this many columns.
    threshold : keep only columns whose weight is above this.
    share : if neither of those is given, keep the fewest columns with this share of the positive weight.
    recursive : weigh the survivors again, until nothing more is dropped.

    Attributes
    ----------
    feature_importances_ : (n_columns,) each column's weight, in the last pass that it took part in.
    pass_weights_ : (n_passes, n_columns) the weights of every pass; NaN once a column has been dropped.
    kept_ : (n_kept,) positions of the kept columns, best first.
    """

    role = "transformer"
    n_features_to_select: int | None = None
    threshold: float | None = None
    share: float = 0.95
    recursive: bool = False

    def _weigh(self, table: Table, labels: np.ndarray) -> np.ndarray:
        """(n_columns,) how useful each column of `table` is for telling the `labels` apart."""
        raise NotImplementedError

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Weigh the columns of `X`, and settle which to keep."""
        table, labels = self._learn_data(X, y)
        self._prepare()
        self.feature_importances_ = np.zeros(table.shape[1])
        columns, passes = np.arange(table.shape[1]), []
        while True:
            weights = self._weigh(table, labels)
            self.feature_importances_[columns] = weights
            passes.append(np.full(self.n_features_in_, np.nan))
            passes[-1][columns] = weights
            survivors = self.survivors(weights)
            if not self.recursive or len(survivors) == len(columns):
                break
            table, columns = table[:, np.sort(survivors)], columns[np.sort(survivors)]
        self.pass_weights_, self.kept_ = np.array(passes), columns[survivors]
        return self

    def survivors(self, weights: np.ndarray) -> np.ndarray:
        """(n_kept,) the positions among one pass's `weights` that these settings keep, best first."""
        if self.n_features_to_select is None and self.threshold is None:
            return holding_share(weights, self.share)
        order = best_first(weights)
        n_kept = len(order) if self.threshold is None else int(np.sum(weights > self.threshold))
        if n_kept == 0:
            warn(
                f"No weight is above threshold={self.threshold}; the greatest is {weights.max():.3g}. "
                "Only that column is kept."
            )
        if self.n_features_to_select is not None:
            # A recursion drops half of the surplus in each pass, so that the rest are weighed again.
            reprieved = max(0, len(order) - self.n_features_to_select) // 2 if self.recursive else 0
            n_kept = min(n_kept, self.n_features_to_select + reprieved)
        return order[: max(1, n_kept)]

    def get_support(self, indices: bool = False) -> np.ndarray:
        """(n_columns,) True for each kept column; with `indices`, their (n_kept,) positions, ascending."""
        self._check_fitted()
        return np.sort(self.kept_) if indices else np.isin(np.arange(self.n_features_in_), self.kept_)

    def transform(self, X: Any) -> Any:
        """The kept columns of `X` in their training order, in the kind of container that `X` is."""
        return rows_like(X, self._match_columns(X)[:, self.get_support(indices=True)], same_rows=True)

    def fit_transform(self, X: Any, y: Any) -> Any:
        """`fit`, then `transform` the same rows."""
        return self.fit(X, y).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """(n_kept,) names of the columns that `transform` returns. `input_features` names an array's."""
        kept = self.get_support(indices=True)
        own = [column.name for column in self.columns_]
        names = own if input_features is None else list(input_features)
        if len(names) != len(own) or (hasattr(self, "feature_names_in_") and names != own):
            raise InputError(f"input_features is {listing(names)}, but fit saw the columns {listing(own)}.")
        return np.array(names, dtype=object)[kept]

    def _prepare(self) -> None:
        """Check the settings. A subclass adds whatever it must settle once for all passes."""
        flag("recursive", self.recursive)
        check_share(self.share)
        if self.threshold is not None:
            real_number("threshold", self.threshold)
        wanted, there = self.n_features_to_select, self.n_features_in_
        if wanted is not None and whole_number("n_features_to_select", wanted) > there:
            warn(f"n_features_to_select is {wanted:,}, but X has only {there:,} columns.")
