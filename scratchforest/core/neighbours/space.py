"""`Space`: a table together with the units in which its distances are measured."""

from functools import cached_property

import numpy as np

from scratchforest.core.scaling import column_ranges, scale_table
from scratchforest.core.table import Table

Ranges = tuple[np.ndarray, np.ndarray]  # (n_columns,) the values that become 0, and those that become 1


class Space:
    """The rows of `table`, scaled to `ranges` when they are asked for. Without ranges they stay as they are.

    >>> from scratchforest.core.inputs import as_table
    >>> Space.scaled(as_table([[10], [14], [11]])).take(np.array([1, 2]))
    array([[1.  ],
           [0.25]])
    """

    def __init__(self, table: Table, ranges: Ranges | None = None) -> None:
        self.table, self.n_categories = table, table.n_categories
        self.ranges = ranges if ranges and (ranges[0].any() or (ranges[1] != 1).any()) else None

    @classmethod
    def scaled(cls, table: Table) -> "Space":
        """`table` with each numeric column as a share of its own range."""
        return cls(table, column_ranges(table.values))

    @cached_property
    def measured(self) -> Table:
        """All the rows in these units."""
        return self._scale(self.table)

    @cached_property
    def offset(self) -> float:
        """How far scaling shifts a row, over all its columns. The row keeps the rounding of its old size."""
        zero = self.table.with_values(np.zeros((1, self.table.shape[1])))
        return float(np.abs(self._scale(zero).values).sum())

    def take(self, rows: np.ndarray) -> np.ndarray:
        """(len(rows), n_columns) some `rows` in these units, without the work of scaling the others."""
        return self._scale(self.table.with_values(self.table.values.take(rows, axis=0))).values

    def __len__(self) -> int:
        return len(self.table)

    def _scale(self, table: Table) -> Table:
        return scale_table(table, self.ranges) if self.ranges else table
