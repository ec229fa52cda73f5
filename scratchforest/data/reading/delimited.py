"""Tables whose cells are parted by commas, semicolons, tabs, bars or white space."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate

from scratchforest.core.errors import InputError
from scratchforest.data.reading.header import Record, find_top
from scratchforest.data.reading.layout import Hints, Layout, Simple, distinct_names
from scratchforest.data.reading.lines import Lines
from scratchforest.data.reading.spelling import is_number, key, parse_number

SEPARATORS = ("\t", ";", ",", "|", " ")  # the earlier wins a tie; " " stands for any white space
SAMPLE_LINES, SAMPLE_CHARACTERS = 300, 50_000


def read_layout(lines: Lines, hints: Hints) -> Layout:
    """Find the separator, the header and the decimal mark, and take the lines above the data."""
    top_lines = _sample(lines)
    separator = find_separator(top_lines, hints)
    records = list(_records(top_lines, separator))
    if not records:
        raise InputError(f"{lines.path} is empty.")
    top = find_top(records, _usual_width(records)[0], separator == " ", hints, lines)
    width = len(top.names)
    sample = [cells for line, cells in records if line > top.n_lines and len(cells) == width]
    spare = {j for j in range(width) if not top.names[j] and not any(row[j].strip() for row in sample)}
    needed = max(set(range(width)) - spare, default=0) + 1
    lines.skip(top.n_lines)
    layout = Layout(
        lines.path,
        distinct_names(top.names),
        partial(_next_row, separator=separator, needed=needed, width=width),
        Simple(
            None if separator == " " else separator,
            '"',
            ("#",) * (separator == " ") + (f'{separator} "', '  "'),
        ),
        sample,
        named=any(top.names),
        spare=spare if sample else set(),
        notes=top.notes,
    )
    layout.decimal, layout.sure = _decimal_mark(sample, separator, hints)
    return layout


def find_separator(lines: list[str], hints: Hints) -> str:
    """The separator that gives most lines the same number of cells, and leaves least to split in them."""

    def merit(separator: str) -> float:
        records = list(_records(lines, separator))
        width, share = _usual_width(records)
        cells = [cell for _, row in records[-8:] for cell in row[:50]]
        return share * (0.1 + sum(map(_is_whole, cells)) / len(cells)) if width > 1 and share > 0.3 else 0

    text = "".join(lines)
    merits = {separator: merit(separator) for separator in SEPARATORS if separator in text}
    if "\t" in text:
        merits[" "] = merit(" ")
    one_column = len(hints.names) == 1 and key(lines[0]) in hints.names
    return max(merits, key=merits.__getitem__) if any(merits.values()) and not one_column else "\t"


def _is_whole(cell: str) -> bool:
    """Whether a cell looks like one value, and not like several that another separator would part."""
    return not re.search(r"[\t;,|]|\d +[-.\d]", cell.strip()) or is_number(cell)


def _sample(lines: Lines) -> list[str]:
    block = lines.peek(at_least=12)
    while len(block) < 100 * SAMPLE_LINES and sum(not _is_aside(line) for line in block[:12_000]) < 12:
        block, before = lines.peek(at_least=len(block) + 1), len(block)
        if len(block) == before:
            break
    # Blank lines and comments do not count, however many stand above the table.
    rows = accumulate(not _is_aside(line) for line in block)
    sizes = accumulate(len(line) * (not _is_aside(line)) for line in block)
    for n_lines, (n_rows, size) in enumerate(zip(rows, sizes, strict=True)):
        if n_rows > SAMPLE_LINES or (n_rows > 12 and size > SAMPLE_CHARACTERS):
            return block[:n_lines]
    return block


def _is_aside(line: str) -> bool:
    """Whether a line is blank, a comment or the fence of a Markdown code block."""
    return not line.strip(" \t\0\x1a") or line.startswith(("# ", "##", "```"))


def _usual_width(records: list[Record]) -> tuple[int, float]:
    """The commonest number of cells in a row (the largest, if several are), and the share that has it."""
    rows = [cells for _, cells in records if not cells[0].startswith(("#", "```"))]
    widths = Counter(map(len, rows or [cells for _, cells in records]))
    # Lines of one cell are titles, unless there is nothing else.
    width = max(widths, key=lambda n_cells: (n_cells > 1, widths[n_cells], n_cells), default=0)
    return width, widths[width] / max(1, widths.total())


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    spaced = (line.replace("\t", " ").strip() for line in lines) if separator == " " else lines
    return csv.reader(
        (line + "\n" for line in spaced), delimiter=separator, skipinitialspace=True, strict=strict
    )


def _records(lines: list[str], separator: str) -> Iterator[Record]:
    """The rows that are not blank, up to the first that cannot be split."""
    reader, start = _split(lines, separator), 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Record(start, cells)
            start = getattr(reader, "line_num") + 1  # noqa: B009
    except csv.Error:
        yield Record(start, [lines[start - 1]])


def _next_row(lines: Lines, separator: str, needed: int, width: int) -> list[str] | None:
    line, start = next(lines), lines.number
    if '"' in line:
        cells = _quoted_row(line, lines, separator, width)
    else:
        cells = line.split(None if separator == " " else separator)
    if not (cells and cells[0].strip()) and not "".join(cells).strip():
        return None
    if len(cells) == width and not (separator == " " and cells[0] == "#"):
        return cells
    if _is_aside(line) or line.startswith("#") and len(cells) == 1:
        return None
    if len(cells) >= needed and not "".join(cells[width:]).strip():
        return (cells + [""] * width)[:width]
    advice = (
        "Fill it up, or delete it."
        if len(cells) < width
        else "Put quotes around a value that holds the separator."
    )
    raise lines.fault(
        f"the row has {len(cells):,} of the {width:,} cells that the others have. {advice}"
        if len(cells) < width
        else f"the row has {len(cells):,} cells, where the others have {width:,}. {advice}",
        start,
    )


def _quoted_row(line: str, lines: Lines, separator: str, width: int) -> list[str]:
    """A row with quotes, inside which it may run on over further lines."""
    start, taken = lines.number, [line]

    def continued() -> Iterator[str]:
        yield line
        for further in lines:
            taken.append(further)
            yield further

    try:
        cells = next(_split(continued(), separator))
        if len(taken) > 1:  # a stray quote must not swallow the rows up to the next one
            next(_split(taken, separator, strict=True))
            if width > 2 and all(one.count(separator) == width - 1 for one in taken):
                raise csv.Error
    except csv.Error:
        raise lines.fault(
            f'a quote (") is not closed, or a cell is longer than {csv.field_size_limit():,} characters.',
            start,
        ) from None
    return cells


def _decimal_mark(sample: list[list[str]], separator: str, hints: Hints) -> tuple[str, bool]:
    """The decimal mark, and whether it is sure. 12,5 shows a comma and 12.5 a point, but 1,234 neither."""
    if hints.decimal is not None:
        return ("," if hints.decimal == "comma" else "."), True
    shown = set()
    for cell in {cell for row in sample for cell in row if "," in cell or "." in cell}:
        marks = [mark for mark in ".," if parse_number(cell, mark) is not None]
        shown |= set(marks) if len(marks) == 1 else set()
    if len(shown) == 1:
        return shown.pop(), True
    return ("," if separator == ";" and not shown else "."), separator == ","
