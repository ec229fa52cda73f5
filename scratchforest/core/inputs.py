"""The door: any accepted `X` becomes a `Table` here, and everything inside trusts it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from scratchforest.core.cells import find_categories, fold, looks_nominal, to_numbers, to_positions
from scratchforest.core.errors import InputError, listing
from scratchforest.core.limits import MAX_CELLS, check_limit
from scratchforest.core.table import Column, Table, column_positions


def is_frame(X: Any) -> bool:
    """Whether `X` is a data frame, judged by its attributes so that pandas is never imported."""
    return hasattr(X, "columns") and hasattr(X, "iloc")


def as_table(X: Any, categorical_features: Any = None) -> Table:
    """Training rows as a `Table`. Text, boolean and categorical columns are nominal, and so are those marked.

    `X` may be an array, a data frame, nested lists or a `Table`. The result may share memory with it.
    """
    X, names, named = _open(X)
    marked = set() if categorical_features is None else set(column_positions(categorical_features, names))
    if isinstance(X, Table) and not marked:
        return _checked_table(X)
    if isinstance(X, np.ndarray) and X.dtype.kind in "iuf" and not marked:
        return _checked(Table(X, [Column(name) for name in names], named))
    columns, values = [], np.empty(X.shape)
    for j, name in enumerate(names):
        cells, categories = _cells(X, j), _declared_categories(X, j)
        if categories is None and (j in marked or looks_nominal(cells, name)):
            categories = find_categories(cells, name)
        columns.append(Column(name, categories))
        values[:, j] = _encode(cells, columns[j])
    return _checked(Table(values, columns, named))


def match_columns(X: Any, columns: Sequence[Column], named: bool, owner: str = "the model") -> Table:
    """New rows as a `Table` with the given `columns`.

    Columns are matched by name where both sides have names, otherwise by position.
    A category that was never seen counts as missing.
    """
    X, names, has_names = _open(X)
    if isinstance(X, Table) and X.columns == tuple(columns):
        return _checked_table(X)
    if named and has_names:
        positions = find_by_name([column.name for column in columns], names)
    elif len(names) == len(columns):
        positions = list(range(len(columns)))
    else:
        raise InputError(
            f"X has {len(names)} features, but {owner} is expecting {len(columns)} features as input."
        )
    bare_numbers = isinstance(X, np.ndarray) and X.dtype.kind in "iuf"
    if bare_numbers and all(column.categories is None for column in columns):
        return _checked(Table(X, columns, named))
    values = np.empty((len(X), len(columns)))
    for j, (position, column) in enumerate(zip(positions, columns, strict=True)):
        cells = _cells(X, position)
        if bare_numbers and column.categories and isinstance(column.categories[0], str):
            values[:, j] = _checked_positions(cells, column)
        else:
            values[:, j] = _encode(cells, column)
    return _checked(Table(values, columns, named))


def as_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    """(n_rows,) non-negative row weights; all 1 for None."""
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weights = np.array(sample_weight, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold one number for each row.") from None
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight has shape {weights.shape}, but X has {n_rows:,} rows.")
    bad = np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))
    if bad.size:
        raise InputError(
            f"sample_weight must be finite and not negative, but row {bad[0]} has {weights[bad[0]]}."
        )
    if not weights.any():
        raise InputError("Every sample_weight is zero, so there is nothing to learn from.")
    return weights


def _open(X: Any) -> tuple[Any, list[str], bool]:
    """`X` as a table, frame or 2-D array of a usable size; its column names; whether they are the user's."""
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix, which is not supported. Pass X.toarray().")
    if not isinstance(X, Table) and not is_frame(X):
        X = _as_array(X)
    n_rows, n_columns = X.shape
    if n_rows == 0:
        raise InputError("X is empty: it has no rows.")
    if n_columns == 0:
        raise InputError(f"X is empty: 0 feature(s) (shape={X.shape}) while a minimum of 1 is required.")
    check_limit("cells", n_rows * n_columns, MAX_CELLS, "Use fewer rows or columns.")
    if isinstance(X, Table):
        return X, X.names, X.named
    if is_frame(X) and list(X.columns) != list(range(n_columns)):
        names = [str(name) for name in X.columns]
        repeated = [name for name, count in Counter(names).items() if count > 1]
        if repeated:
            raise InputError(f"More than one column is named {listing(repeated)}. Give each its own name.")
        return X, names, True
    return X, [f"x{j}" for j in range(n_columns)], False


def _as_array(X: Any) -> np.ndarray:
    if isinstance(X, list | tuple):
        if X and all(isinstance(row, Table) for row in X):
            X = [cells for row in X for cells in row.to_rows()]
        # As objects, so that a number beside text stays a number and a boolean stays a boolean.
        try:
            array = np.array(X, dtype=object) if len(X) else np.empty((0, 0))
        except ValueError:
            raise InputError("X must be a 2-D table of rows and columns, but its rows are tables.") from None
        if array.ndim == 1 and np.ndim(array[0]) > 0:
            row = next((i for i, cells in enumerate(X) if np.size(cells) != np.size(X[0])), 0)
            raise InputError(f"Row {row} of X has {np.size(X[row])} values, but row 0 has {np.size(X[0])}.")
    elif isinstance(X, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(X), np.array(None), X.data.astype(object))
    else:
        array = np.asarray(X)
    if array.ndim != 2:
        found = f"has shape {array.shape}" if array.ndim else f"is a {type(X).__name__}"
        raise InputError(
            f"X must be a 2-D table of rows and columns, but it {found}. "
            "Reshape your data: [row] is one row, and X.reshape(-1, 1) is one column."
        )
    if array.dtype.kind == "c":
        raise InputError("Complex data not supported: X must hold real numbers or categories.")
    return array


def _cells(X: Any, position: int) -> np.ndarray:
    if isinstance(X, Table):
        return X.cells(position)
    if not is_frame(X):
        return X[:, position]
    series = X.iloc[:, position]
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.to_numpy(dtype=object)


def _declared_categories(X: Any, position: int) -> tuple[Any, ...] | None:
    if isinstance(X, Table):
        return X.columns[position].categories
    categories = getattr(X.iloc[:, position].dtype, "categories", None) if is_frame(X) else None
    return None if categories is None else tuple(categories.tolist())


def _encode(cells: np.ndarray, column: Column) -> np.ndarray:
    if column.categories is None:
        return to_numbers(cells, column.name)
    return to_positions(cells, column.categories, column.name)


def _checked_positions(cells: np.ndarray, column: Column) -> np.ndarray:
    """Bare numbers in a column of text categories are positions, as `np.asarray(table)` gives them."""
    categories = column.categories or ()
    bad = np.flatnonzero(~(np.isnan(cells) | np.isin(cells, np.arange(len(categories)))))
    if bad.size:
        raise InputError(
            f'Row {bad[0]}, column "{column.name}": {cells[bad[0]]} is not the position of one of the '
            f"categories {listing(categories)}. Pass the categories themselves, in a list, frame or Table."
        )
    return cells


def find_by_name(wanted: list[str], names: list[str]) -> list[int]:
    """Where each `wanted` column stands among `names`, spelled exactly or else but for case and padding."""
    exact = {name: j for j, name in enumerate(names)}
    folded = {fold(name): exact[name] for name in sorted(exact.keys() - set(wanted))}
    absent = [name for name in wanted if name not in exact and fold(name) not in folded]
    if absent:
        raise InputError(
            f"X lacks the column {listing(absent)}, which was there in fit. It has {listing(names)}."
        )
    return [exact[name] if name in exact else folded[fold(name)] for name in wanted]


def _checked_table(table: Table) -> Table:
    """A user's own table, whose nominal cells nobody has looked at yet."""
    nominal = table.nominal.nonzero()[0]
    cells = _checked(table).values[:, nominal]
    bad = (cells < 0) | (cells >= table.n_categories[nominal]) | (cells > np.floor(cells))
    for position in nominal[bad.any(axis=0)]:
        _checked_positions(table.values[:, position], table.columns[position])
    return table


def _checked(table: Table) -> Table:
    infinite = np.isinf(table.values)
    if infinite.any():
        row, position = np.argwhere(infinite)[0]
        raise InputError(
            f'Row {row}, column "{table.names[position]}" is infinite. '
            "Replace infinity with a number, or with NaN for a missing value."
        )
    return table
