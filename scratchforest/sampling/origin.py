"""`Origin`: where each row of a resampled table came from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Origin(NamedTuple):
    """Three (n_out,) arrays that, with the input rows, fix every output row.

    source : the position of the input row that was kept, copied or grown from. It gives the label.
    partner : the position of a synthetic row's other parent; -1 for a kept or copied row.
        A cluster centre is numbered as if it stood below the input: n_rows + its position.
    u : the draw that placed a synthetic row between its parents; 0 for a kept or copied row.
    """

    source: np.ndarray
    partner: np.ndarray
    u: np.ndarray

    @classmethod
    def copies(cls, rows: np.ndarray) -> "Origin":
        """The input rows at these positions, unchanged."""
        return cls(rows, np.full(len(rows), -1), np.zeros(len(rows)))

    @classmethod
    def joined(cls, parts: Sequence["Origin"]) -> "Origin":
        """The rows of each part in turn."""
        return cls(*(np.concatenate(field) for field in zip(*parts, strict=True)))

    @property
    def synthetic(self) -> np.ndarray:
        """(n_out,) True for each row that has two parents."""
        return self.partner >= 0

    def take(self, rows: np.ndarray | slice) -> "Origin":
        """Some of the output rows."""
        return Origin(self.source[rows], self.partner[rows], self.u[rows])
