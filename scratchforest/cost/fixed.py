"""`FixedCost`: costs that the user knows already."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.estimator import Estimator, all_or_nothing
from scratchforest.core.labels import class_position
from scratchforest.core.settings import real_number
from scratchforest.cost.factors import cost_matrix

MAX_COST = 1e100  # so that squares of summed costs cannot overflow


class FixedCost(Estimator):
    """Your own misclassification costs.

    Parameters
    ----------
    costs : any of
        `{"ill": 9}`, the cost of missing each class;
        `{("ill", "well"): 9}` or `{"ill": {"well": 9}}`, the cost of each (true, predicted) pair;
        a matrix, [true, predicted], or one cost for each class, in the order of the sorted classes.
        An error that a dict leaves out costs 1, and a right answer costs 0.

    Attributes
    ----------
    matrix_ : (n_classes, n_classes) costs, [true, predicted], in the order of `classes_`.

    Examples
    --------
    >>> FixedCost({"ill": 9}).fit([[0], [1], [2]], ["ill", "well", "well"]).matrix_.tolist()
    [[0.0, 9.0], [1.0, 0.0]]
    """

    def __init__(self, costs: Any = None, categorical_features: Any = None) -> None:
        self.costs = costs
        self.categorical_features = categorical_features

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Lay the costs out in the order of the classes in `y`."""
        self._learn_data(X, y)
        self.matrix_ = as_cost_matrix(self.costs, self.classes_)
        return self


def as_cost_matrix(costs: Any, classes: np.ndarray) -> np.ndarray:
    """(n_classes, n_classes) checked costs, from any of the forms that `FixedCost` takes."""
    if hasattr(costs, "iloc"):  # a labelled series or frame need not be in sorted order
        costs = costs.to_dict("index") if costs.ndim == 2 else costs.to_dict()
    matrix = _from_dict(costs, classes) if isinstance(costs, Mapping) else _from_array(costs, len(classes))
    for position, (label, row) in enumerate(zip(classes.tolist(), matrix, strict=True)):
        if row[position] != 0:
            raise InputError(
                f'A right answer must cost 0, but calling "{label}" "{label}" costs {row[position]:g}. '
                "Subtract that from the whole row, which changes no decision."
            )
        if not row.any():
            raise InputError(f'No error on class "{label}" costs anything. Give one a cost above 0.')
    return matrix


def _from_dict(costs: Mapping[Any, Any], classes: np.ndarray) -> np.ndarray:
    matrix = cost_matrix(np.ones(len(classes)))
    pairs = {}
    for key, value in costs.items():
        if isinstance(key, tuple) and len(key) == 2:
            pairs[key] = value
        elif isinstance(value, Mapping):
            pairs |= {(key, predicted): cost for predicted, cost in value.items()}
        else:
            missed = class_position(classes, key)
            matrix[missed] = real_number(f'The cost of missing "{key}"', value, 0, MAX_COST)
            matrix[missed, missed] = 0
    for (true, predicted), value in pairs.items():
        cost = real_number(f'The cost of calling "{true}" "{predicted}"', value, 0, MAX_COST)
        matrix[class_position(classes, true), class_position(classes, predicted)] = cost
    return matrix


def _from_array(costs: Any, n_classes: int) -> np.ndarray:
    try:
        array = np.array(costs, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0)
    if array.shape not in ((n_classes,), (n_classes, n_classes)):
        raise InputError(
            f"Costs for {n_classes} classes must be a {n_classes} by {n_classes} matrix, [true, predicted], "
            f"or a dict such as {{label: cost of missing it}}, not {costs!r}."
        )
    for extreme in (array.min(), array.max()):
        real_number("Every cost", float(extreme), 0, MAX_COST)
    return cost_matrix(array) if array.ndim == 1 else array
