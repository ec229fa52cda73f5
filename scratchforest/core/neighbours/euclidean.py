"""Estimate the samplers' distances by a matrix product, the quickest thing that NumPy does."""

from typing import Any

import numpy as np

from scratchforest.core.distance import squared_euclidean
from scratchforest.core.neighbours.estimates import Estimate, dot_products
from scratchforest.core.scaling import rough_medians


class Euclidean(Estimate):
    """Squared distances from one matrix product, as (a - b)^2 = a^2 + b^2 - 2ab."""

    precisions = (np.float32, np.float64)
    tile_size = 2**20

    def _prepare(self, precision: Any) -> None:
        x = _centred(self.numbers, precision)
        gappy = self.gappy[~self.nominal]
        d = self.points.shape[1]
        # The square in a column with gaps counts only if the other row knows that column.
        self.known = (~self.missing[:, self.gappy]).astype(precision)
        known_numbers = self.known[:, ~self.nominal[self.gappy]]
        known_codes = self.known[:, self.nominal[self.gappy]]
        squares, complete = x[:, gappy] ** 2, x[:, ~gappy] if gappy.any() else x
        tiny = float(np.finfo(precision).tiny)  # rows with nothing in common get tiny / 0, not 0 / 0
        norms = np.einsum("ij,ij->i", complete, complete) + tiny
        ones = np.ones(len(x), dtype=precision)
        # Every nominal column that both rows know counts as a mismatch, and `tile` takes the matches off.
        mismatch = self.unit**2
        n_complete = int(np.sum(self.nominal & ~self.gappy))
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
        tile = dot_products(self.left, self.right, candidates, queries)
        if len(self.codes):
            matches = self._matches(candidates, queries)
            tile -= matches if self.unit == 1 else matches * self.unit**2
        if self.known.size:
            shared = dot_products(self.known, self.known, candidates, queries)
            d = self.points.shape[1]
            shared += d - self.known.shape[1]
            tile *= d
            with np.errstate(divide="ignore"):
                tile /= shared
        return tile

    def cost(self, gap: np.ndarray, column: int) -> np.ndarray:
        return super().cost(gap, column) ** 2

    def _distance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.sqrt(squared_euclidean(a, b, self.n_categories, self.unit))


def _centred(numbers: np.ndarray, precision: Any) -> np.ndarray:
    """`numbers` less a rough median, with 0 for a gap. Rounding errors grow with the distance from 0."""
    x = np.empty(numbers.shape, dtype=precision)
    np.subtract(numbers, rough_medians(numbers), out=x)
    x[np.isnan(x)] = 0
    return x
