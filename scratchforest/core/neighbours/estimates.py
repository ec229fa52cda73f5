"""Quick estimates of a whole tile of distances at once, each with a bound on its error.

The bounds hold in whatever order BLAS adds, which is why no result depends on its threads.
"""

from typing import Any, ClassVar

import numpy as np


class Estimate:
    """Distances among (n, n_columns) `points`, with |estimate - exact| <= error[query] + relative * exact.

    Candidates and queries are positions among the points. Different categories are one `unit` apart.

    left, right : (n, n_terms) a candidate's and a query's terms, whose product starts off each estimate.
    error : (n,)
    step : if not 0, any two exact distances are either equal or at least this far apart.
    """

    precisions: ClassVar[tuple[Any, ...]]  # the types to compute in, from the quickest to the finest
    tile_size: ClassVar[int]  # pairs in a tile: enough to repay the calls, few enough for the cache
    left: np.ndarray
    right: np.ndarray
    error: np.ndarray
    relative: float
    step: float

    def __init__(self, points: np.ndarray, n_categories: np.ndarray, unit: float, precision: Any) -> None:
        self.points, self.n_categories, self.unit = points, n_categories, unit
        self.nominal, self.missing = n_categories > 0, np.isnan(points)
        self.gappy = self.missing.any(axis=0) if self.missing.any() else np.zeros_like(self.nominal)
        self.numbers = points[:, ~self.nominal] if self.nominal.any() else points
        # Small integers compare quickest. A missing category gets the code 0.
        codes = np.fmax(points[:, self.nominal].T + 1, 0)
        self.codes = codes.astype(np.min_scalar_type(n_categories.max() + 1), order="C")
        self._prepare(precision)

    def tile(self, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """(n_candidates, n_queries) estimated distances."""
        raise NotImplementedError

    def exact(self, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """(n_pairs,) the true distance of each pair. It is not squared, even if the estimates are."""
        return self._distance(self.points.take(candidates, axis=0).T, self.points.take(queries, axis=0).T)

    def cost(self, gap: np.ndarray, column: int) -> np.ndarray:
        """The least that a `gap` between values of one column adds to a distance."""
        return (gap > 0) * self.unit if self.nominal[column] else gap

    def _prepare(self, precision: Any) -> None:
        raise NotImplementedError

    def _distance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _matches(self, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """(n_candidates, n_queries) in how many nominal columns both have the same known category."""
        ours, theirs = self.codes.take(candidates, axis=1), self.codes.take(queries, axis=1)
        theirs[theirs == 0] = np.iinfo(theirs.dtype).max  # so that a gap does not match a gap
        count = np.zeros((len(candidates), len(queries)), dtype=np.min_scalar_type(len(ours)))
        for a, b in zip(ours, theirs, strict=True):
            count += (a[:, None] == b).view(np.uint8)
        return count

    def _whole_numbers(self) -> bool:
        """Whether every number is whole, and small enough for all sums to be exact."""
        parts = (self.numbers[:4], self.numbers)  # the first rows usually say no
        return not any(((np.floor(x) < x) | (np.abs(x) > 2**16)).any() for x in parts)


def dot_products(
    left: np.ndarray, right: np.ndarray, candidates: np.ndarray, queries: np.ndarray
) -> np.ndarray:
    """(n_candidates, n_queries) each candidate's row of `left` times each query's row of `right`."""
    return left.take(candidates, axis=0) @ right.take(queries, axis=0).T
