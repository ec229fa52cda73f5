"""Find identical rows. A thousand copies of a row would otherwise make a million ties to break."""

import numpy as np

from scratchforest.core.segments import starts_of

SCRAMBLER = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio: odd, and with no pattern in its bits


def first_copies(points: np.ndarray) -> np.ndarray:
    """(n,) for each of the (n, n_columns) `points`, the position of the first that is identical to it.

    Very rarely a copy is overlooked, which costs only time. Different rows are never taken for copies.

    >>> first_copies(np.array([[7.0], [2.0], [7.0], [2.0]]))
    array([0, 1, 0, 1])
    """
    bits = np.ascontiguousarray(points).view(np.uint64)  # as bits, NaN equals NaN
    # Sorting one hash a row is far quicker than sorting rows. Round numbers differ only in their
    # high bits, which a product would lose, so the bytes are read in reverse.
    multipliers = np.cumprod(np.full(bits.shape[1], SCRAMBLER, dtype=np.uint64))
    hashes = np.einsum("ij,j->i", bits.view(bits.dtype.newbyteorder()), multipliers)
    ascending, positions = np.sort(hashes), np.arange(len(points))
    if (ascending[1:] != ascending[:-1]).all():
        return positions
    _, first, which = np.unique(hashes, return_index=True, return_inverse=True)
    return np.where((bits == bits.take(first[which], axis=0)).all(axis=1), first[which], positions)


def count_earlier(groups: np.ndarray) -> np.ndarray:
    """(n,) how many earlier entries of the (n,) whole numbers `groups` are equal to each.

    >>> count_earlier(np.array([3, 1, 3, 3]))
    array([0, 0, 1, 2])
    """
    sizes, order = np.bincount(groups), np.argsort(groups, kind="stable")
    earlier = np.empty_like(order)
    earlier[order] = np.arange(len(groups)) - starts_of(sizes)[groups[order]]
    return earlier
