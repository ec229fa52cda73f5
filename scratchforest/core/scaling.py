"""Scale numeric columns to their training range, so that no result depends on a column's unit."""

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.table import Table


@equation(
    "z = (x - low) / (high - low) if high > low else 0",
    source="Min-max scaling; the range in Wang and Liu, eq. 6",
    status="standard",
)
def scale_to_range(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Where `x` lies between `low` (0) and `high` (1). A constant column gives 0, and NaN stays NaN.

    `x` and the result are (..., n_columns); `low` and `high` are (n_columns,).

    >>> scale_to_range(np.array([3.0, 7.0, 0.0]), np.array([2, 7, -1e308]), np.array([6, 7, 1e308]))
    array([0.25, 0.  , 0.5 ])
    """
    # 1e308 - -1e308 overflows. Halving all three numbers does not, and leaves the ratio as it is.
    huge = np.maximum(np.abs(low), np.abs(high)) > 1e307
    if huge.any():
        factor = np.where(huge, 0.5, 1.0)
        x, low, high = x * factor, low * factor, high * factor
    z = np.subtract(x, low, dtype=np.float64)
    z /= np.where(high > low, high - low, np.inf)
    return z


def column_ranges(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n_columns,) the least and the greatest known value in each column; 0 and 0 if none is known."""
    low, high = _down_columns(np.fmin, values), _down_columns(np.fmax, values)
    unknown = np.isnan(low)
    return np.where(unknown, 0.0, low), np.where(unknown, 0.0, high)


def rough_medians(values: np.ndarray) -> np.ndarray:
    """(n_columns,) the median known value of a few evenly spaced rows; 0 if they know none.

    >>> rough_medians(np.array([[1, np.nan], [900, np.nan], [2, np.nan]]))
    array([2., 0.])
    """
    sample = np.sort(values[:: max(1, len(values) // 16)], axis=0)  # gaps sort last
    medians = sample[np.sum(~np.isnan(sample), axis=0) // 2, np.arange(sample.shape[1])]
    return np.where(np.isnan(medians), 0.0, medians)


def scale_table(table: Table, ranges: tuple[np.ndarray, np.ndarray] | None = None) -> Table:
    """`table` with its numeric columns scaled to `ranges`, by default its own. Nominal columns stay."""
    low, high = column_ranges(table.values) if ranges is None else ranges
    nominal = table.nominal
    return table.with_values(
        scale_to_range(table.values, np.where(nominal, 0.0, low), np.where(nominal, 1.0, high))
    )


def _down_columns(extreme: np.ufunc, values: np.ndarray, fold: int = 64) -> np.ndarray:
    """`extreme.reduce(values, axis=0)`. Short rows are slow, so `fold` are laid end to end first."""
    if len(values) > 4 * fold and values.flags.c_contiguous:
        n_whole = len(values) // fold * fold
        folded = extreme.reduce(values[:n_whole].reshape(n_whole // fold, -1), axis=0)
        values = np.concatenate([folded.reshape(fold, -1), values[n_whole:]])
    return extreme.reduce(values, axis=0)
