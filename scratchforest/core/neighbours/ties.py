"""Tell equal distances from different ones, so that a tie goes to the lower row and not to rounding.

In floats, 0.3 - 0.2 is less than 0.2 - 0.1, and a sum of thirds depends on its order. Where columns have
few values, such ties decide many of the neighbours. Distances here are plain, never squared.
"""

from typing import NamedTuple

import numpy as np

ROUNDINGS = 16 * 2.0**-52  # more than storing, scaling and subtracting can add up to in two distances
# Beside a column of huge values, which may well be exact, the other columns must still count.
MOST_SLACK = 1e-9  # as a share of the distance


class Rounding(NamedTuple):
    """What rounding can do to the distances from some rows, the queries.

    sizes : (n_queries,) each row's numbers added up, as large as they were before scaling shifted them.
    """

    sizes: np.ndarray
    n_columns: int

    @classmethod
    def around(cls, rows: np.ndarray, n_categories: np.ndarray, offset: float) -> "Rounding":
        """For (n_queries, n_columns) `rows` of a `Space` with this `offset`."""
        numbers = np.abs(rows)
        numbers[:, n_categories > 0] = 0.0
        return cls(np.fmax(numbers, 0.0, out=numbers).sum(axis=1) + offset, len(n_categories))

    def slack(self, distance: np.ndarray, query: np.ndarray | slice = slice(None)) -> np.ndarray:
        """How much greater than a `query`'s `distance` another may be, and yet count as equal."""
        # Each value is off by a share of its size, and each addition by a share of the distance.
        rounding = ROUNDINGS * (self.sizes[query] + self.n_columns * distance)
        return np.minimum(rounding, MOST_SLACK * distance)

    def nearest_first(self, distances: np.ndarray, rows: np.ndarray, query: np.ndarray) -> np.ndarray:
        """(n_pairs,) the order of pairs by `query`, then by distance, and of equal distances by `rows`.

        >>> distances = np.array([0.2 - 0.1, 0.3 - 0.2, 0.05])
        >>> Rounding(np.array([0.2]), 1).nearest_first(distances, np.arange(3), np.zeros(3, dtype=int))
        array([2, 0, 1])
        """
        order = by_query(distances, query)
        distances, query = distances[order], query[order]
        limits = distances + self.slack(distances, query)
        begins = np.ones(len(order), dtype=bool)  # True at the first of each run of equal distances
        begins[1:] = (query[1:] != query[:-1]) | (distances[1:] > limits[:-1])
        # A run that creeps on, by small steps, until its ends are not equal is many distances and no tie.
        first, last = np.flatnonzero(begins), np.flatnonzero(np.roll(begins, -1))
        creeps = np.repeat(distances[last] > limits[first], last - first + 1)
        begins[1:] |= creeps[1:] & (distances[1:] > distances[:-1])
        return order[np.argsort(np.cumsum(begins) * (rows.max(initial=0) + 1) + rows[order])]


def by_query(values: np.ndarray, query: np.ndarray) -> np.ndarray:
    """(n_pairs,) the order of pairs by `query`, which is below 2^16, and then by their `values`."""
    order = np.argsort(values)
    # On 16 bits, a stable sort takes linear time.
    return order[np.argsort(query[order].astype(np.uint16), kind="stable")]
