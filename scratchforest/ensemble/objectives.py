"""Choose the decision rule that is best for an objective, taking calibrated probabilities as soft labels.

A row with probability p counts as p of a positive and 1 - p of a negative. Every row then has a say in the
threshold, which is steadier than the best observed score when there are few positives.
"""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.settings import choice, real_number
from scratchforest.cost.fixed import as_cost_matrix
from scratchforest.metrics import counts

NAMED = ("f1", "gmean", "mcc")
TILTS = np.linspace(0, 1.5, 31)


class Objective(NamedTuple):
    """A checked objective: one of `NAMED`, "recall" with its `level`, or "cost" with its `matrix`."""

    name: str
    level: float = 0.0
    matrix: np.ndarray | None = None


class Expected(NamedTuple):
    """The expected confusion counts at each threshold, highest first. Fields are (n_thresholds,)."""

    thresholds: np.ndarray
    TP: np.ndarray
    FP: np.ndarray
    FN: np.ndarray
    TN: np.ndarray

    def measures(self) -> dict[str, np.ndarray]:
        """(n_thresholds,) each measure of these counts, by name."""
        _, TP, FP, FN, TN = self
        recall = counts.true_positive_rate(TP, FN)
        return {
            "recall": recall,
            "precision": counts.positive_predictive_value(TP, FP),
            "f1": counts.f_measure(TP, FP, FN),
            "gmean": counts.g_mean(recall, counts.true_negative_rate(TN, FP)),
            "mcc": counts.matthews_correlation(TP, FP, FN, TN),
        }


@equation("n = w * p", source="Soft labels", status="ours")
def expected_rows(w: np.ndarray, p: np.ndarray) -> np.ndarray:
    """How much of the weight `w` is expected to be of a class that has probability `p`."""
    return w * p


@equation("t = F_alarm / (F_alarm + F_miss)", source="Bayes risk, for two classes", status="standard")
def cost_threshold(F_alarm: float, F_miss: float) -> float:
    """The probability from which a false alarm is the cheaper risk."""
    return F_alarm / (F_alarm + F_miss)


@equation("score = p / prior ** g", source="Many classes, tilted toward the rare ones", status="ours")
def tilted_score(p: np.ndarray, prior: np.ndarray, g: float) -> np.ndarray:
    """The highest wins. A tilt `g` of 0 picks the likeliest class; 1 takes all as equally common."""
    return p / prior**g


def check_objective(objective: Any, classes: np.ndarray) -> Objective:
    """Read "f1", "gmean", "mcc", ("recall", level), or costs in any form that `FixedCost` takes."""
    if isinstance(objective, str):
        if objective == "recall":
            raise InputError('The objective "recall" needs the level to reach: ("recall", 0.9).')
        return Objective(choice("objective", objective, NAMED))
    if isinstance(objective, tuple | list) and len(objective) == 2 and isinstance(objective[0], str):
        return Objective(
            choice("objective with a level", objective[0], ["recall"]),
            real_number("recall", objective[1], 0, 1),
        )
    if objective is None or isinstance(objective, Real):
        raise InputError(
            f'The objective must be "f1", "gmean", "mcc", ("recall", 0.9) or costs, not {objective!r}. '
            "The number of trees is n_estimators=."
        )
    return Objective("cost", matrix=as_cost_matrix(objective, classes))


def expected_counts(p: np.ndarray, weights: np.ndarray) -> Expected:
    """The counts expected if rows are called positive from each of their (n_rows,) probabilities `p` up."""
    levels, which = np.unique(p, return_inverse=True)
    levels, weights = levels[::-1], np.bincount(which, weights)[::-1]
    found = expected_rows(weights, levels).cumsum()
    alarms = expected_rows(weights, 1 - levels).cumsum()
    return Expected(levels, found, alarms, found[-1] - found, alarms[-1] - alarms)


def best_threshold(objective: Objective, expected: Expected, positive: int) -> float:
    """The probability at or above which a row is best called positive."""
    if objective.matrix is not None:
        matrix = objective.matrix
        return float(cost_threshold(matrix[1 - positive, positive], matrix[positive, 1 - positive]))
    values = expected.measures()[objective.name]
    best = np.argmax(values >= objective.level if objective.name == "recall" else values)
    # Halfway to the next level, so that new rows in a wide gap go to the nearer side.
    return float(np.append(expected.thresholds, 0)[best : best + 2].mean())


def best_tilt(name: str, p: np.ndarray, weights: np.ndarray, prior: np.ndarray) -> float:
    """The tilt with the best expected macro score, for (n_classes, n_rows) probabilities `p`."""
    soft, values = expected_rows(weights, p), []
    true = soft.sum(axis=1)
    for tilt in TILTS:
        called = tilted_score(p, prior[:, None], tilt).argmax(axis=0)
        right = np.bincount(called, soft[called, np.arange(len(called))], len(p))
        predicted = np.bincount(called, weights, len(p))
        if name == "f1":
            values.append(counts.macro_average(counts.f_measure(right, predicted - right, true - right)))
        elif name == "gmean":
            values.append(counts.multiclass_g_mean(counts.true_positive_rate(right, true - right)))
        else:
            values.append(counts.multiclass_correlation(right.sum(), weights.sum(), true, predicted))
    return float(TILTS[np.argmax(values)])
