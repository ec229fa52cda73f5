"""Find where a table starts: what is a title, what is a header, and what is already data."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from scratchforest.data.reading.layout import Hints, default_name
from scratchforest.data.reading.lines import Lines
from scratchforest.data.reading.sheet import quoted
from scratchforest.data.reading.spelling import is_date, is_missing_number, is_number, key, parse_number, tidy

TARGET_NAMES = ("class", "label", "target", "outcome")
MOST_COLUMNS_ASKED = 200  # more would not change the verdict


class Record(NamedTuple):
    """A row, with the line on which it starts."""

    line: int
    cells: list[str]


class Top(NamedTuple):
    """The names ("" where there is none), how many lines stand above the data, and what to tell the user."""

    names: list[str]
    n_lines: int
    notes: list[str]


def find_top(records: list[Record], width: int, spaced: bool, hints: Hints, lines: Lines) -> Top:
    """Read the top of a table from its first `records`, most of which have `width` cells."""
    at = _header_position(records, width, hints)
    if at is not None:
        names = _names(records[at], records[at + 1 :], width, lines)
        n_lines = records[at].line + sum(cell.count("\n") for cell in records[at].cells)
        return Top(names, min(n_lines, len(lines.peek())), _skipped(records[:at]))
    at = next((i for i, record in enumerate(records) if not _is_title(record.cells, width)), 0)
    if at and not spaced and _filled(records[at - 1].cells) > max(1, width / 2):
        _names(records[at - 1], records[at:], width, lines)  # no title, but a header that does not fit
    found = f"There is no header, so the columns are named {default_name(0)}, {default_name(1)} and so on."
    return Top([""] * width, records[at].line - 1, [*_skipped(records[:at]), found])


def _header_position(records: list[Record], width: int, hints: Hints) -> int | None:
    """The header is the first record that is fuller than all above it, and reads like names."""
    if hints.header is False:
        return None
    fullest = 0
    for at, (_, cells) in enumerate(records):
        if not _fits_as_header(cells, width) or _n_names(cells) <= fullest:
            fullest = max(fullest, _filled(cells) if len(cells) == width else 0)
            continue
        below = [row for _, row in records[at + 1 :] if len(row) == width]
        # A row of group names, or of export details, stands above a fuller row of names.
        if _heads_a_header(cells, below, hints):
            continue
        if hints.header or _reads_as_names(_aligned(cells, below, width), below, hints):
            return at
        if _filled(cells) > 2:
            break
        fullest = _filled(cells)
    return None


def _heads_a_header(cells: list[str], below: list[list[str]], hints: Hints) -> bool:
    return any(
        _n_names(row) > _n_names(cells) and _reads_as_names(row, below[i + 1 :], hints, by_default=False)
        for i, row in enumerate(below[:1])
    )


def _fits_as_header(cells: list[str], width: int) -> bool:
    length = len(_trimmed(cells[1:] if cells[0] == "#" and len(cells) > width else cells))
    return (
        length <= width
        and _filled(cells) >= min(width, 2) - (width == len(cells) == 2 and not cells[0])
        and 2 * _filled(cells) > width - (len(cells) == width) * width
    )


def _reads_as_names(row: list[str], below: list[list[str]], hints: Hints, by_default: bool = True) -> bool:
    """Let each column vote on whether `row` differs from the rows below it."""
    asked = [*range(len(row) - 1)[:MOST_COLUMNS_ASKED], len(row) - 1]
    votes = [_vote(row[j], [other[j] for other in below], hints) for j in asked]
    numbers = [number for cell in row if (number := parse_number(cell)) is not None]
    if len(numbers) > 2 and numbers == list(range(len(numbers))) and _filled(row) == len(numbers):
        return True  # what pandas writes for columns without names
    if any(
        key(cell) in hints.names - hints.values and vote > 0
        for cell, vote in zip((row[j] for j in asked), votes, strict=True)
    ):
        return True
    if numbers and max(votes) > 0 and votes.count(-1) <= len(numbers):  # years or wavelengths as names?
        steps = {round(high - low, 6) for low, high in pairwise(numbers)}
        if (
            key(row[-1]) in TARGET_NAMES
            and votes[-1] > 0
            or (len(steps) == 1 and min(steps) > 0 and len(numbers) > 2)
        ):
            return True
    if not all(number.is_integer() for number in numbers):
        return False
    return sum(votes) > 0 or (by_default and not any(votes) and _n_names(row) == _filled(row))


def _vote(cell: str, column: list[str], hints: Hints) -> int:
    """1 if `cell` is unlike its column, as a name is; -1 if it is like it; 0 if there is no telling."""
    if is_number(cell) or is_date(cell):
        return -1
    if is_missing_number(cell):
        return 0
    known = Counter(key(other) for other in column if not is_missing_number(other))
    # A header that is repeated further down does not make its names values.
    if known[key(cell)] > (key(cell) in hints.names) or key(cell) in hints.values - hints.names:
        return -1 if sum(map(is_number, list(known)[:20])) < max(2, min(len(known), 20) / 2) else 1
    some = list(known)[:20]
    mostly_numbers = sum(is_number(other) or is_date(other) for other in some) > len(some) / 2
    return int(key(cell) in hints.names or mostly_numbers or 0 < len(known) <= known.total() / 2)


def _aligned(cells: list[str], below: list[list[str]], width: int) -> list[str]:
    """A header's cells, one over each column."""
    cells = _trimmed(cells[1:] if cells[0] == "#" and len(cells) > width else cells)
    # R writes no name, nor a separator, over its row names.
    row_names = len(cells) == width - 1 and all(row[-1].strip() for row in below[:1])
    return [""] * row_names + cells + [""] * (width - len(cells) - row_names)


def _names(header: Record, records: list[Record], width: int, lines: Lines) -> list[str]:
    below = [cells for _, cells in records if len(cells) == width]
    names = [tidy(cell) for cell in _aligned(header.cells, below, width)]
    given = len(header.cells) - (header.cells[0] == "#" and len(header.cells) > width)
    if given < width and not names[0] and header.cells[0].strip():
        fits = len({row[0] for row in below}) == len(below)
    else:
        fits = len(names) == width and not any("".join(row[given:]).strip() for row in below)
    if not fits:
        raise lines.fault(
            f"the header has {given:,} names, but the rows below it have {width:,} cells. Give each column "
            "a name, and put quotes around values that hold the separator.",
            header.line,
        )
    return names


def _is_title(cells: list[str], width: int) -> bool:
    """Whether a record above a table without a header is text about it, and not a row of it."""
    if cells[0].startswith(("#", "```")):
        return len(cells) != width or cells[0] == "#"
    words = sum(not is_number(cell) for cell in cells if cell.strip())
    lone_word = width > 2 and words == _filled(cells) == 1 and bool(cells[0].strip())
    return lone_word or (len(cells) != width and not is_number(cells[0]) and 2 * words >= _filled(cells))


def _skipped(records: list[Record]) -> list[str]:
    if not records:
        return []
    where = (
        f"line {records[0].line}" if len(records) == 1 else f"lines {records[0].line} to {records[-1].line}"
    )
    return [f"Skipped {where} above the table: {quoted(' '.join(records[0].cells))}."]


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _n_names(cells: list[str]) -> int:
    return len({cell.strip() for cell in cells} - {""})


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((j + 1 for j, cell in enumerate(cells) if cell.strip()), default=0)]
