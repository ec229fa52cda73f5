"""Each class's share of a column's information gain."""

import numpy as np

from scratchforest.core.binning import NO_GAIN
from scratchforest.core.equations import equation


@equation(
    "w = known * sum(P_vi * log2(P_vi / (P_v * p_i)))",
    source="Ren, information gain per class",
    status="reconstructed",
)
def per_class_gain(P_vi: np.ndarray, P_v: np.ndarray, p_i: np.ndarray, known: float) -> np.ndarray:
    """The bits of a column's gain that concern class i. Over all classes they add up to the ordinary gain.

    The paper's prose asks for a gain "per class". Any weight that two classes share cancels out of their
    cost ratio, so we split the gain's own sum by class.

    Parameters
    ----------
    P_vi : (n_bins, ...) the share of known rows that lie in bin v and are of class i.
    P_v : (n_bins, ...) the share that lie in bin v.
    p_i : (...) the share that are of class i.
    known : the share of all rows in which the column is known.
    """
    # log2(1) is 0, so a bin without the class adds nothing.
    lift = np.divide(P_vi, P_v * p_i, out=np.ones_like(P_vi), where=P_vi > 0)
    return known * np.sum(P_vi * np.log2(lift), axis=0)


def class_gains(counts: np.ndarray, n_rows: int) -> np.ndarray:
    """(n_classes,) gains from the (n_bins, n_classes) counts of those among `n_rows` that are known."""
    n_known = counts.sum()
    by_bin, by_class = counts.sum(axis=1, keepdims=True), counts.sum(axis=0)
    gains = per_class_gain(counts / n_known, by_bin / n_known, by_class / n_known, n_known / n_rows)
    return np.where(gains > NO_GAIN, gains, 0.0)
