"""Read the rows of any format into one float64 array, a block of lines at a time.

A column is held as numbers while all its cells are plain numbers or gaps. Any other is held as positions
in a vocabulary of its texts, so that later steps look at each different text once.

NumPy's C parser reads a block about three times as fast as Python can, but knows nothing of line numbers,
comments or ragged rows. So it is tried first, and a block that it cannot take is read row by row.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_CELLS, check_limit
from scratchforest.data.reading.layout import Layout, Simple
from scratchforest.data.reading.lines import Lines, swapped_marks
from scratchforest.data.reading.sheet import Sheet
from scratchforest.data.reading.spelling import PLAIN_NUMBER, is_missing, spell

BATCH = 2**18  # cells held as Python strings at once


class Numbers(dict[str, float]):
    """Looks up a known gap as NaN and anything else as its `float`, without running Python code per cell."""

    __missing__ = staticmethod(float)


def read_rows(lines: Lines, layout: Layout, as_text: Iterable[int]) -> Sheet:
    """The rest of the file. The columns in `as_text` keep their spelling even if they hold numbers."""
    # With points and commas swapped, decimal commas are plain numbers. The texts are swapped back below.
    swap = layout.decimal == "," and layout.simple is not None and layout.simple.separator != ","
    if swap:
        lines.swap_marks()
    reader = BlockReader(layout, {*as_text, *_text_columns(layout, swap)})
    while block := lines.peek():
        if not (layout.simple and reader.read_simple(block, lines, layout.simple)):
            reader.read_one_by_one(len(block), lines)
        check_limit(f"cells in {layout.path}", reader.n_rows * len(layout.names), MAX_CELLS)
    if reader.n_rows == 0:
        raise InputError(f"{layout.path} has a header but no rows of data.")
    texts = {
        j: list(map(swapped_marks, words) if swap else words) for j, words in reader.vocabularies.items()
    }
    return Sheet(layout, np.concatenate(reader.blocks), texts, np.concatenate(reader.line_numbers))


def _text_columns(layout: Layout, swap: bool) -> set[int]:
    """The columns that the declarations or the first rows show to be more than plain numbers."""
    if layout.decimal == "," and not swap:
        return set(range(len(layout.names)))
    found = {j for j, declared in layout.declared.items() if declared.kind != "numeric"}
    for j, cells in enumerate(zip(*layout.sample, strict=True)):
        spelled = (swapped_marks(cell) if swap else cell for cell in set(cells))
        plain = all(PLAIN_NUMBER.fullmatch(cell.strip()) or is_missing(cell) for cell in spelled)
        if not plain or not "".join(cells).strip():  # a column that stays blank must be told from "?"
            found.add(j)
    return found


class BlockReader:
    """Gathers (n_block_rows, n_columns) blocks of values, and each row's line number."""

    def __init__(self, layout: Layout, as_text: set[int]) -> None:
        self.layout, self.n_rows = layout, 0
        self.blocks: list[np.ndarray] = []
        self.line_numbers: list[np.ndarray] = []
        self.vocabularies: dict[int, dict[str, int]] = {j: _vocabulary() for j in as_text}
        self.numbers = Numbers()
        self.with_gaps: set[int] = set()

    def read_simple(self, block: list[str], lines: Lines, simple: Simple) -> bool:
        """Take the whole block with NumPy's parser, if each of its lines is one complete row."""
        text, width = "\n".join(block), len(self.layout.names)
        if block[-1].count(simple.quote) % 2 or any(_holds(text, mark) for mark in simple.unless):
            return False
        converters: dict = dict.fromkeys(self.with_gaps, self.numbers.__getitem__)
        converters |= {j: vocabulary.__getitem__ for j, vocabulary in self.vocabularies.items()}
        # A row of bare separators is blank. It fails by itself, unless every column takes empty cells.
        filler, suspects = (
            f"{simple.separator or ''}{simple.quote} \t",
            block if len(converters) == width else block[:1],
        )
        if not all(line.strip(filler).strip() for line in suspects):
            return False
        try:
            values = np.loadtxt(
                block,
                delimiter=simple.separator,
                quotechar=simple.quote,
                comments=None,
                converters=converters,
                ndmin=2,
            )
        except ValueError:
            return False
        if values.shape != (len(block), width):
            return False
        self._add(values, lines.number + 1 + np.arange(len(block)))
        lines.skip(len(block))
        return True

    def read_one_by_one(self, n_lines: int, lines: Lines) -> None:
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
                self._add(np.stack(columns, axis=1), np.array(starts))

    def _add(self, values: np.ndarray, line_numbers: np.ndarray) -> None:
        self.blocks.append(values)
        self.line_numbers.append(line_numbers)
        self.n_rows += len(values)

    def _encode(self, j: int, cells: list[str]) -> np.ndarray:
        if j not in self.vocabularies:
            numbers = self._as_numbers(cells)
            if numbers is None:
                self.numbers.update({cell: np.nan for cell in set(cells) if is_missing(cell)})
                numbers = self._as_numbers(cells)
            if numbers is not None:
                if np.isnan(numbers).any():
                    self.with_gaps.add(j)
                return numbers
            self._turn_to_text(j)
        return np.fromiter(map(self.vocabularies[j].__getitem__, cells), np.float64, len(cells))

    def _as_numbers(self, cells: list[str]) -> np.ndarray | None:
        if "_" in "".join(cells):  # Python would read the age group 18_25 as 1825
            return None
        try:
            return np.fromiter(map(self.numbers.__getitem__, cells), np.float64, len(cells))
        except ValueError:
            return None

    def _turn_to_text(self, j: int) -> None:
        """Give a column a vocabulary after all, and spell out the numbers that it has had so far."""
        vocabulary = self.vocabularies[j] = _vocabulary()
        for block in self.blocks:
            numbers, positions = np.unique(block[:, j], return_inverse=True)
            block[:, j] = np.array([vocabulary[spell(number)] for number in numbers.tolist()])[positions]


def _vocabulary() -> dict[str, int]:
    """A mapping that gives each new text the next position."""
    return defaultdict(count().__next__)


def _holds(text: str, mark: str) -> bool:
    return mark[-1] in text and mark in text  # a single character is found many times faster
