"""Turn one column of a user's Python values into floats: numbers, or positions among categories."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_CATEGORIES, check_limit

TIMES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)
NUMBERS = (Real, Decimal, complex, *TIMES)  # a complex number is refused when it is converted


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, NaT or pandas' NA: the only values that do not equal themselves."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def fold(value: Any) -> str:
    """The spelling under which two labels or categories count as the same.

    >>> fold(" Yes "), fold(3.0), fold(b"No")
    ('yes', '3', 'no')
    """
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, float | np.floating) and float(value).is_integer():
        value = int(value)
    return " ".join(str(value).split()).casefold()


def distinct(cells: np.ndarray, name: str) -> list[Any]:
    """The different known values of a column, as plain Python values, in order of appearance."""
    try:
        found = dict.fromkeys(cells.tolist())
    except TypeError as error:
        raise InputError(f'Column "{name}": each argument must be a string or a number ({error}).') from None
    # Not NumPy's times, whose item() is a bare count of nanoseconds.
    plain = (
        one.item() if isinstance(one, np.generic) and not isinstance(one, TIMES) else one for one in found
    )
    return [value for value in plain if not is_missing(value)]


def looks_nominal(cells: np.ndarray, name: str) -> bool:
    """Whether a column holds text or booleans. Text among numbers is refused, as it is usually a slip."""
    if cells.dtype != object:
        return cells.dtype.kind in "bSUT"
    values = distinct(cells, name)
    words = [value for value in values if isinstance(value, bool) or not isinstance(value, NUMBERS)]
    if words and len(words) < len(values):
        raise _not_a_number(cells, words[0], name, f'Correct it, or pass categorical_features=["{name}"].')
    return bool(words)


def find_categories(cells: np.ndarray, name: str) -> tuple[Any, ...]:
    """A nominal column's categories, sorted."""
    values = distinct(cells, name)
    check_limit(f'categories in column "{name}"', len(values), MAX_CATEGORIES, "Drop the column.")
    return tuple(sorted(values, key=lambda value: (0, value) if isinstance(value, Real) else (1, str(value))))


def to_positions(cells: np.ndarray, categories: Sequence[Any], name: str) -> np.ndarray:
    """(n_rows,) each cell's position among `categories`; NaN if it is missing or was never seen."""
    exact = {category: position for position, category in enumerate(categories)}
    folded = {fold(category): position for category, position in exact.items()}
    found = {value: exact.get(value, folded.get(fold(value), np.nan)) for value in distinct(cells, name)}
    return np.array([found.get(value, np.nan) for value in cells.tolist()], dtype=np.float64)


def to_numbers(cells: np.ndarray, name: str) -> np.ndarray:
    """(n_rows,) a numeric column as floats. Dates and durations become days."""
    if cells.dtype.kind in "biuf":
        return cells.astype(np.float64)
    if cells.dtype.kind in "mM":
        spans = cells - np.datetime64("1970-01-01") if cells.dtype.kind == "M" else cells
        return spans / np.timedelta64(1, "D")
    found = {}
    for value in distinct(cells, name):
        try:
            found[value] = _days(value) if isinstance(value, TIMES) else float(value)
        except (TypeError, ValueError, OverflowError):
            raise _not_a_number(
                cells, value, name, "The column is numeric: correct it, or use None."
            ) from None
    return np.array([found.get(value, np.nan) for value in cells.tolist()], dtype=np.float64)


def _days(date: Any) -> float:
    if isinstance(date, datetime.timedelta):
        return date / datetime.timedelta(days=1)
    if isinstance(date, np.generic):
        return to_numbers(np.array([date]), "").item()
    moment = date if isinstance(date, datetime.datetime) else datetime.datetime.combine(date, datetime.time())
    return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp() / 86_400


def _not_a_number(cells: np.ndarray, value: Any, name: str, advice: str) -> InputError:
    row = next(row for row, cell in enumerate(cells.tolist()) if not is_missing(cell) and cell == value)
    return InputError(f'Row {row}, column "{name}": {value!r} is not a number. {advice}')
