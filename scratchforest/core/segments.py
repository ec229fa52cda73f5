"""Stretches of one array: many short lists laid end to end, or a long job cut into blocks."""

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


def renumber(positions: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """As `np.unique` with its inverse, for `positions` below `n`, but without sorting."""
    used = np.zeros(n, dtype=bool)
    used[positions] = True
    return np.flatnonzero(used), np.cumsum(used)[positions] - 1


def blocks(length: int, size: int) -> list[slice]:
    """`range(length)` as slices of `size`, or of 1 if that is 0. The last may be shorter.

    >>> ["abcde"[block] for block in blocks(5, 2)]
    ['ab', 'cd', 'e']
    """
    size = max(1, size)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
