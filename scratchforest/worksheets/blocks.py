"""The blocks that a worksheet is made of: headings, notes, tables and steps."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from scratchforest.core.texttable import Cell, TextTable
from scratchforest.worksheets.digits import column, is_number, label
from scratchforest.worksheets.working import Line, Working

BLANK = "?"
MOST_COLUMNS = 10


class Heading(NamedTuple):
    """The title of a numbered stage."""

    text: str


class Note(NamedTuple):
    """A line of prose. One that states a result is left out without answers."""

    text: str
    is_answer: bool = False


class Grid(NamedTuple):
    """A table whose first `given` columns are data, and whose other columns are answers."""

    header: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    title: str
    given: int
    most: int
    significant: int | None = None

    def shown(self, answers: bool) -> TextTable:
        """The first rows and columns as text. A `Cell` keeps its own text."""
        rows = [row[:MOST_COLUMNS] for row in self.rows[: self.most]]
        header = [label(name) for name in self.header[:MOST_COLUMNS]]
        columns = [[row[j] for row in rows] for j in range(len(header))]
        align = "".join(
            "r" if j and any(is_number(_value(one)) for one in cells) else "l"
            for j, cells in enumerate(columns)
        )
        texts = [column([_text_or_value(cell) for cell in cells], self.significant) for cells in columns]
        if not answers:
            texts[self.given :] = [[BLANK] * len(rows) for _ in texts[self.given :]]
        body = [list(row) for row in zip(*texts, strict=True)]
        if len(self.rows) > len(rows):
            body.append([f"and {len(self.rows) - len(rows):,} more", *[""] * (len(header) - 1)])
        if len(self.header) > len(header):
            header.append(f"and {len(self.header) - len(header):,} more")
            body, align = [[*row, ""] for row in body], align + "l"
        return TextTable(header, body, self.title, align=align)

    def values(self) -> Iterator[tuple[str, Any]]:
        """Each number among the answers, named by its column and by the first cell of its row."""
        for row in self.rows:
            for name, cell in zip(self.header[self.given :], row[self.given :], strict=True):
                if is_number(_value(cell)):
                    yield f"{label(name)} of {label(_value(row[0]))}", float(_value(cell))


class Exercise(NamedTuple):
    """A step as it is printed: its formula, then either the working or the numbers to start from."""

    title: str
    credit: str
    symbol: str
    formula: ast.expr
    lines: list[Line]
    remarks: list[str]


Block = Heading | Note | Grid | Working
Printed = Heading | Note | TextTable | Exercise


class Entry(NamedTuple):
    """A block, with the conditions under which it is printed."""

    block: Block
    headline: bool = False  # it stays when its worksheet becomes one stage of another
    spoiler: bool = False  # its very presence gives an answer away
    visible: bool = True


def _value(cell: Any) -> Any:
    return cell.value if isinstance(cell, Cell) else cell


def _text_or_value(cell: Any) -> Any:
    return (cell.text or cell.value) if isinstance(cell, Cell) else cell
