"""C4.5's pessimistic estimate of a leaf's errors on new rows, and what it decides."""

from statistics import NormalDist

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.tree.rules import EPSILON

COLLAPSE_SLACK = 0.001  # a subtree must save more training errors than this to be kept at all
PRUNING_SLACK = 0.1  # the smaller tree wins unless it is worse by more than this many estimated errors


@equation("U = W * (1 - CF ** (1 / W))", source="Quinlan, C4.5", status="standard")
def errors_if_none_seen(W: np.ndarray, CF: float) -> np.ndarray:
    """The errors expected of `W` rows at the error rate that would show none with probability `CF`."""
    return W * (1 - CF ** (1 / W))


@equation(
    "U = W * (f + z**2 / (2 * W) + z * sqrt(f / W - f**2 / W + z**2 / (4 * W**2))) / (1 + z**2 / W)",
    source="Quinlan, C4.5 (Wilson's upper limit)",
    status="standard",
)
def errors_at_upper_limit(W: np.ndarray, f: np.ndarray, z: float) -> np.ndarray:
    """The errors expected of `W` rows at the upper confidence limit of an observed error rate `f`."""
    return W * (f + z**2 / (2 * W) + z * np.sqrt(f / W - f**2 / W + z**2 / (4 * W**2))) / (1 + z**2 / W)


@equation("f = (E + 0.5) / W", source="Quinlan, C4.5", status="standard")
def corrected_error_rate(E: np.ndarray, W: np.ndarray) -> np.ndarray:
    """The rate of `E` errors in `W` rows, with half an error added for continuity."""
    return (E + 0.5) / W


@equation("U = U_0 + E * (U_1 - U_0)", source="Quinlan, C4.5", status="standard")
def errors_between(E: np.ndarray, U_0: np.ndarray, U_1: np.ndarray) -> np.ndarray:
    """The estimate for a fraction `E` of one error, between the estimates for none and for one."""
    return U_0 + E * (U_1 - U_0)


def normal_quantile(confidence: float) -> float:
    """The z that a standard normal exceeds with probability `confidence`, which J48 holds as a float32."""
    return NormalDist().inv_cdf(float(np.float32(1) - np.float32(confidence)))


def training_errors(counts: np.ndarray) -> np.ndarray:
    """(...) the weight outside the largest class, from (n_classes, ...) `counts`."""
    return counts.sum(axis=0) - counts.max(axis=0)


def estimated_errors(counts: np.ndarray, confidence: float) -> np.ndarray:
    """(...) the pessimistic errors of leaves with (n_classes, ...) `counts`. An empty leaf has none."""
    errors, filled = training_errors(counts), counts.sum(axis=0) >= EPSILON
    if confidence > 0.5:  # there is no upper limit to speak of
        return errors
    weight = np.where(filled, counts.sum(axis=0), 1.0)
    at_least_one = np.maximum(errors, 1)
    rate = np.minimum(corrected_error_rate(at_least_one, weight), 1)
    upper = errors_at_upper_limit(weight, rate, normal_quantile(confidence))
    upper = np.where(rate < 1, upper, np.maximum(weight, at_least_one))
    none_seen = errors_if_none_seen(weight, float(np.float32(confidence)))
    return filled * np.where(errors < 1, errors_between(errors, none_seen, upper), upper)


def verdict(as_leaf: np.ndarray, as_tree: np.ndarray, as_branch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From three estimates of a node's errors: whether it becomes a leaf, and whether it is raised."""
    slack = PRUNING_SLACK + EPSILON
    becomes_leaf = as_leaf < np.minimum(as_tree, as_branch) + slack
    return becomes_leaf, np.logical_not(becomes_leaf) & (as_branch < as_tree + slack)
