"""Read the rows of any format into one float64 array, a block of lines at a time.

A column is held as numbers while all its cells are plain numbers or gaps. Any other is held as positions
in a vocabulary of its texts, so that later steps look at each different text once.

Where each line of a block is one row, `np.loadtxt` reads them all in one call. It cannot say what is amiss
with a comment, a short row or a word among numbers. A block that has one is gone through row by row, by the
format's own rules, and those alone report errors.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import compress, count, repeat

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_CELLS, check_limit
from scratchforest.data.reading.dialect import Dialect
from scratchforest.data.reading.layout import Layout
from scratchforest.data.reading.lines import Lines
from scratchforest.data.reading.respelling import Respelling, Words
from scratchforest.data.reading.sheet import Sheet
from scratchforest.data.reading.spelling import is_missing, spell

BATCH = 2**18  # cells held as Python strings at once


class Numbers(dict[str, float]):
    """Looks up a known gap as NaN and anything else as its `float`, without running Python code per cell."""

    __missing__ = staticmethod(float)


def read_rows(lines: Lines, layout: Layout, as_text: Iterable[int]) -> Sheet:
    """The rest of the file. The columns in `as_text` keep their spelling even if they hold numbers."""
    reader = BlockReader(layout, as_text)
    while block := lines.peek():
        if layout.dialect and reader.read_at_once(block, layout.dialect, lines.number + 1):
            lines.skip_block()
        else:
            reader.read_one_by_one(lines, len(block))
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
        self.respelling: Respelling | None = None  # made anew once further gaps or words may have been met
        self.words: dict[int, Words] = {}
        declared = [j for j, declared in layout.declared.items() if declared.kind != "numeric"]
        # A column that starts blank keeps its spelling too, to tell an empty one from one full of "?".
        sample = enumerate(zip(*layout.sample, strict=True))
        seen = [
            j for j, cells in sample if not "".join(cells).strip() or self._as_numbers(list(cells)) is None
        ]
        for j in {*as_text, *declared, *seen}:
            self._turn_to_text(j)

    def read_at_once(self, block: list[str], dialect: Dialect, first_line: int) -> bool:
        """Take a whole block, if each line is blank or one row with numbers where they belong."""
        filled = list(map(bool, map(str.strip, block, repeat(f" \t{dialect.separator}{dialect.quote}"))))
        rows = list(compress(block, filled))
        if not rows:
            return False
        # The first row is read again at the end, so that a quote left open there shows as a lost row.
        rows.append(rows[0])
        text = "\n".join(rows)
        if any(mark in text for mark in dialect.special):
            return False
        try:
            values = self._load(rows, text, dialect)
        except ValueError:
            return False
        if values.shape != (len(rows), len(self.layout.names)) or np.isinf(values).any():
            return False
        self._add(values[:-1], first_line + np.flatnonzero(filled))
        return True

    def read_one_by_one(self, lines: Lines, n_lines: int) -> None:
        """Take the rows that start within the next `n_lines`."""
        self.respelling = None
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

    def _load(self, rows: list[str], text: str, dialect: Dialect) -> np.ndarray:
        """(n_rows, n_columns) numbers and positions in the vocabularies. `text` is the `rows` joined."""
        if (unpadded := dialect.unpadded(text)) != text:
            text, rows = unpadded, unpadded.split("\n")
        if self.respelling is None:
            self.respelling = Respelling(dialect, self.numbers, self.layout.decimal)
            self.words = {j: Words(one, self.respelling) for j, one in self.vocabularies.items()}
        return self.respelling.load(rows, text, self.words)

    def _add(self, values: np.ndarray, line_numbers: np.ndarray) -> None:
        start = self.n_rows
        self.n_rows = self.n_rows + len(values)
        width = len(self.layout.names)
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
