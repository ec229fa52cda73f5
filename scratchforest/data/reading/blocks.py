"""Read the rows of any format into one float64 array, a block of lines at a time.

A column is held as numbers while all its cells are plain numbers or gaps. Any other is held as positions
in a vocabulary of its texts, so that later steps look at each different text once.

A block in which each line is one complete row is cut up at once (`grid`), which is four times as fast.
Any other goes row by row through the format's own rules, and those alone report errors.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from operator import getitem

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_CELLS, check_limit
from scratchforest.data.reading.digits import read_numbers
from scratchforest.data.reading.grid import Grid, find_grid
from scratchforest.data.reading.layout import Layout
from scratchforest.data.reading.lines import Lines
from scratchforest.data.reading.sheet import Sheet
from scratchforest.data.reading.spelling import is_missing, spell

BATCH = 2**18  # cells held as Python strings at once


class Numbers(dict[str, float]):
    """Looks up a known gap as NaN and anything else as its `float`, without running Python code per cell."""

    __missing__ = staticmethod(float)


def read_rows(lines: Lines, layout: Layout, as_text: Iterable[int]) -> Sheet:
    """The rest of the file. The columns in `as_text` keep their spelling even if they hold numbers."""
    reader, width = BlockReader(layout, as_text), len(layout.names)
    while (text := lines.peek_text()) is not None:
        grid = layout.simple and find_grid(text, width, layout.simple, layout.decimal)
        if grid and reader.read_grid(grid, lines.number + 1):
            lines.skip_text(len(grid.ends))
        else:
            reader.read_one_by_one(lines, text.count("\n") + 1)
    if reader.n_rows == 0:
        raise InputError(f"{layout.path} has a header but no rows of data.")
    texts = {j: list(vocabulary) for j, vocabulary in reader.vocabularies.items()}
    return Sheet(layout, reader.values[: reader.n_rows], texts, np.concatenate(reader.line_numbers))


class BlockReader:
    """Gathers rows in the first `n_rows` of `values`, with each row's line number."""

    def __init__(self, layout: Layout, as_text: Iterable[int]) -> None:
        self.layout, self.n_rows, self.numbers = layout, 0, Numbers()
        self.values = np.empty((0, len(layout.names)))
        self.line_numbers: list[np.ndarray] = []
        self.vocabularies: dict[int, dict[str, int]] = {}
        declared = [j for j, declared in layout.declared.items() if declared.kind != "numeric"]
        # A column that starts blank keeps its spelling too, to tell an empty one from one full of "?".
        sample = enumerate(zip(*layout.sample, strict=True))
        seen = [
            j for j, cells in sample if not "".join(cells).strip() or self._as_numbers(list(cells)) is None
        ]
        for j in {*as_text, *declared, *seen}:
            self._turn_to_text(j)

    def read_grid(self, grid: Grid, first_line: int) -> bool:
        """Take a whole block, unless a column of numbers has text in it."""
        values = np.empty(grid.ends.shape)
        numeric = [j for j in range(len(self.layout.names)) if j not in self.vocabularies]
        if numeric:
            every = grid.starts, grid.points, grid.ends
            starts, points, ends = (bounds.take(numeric, axis=1).ravel() for bounds in every)
            numbers, ok = read_numbers(grid.data, starts, points, ends)
            if not ok.all():
                others = self._as_numbers(grid.texts(starts[~ok], ends[~ok]))
                if others is None:
                    return False
                numbers[~ok] = others
            values[:, numeric] = numbers.reshape(len(values), -1)
        if self.vocabularies:
            values[:, list(self.vocabularies)] = self._positions(grid).T
        self._add(values, first_line + np.arange(len(values)))
        return True

    def read_one_by_one(self, lines: Lines, n_lines: int) -> None:
        """Take the rows that start within the next `n_lines`."""
        end, width = lines.number + n_lines, len(self.layout.names)
        while lines.number < end:
            # One flat list: a list for each row would keep Python's garbage collector busy.
            cells: list[str] = []
            starts: list[int] = []
            while lines.number < end and len(cells) < max(BATCH, 16 * width):
                start = lines.number + 1
                if (row := self.layout.next_row(lines)) is not None:
                    cells += row
                    starts.append(start)
            if starts:
                columns = [self._encode(j, cells[j::width]) for j in range(width)]
                self._add(np.stack(columns, axis=1, dtype=np.float64), np.array(starts))

    def _positions(self, grid: Grid) -> np.ndarray:
        """(n_text_columns, n_block_rows) each text's position in its column's vocabulary."""
        worded, n_rows = list(self.vocabularies), len(grid.ends)
        starts, ends = grid.starts.T[worded].ravel(), grid.ends.T[worded].ravel()
        columns = np.repeat(worded, n_rows)
        alike = grid.first_alike(starts, ends, columns)
        firsts = np.flatnonzero(alike == np.arange(len(alike)))
        vocabularies = map(self.vocabularies.__getitem__, columns[firsts].tolist())
        positions = np.empty(len(alike))
        positions[firsts] = list(map(getitem, vocabularies, grid.texts(starts[firsts], ends[firsts])))
        return positions.take(alike).reshape(-1, n_rows)

    def _add(self, values: np.ndarray, line_numbers: np.ndarray) -> None:
        start, self.n_rows, width = self.n_rows, self.n_rows + len(values), len(self.layout.names)
        check_limit(f"cells in {self.layout.path}", self.n_rows * width, MAX_CELLS)
        if self.n_rows > len(self.values):
            # Growing in place spares a second copy of the table. No view of it is alive here.
            self.values.resize((self.n_rows + self.n_rows // 8, width), refcheck=False)
        self.values[start : self.n_rows] = values
        self.line_numbers.append(line_numbers)

    def _encode(self, j: int, cells: list[str]) -> np.ndarray:
        if j not in self.vocabularies:
            if (numbers := self._as_numbers(cells)) is not None:
                return numbers
            self._turn_to_text(j)
        return np.fromiter(map(self.vocabularies[j].__getitem__, cells), np.intp, len(cells))

    def _as_numbers(self, cells: list[str]) -> np.ndarray | None:
        """(n_cells,) plain finite numbers, with NaN for gaps. None if any cell is neither."""
        joined = "".join(cells)
        # Python would read the age group 18_25 as 1825, and 1.234 as a fraction whatever the decimal mark.
        if "_" in joined or (self.layout.decimal == "," and "." in joined):
            return None
        plain = [cell.replace(",", ".") for cell in cells] if self.layout.decimal == "," else cells
        try:
            numbers = np.fromiter(map(self.numbers.__getitem__, plain), np.float64, len(cells))
            return None if np.isinf(numbers).any() else numbers
        except ValueError:
            gaps = {cell: np.nan for cell in set(cells) if cell not in self.numbers and is_missing(cell)}
        self.numbers.update(gaps)
        return self._as_numbers(cells) if gaps else None

    def _turn_to_text(self, j: int) -> None:
        """Give a column a vocabulary, and spell out the numbers that it has had so far."""
        vocabulary = self.vocabularies[j] = defaultdict(count().__next__)  # a new text gets the next position
        if self.n_rows:
            numbers, positions = np.unique(self.values[: self.n_rows, j], return_inverse=True)
            texts = (spell(number).replace(".", self.layout.decimal) for number in numbers.tolist())
            self.values[: self.n_rows, j] = np.array([vocabulary[text] for text in texts])[positions]
