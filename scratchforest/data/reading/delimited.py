"""Tables whose cells are parted by commas, semicolons, tabs, bars or white space."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain

from scratchforest.core.errors import InputError, counted
from scratchforest.core.limits import MAX_LINE_LENGTH
from scratchforest.data.reading.dialect import Dialect
from scratchforest.data.reading.header import Record, find_top
from scratchforest.data.reading.layout import Hints, Layout, distinct_names
from scratchforest.data.reading.lines import Lines
from scratchforest.data.reading.spelling import is_number, name_key, parse_number

SEPARATORS = ("\t", ";", ",", "|", " ")  # the earlier wins a tie; " " stands for any white space
FEWEST_ROWS, SAMPLE_ROWS, SAMPLE_CHARACTERS = 12, 300, 50_000


def read_layout(lines: Lines, hints: Hints) -> Layout:
    """Find the separator, the header and the decimal mark, and take the lines above the data."""
    top_lines = _sample(lines)
    separator = find_separator(top_lines, hints)
    records = list(_records(top_lines, separator))
    if not records:
        raise InputError(f"{lines.path} is empty.")
    width, _ = _usual_width(records)
    top = find_top(records, width, separator == " ", hints, lines)
    for _ in range(top.n_lines):
        next(lines)
    sample = [
        row.cells
        for row in records
        if row.first > top.n_lines and len(row.cells) == width and row.cells[0] != "#"
    ]
    spare = {
        j for j in range(width) if sample and not top.names[j] and not any(row[j].strip() for row in sample)
    }
    needed = max(set(range(width)) - spare, default=0) + 1
    dialect = Dialect(separator, special="#" if separator == " " else "")
    next_row = partial(_next_row, dialect=dialect, needed=needed, width=width)
    layout = Layout(lines.path, distinct_names(top.names), next_row, dialect, sample, any(top.names))
    layout.spare, layout.notes = spare, top.notes
    layout.decimal, layout.sure = _decimal_mark(sample, separator, hints)
    return layout


def find_separator(lines: list[str], hints: Hints) -> str:
    """The separator that gives most lines the same number of cells, and leaves least to split in them."""

    def merit(separator: str) -> float:
        records = list(_records(lines, separator))
        width, share = _usual_width(records)
        cells = [cell for record in records[-8:] for cell in record.cells[:50]]
        return share * (0.1 + sum(map(_is_whole, cells)) / len(cells)) if width > 1 and share > 0.3 else 0

    text = "".join(lines)
    merits = {separator: merit(separator) for separator in SEPARATORS if separator in text}
    if "\t" in text:
        merits[" "] = merit(" ")
    one_column = len(hints.names) == 1 and any(name_key(line) in hints.names for line in lines[:1])
    return max(merits, key=merits.__getitem__) if any(merits.values()) and not one_column else "\t"


def _is_whole(cell: str) -> bool:
    """Whether a cell looks like one value, and not like several that another separator would part."""
    return not re.search(r"[\t;,|]|\d +[-.\d]", cell.strip()) or is_number(cell)


def _sample(lines: Lines) -> list[str]:
    """The first lines, as many as settle the layout. Blank lines and comments do not count."""
    block, n_rows, size = lines.peek(at_least=FEWEST_ROWS), 0, 0
    for n_lines, line in enumerate(block):
        if n_rows >= SAMPLE_ROWS or (n_rows >= FEWEST_ROWS and size > SAMPLE_CHARACTERS):
            return block[:n_lines]
        if not _is_aside(line):
            n_rows, size = n_rows + 1, size + len(line)
    return block


def _is_aside(line: str) -> bool:
    """Whether a line is blank, a comment or the fence of a Markdown code block."""
    return not line.strip(" \t\0\x1a") or line.startswith(("# ", "##", "```"))


def _usual_width(records: list[Record]) -> tuple[int, float]:
    """The commonest number of cells in a row, and the share of the rows that have it."""
    rows = [record for record in records if not record.cells[0].startswith(("#", "```"))] or records
    widths = Counter(len(row.cells) for row in rows)
    # Lines of one cell are titles, unless there is nothing else.
    width = max(widths, key=lambda n_cells: (n_cells > 1, widths[n_cells], n_cells), default=0)
    return width, widths[width] / max(1, len(rows))


def _records(lines: list[str], separator: str) -> Iterator[Record]:
    """The rows that are not blank."""
    dialect, rest, last = Dialect(separator), iter(lines), 0
    for line in rest:
        first = last = last + 1
        if line.strip():
            cells = dialect.first_row(chain([line], rest))
            last = min(len(lines), first + "".join(cells).count("\n"))
            if "".join(cells).strip():
                yield Record(first, last, [cell.lstrip(" ") for cell in cells])


def _next_row(lines: Lines, dialect: Dialect, needed: int, width: int) -> list[str] | None:
    """One row of `width` cells. Only the first `needed` must be there: the others are spare."""
    line, first = next(lines), lines.number
    if not line.strip():
        return None
    # "# 7,red,yes" may be a row whose first cell starts with a hash.
    if line[:2] in ("#", "# ", "##") and (dialect.special or len(dialect.first_row([line])) != width):
        return None
    cells = _whole_row(line, lines, dialect, width)
    if not "".join(cells).strip():
        return None
    if len(cells) == width:
        return cells
    if _is_aside(line):
        return None
    if len(cells) >= needed and not "".join(cells[width:]).strip():
        return (cells + [""] * width)[:width]
    advice = (
        "Complete or delete it."
        if len(cells) < width
        else "Put quotes around a value with a separator in it."
    )
    raise lines.fault(
        f"the row has {counted(len(cells), 'cell')}, where others have {width:,}. {advice}", first
    )


def _whole_row(line: str, lines: Lines, dialect: Dialect, width: int) -> list[str]:
    """The cells of the row that starts with `line`. Inside quotes it may run on over further lines."""
    start, taken = lines.number, [line]

    def not_closed() -> InputError:
        return lines.fault('a quote (") is not closed. Close it, or delete it.', start)

    def continued() -> Iterator[str]:
        yield line
        size = len(line)
        while size < MAX_LINE_LENGTH and (further := next(lines, None)) is not None:
            taken.append(further)
            size += len(further) + 1
            yield further
        raise not_closed()

    cells = dialect.first_row(continued())
    if len(taken) > 1:  # a stray quote must not swallow the rows up to the next one
        each_is_a_row = width > 2 and all(one.count(dialect.separator) == width - 1 for one in taken)
        enclosed = ('"' + cell.replace('"', '""') + '"' for cell in cells if "\n" in cell)
        text = "".join("".join(taken).split())  # without white space, since padding has been taken off
        if each_is_a_row or not all("".join(cell.split()) in text for cell in enclosed):
            raise not_closed()
    return cells


def _decimal_mark(sample: list[list[str]], separator: str, hints: Hints) -> tuple[str, bool]:
    """The decimal mark, and whether it is sure. 12,5 shows a comma and 12.5 a point, but 1,234 neither."""
    if hints.decimal is not None:
        return ("," if hints.decimal == "comma" else "."), True
    cells = {cell for row in sample for cell in row}

    def is_shown(mark: str, other: str) -> bool:
        telling = (cell for cell in cells if mark in cell or cell.count(other) > 1)
        return any(
            parse_number(one, mark) is not None and parse_number(one, other) is None for one in telling
        )

    shown = [mark for mark, other in [(".", ","), (",", ".")] if is_shown(mark, other)]
    if len(shown) == 1:
        return shown[0], True
    return ("," if separator == ";" and not shown else "."), separator == ","
