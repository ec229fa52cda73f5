"""Costs learned from the training rows: Ren's weighted-distance costs, and the traditional baseline."""

from typing import Any, Self

import numpy as np

from scratchforest.core.binning import binned_columns, count_by_bin, known_rows
from scratchforest.core.errors import listing, warn
from scratchforest.core.estimator import Estimator, all_or_nothing
from scratchforest.core.scaling import scale_to_range
from scratchforest.core.settings import choice, whole_number
from scratchforest.core.table import Table
from scratchforest.cost import centres, factors
from scratchforest.cost.gain import class_gains

NO_DISTANCE = 1e-12  # a distance below this is rounding error, and no basis for a ratio


class CentreCost(Estimator):
    """What both learned costs share: the centres before their own formula, and the guards after it.

    Attributes
    ----------
    matrix_ : (n_classes, n_classes) costs, [true, predicted], in the order of `classes_`. The least is 1.
    class_counts_, factors_ : (n_classes,) rows in each class, and the cost factors N / N_i.
    class_centres_, centre_ : (n_columns, n_classes) and (n_columns,) scaled means; NaN for a nominal column.
    squared_offsets_ : (n_columns, n_classes) squared distances from class centre to data centre.
    distances_ : (n_classes,) Euclidean distances from class centre to data centre.
    raw_costs_ : the formula's costs, before they are raised and rescaled.
    guards_ : a sentence for each guard that fired. Each is also given as a warning.
    """

    def _costs(self, table: Table, labels: np.ndarray) -> np.ndarray:
        """(n_classes,) costs by true class, or a matrix of costs by pair."""
        raise NotImplementedError

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Learn what each error costs."""
        table, labels = self._learn_data(X, y)
        self.guards_: list[str] = []
        self.class_counts_ = np.bincount(labels)
        self.factors_ = factors.cost_factor(len(labels), self.class_counts_)
        self._find_centres(table, labels)
        self.distances_ = centres.centre_distance(self.squared_offsets_)
        self.raw_costs_ = self._costs(table, labels)
        matrix = factors.cost_matrix(self._raised(self.raw_costs_))
        self.matrix_ = factors.relative_cost(matrix, matrix[matrix > 0].min())
        for message in self.guards_:
            warn(message)
        return self

    def _find_centres(self, table: Table, labels: np.ndarray) -> None:
        n_columns, n_classes = table.shape[1], len(self.classes_)
        self.class_centres_ = np.full((n_columns, n_classes), np.nan)
        self.centre_ = np.full(n_columns, np.nan)
        self.squared_offsets_ = np.zeros((n_columns, n_classes))
        for j, nominal in enumerate(table.nominal):
            known, theirs = known_rows(table.values[:, j], labels)
            if len(known) and nominal:
                counts = count_by_bin(known, theirs, n_classes, np.unique(known)[:-1])
                self.squared_offsets_[j] = centres.nominal_squared_offset(*centres.nominal_centres(counts))
            elif len(known):
                scaled = scale_to_range(known, known.min(), known.max())
                self.class_centres_[j], self.centre_[j] = centres.numeric_centres(scaled, theirs, n_classes)
                self.squared_offsets_[j] = centres.squared_offset(self.class_centres_[j], self.centre_[j])

    def _vanishes(self, distances: np.ndarray) -> bool:
        """The first guard: whether any of (n_classes,) `distances` is too small to use."""
        central = self.classes_[distances < NO_DISTANCE]
        if len(central):
            self.guards_.append(
                f"Class {listing(central)} is at no distance from the centre of the data, "
                "so the costs are the inverse class frequencies."
            )
        return len(central) > 0

    def _raised(self, costs: np.ndarray) -> np.ndarray:
        """The second guard: no class is cheaper to miss than a more frequent one."""
        raised = factors.raised_cost(costs, factors.commoner_costs(costs, self.class_counts_))
        lifted = self.classes_[(raised > costs).reshape(len(costs), -1).any(axis=1)]
        if len(lifted):
            self.guards_.append(
                f"Class {listing(lifted)} came out cheaper to miss than a more frequent class, "
                "so its cost was raised to match."
            )
        return raised


class EuclideanCost(CentreCost):
    """The traditional baseline: a class costs the distance from its centre to the data's.

    With two classes and no gaps, the cost ratio is exactly the imbalance ratio. The formula is our
    reconstruction from Ren's prose. `CentreCost` lists the attributes.
    """

    def __init__(self, categorical_features: Any = None) -> None:
        self.categorical_features = categorical_features

    def _costs(self, table: Table, labels: np.ndarray) -> np.ndarray:
        return self.factors_ if self._vanishes(self.distances_) else self.distances_


class WeightedDistanceCost(CentreCost):
    """Ren's costs, as we reconstruct them: inverse class frequency, scaled by a gain-weighted distance.

    Parameters
    ----------
    reading : "default" is `class_cost`. "A" is `pair_cost` with gains that all classes share.
    n_bins : equal-frequency bins for a numeric column's gain.

    Attributes
    ----------
    gains_ : (n_columns, n_classes) each class's part of each column's information gain.
    weighted_distances_ : (n_classes,) distances from class centre to data centre, weighted by gain.

    `CentreCost` lists the rest.
    """

    def __init__(self, reading: str = "default", n_bins: int = 10, categorical_features: Any = None) -> None:
        self.reading = reading
        self.n_bins = n_bins
        self.categorical_features = categorical_features

    def _costs(self, table: Table, labels: np.ndarray) -> np.ndarray:
        by_pair = choice("reading", self.reading, ("default", "A")) == "A"
        n_bins = whole_number("n_bins", self.n_bins, low=2)
        self.gains_ = np.zeros_like(self.squared_offsets_)
        for j, counts in binned_columns(table, labels, len(self.classes_), n_bins):
            self.gains_[j] = class_gains(counts, len(labels))
        weights = self.gains_.sum(axis=1, keepdims=True) if by_pair else self.gains_
        self.weighted_distances_ = d = centres.weighted_centre_distance(weights, self.squared_offsets_)
        if self._vanishes(np.minimum(d, self.distances_)):
            return self.factors_
        if by_pair:
            return factors.pair_cost(self.factors_[:, np.newaxis], d[:, np.newaxis], d)
        return factors.class_cost(self.factors_, d, self.distances_)
