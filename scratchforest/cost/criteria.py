"""Two ways for costs to enter a split. Ren does not say where they do, so both are our reconstructions."""

from functools import partial

import numpy as np

from scratchforest.core.criterion import Criterion
from scratchforest.core.equations import equation
from scratchforest.core.impurity import gini_impurity
from scratchforest.cost.risk import bayes_risk


@equation("m = n * sum(F)", source="Ren, cost-weighted Gini", status="reconstructed")
def cost_mass(n: np.ndarray | float, F: np.ndarray) -> np.ndarray:
    """The mass of `n` rows of a class whose mistakes cost `F`: (n_classes, ...) its row of the cost matrix.

    Gini on masses instead of counts makes a costly class look as large as its errors are dear.
    """
    return n * np.sum(F, axis=0)


@equation("L = min(R)", source="Ren, risk decrease", status="reconstructed")
def least_total_risk(R: np.ndarray) -> np.ndarray:
    """What a branch's rows cost under its cheapest label. `R` is (n_classes, ...) their cost under each."""
    return np.min(R, axis=0)


def cost_criteria(matrix: np.ndarray) -> dict[str, Criterion]:
    """The criteria "cost_gini" and "risk" for an (n_classes, n_classes) cost matrix, [true, predicted]."""
    return {
        "cost_gini": Criterion(gini_impurity, class_weights=partial(_row_masses, matrix), concave=True),
        # In units of the cheapest class, so that the tolerance for ties does not depend on the currency.
        "risk": Criterion(partial(_risk, matrix / matrix.max(axis=1).min()), concave=True),
    }


def _row_masses(matrix: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.broadcast_to(cost_mass(1.0, matrix.T)[:, None], counts.shape)


def _risk(matrix: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return least_total_risk(np.stack([bayes_risk(counts, costs) for costs in matrix.T]))
