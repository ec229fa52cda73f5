"""From class sizes and distances to a cost matrix, with the guards that keep it sensible."""

import numpy as np

from scratchforest.core.equations import equation


@equation("gamma = N / N_i", source="Ren, cost factor", status="reconstructed")
def cost_factor(N: float, N_i: np.ndarray) -> np.ndarray:
    """(n_classes,) the inverse of each class's share. The paper's prose says only that counts decide it."""
    return N / N_i


@equation("c = gamma * d / e", source="Ren, misclassification cost", status="reconstructed")
def class_cost(gamma: np.ndarray, d: np.ndarray, e: np.ndarray) -> np.ndarray:
    """(n_classes,) the cost of missing a class, from its factor and its weighted and plain distances.

    A rare class's centre is far from the data's merely because it is rare. Dividing by `e` takes that
    out, so the imbalance counts once, and equal gains give back inverse class frequency.
    """
    return gamma * d / e


@equation("F = gamma * d_true / d_predicted", source="Ren, cost (reading A)", status="reconstructed")
def pair_cost(gamma: np.ndarray, d_true: np.ndarray, d_predicted: np.ndarray) -> np.ndarray:
    """The cost of taking one class for another, in a reading under which two classes get the ratio r**3."""
    return gamma * d_true / d_predicted


@equation("c_raised = max(c, c_commoner)", source="Guard: a rarer class never costs less", status="ours")
def raised_cost(c: np.ndarray, c_commoner: np.ndarray) -> np.ndarray:
    """A cost `c`, lifted to `c_commoner`, the largest cost of a more frequent class."""
    return np.maximum(c, c_commoner)


@equation("F = c / c_least", source="Costs in units of the cheapest error", status="ours")
def relative_cost(c: np.ndarray, c_least: float) -> np.ndarray:
    """Costs rescaled so that the least is 1. No decision depends on their scale."""
    return c / c_least


@equation("rho = F_miss / F_alarm", source="Cost ratio of two classes", status="standard")
def cost_ratio(F_miss: float, F_alarm: float) -> float:
    """How many false alarms one missed positive is worth. A row is called positive from 1 / (1 + rho)."""
    return F_miss / F_alarm


def commoner_costs(costs: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """What a guard raises `costs` to; 0 where no class is more frequent. `sizes` is (n_classes,).

    For (n_classes,) costs, the largest of any more frequent class. For a matrix of costs by pair, the
    cost of the opposite error.
    """
    rarer = sizes[:, np.newaxis] < sizes  # [i, j]: class i is rarer than class j
    against = np.where(rarer, costs.T, 0.0)
    return against.max(axis=1) if costs.ndim == 1 else against


def cost_matrix(costs: np.ndarray) -> np.ndarray:
    """(n_classes, n_classes) [true, predicted] costs, from costs by true class or by pair. Right is free."""
    return np.where(np.eye(len(costs), dtype=bool), 0.0, costs.reshape(len(costs), -1))
