"""Entropy and information gain, in bits. Counts have the class axis first."""

import numpy as np

from scratchforest.core.equations import equation


@equation("H = -sum(p * log2(p))", source="Shannon entropy", status="standard")
def entropy(p: np.ndarray) -> np.ndarray:
    """The doubt about a row's class, in bits: 0 for a certainty, and 1 for a fair coin.

    `p` is (n_classes, ...) each class's share of the rows, and the result is (...).

    >>> print(entropy(np.array([0.5, 0.25, 0.25])))
    1.5
    """
    return 0.0 - np.sum(x_log_x(p), axis=0)


@equation("gain = H - sum(W_b * H_b) / sum(W_b)", source="Quinlan, information gain", status="standard")
def information_gain(H: np.ndarray, W_b: np.ndarray, H_b: np.ndarray) -> np.ndarray:
    """Bits saved by knowing the branch: the entropy `H` less the branches' entropies, weighted by size.

    `W_b` and `H_b` are (n_branches, ...) each branch's weight and entropy; `H` and the result are (...).
    """
    return H - np.sum(W_b * H_b, axis=0) / np.sum(W_b, axis=0)


@equation("phi = a * log2(a)", source="Shannon entropy, one term", status="standard")
def x_log_x(a: np.ndarray) -> np.ndarray:
    """One term of an entropy, for shares or counts `a` of any shape. 0 * log2(0) counts as 0."""
    # The floor touches only 0, whose product stays 0. Adding an epsilon would bias every term.
    return a * np.log2(np.maximum(a, 1e-300))
