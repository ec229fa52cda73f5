"""Turn a forest's scores into probabilities that can be taken at their word."""

import numpy as np

from scratchforest.core.equations import equation

FLOOR = 1e-3  # added to every score, as a vote of 0 out of 300 does not mean "impossible"
LEAST_SLOPE = 0.05


@equation("x = ln(s + floor)", source="Log score, kept finite", status="ours")
def log_score(s: np.ndarray, floor: float) -> np.ndarray:
    """Scores `s` on the scale on which they are calibrated."""
    return np.log(s + floor)


@equation(
    "p = exp(a * x + b) / sum(exp(a * x + b))",
    source="Platt scaling, for any number of classes",
    status="standard",
)
def logistic_curve(x: np.ndarray, a: float, b: np.ndarray) -> np.ndarray:
    """(n_classes, ...) probabilities from log scores `x`, one slope `a` and each class's offset `b`.

    With two classes this is Platt's logistic curve on the logit of the score.
    """
    exponents = a * x + b
    odds = np.exp(exponents - np.max(exponents, axis=0))  # the shift cancels, and prevents overflow
    return odds / np.sum(odds, axis=0)


@equation("t = (N_i + 1) / (N_i + 2)", source="Platt's smoothed target", status="standard")
def smoothed_target(N_i: np.ndarray) -> np.ndarray:
    """The probability to aim at in a class of `N_i` rows. Aiming at 1 would diverge on a clean split."""
    return (N_i + 1) / (N_i + 2)


def calibration_targets(labels: np.ndarray, n_classes: int) -> np.ndarray:
    """(n_classes, n_rows) the smoothed target for each row's own class; the others share the rest evenly."""
    own = smoothed_target(np.bincount(labels, minlength=n_classes))[labels]
    return np.where(labels == np.arange(n_classes)[:, None], own, (1 - own) / (n_classes - 1))


def fit_curve(x: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """The likeliest slope and (n_classes,) offsets for (n_classes, n_rows) log scores.

    The slope stays positive: on noise the likeliest one can be negative, and would turn the ranking over.
    """
    targets = calibration_targets(labels, len(x))
    weights = weights / weights.sum()
    best = _newton(x, targets, weights, np.append(1.0, np.zeros(len(x))), first_free=0)
    if best[0] < LEAST_SLOPE:
        best = _newton(x, targets, weights, np.append(LEAST_SLOPE, np.zeros(len(x))), first_free=1)
    return float(best[0]), best[1:] - best[1]


def _newton(
    x: np.ndarray, targets: np.ndarray, weights: np.ndarray, start: np.ndarray, first_free: int
) -> np.ndarray:
    """Newton's method on the cross-entropy, over (slope, offsets) from position `first_free` on."""

    def loss(point: np.ndarray) -> float:
        p = logistic_curve(x, point[0], point[1:, None])
        return -float(np.sum(weights * targets * np.log(np.maximum(p, 1e-300))))

    point, free = start, slice(first_free, None)
    for _ in range(100):
        p = logistic_curve(x, point[0], point[1:, None])
        gradient, hessian = _derivatives(x, p, targets, weights)
        step = np.zeros(len(point))
        # The small ridge settles the one direction that changes nothing: the same shift of every offset.
        step[free] = np.linalg.solve((hessian + 1e-10 * np.eye(len(point)))[free, free], gradient[free])
        if gradient @ step < 1e-14:
            break
        current = loss(point)
        while loss(point - step) > current and np.abs(step).max() > 1e-12:
            step /= 2
        point = point - step
    return point


def _derivatives(
    x: np.ndarray, p: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    errors, mass, centred = weights * (p - targets), weights * p, x - np.sum(p * x, axis=0)
    hessian = np.empty((len(x) + 1, len(x) + 1))
    hessian[0, 0] = np.sum(mass * centred**2)
    hessian[0, 1:] = hessian[1:, 0] = np.sum(mass * centred, axis=1)
    hessian[1:, 1:] = np.diag(mass.sum(axis=1)) - np.einsum("ir,jr->ij", mass, p)
    return np.append(np.sum(errors * x), errors.sum(axis=1)), hessian
