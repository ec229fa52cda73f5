"""Find the cells of a whole block of lines at once, where each line is simply one row."""

from typing import NamedTuple

import numpy as np

from scratchforest.data.reading.digits import MARGIN, last_bytes
from scratchforest.data.reading.layout import Simple

NEWLINE, SPACE = ord("\n"), ord(" ")
GOLDEN_RATIO = 0x9E3779B97F4A7C15  # its fraction in 64 bits, the usual multiplier for hashing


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

    def first_alike(self, starts: np.ndarray, ends: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """(n_cells,) for each cell, an earlier one in its column with the same text, or else itself.

        Categories repeat, so this leaves few cells to be made into strings. Short cells are hashed into
        slots, and each is compared in full with the first in its slot.
        """
        cells, sizes = np.arange(len(ends)), ends - starts
        parts = [
            last_bytes(self.data, ends - done, sizes - done)
            for done in range(0, MARGIN, 8)
            if done < sizes.max()
        ]
        parts.append((columns << 32 | sizes).astype(np.uint64))
        hashes = np.zeros(len(cells), dtype=np.uint64)
        for part in parts:
            hashes = (hashes ^ hashes >> 32 ^ part) * GOLDEN_RATIO
        slots, first = (hashes >> 48).astype(np.intp), np.full(2**16, len(cells))
        np.minimum.at(first, slots, cells)
        earlier = first.take(slots)
        same = np.logical_and.reduce([sizes <= MARGIN, *(part.take(earlier) == part for part in parts)])
        return np.where(same, earlier, cells)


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
