"""What a worksheet is made of, and how each block looks with its answers or without them."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import and_more
from scratchforest.core.step import Quotient, Total
from scratchforest.core.texttable import Cell, TextTable
from scratchforest.worksheets.digits import column, exact, is_number, label
from scratchforest.worksheets.substitute import MOST_TERMS
from scratchforest.worksheets.working import Line, Working

BLANK = "?"
MOST_COLUMNS = 10
MOST_COMPARED = 200  # entries of one array, when operands are matched with answers


class Heading(NamedTuple):
    text: str


class Note(NamedTuple):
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
        texts = [
            column(
                [cell.text or cell.value if isinstance(cell, Cell) else cell for cell in cells],
                self.significant,
            )
            if answers or j < self.given
            else [BLANK] * len(rows)
            for j, cells in enumerate(columns)
        ]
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


def printed(entries: Sequence[Entry], answers: bool) -> list[Printed]:
    """The blocks as they go on the page. Stages and steps are numbered alike with and without answers."""
    visible = [entry for entry in entries if entry.visible]
    secrets = None if answers else Secrets([entry.block for entry in visible])
    page: list[Printed] = []
    stage = step = 0
    for block, _, spoiler, _ in visible:
        if isinstance(block, Heading):
            stage, step = stage + 1, 0
            page[len(page) - _ends_in_heading(page) :] = [Heading(f"{stage}. {block.text}")]
        elif isinstance(block, Working):
            step += 1
            position = f"{stage}.{step}" if stage else f"{step}."
            page.append(
                _worked(block, position) if secrets is None else _question(block, position, secrets, spoiler)
            )
        elif answers or not (spoiler or (isinstance(block, Note) and block.is_answer)):
            page.append(block.shown(answers) if isinstance(block, Grid) else block)
    return page[: len(page) - _ends_in_heading(page)]


class Secrets:
    """The answers on a page, by which an operand that repeats one is recognised."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        grids = [one._replace(rows=one.rows[: one.most]) for one in blocks if isinstance(one, Grid)]
        results = [one.result.ravel()[:MOST_COMPARED] for one in blocks if isinstance(one, Working)]
        self.found = [value for grid in grids for _, value in grid.values()]  # and the results so far
        self.results = [value for result in results for value in result.tolist() if value % 1]

    def hold(self, argument: Any) -> bool:
        """Whether an argument tells an answer. Whole numbers may match by chance, so all of them must."""
        if isinstance(argument, Quotient | Total) and self.hold(
            argument.top if isinstance(argument, Quotient) else argument.terms
        ):
            return True
        values = np.abs(np.asarray(argument, dtype=np.float64)).reshape(-1, 1)[:MOST_COMPARED]
        found, to_come = (
            np.isclose(values, np.abs(ones), rtol=1e-9, atol=0).any(axis=1)
            for ones in (self.found, self.results)
        )
        return bool((found | to_come).all() or (found & (values[:, 0] % 1 > 0)).any())


def _ends_in_heading(page: list[Printed]) -> bool:
    return bool(page) and isinstance(page[-1], Heading)


def _bare(working: Working, title: str) -> Exercise:
    credit = f"{working.tag.source}; {working.tag.status}"
    return Exercise(title, credit, working.symbol, working.formula.written, [], [])


def _worked(working: Working, position: str) -> Exercise:
    lines, remarks = working.lines(), []
    if working.result.size > len(lines):
        remarks.append(f"And so on for the other {working.result.size - len(lines):,}.")
    if any(line.numbers is None and line.result != "missing" for line in lines):
        remarks.append(
            "Where no numbers are shown, the formula is undefined and a convention gives the result."
        )
    if working.step.stored is not None and (mismatch := working.against_stored().mismatch()):
        remarks.append(f"MISMATCH. {mismatch}.")
    return _bare(working, f"{position} {working.step.name}")._replace(lines=lines, remarks=remarks)


def _question(working: Working, position: str, secrets: Secrets, spoiler: bool) -> Exercise:
    known = [
        f"{name} = {_listed(value)}"
        for name, value in working.arguments.items()
        if name in working.step.given or not secrets.hold(value)
    ]
    secrets.found += working.result.ravel()[:MOST_COMPARED].tolist()
    if spoiler:
        meaning = working.step.equation.__name__.replace("_", " ")
        return _bare(working, f"{position} the formula for {working.symbol} ({meaning})")
    remarks = [f"Given: {'; '.join(known)}."] if known else []
    if known and working.terms:
        remarks.append(f"In the order: {and_more(working.terms[:MOST_TERMS], len(working.terms))}.")
    lines = [Line(entry, None, BLANK) for entry in working.entries[: working.n_shown]]
    return _bare(working, f"{position} {working.step.name}")._replace(lines=lines, remarks=remarks)


def _listed(argument: Any) -> str:
    """An argument's first numbers. A matrix is listed by column, since each column gives one result."""
    parts = (
        [argument.top, argument.bottom] if isinstance(argument, Quotient) else [np.asarray(argument, float)]
    )
    parts = [np.atleast_1d(part.squeeze()) for part in parts]
    if parts[0].ndim > 1:
        pieces = zip(*(part.T[:MOST_TERMS] for part in parts), strict=True)
        texts = [f"({_listed(Quotient(*piece) if len(piece) == 2 else piece[0])})" for piece in pieces]
        return and_more(texts, parts[0].shape[-1])
    entries = zip(*(part[:MOST_TERMS] for part in parts), strict=True)
    return and_more(["/".join(map(exact, entry)) for entry in entries], len(parts[0]))


def _value(cell: Any) -> Any:
    return cell.value if isinstance(cell, Cell) else cell
