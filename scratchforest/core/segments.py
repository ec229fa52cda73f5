"""Many short lists laid end to end in one array, as the rows of many nodes are."""

import numpy as np


def starts_of(lengths: np.ndarray) -> np.ndarray:
    """(n_segments,) where each segment begins.

    >>> starts_of(np.array([2, 3, 1]))
    array([0, 2, 5])
    """
    return lengths.cumsum() - lengths


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Every `range(start, start + length)`, end to end.

    >>> ranges(np.array([7, 2]), np.array([2, 3]))
    array([7, 8, 2, 3, 4])
    """
    shifts = (starts - starts_of(lengths)).repeat(lengths)
    return shifts + np.arange(len(shifts))
