"""Respell gaps as NaN and decimal commas as points, so that `np.loadtxt` reads them as numbers.

Respelling a whole block is about twice as fast as a converter, which is a call for every number. It is done
blindly, inside words and quotes too, and undone for the cells that are words. In a column of numbers,
whatever it touches besides a gap or a decimal comma stays unreadable, as "-?" does when it becomes "-+nAn".
"""

import re
from collections.abc import Collection

import numpy as np

from scratchforest.data.reading.dialect import Dialect

# NaN in spellings that files do not use: one for a blank cell, and one for each other gap.
BLANK, NANS = "+nAn", ("+naN", "+nAN", "+Nan", "+NaN", "+NAn", "+NAN")
POINT = "\x01"  # beside decimal commas, 1.234 is no plain number and must not pass for one
MOST_WORDS = 2**12  # remembered for a column: identifiers never recur, and would fill a second vocabulary


class Respelling:
    """For a file in this `dialect`, with this `decimal` mark, whose numbers have had these `gaps` so far."""

    def __init__(self, dialect: Dialect, gaps: Collection[str], decimal: str) -> None:
        self.dialect = dialect
        self.blanks = {gap for gap in gaps if not gap.strip()}
        # The longest first, as "#N/A" holds "N/A".
        marks = sorted({gap.strip() for gap in gaps} - {""}, key=lambda mark: (-len(mark), mark))
        self.nans = dict(zip(marks, NANS, strict=False))
        self.comma = decimal == ","

    def load(self, rows: list[str], text: str, words: dict[int, "Words"]) -> np.ndarray:
        """(n_rows, n_columns) numbers, and positions for the columns of `words`. `text` is `rows` joined."""
        dialect = self.dialect
        if not (self.blanks or self.nans or self.comma):
            return dialect.load(rows, converters={j: one.vocabulary.__getitem__ for j, one in words.items()})
        if POINT in text or ("+" in text and re.search(r"\+(?i:nan)", text)):
            raise ValueError("The respelling could not be undone.")
        for mark, nan in self.nans.items():
            # Not the "na" of a "+naN" that an earlier mark has become.
            text = re.sub(rf"{re.escape(mark)}(?<!\+{re.escape(mark)})", nan, text)
        if self.blanks:
            text = self._with_blanks_filled(text)
        if self.comma:
            text = text.replace(".", POINT).replace(",", ".")
            dialect = dialect._replace(separator=dialect.separator.replace(",", "."))
        return dialect.load(text.split("\n"), converters={j: one.__getitem__ for j, one in words.items()})

    def undo(self, cell: str) -> str:
        """A respelled `cell` as the file spells it."""
        if self.comma:
            cell = cell.replace(".", ",").replace(POINT, ".")
        if "+" in cell:
            cell = cell.replace(BLANK, "")
            for mark, nan in reversed(self.nans.items()):
                cell = cell.replace(nan, mark)
        return cell

    def _with_blanks_filled(self, text: str) -> str:
        """`text` with `BLANK` added to each cell that is empty, all spaces or a pair of quotes."""
        separator, quotes = self.dialect.separator, self.dialect.quote * 2
        text, inside = f"\n{text}\n", r"\S" if separator == " " else f"[^{separator}\n]"
        if self.dialect.quote in text:
            text = re.sub(f"{quotes}(?<!{inside}..)(?= *+(?!{inside}))", quotes + BLANK, text)
        if separator != " ":
            text = _between_ends(text, separator)
            for end in (separator, "\n") if any(self.blanks) else ():
                text = re.sub(f"{re.escape(end)}(?= ++(?!{inside}))", end + BLANK, text)
        return text[1:-1]


class Words(dict[str, int]):
    """Looks up a respelled cell in a column's `vocabulary`. A common one is undone only once."""

    def __init__(self, vocabulary: dict[str, int], respelling: Respelling) -> None:
        self.vocabulary, self.undo = vocabulary, respelling.undo

    def __missing__(self, cell: str) -> int:
        position = self.vocabulary[self.undo(cell)]
        if len(self) < MOST_WORDS:
            self[cell] = position
        return position


def _between_ends(text: str, separator: str) -> str:
    r"""`text` with `BLANK` wherever a separator or line break follows another.

    A regular expression stops at every separator, and takes four times as long.

    >>> _between_ends("\n,1,,\n", ",")
    '\n+nAn,1,+nAn,+nAn\n'
    """
    codes = np.frombuffer(data := bytearray(text.encode()), dtype=np.uint8)
    ends = (codes == ord(separator)) | (codes == ord("\n"))
    second = np.flatnonzero(ends[:-1] & ends[1:]) + 1
    codes[second] = np.where(codes[second] == ord("\n"), 0xFE, 0xFF)  # two bytes that UTF-8 never has
    return (
        data.replace(b"\xfe", f"{BLANK}\n".encode()).replace(b"\xff", (BLANK + separator).encode()).decode()
    )
