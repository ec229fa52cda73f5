"""The built-in split criteria that need no costs."""

import numpy as np

from scratchforest.core.criterion import Criterion, Splits
from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.impurity import gini_impurity, information, x_log_x_up_to
from scratchforest.core.settings import choice


@equation("gain = (I_known - I_branches) / W", source="Quinlan, C4.5", status="standard")
def split_gain(I_known: np.ndarray, I_branches: np.ndarray, W: np.ndarray) -> np.ndarray:
    """The fall in impurity for each unit of a node's weight `W`.

    `I_known` is the impurity of the rows whose value is known, and `I_branches` the sum over the branches.
    `W` includes the other rows, so a feature with many gaps gains less.
    """
    return (I_known - I_branches) / W


@equation("S = (x_log_x(W) - phi_b - x_log_x(W - W_k)) / W", source="Quinlan, C4.5", status="standard")
def split_information(W: np.ndarray, W_k: np.ndarray, phi_b: np.ndarray) -> np.ndarray:
    """Bits needed to name a row's branch. Unknown values count as one more branch.

    `W` is the node's weight, `W_k` its known part, and `phi_b` the sum of `x_log_x` over the branch weights.
    """
    phi = x_log_x_up_to(W)
    return (phi(W) - phi_b - phi(W - W_k)) / W


@equation("ratio = gain / S", source="Quinlan, C4.5", status="standard")
def gain_ratio(gain: np.ndarray, S: np.ndarray) -> np.ndarray:
    """Gain for each bit of split information, to offset its liking for many branches. 0 if `S` is 0."""
    return gain / np.where(S > 0, S, np.inf)


@equation("bar = sum(gain * counted) / sum(counted) - 0.001", source="Quinlan, C4.5", status="standard")
def average_gain_bar(gain: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """The gain that a feature must reach before its ratio is looked at: just under the average.

    A lopsided split has little split information, and so a high ratio however little it gains.
    `gain` and `counted` are (n_tried, ...); the result is (...).
    """
    return np.sum(gain * counted, axis=0) / np.maximum(np.sum(counted, axis=0), 1) - 0.001


def ratio_if_above_average(splits: Splits) -> np.ndarray:
    """C4.5's merit: the gain ratio, for features of at least average gain."""
    counted = splits.valid & splits.typical
    allowed = (splits.gain >= average_gain_bar(splits.gain, counted)) & counted.any(axis=0)
    return np.where(allowed, gain_ratio(splits.gain, splits.split_information), 0.0)


@equation("overlap = sum(sqrt(s)) ** 2 - sum(s)", source="Hellinger distance, as an impurity", status="ours")
def hellinger_overlap(s: np.ndarray) -> np.ndarray:
    """How much the classes overlap in a branch that holds the share `s` of each: (n_classes, ...) -> (...).

    With two classes this is 2 * sqrt(s_0 * s_1), so that a split lowers it by exactly the squared Hellinger
    distance between the classes, whatever their sizes. With more, every pair of classes adds such a term.
    """
    return np.sum(np.sqrt(s), axis=0) ** 2 - np.sum(s, axis=0)


def per_class_total(counts: np.ndarray) -> np.ndarray:
    """Factors that turn a branch's class weights into shares of each class's weight at the node."""
    return 1 / np.where(counts > 0, counts, 1)


CRITERIA = {
    "gain_ratio": Criterion(information, ratio_if_above_average, concave=True, symmetric=True),
    "entropy": Criterion(information, concave=True, symmetric=True),
    "gini": Criterion(gini_impurity, concave=True, symmetric=True),
    "hellinger": Criterion(hellinger_overlap, class_weights=per_class_total, concave=True, symmetric=True),
}


def find_criterion(
    criterion: str | Criterion, n_classes: int, known: dict[str, Criterion] = CRITERIA
) -> Criterion:
    """The known criterion of that name, or the user's own, once it has been tried on a few branches."""
    if callable(criterion):
        raise InputError("Wrap an impurity function to make it a criterion: criterion=Criterion(function).")
    if not isinstance(criterion, Criterion):
        return known[choice("criterion", criterion, known)]
    mixed = np.arange(1.0, n_classes + 1)
    with np.errstate(all="ignore"):
        found = np.asarray(criterion.impurity(np.column_stack([0 * mixed, mixed == 1, mixed, 2 * mixed])))
    if found.shape != (4,):
        raise InputError("An impurity must give one number for each branch: sum its counts with axis=0.")
    if not np.isfinite(found).all() or found[0] != 0:
        raise InputError("An impurity must be finite when a class is absent, and 0 for an empty branch.")
    if found[2] != 0 and np.isclose(found[2], found[3]):
        raise InputError("An impurity is that of the whole branch: multiply it by counts.sum(axis=0).")
    return criterion
