"""Bayes risk: the expected cost of a prediction, and the class for which it is least."""

import numpy as np

from scratchforest.core.equations import equation

TIE = 1e-12  # risks this close, relatively, differ only by rounding


@equation("R = sum(p * F)", source="Ren, Bayes risk", status="standard")
def bayes_risk(p: np.ndarray, F: np.ndarray) -> np.ndarray:
    """The expected cost of predicting one class.

    Parameters
    ----------
    p : (n_classes, ...) the probability of each true class. Counts give the total cost instead.
    F : (n_classes,) what this prediction costs under each truth: one column of the cost matrix.

    Returns
    -------
    (...) the risk.

    Examples
    --------
    >>> print(bayes_risk(np.array([0.75, 0.25]), np.array([0, 5])))
    1.25
    """
    return np.einsum("a...,a->...", p, F)


def least_risk_class(counts: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """(...) the position of the class that is cheapest to predict, for (n_classes, ...) counts or shares.

    `matrix` is (n_classes, n_classes), [true, predicted]. A tie goes to the class that costs more to miss,
    then to the first.
    """
    costliest_first = np.argsort(-matrix.sum(axis=1), kind="stable")
    risks = np.stack([bayes_risk(counts, matrix[:, predicted]) for predicted in costliest_first])
    return costliest_first[np.argmax(risks <= risks.min(axis=0) * (1 + TIE), axis=0)]
