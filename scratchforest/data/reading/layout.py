"""`Layout`: what the top of a file says about the rows below it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError, unknown_name
from scratchforest.core.limits import MAX_FILE_COLUMNS, check_limit
from scratchforest.data.reading.dialect import Dialect
from scratchforest.data.reading.lines import Lines
from scratchforest.data.reading.spelling import name_key


class Hints(NamedTuple):
    """What the caller knows before the file is opened."""

    encoding: str | None = None
    header: bool | None = None
    decimal: str | None = None  # "point" or "comma"
    names: frozenset[str] = frozenset()  # `name_key` of names that a header may hold
    values: frozenset[str] = frozenset()  # `key` of categories that a row may hold


class Declared(NamedTuple):
    """A column's kind as a file declares it: "numeric", "nominal", "text", "date" or "ignored"."""

    kind: str
    categories: tuple[str, ...] = ()


@dataclass
class Layout:
    """The columns of a file, and how to split its rows.

    names : one for each cell of a row, all different.
    next_row : takes one row's lines and gives its cells; None for a blank line or a comment.
    dialect : with which many rows can be read at once, if the format has one.
    sample : the first few rows.
    named : whether the names are the file's own.
    spare : the columns that have neither a name nor, so far, a value, as a trailing separator leaves.
    decimal, sure : the decimal mark, and whether anything but habit speaks for it.
    """

    path: str
    names: list[str]
    next_row: Callable[[Lines], list[str] | None]
    dialect: Dialect | None = None
    sample: list[list[str]] = field(default_factory=list)
    named: bool = True
    declared: dict[int, Declared] = field(default_factory=dict)
    target: int | None = None
    spare: set[int] = field(default_factory=set)
    decimal: str = "."
    sure: bool = True
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_limit(f"columns in {self.path}", len(self.names), MAX_FILE_COLUMNS)

    @property
    def used(self) -> list[int]:
        """The positions of the columns that are not spare."""
        return [j for j in range(len(self.names)) if j not in self.spare]

    def position(self, name: str) -> int | None:
        """Where the column of this name is. Letter case, spaces and underscores count only if they must."""
        exact, loose = self._positions
        return exact.get(name, loose.get(name_key(name)))

    def find(self, column: Any) -> int:
        """The position of a column given by name, by an int (from 0) or by digits (from 1, as in a shell)."""
        width = len(self.names)
        if isinstance(column, int | np.integer) and not isinstance(column, bool):
            if not -width <= column < width:
                raise InputError(f"There is no column {column}: positions run from 0 to {width - 1}.")
            return int(column) % width
        name = str(column)
        if (found := self.position(name)) is not None:
            return found
        if not name.isdecimal():
            raise InputError(f"{self.path}: {unknown_name('column', name, self.names)}")
        if len(name) > 9 or not 1 <= int(name) <= width:
            raise InputError(f"{self.path} has no column {name}: they are numbered from 1 to {width}.")
        return int(name) - 1

    def find_all(self, columns: Any) -> list[int]:
        """The positions of one column or several. "a,b" is two, unless a column has that very name."""
        if columns is None:
            return []
        several = isinstance(columns, Iterable) and not isinstance(columns, str)
        found = []
        for column in columns if several else [columns]:
            if isinstance(column, str) and self.position(column) is None:
                found += [self.find(part.strip()) for part in column.split(",")]
            else:
                found.append(self.find(column))
        return list(dict.fromkeys(found))

    @cached_property
    def _positions(self) -> tuple[dict[str, int], dict[str, int]]:
        keys = [name_key(name) for name in self.names]
        counts = Counter(keys)
        loose = {one: j for j, one in enumerate(keys) if counts[one] == 1}
        return {name: j for j, name in enumerate(self.names)}, loose


def default_name(position: int) -> str:
    """The name of a column that has none. It counts from 1, as --target does."""
    return f"column{position + 1}"


def distinct_names(names: Iterable[str]) -> list[str]:
    """A name of its own for each column.

    >>> distinct_names(["a", "", "a"])
    ['a', 'column2', 'a (column3)']
    """
    found: dict[str, None] = {}
    for j, given in enumerate(names):
        name = given or default_name(j)
        while name in found:
            name += f" ({default_name(j)})"
        found[name] = None
    return list(found)
