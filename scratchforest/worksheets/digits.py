"""How many digits a worksheet prints."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

ROUNDING_NOISE = 1e-12  # relative to the numbers that went in


def number(value: float) -> str:
    """A result: exact if that is short, otherwise three decimals or three significant digits.

    >>> [number(value) for value in (14.0, 0.25, 0.940286, 20.128462, 0.048127, 1.23456e-7)]
    ['14', '0.25', '0.940', '20.128', '0.0481', '1.23e-07']
    """
    if not math.isfinite(value) or _is_short(value):
        return exact(value)
    if 0.1 <= abs(value) < 1e15:
        return f"{value:.3f}"
    return f"{value:#.3g}"


def exact(value: float) -> str:
    """A datum, such as a threshold: with all its digits if they end soon, otherwise with at least six.

    >>> [exact(value) for value in (0.1 + 0.2, 1700000000.5, 11 / 12, 1e6 / 3, float("nan"))]
    ['0.3', '1700000000.5', '0.916667', '333333.3333', 'missing']
    """
    if math.isnan(value):
        return "missing"
    if float(f"{value:.15g}") != float(f"{value:.11g}"):
        value = round(value, 4) if 100 <= abs(value) < 1e15 else float(f"{value:.6g}")
    return f"{value + 0.0:.15g}"


def last_digit(value: float) -> float:
    """One unit of the last digit of `number(value)`, had it been rounded."""
    if 0 < abs(value) < 0.1 or abs(value) >= 1e15:  # three significant digits
        return 10.0 ** (math.floor(math.log10(abs(value))) - 2)
    return 1e-3


def column(cells: Sequence[Any], significant: int | None = None) -> list[str]:
    """One column of a table as text. If its numbers are of like size, all show as many decimals.

    >>> column([0.24675, 0.5, "sum"]), column([0.24675, 0.000216]), column([0.246751], significant=5)
    (['0.247', '0.500', 'sum'], ['0.247', '0.000216'], ['0.24675'])
    """
    sizes = [abs(float(cell)) for cell in cells if is_number(cell) and math.isfinite(cell)]
    noise = ROUNDING_NOISE * min(1.0, max(sizes, default=0))
    sizes = [size for size in sizes if size > noise]
    aligned = not all(map(_is_short, sizes)) and min(sizes) >= 0.001 and 0.01 <= max(sizes) < 1e15

    def text(cell: Any) -> str:
        if not is_number(cell):
            return label(cell)
        value = 0.0 if abs(cell) <= noise else float(cell)
        if significant and not _is_short(value):
            return exact(float(f"{value:.{significant}g}"))
        if aligned and not significant and value and math.isfinite(value):
            return f"{value:.3f}"
        return number(value)

    return [text(cell) for cell in cells]


def label(value: Any) -> str:
    """A class, category or column name as text."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float | np.floating):
        return exact(float(value))
    return "" if value is None else str(value)


def is_number(cell: Any) -> bool:
    """Whether a table cell is a number, as opposed to text or a truth value."""
    return isinstance(cell, Real) and not isinstance(cell, bool)


def _is_short(value: float) -> bool:
    """Whether a number can be printed in full: it is whole, or ends within three or four decimals."""
    if not abs(value) < 1e15:
        return False
    return value == round(value) or float(f"{value:.15g}") == round(value, 4 if abs(value) < 0.1 else 3)
