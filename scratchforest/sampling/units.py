"""The units in which samplers and k-means measure distances, and the way back from them."""

from typing import Any

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.neighbours.space import Ranges, Space
from scratchforest.core.scaling import column_ranges
from scratchforest.core.settings import flag
from scratchforest.core.table import Table


@equation("x = (1 - z) * low + z * high", source="Min-max scaling, undone", status="standard")
def from_range(z: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """(..., n_columns) the values at `z` between `low` (0) and `high` (1). In this form nothing overflows."""
    return (1 - z) * low + z * high


def search_space(table: Table, scale: Any) -> Space:
    """`table` as a neighbour search should see it: scaled to its ranges, unless `scale` is False."""
    return Space.scaled(table) if flag("scale", scale) else Space(table)


def measuring_ranges(table: Table, scale: Any) -> Ranges:
    """(n_columns,) the values that become 0 and 1 for k-means. Categories stay as they are.

    Without `scale` they are 0 and 1, and nothing changes. But if squares would overflow or vanish,
    all numeric columns are divided by the same power of two, which changes no comparison among them.
    """
    nominal = table.nominal
    if flag("scale", scale):
        low, high = column_ranges(table.values)
        return np.where(nominal, 0.0, low), np.where(nominal, 1.0, high)
    largest = max(
        np.fmax.reduce(table.values, None, initial=0), -np.fmin.reduce(table.values, None, initial=0)
    )
    power = int(np.frexp(largest)[1])
    unit = 2.0 ** (power - min(max(power, -400), 480))  # 1 from 2^-400 to 2^480, where squares are safe
    return np.zeros(len(nominal)), np.where(nominal, 1.0, unit)
