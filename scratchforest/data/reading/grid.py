"""Find the cells of a whole block of lines at once, where each line is simply one row."""

from typing import NamedTuple

import numpy as np

from scratchforest.data.reading.digits import MARGIN
from scratchforest.data.reading.layout import Simple

NEWLINE, SPACE = ord("\n"), ord(" ")


class Grid(NamedTuple):
    """A block's bytes, and (n_rows, n_columns) where each cell starts, has its decimal mark, and ends."""

    data: np.ndarray
    starts: np.ndarray
    points: np.ndarray
    ends: np.ndarray

    def texts(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """The cells between these (n_cells,) bounds, made by one `decode` and one `split`."""
        sizes = ends - starts + 1
        stops = np.cumsum(sizes)
        joined = self.data.take(np.arange(stops[-1]) + np.repeat(ends + 1 - stops, sizes))
        joined[stops - 1] = NEWLINE
        return joined[:-1].tobytes().decode().split("\n")


def find_grid(text: str, width: int, simple: Simple, decimal: str) -> Grid | None:
    """The cells of `text`. None if a row is blank or ragged, or quotes do more than enclose a cell."""
    if any(mark in text for mark in simple.unless):
        return None
    data = np.frombuffer(f"{'0' * MARGIN}{text}\n".encode(), dtype=np.uint8)
    is_newline = data == NEWLINE
    is_mark = is_newline | (data == ord(simple.separator))
    is_quote = data == ord(simple.quote) if simple.quote in text else None
    if is_quote is not None:
        is_mark &= ~np.logical_xor.accumulate(is_quote)  # inside quotes, a separator is text

    marks = np.flatnonzero(is_mark | (data == ord(decimal)))
    at_end = np.flatnonzero(is_mark.take(marks))
    ends, before = marks.take(at_end), marks.take(at_end - 1)
    if len(ends) != width * np.count_nonzero(is_newline) or not is_newline[ends[width - 1 :: width]].all():
        return None
    starts = np.concatenate([[MARGIN], ends[:-1] + 1])
    starts += (data.take(starts) == SPACE) & (starts < ends)
    if is_quote is not None:
        enclosed = is_quote.take(starts) & is_quote.take(ends - 1) & (ends - starts > 1)
        if 2 * np.count_nonzero(enclosed) != np.count_nonzero(is_quote):
            return None
        starts, ends = starts + enclosed, ends - enclosed
    blank = ((starts == ends) | (data.take(starts) <= SPACE)).reshape(-1, width)
    if blank.any() and (simple.separator == " " or blank.all(axis=1).any()):
        return None
    points = np.where(is_mark.take(before), ends, before)
    return Grid(data, starts.reshape(-1, width), points.reshape(-1, width), ends.reshape(-1, width))
