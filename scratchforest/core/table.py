"""`Table`: the one form in which data travels inside the package."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError, listing, unknown_name


class Column(NamedTuple):
    """A column's name and, if it is nominal, its categories in their declared order."""

    name: str
    categories: tuple[Any, ...] | None = None

    @property
    def kind(self) -> str:
        """Either "numeric" or "nominal"."""
        return "numeric" if self.categories is None else "nominal"


class Table:
    """Rows of float64 values, and what each column is called and holds.

    values : (n_rows, n_columns). NaN is missing. A nominal cell holds its category's position.
    columns : one `Column` each.
    named : whether the names are the user's own, so that new rows can be matched by name.

    `table[rows]` and `table[rows, columns]` are tables too, and `np.asarray(table)` is `values`.

    >>> table = Table(np.array([[1.5, 1], [np.nan, 0]]), [Column("age"), Column("sex", ("f", "m"))])
    >>> table[0].to_rows()
    [[1.5, 'm']]
    """

    ndim = 2

    def __init__(self, values: np.ndarray, columns: Sequence[Column], named: bool = True) -> None:
        self.values = np.asarray(values, dtype=np.float64)
        self.columns = tuple(columns)
        self.named = named
        if self.values.ndim != 2 or self.values.shape[1] != len(self.columns):
            raise InputError(f"Values of shape {self.values.shape} do not fit {len(self.columns)} columns.")

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.values), len(self.columns)

    @property
    def names(self) -> list[str]:
        """The columns' names, in order."""
        return [column.name for column in self.columns]

    @property
    def nominal(self) -> np.ndarray:
        """(n_columns,) True for each nominal column."""
        return np.array([column.categories is not None for column in self.columns], dtype=bool)

    @property
    def n_categories(self) -> np.ndarray:
        """(n_columns,) declared categories of each column; 0 for a numeric one."""
        return np.array([len(column.categories or ()) for column in self.columns], dtype=np.intp)

    def with_values(self, values: np.ndarray) -> "Table":
        """Other rows under the same columns."""
        return Table(values, self.columns, self.named)

    def cells(self, position: int) -> np.ndarray:
        """(n_rows,) one column in the user's own terms: floats, or categories with None for missing."""
        values = self.values[:, position]
        categories = self.columns[position].categories
        if categories is None:
            return values
        lookup = np.fromiter([*categories, None], dtype=object)
        return lookup[np.where(np.isnan(values), -1, values).astype(np.intp)]

    def to_rows(self) -> list[list[Any]]:
        """Every row as a list, in the user's own terms."""
        return [
            list(row) for row in zip(*(self.cells(j).tolist() for j in range(self.shape[1])), strict=True)
        ]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, key: Any) -> "Table":
        rows, columns = key if isinstance(key, tuple) else (key, ...)
        if isinstance(rows, str):
            rows, columns = slice(None), rows
        values = np.atleast_2d(self.values[rows])
        if columns is ...:
            return self.with_values(values)
        chosen = column_positions(columns, self.names)
        return Table(values[:, chosen], [self.columns[j] for j in chosen], self.named)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"Table({len(self):,} rows; {len(self.columns):,} columns: {listing(self.names, most=8)})"


def column_positions(chosen: Any, names: Sequence[str]) -> list[int]:
    """The positions of columns that are given by name, by position, by a slice or by a boolean mask."""
    everything = range(len(names))
    if isinstance(chosen, slice):
        return list(everything[chosen])
    chosen = [chosen] if np.ndim(chosen) == 0 else list(chosen)
    if chosen and all(isinstance(one, bool | np.bool_) for one in chosen):
        if len(chosen) != len(names):
            raise InputError(f"A mask of columns needs {len(names)} entries, but has {len(chosen)}.")
        return np.flatnonzero(chosen).tolist()
    by_name = {name: j for j, name in enumerate(names)}
    for one in chosen:
        if isinstance(one, str) and one not in by_name:
            raise unknown_name("column", one, names)
        if not isinstance(one, str) and not (
            isinstance(one, int | np.integer) and -len(names) <= one < len(names)
        ):
            raise InputError(f"There is no column {one!r}: positions run from 0 to {len(names) - 1}.")
    return [by_name[one] if isinstance(one, str) else everything[one] for one in chosen]
