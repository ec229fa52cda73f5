"""Estimate ReliefF's distances in small integers, of which a processor handles many at once."""

from typing import Any

import numpy as np

from scratchforest.core.distance import manhattan, missing_nominal_difference
from scratchforest.core.neighbours.estimates import Estimate, dot_products

GROUP = 16  # columns added as integers at a time: more would leave fewer levels for each


class Manhattan(Estimate):
    """Distances between values in [0, 1] that are rounded to `levels`, as |a - b| = a + b - 2 min(a, b)."""

    precisions = (np.uint16, np.uint32, np.float64)
    tile_size = 2**18

    def _prepare(self, precision: Any) -> None:
        # A missing number differs from z by max(z, 1 - z) = |z - 1/2| + 1/2: it is a half, at a price.
        absent = np.isnan(self.numbers)
        moved = self._round(np.where(absent, 0.5, self.numbers), precision)
        own = self.rounded.sum(axis=0) / self.levels + np.count_nonzero(absent, axis=1) / 2
        # Categories differ by the guess for a gap, plus the rest of 1 if both are known, less any match.
        gappy = self.nominal & self.gappy
        guess = missing_nominal_difference(self.n_categories[gappy])
        known = ~self.missing[:, gappy]
        base = np.sum(self.nominal & ~gappy) + guess.sum()
        # One product adds up all but the minima and the matches, in the units of the minima.
        ones = np.ones_like(own)
        real = np.result_type(precision, np.float32)
        d = self.points.shape[1]
        self.left = np.column_stack([own + base, ones, known * (1 - guess)]).astype(real)
        self.right = (np.column_stack([ones, own, known]) * (self.levels / 2)).astype(real)
        self.relative = (known.shape[1] + d / GROUP + 16) * float(np.finfo(real).eps) + d * 2.0**-50
        self.error = moved + moved.max() + self.relative * 2 * (own + len(self.codes))
        self.step = float(not gappy.any() and self._whole_numbers())

    def _round(self, z: np.ndarray, precision: Any) -> np.ndarray:
        """Set (n_columns, n) `rounded`, using up `z`. Returns (n,) how far the rounding moved each point."""
        if precision == np.float64:
            self.levels, self.rounded = 1, np.ascontiguousarray(z.T)
            return np.zeros(len(z))
        # An even number of levels leaves 1/2 exact.
        self.levels = np.iinfo(precision).max // max(1, min(z.shape[1], GROUP)) // 2 * 2
        z *= self.levels
        rounded = np.rint(z, out=np.empty(z.shape, dtype=precision), casting="unsafe")
        self.rounded = np.ascontiguousarray(rounded.T)
        z -= rounded
        return np.abs(z, out=z).sum(axis=1) / self.levels

    def tile(self, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
        tile = dot_products(self.left, self.right, candidates, queries)
        ours, theirs = self.rounded.take(candidates, axis=1), self.rounded.take(queries, axis=1)
        total, smaller = np.empty((2, *tile.shape), dtype=ours.dtype)
        for start in range(0, len(ours), GROUP):
            total[:] = 0
            for column in range(start, min(start + GROUP, len(ours))):
                smaller[:] = ours[column, :, None]  # `minimum` is slow if it has to broadcast one number
                total += np.minimum(smaller, theirs[column], out=smaller)
            tile -= total
        tile *= 2 / self.levels
        if len(self.codes):
            tile -= self._matches(candidates, queries)
        return tile

    def _distance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return manhattan(a, b, self.n_categories)
