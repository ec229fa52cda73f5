"""How far apart two rows are, when columns may be nominal and values missing.

These are the definitions. The neighbour search may guess by other means, but these decide.
Rows come with the column axis first, (n_columns, ...), and the other axes broadcast.
`n_categories` is (n_columns,), with 0 for a numeric column, as `Table.n_categories` gives it.
"""

import numpy as np

from scratchforest.core.equations import equation


@equation("diff = abs(z_a - z_b)", source="Wang and Liu, eq. 6, on scaled values", status="standard")
def numeric_difference(z_a: np.ndarray, z_b: np.ndarray) -> np.ndarray:
    """The difference between two numbers, of any shape."""
    return np.abs(z_a - z_b)


@equation("diff = a != b", source="Wang and Liu, eq. 6, on categories", status="standard")
def nominal_difference(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """1 (True) for different categories, and 0 for the same one. Any shape."""
    return a != b


@equation("diff = max(z, 1 - z)", source="ReliefF in WEKA, a missing number", status="standard")
def missing_numeric_difference(z: np.ndarray) -> np.ndarray:
    """The farthest that a missing number can be from the known, scaled value `z`. Any shape."""
    return np.maximum(z, 1 - z)


@equation("diff = 1 - 1 / V", source="ReliefF in WEKA, a missing category", status="standard")
def missing_nominal_difference(V: np.ndarray) -> np.ndarray:
    """The chance that a missing category, equally likely to be any of `V`, differs from another."""
    return 1 - 1 / V


@equation("D = sum(diff)", source="Manhattan distance", status="standard")
def manhattan_distance(diff: np.ndarray) -> np.ndarray:
    """(...) ReliefF's distance, from (n_columns, ...) differences."""
    return _add_in_order(diff)


@equation("D2 = sum(diff ** 2) * d / m", source="Euclidean distance, over the known columns", status="ours")
def squared_distance(diff: np.ndarray, d: int, m: np.ndarray | int) -> np.ndarray:
    """(...) the samplers' squared distance, from (n_columns, ...) differences that are 0 where unknown.

    Only `m` of the `d` columns are known in both rows, and they stand in for the rest. Without the
    factor d / m, a row full of gaps would be everybody's nearest neighbour.
    """
    return _add_in_order(diff**2) * d / m


def differences(a: np.ndarray, b: np.ndarray, n_categories: np.ndarray, unit: float = 1.0) -> np.ndarray:
    """(n_columns, ...) each column's difference between rows `a` and `b`; NaN if either is missing.

    Different categories are one `unit` apart. Whoever has multiplied the numbers by a factor passes it.
    """
    diff = numeric_difference(a, b)
    nominal = n_categories > 0
    if nominal.any():
        unknown = np.isnan(diff[nominal])
        diff[nominal] = np.where(unknown, np.nan, unit * nominal_difference(a[nominal], b[nominal]))
    return diff


def relief_differences(a: np.ndarray, b: np.ndarray, n_categories: np.ndarray) -> np.ndarray:
    """(n_columns, ...) differences between scaled rows, with WEKA's guesses for missing values."""
    diff = differences(a, b, n_categories)
    unknown = np.isnan(diff)
    if not unknown.any():
        return diff
    # fmax picks whichever value is known. If neither is, z = 0 gives the difference 1.
    for_numbers = missing_numeric_difference(np.fmax(np.fmax(a, b), 0.0))
    V = n_categories.reshape(-1, *[1] * (diff.ndim - 1))
    guess = np.where(V > 0, missing_nominal_difference(np.maximum(V, 1)), for_numbers)
    return np.where(unknown, guess, diff)


def manhattan(a: np.ndarray, b: np.ndarray, n_categories: np.ndarray) -> np.ndarray:
    """(...) ReliefF's distance between scaled rows `a` and `b`."""
    return manhattan_distance(relief_differences(a, b, n_categories))


def squared_euclidean(
    a: np.ndarray, b: np.ndarray, n_categories: np.ndarray, unit: float = 1.0
) -> np.ndarray:
    """(...) the samplers' squared distance. Rows with no known column in common are infinitely far apart.

    >>> print(squared_euclidean(np.array([1, 0, np.nan]), np.array([4, 2, 5]), np.array([0, 3, 0])))
    15.0
    """
    diff = differences(a, b, n_categories, unit)
    unknown, d = np.isnan(diff), len(diff)
    if not unknown.any():
        return squared_distance(diff, d, d)
    m = d - unknown.sum(axis=0)
    return np.where(m > 0, squared_distance(np.where(unknown, 0.0, diff), d, np.maximum(m, 1)), np.inf)


def _add_in_order(terms: np.ndarray) -> np.ndarray:
    """Add along the first axis, one term after another.

    Along a contiguous axis NumPy adds in pairs, which rounds differently. Which of two nearly tied
    rows is nearer would then depend on how the work was cut into blocks.
    """
    if np.size(terms) == len(terms):
        return np.cumsum(terms, axis=0)[-1]
    return np.ascontiguousarray(terms).sum(axis=0)
