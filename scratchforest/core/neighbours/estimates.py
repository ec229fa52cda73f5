"""Quick estimates of a whole tile of distances at once, each with a bound on its error.

The bounds hold in whatever order BLAS adds, which is why no result depends on its threads.
"""

from typing import Any, ClassVar

import numpy as np

from scratchforest.core.distance import manhattan, missing_nominal_difference, squared_euclidean


class Estimate:
    """Distances between some candidates and some queries: |estimate - exact| <= error + relative * exact.

    points : (n_candidates + n_queries, n_columns) the candidates, then the queries.
    error : (n_queries,)
    step : if not 0, two distances are either equal or at least this far apart.
    """

    precisions: ClassVar[tuple[Any, ...]]  # from the quickest to the finest
    error: np.ndarray
    relative: float
    step: float

    def __init__(self, points: np.ndarray, n_candidates: int, n_categories: np.ndarray, unit: float) -> None:
        self.points, self.n_candidates = points, n_candidates
        self.n_categories, self.unit = n_categories, unit
        self.nominal, self.missing = n_categories > 0, np.isnan(points)
        self.gappy = self.missing.any(axis=0) if self.missing.any() else np.zeros_like(self.nominal)
        self.numbers = points[:, ~self.nominal] if self.nominal.any() else points
        # A missing category gets a different code on each side, so that it matches nothing.
        codes = np.fmax(points[:, self.nominal].T, -1.0) + 2
        codes[:, n_candidates:] *= codes[:, n_candidates:] > 1
        self.codes = codes.astype(np.min_scalar_type(n_categories.max() + 1), order="C")

    def tile(self, candidates: slice, queries: np.ndarray) -> np.ndarray:
        """(n_candidates, n_queries) estimated distances."""
        raise NotImplementedError

    def exact(self, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """(n_pairs,) the true distance of each pair."""
        a, b = self.points.take(candidates, axis=0), self.points.take(self.n_candidates + queries, axis=0)
        return self._distance(a.T, b.T)

    def cost(self, gap: np.ndarray, column: int) -> np.ndarray:
        """The least that a `gap` between values of one column adds to a distance."""
        return (gap > 0) * self.unit if self.nominal[column] else gap

    def _distance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _matches(self, candidates: slice, queries: np.ndarray) -> np.ndarray:
        """(n_candidates, n_queries) in how many nominal columns both have the same known category."""
        ours, theirs = self.codes[:, candidates], self.codes.take(self.n_candidates + queries, axis=1)
        count = np.zeros((ours.shape[1], len(queries)), dtype=np.min_scalar_type(len(ours)))
        for a, b in zip(ours, theirs, strict=True):
            count += (a[:, None] == b).view(np.uint8)
        return count

    def _whole_numbers(self) -> bool:
        """Whether every number is whole, and small enough for all sums to be exact."""
        parts = (self.numbers[:1], self.numbers)  # the first row usually says no
        return not any(((np.rint(x) < x) | (np.rint(x) > x) | (np.abs(x) > 2**16)).any() for x in parts)


class Euclidean(Estimate):
    """Squared distances from one matrix product, as (a - b)^2 = a^2 + b^2 - 2ab."""

    precisions = (np.float32, np.float64)

    def __init__(
        self, points: np.ndarray, n_candidates: int, n_categories: np.ndarray, unit: float, precision: Any
    ) -> None:
        super().__init__(points, n_candidates, n_categories, unit)
        n, d = points.shape
        # Rounding errors grow with the distance from the origin, so put that among the bulk of the rows.
        sample = np.sort(self.numbers[:: max(1, n // 16)], axis=0)
        centre = sample[np.sum(sample == sample, axis=0) // 2, np.arange(sample.shape[1])]
        x = (self.numbers - np.where(centre == centre, centre, 0.0)).astype(precision)
        x[np.isnan(x)] = 0
        # A column with gaps counts only if the other row knows it, so its squares need their own terms.
        gappy = self.gappy[~self.nominal]
        self.known = (~self.missing[:, self.gappy]).astype(precision)
        known_numbers, known_codes = (
            self.known[:, kind[self.gappy]] for kind in (~self.nominal, self.nominal)
        )
        whole = x[:, ~gappy] if gappy.any() else x
        tiny = float(np.finfo(precision).tiny)  # keeps 0 / 0 away from rows with nothing in common
        norms = np.einsum("ij,ij->i", whole, whole)[:, None] + tiny
        squares, ones = x[:, gappy] ** 2, np.ones_like(norms)
        mismatches = int(np.sum(self.nominal & ~self.gappy)) * unit**2
        c, q = slice(n_candidates), slice(n_candidates, None)
        self.left = np.hstack(
            [x[c], ones[c], norms[c] + mismatches, known_numbers[c], squares[c], known_codes[c] * unit**2]
        )
        self.right = np.hstack([-2 * x[q], norms[q], ones[q], squares[q], known_numbers[q], known_codes[q]])
        # A sum of w terms is off by under w roundings of their total size, at most 2 (a^2 + b^2).
        # As b^2 <= 2 a^2 + 2 (a - b)^2, the query's own size and the distance bound it.
        rounding = (self.left.shape[1] + d + 16) * float(np.finfo(precision).eps)
        size = norms[q, 0] + squares[q].sum(axis=1) + int(self.nominal.sum()) * unit**2
        self.relative, self.error = 3 * rounding, 3 * rounding * size.astype(np.float64) + 8 * d * tiny
        self.step = float(unit == 1 and self._whole_numbers())
        if self.gappy.any():
            n_missing = self.missing.sum(axis=1)
            self.error *= d / np.maximum(1, d - n_missing[q] - n_missing[c].max())
            self.step /= d

    def tile(self, candidates: slice, queries: np.ndarray) -> np.ndarray:
        tile = self.left[candidates] @ self.right.take(queries, axis=0).T
        if len(self.codes):
            matches = self._matches(candidates, queries)
            tile -= matches if self.unit == 1 else matches * self.unit**2
        if self.known.size:
            d = self.points.shape[1]
            shared = self.known[candidates] @ self.known.take(self.n_candidates + queries, axis=0).T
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

    precisions = (np.uint16, np.uint32)
    GROUP = 16  # columns added as integers at a time: more would leave fewer levels for each

    def __init__(
        self, points: np.ndarray, n_candidates: int, n_categories: np.ndarray, unit: float, precision: Any
    ) -> None:
        super().__init__(points, n_candidates, n_categories, unit)
        real = np.float32 if precision == np.uint16 else np.float64
        # A missing number differs from z by max(z, 1 - z) = |z - 1/2| + 1/2: it is a half, at a price.
        absent = np.isnan(self.numbers)
        z = np.where(absent, 0.5, self.numbers)
        self.levels = np.iinfo(precision).max // max(1, min(z.shape[1], self.GROUP)) // 2 * 2
        rounded = np.rint(z * self.levels)
        self.integers = rounded.T.astype(precision, order="C")
        rounded /= self.levels
        own = (rounded.sum(axis=1) + absent.sum(axis=1) / 2)[:, None]
        # Two categories differ by the guess for a gap, plus the rest of 1 if both are known, less a match.
        gappy = self.nominal & self.gappy
        guess, known = missing_nominal_difference(n_categories[gappy]), ~self.missing[:, gappy]
        base, ones = np.sum(self.nominal & ~gappy) + guess.sum(), np.ones_like(own)
        c, q = slice(n_candidates), slice(n_candidates, None)
        self.left = np.hstack([own[c] + base, ones[c], known[c] * (1 - guess)], dtype=real)
        self.right = np.hstack([ones[q], own[q], known[q]], dtype=real)
        moved, d = np.abs(rounded - z).sum(axis=1), points.shape[1]
        self.relative = (self.left.shape[1] + d / self.GROUP + 16) * np.finfo(real).eps + d * 2.0**-50
        self.error = moved[q] + moved[c].max() + self.relative * 2 * (own[q, 0] + self.nominal.sum())
        self.step = float(not gappy.any() and self._whole_numbers())

    def tile(self, candidates: slice, queries: np.ndarray) -> np.ndarray:
        tile = self.left[candidates] @ self.right.take(queries, axis=0).T
        ours, theirs = self.integers[:, candidates], self.integers.take(self.n_candidates + queries, axis=1)
        total, smaller = np.empty((2, *tile.shape), dtype=ours.dtype)
        for start in range(0, len(ours), self.GROUP):
            total[:] = 0
            for a, b in zip(
                ours[start : start + self.GROUP], theirs[start : start + self.GROUP], strict=True
            ):
                smaller[:] = a[:, None]  # `minimum` is several times quicker on two whole arrays
                total += np.minimum(smaller, b, out=smaller)
            tile -= np.multiply(total, 2 / self.levels, dtype=tile.dtype)
        if len(self.codes):
            tile -= self._matches(candidates, queries)
        return tile

    def _distance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return manhattan(a, b, self.n_categories)
