"""Find identical rows. A thousand copies of a row would otherwise make a million ties to break."""

import numpy as np


def group_copies(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of the (n, n_columns) `points`: (n,) its first copy, and (n,) how many copies precede it.

    Rows that are put together are always identical. Very rarely two copies are not, which costs only time.

    >>> group_copies(np.array([[7.0], [2.0], [7.0], [7.0]]))
    (array([0, 1, 0, 0]), array([0, 0, 1, 2]))
    """
    positions = np.arange(len(points))
    bits = np.ascontiguousarray(points).view(np.uint64)  # as bits, NaN equals NaN
    # Sorting one hash a row is far quicker than sorting rows. Round numbers differ only in their
    # high bits, which a product would lose, so the bytes are reversed first.
    multipliers = np.cumprod(np.full(bits.shape[1], 0x9E3779B97F4A7C15, dtype=np.uint64))
    hashes = bits.byteswap() @ multipliers
    ascending = np.sort(hashes)
    if (ascending[1:] != ascending[:-1]).all():
        return positions, np.zeros_like(positions)
    order = np.argsort(hashes, kind="stable")
    alike = np.flatnonzero(ascending[1:] == ascending[:-1])
    repeats = alike[(bits[order[alike]] == bits[order[alike + 1]]).all(axis=1)] + 1
    starts = positions.copy()
    starts[repeats] = 0
    starts = np.maximum.accumulate(starts)
    first, n_before = np.empty((2, len(points)), dtype=np.intp)
    first[order], n_before[order] = order[starts], positions - starts
    return first, n_before
