"""`Sheet`: a file's cells once they are read, and before their meaning is settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.segments import blocks
from scratchforest.data.reading.layout import Layout
from scratchforest.data.reading.spelling import spell


@dataclass
class Cells:
    """One column. With `texts` None, `values` are numbers; otherwise they are positions in `texts`.

    values, lines : (n_rows,). `lines` holds each row's line in the file.
    """

    name: str
    values: np.ndarray
    texts: list[str] | None
    lines: np.ndarray
    layout: Layout

    @cached_property
    def codes(self) -> np.ndarray:
        """(n_rows,) the positions in `texts`, as integers."""
        return self.values.astype(np.intp)

    def text(self, row: int) -> str:
        """One cell as the file spells it."""
        value = float(self.values[row])
        return spell(value) if self.texts is None else self.texts[int(value)]

    def counts(self, most: int | None = None) -> dict[str, int]:
        """How many rows hold each text. With `most`, about that many texts, evenly spread."""
        texts = self.texts or []
        counts = np.bincount(self.codes)
        present = np.flatnonzero(counts)
        chosen = present[:: max(1, len(present) // most)] if most else present
        return {
            texts[code]: count for code, count in zip(chosen.tolist(), counts[chosen].tolist(), strict=True)
        }

    def mapped(self, meaning: dict[str, Any], default: Any = np.nan) -> np.ndarray:
        """(n_rows,) the `meaning` of each row's text."""
        return np.array([meaning.get(text, default) for text in self.texts or []])[self.codes]

    def fault(self, row: int, message: str) -> InputError:
        """The error for one cell."""
        return InputError(f'{self.layout.path}, line {self.lines[row]}, column "{self.name}": {message}')

    def fault_at(self, texts: Sequence[str], message: str) -> InputError:
        """The error for the first cell that holds one of `texts`. The `message` follows the text."""
        row = int(np.argmax(self.mapped(dict.fromkeys(texts, True), False)))
        return self.fault(row, f"{quoted(self.text(row))} {message}")


@dataclass
class Sheet:
    """All columns.

    values : (n_rows, n_columns) numbers, or for a column in `texts`, positions among its texts.
    lines : (n_rows,) each row's line in the file.
    """

    layout: Layout
    values: np.ndarray
    texts: dict[int, list[str]]
    lines: np.ndarray

    def cells(self, j: int) -> Cells:
        """The column at position `j`."""
        return Cells(self.layout.names[j], self.values[:, j], self.texts.get(j), self.lines, self.layout)

    def reduce_to(self, columns: list[int]) -> np.ndarray:
        """(n_rows, len(columns)) these columns, moved together in place. The sheet is then used up."""
        n_rows = len(self.values)
        kept = self.values.reshape(-1)[: n_rows * len(columns)].reshape(n_rows, -1)
        for block in blocks(n_rows, 2**16 // len(columns)):  # no row is written before it has been read
            kept[block] = self.values[block].take(columns, axis=1)
        return kept

    def leave_out(self, unwanted: np.ndarray, what: str) -> None:
        """Remove the rows marked in (n_rows,) `unwanted`, with a note that they are `what`."""
        lines = self.lines[unwanted]
        if len(lines):
            where = f"1 row {what} (line" if len(lines) == 1 else f"{len(lines):,} rows {what} (from line"
            self.layout.notes.append(f"Left out {where} {lines[0]}).")
            self.values, self.lines = self.values[~unwanted], self.lines[~unwanted]


def quoted(text: str, most: int = 40) -> str:
    """A cell in quotes for a message, cut short if it is long."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= most else f'"{text[:most]}..."'
