"""Quick estimates of a whole tile of distances at once, each with a bound on its error.

The bounds hold in whatever order BLAS adds, which is why no result depends on its threads.
"""

from typing import Any, ClassVar

import numpy as np

from scratchforest.core.distance import manhattan, missing_nominal_difference, squared_euclidean


class Estimate:
    """Distances among (n, n_columns) `points`, with |estimate - exact| <= error[query] + relative * exact.

    Candidates and queries are positions among the points. Different categories are one `unit` apart.

    error : (n,)
    step : if not 0, any two exact distances are either equal or at least this far apart.
    """

    precisions: ClassVar[tuple[Any, ...]]  # the types to compute in, from the quickest to the finest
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
        """(n_pairs,) the true distance of each pair."""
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


class Euclidean(Estimate):
    """Squared distances from one matrix product, as (a - b)^2 = a^2 + b^2 - 2ab."""

    precisions = (np.float32, np.float64)

    def _prepare(self, precision: Any) -> None:
        x, gappy, d = _centred(self.numbers, precision), self.gappy[~self.nominal], self.points.shape[1]
        # The square in a column with gaps counts only if the other row knows that column.
        self.known = (~self.missing[:, self.gappy]).astype(precision)
        known_numbers = self.known[:, ~self.nominal[self.gappy]]
        known_codes = self.known[:, self.nominal[self.gappy]]
        squares, complete = x[:, gappy] ** 2, x[:, ~gappy] if gappy.any() else x
        tiny = float(np.finfo(precision).tiny)  # rows with nothing in common get tiny / 0, not 0 / 0
        norms, ones = np.einsum("ij,ij->i", complete, complete) + tiny, np.ones(len(x), dtype=precision)
        # Every nominal column that both rows know counts as a mismatch, and `tile` takes the matches off.
        mismatch, n_complete = self.unit**2, int(np.sum(self.nominal & ~self.gappy))
        left = [x, ones, norms + n_complete * mismatch, known_numbers, squares, known_codes * mismatch]
        self.left = np.column_stack(left)
        self.right = np.column_stack([-2 * x, norms, ones, squares, known_numbers, known_codes])
        # A sum of w terms is off by under w roundings of their total size, here at most 2 (a^2 + b^2).
        # As b^2 <= 2 a^2 + 2 (a - b)^2, the query's own size and the distance bound that.
        self.relative = 3 * (self.left.shape[1] + len(self.codes) + 16) * float(np.finfo(precision).eps)
        size = norms + squares.sum(axis=1) + len(self.codes) * mismatch
        self.error = self.relative * size.astype(np.float64) + 8 * d * tiny
        self.step = float(self.unit == 1 and self._whole_numbers())
        if self.gappy.any():
            n_missing = self.missing.sum(axis=1)
            self.error *= d / np.maximum(1, d - n_missing - n_missing.max())
            self.step /= d

    def tile(self, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
        tile = _product(self.left, self.right, candidates, queries)
        if len(self.codes):
            matches = self._matches(candidates, queries)
            tile -= matches if self.unit == 1 else matches * self.unit**2
        if self.known.size:
            shared, d = _product(self.known, self.known, candidates, queries), self.points.shape[1]
            shared += d - self.known.shape[1]
            tile *= d
            with np.errstate(divide="ignore"):
                tile /= shared
        return tile

    def cost(self, gap: np.ndarray, column: int) -> np.ndarray:
        return super().cost(gap, column) ** 2

    def _distance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return squared_euclidean(a, b, self.n_categories, self.unit)


class Manhattan(Estimate):
    """ReliefF's distances on values rounded to small integers, as |a - b| = a + b - 2 min(a, b)."""

    precisions = (np.uint16, np.uint32, np.float64)
    GROUP = 16  # columns added as integers at a time: more would leave fewer levels for each

    def _prepare(self, precision: Any) -> None:
        # A missing number differs from z by max(z, 1 - z) = |z - 1/2| + 1/2: it is a half, at a price.
        absent = np.isnan(self.numbers)
        z = rounded = np.where(absent, 0.5, self.numbers)
        self.levels = 1
        if precision != np.float64:
            self.levels = np.iinfo(precision).max // int(np.clip(z.shape[1], 1, self.GROUP)) // 2 * 2
            rounded = np.rint(z * self.levels)
        self.integers = rounded.T.astype(precision, order="C")
        rounded = rounded / self.levels
        own, ones = rounded.sum(axis=1) + absent.sum(axis=1) / 2, np.ones(len(z))
        # Categories differ by the guess for a gap, plus the rest of 1 if both are known, less any match.
        gappy = self.nominal & self.gappy
        guess, known = missing_nominal_difference(self.n_categories[gappy]), ~self.missing[:, gappy]
        base, real = np.sum(self.nominal & ~gappy) + guess.sum(), np.result_type(precision, np.float32)
        self.left = np.column_stack([own + base, ones, known * (1 - guess)]).astype(real)
        self.right = (np.column_stack([ones, own, known]) * (self.levels / 2)).astype(real)
        moved, d = np.abs(rounded - z).sum(axis=1), self.points.shape[1]
        self.relative = (known.shape[1] + d / self.GROUP + 16) * float(np.finfo(real).eps) + d * 2.0**-50
        self.error = moved + moved.max() + self.relative * 2 * (own + len(self.codes))
        self.step = float(not gappy.any() and self._whole_numbers())

    def tile(self, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
        tile = _product(self.left, self.right, candidates, queries)
        ours, theirs = self.integers.take(candidates, axis=1), self.integers.take(queries, axis=1)
        total, smaller = np.empty((2, *tile.shape), dtype=ours.dtype)
        for start in range(0, len(ours), self.GROUP):
            total[:] = 0
            for column in range(start, min(start + self.GROUP, len(ours))):
                smaller[:] = ours[column, :, None]  # `minimum` is slow if it has to broadcast one number
                total += np.minimum(smaller, theirs[column], out=smaller)
            tile -= total
        tile *= 2 / self.levels  # until here, `tile` was in the units of `total`
        if len(self.codes):
            tile -= self._matches(candidates, queries)
        return tile

    def _distance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return manhattan(a, b, self.n_categories)


def _product(left: np.ndarray, right: np.ndarray, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
    return left.take(candidates, axis=0) @ right.take(queries, axis=0).T


def _centred(numbers: np.ndarray, precision: Any) -> np.ndarray:
    """`numbers` less a rough median, with 0 for a gap. Rounding errors grow with the distance from 0."""
    sample = np.sort(numbers[:: max(1, len(numbers) // 16)], axis=0)
    median = sample[np.sum(~np.isnan(sample), axis=0) // 2, np.arange(sample.shape[1])]
    x = np.empty(numbers.shape, dtype=precision)
    np.subtract(numbers, np.where(np.isnan(median), 0.0, median), out=x)
    x[np.isnan(x)] = 0
    return x
