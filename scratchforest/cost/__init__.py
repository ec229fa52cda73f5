"""What errors cost: cost matrices, learned or given, and the prediction of least Bayes risk."""

from scratchforest.cost.fixed import FixedCost, as_cost_matrix
from scratchforest.cost.learned import EuclideanCost, WeightedDistanceCost
from scratchforest.cost.risk import bayes_risk, least_risk_class

__all__ = [
    "EuclideanCost",
    "FixedCost",
    "WeightedDistanceCost",
    "as_cost_matrix",
    "bayes_risk",
    "least_risk_class",
]
