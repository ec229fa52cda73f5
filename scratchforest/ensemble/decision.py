"""A forest's `decision` part: from scores to probabilities, and from probabilities to labels."""

from typing import Any, NamedTuple, Self

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.estimator import Estimator, all_or_nothing
from scratchforest.cost.risk import least_risk_class
from scratchforest.ensemble.calibration import FLOOR, fit_curve, log_score, logistic_curve
from scratchforest.ensemble.objectives import (
    Expected,
    best_threshold,
    best_tilt,
    check_objective,
    expected_counts,
    tilted_score,
)


class Evidence(NamedTuple):
    """What a decision may learn from: the rows that some tree did not see. There may be none."""

    scores: np.ndarray  # (n_rows, n_classes)
    labels: np.ndarray  # (n_rows,) positions in `classes`
    weights: np.ndarray  # (n_rows,)
    classes: np.ndarray
    positive: int
    matrix: np.ndarray | None  # the forest's costs, unless its trees' ballots already reflect them


class HighestScore(Estimator):
    """The scores serve as probabilities, and the highest wins; of equals, the first class.

    If the forest has costs but averages probabilities, the class of least Bayes risk wins.
    """

    @all_or_nothing
    def fit(self, evidence: Evidence) -> Self:
        """Keep the forest's costs, if they are to decide. Nothing is learned from the rows."""
        self.matrix_ = evidence.matrix
        return self

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """(n_rows, n_classes) from scores of the same shape."""
        return scores

    def choose(self, proba: np.ndarray) -> np.ndarray:
        """(n_rows,) class positions from (n_rows, n_classes) probabilities."""
        return proba.argmax(axis=1) if self.matrix_ is None else least_risk_class(proba.T, self.matrix_)


class TunedThreshold(Estimator):
    """Calibrates the scores out of bag, and decides by the rule that is expected to serve an objective best.

    Parameters
    ----------
    objective : "f1", "gmean", "mcc", ("recall", level), or costs in any form that `FixedCost` takes.

    Attributes
    ----------
    slope_, offsets_ : the logistic curve.
    threshold_ : two classes, or a recall level: the probability from which a row is called positive.
    tilt_, prior_ : otherwise, how far the choice leans toward rare classes, and how common each is.
    matrix_ : many classes with costs: the class of least Bayes risk wins.
    levels_, level_weights_ : the positive class's distinct out-of-bag probabilities, and the weight at each.
    """

    needs_out_of_bag = True

    def __init__(self, objective: Any = "f1") -> None:
        self.objective = objective

    @all_or_nothing
    def fit(self, evidence: Evidence) -> Self:
        """Fit the curve to the out-of-bag scores, and choose the rule for the objective."""
        scores, labels, weights, self.classes_, self.positive_, _ = evidence
        objective = check_objective(self.objective, self.classes_)
        self.slope_, self.offsets_ = fit_curve(log_score(scores.T, FLOOR), labels, weights)
        proba = self.probabilities(scores)
        self.levels_, which = np.unique(proba[:, self.positive_], return_inverse=True)
        self.level_weights_ = np.bincount(which, weights)
        self.prior_, self.tilt_ = np.average(proba, axis=0, weights=weights), 0.0
        self.threshold_, self.matrix_ = None, None
        if len(self.classes_) == 2 or objective.name == "recall":
            self.threshold_ = best_threshold(objective, self.expected(), self.positive_)
        elif objective.name == "cost":
            self.matrix_ = objective.matrix
        else:
            self.tilt_ = best_tilt(objective.name, proba.T, weights, self.prior_)
        return self

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """(n_rows, n_classes) calibrated probabilities from scores of the same shape."""
        return logistic_curve(log_score(scores.T, FLOOR), self.slope_, self.offsets_[:, None]).T

    def choose(self, proba: np.ndarray) -> np.ndarray:
        """(n_rows,) class positions from (n_rows, n_classes) probabilities."""
        if self.matrix_ is not None:
            return least_risk_class(proba.T, self.matrix_)
        scores = tilted_score(proba, self.prior_, self.tilt_)
        if self.threshold_ is not None:
            scores[:, self.positive_] = np.where(proba[:, self.positive_] >= self.threshold_, np.inf, -np.inf)
        return scores.argmax(axis=1)

    def expected(self) -> Expected:
        """The confusion counts that the out-of-bag rows lead us to expect at each threshold."""
        self._check_fitted()
        return expected_counts(self.levels_, self.level_weights_)

    def threshold_for(self, objective: Any) -> float:
        """The probability at or above which a row is best called positive, for any objective."""
        expected = self.expected()
        if len(self.classes_) != 2:
            raise InputError(
                f"One threshold decides between two classes, but there are {len(self.classes_)}."
            )
        return best_threshold(check_objective(objective, self.classes_), expected, self.positive_)
