"""Find where a table starts: what is a title, what is a header, and what is already data."""

from collections import Counter
from itertools import islice, pairwise
from typing import NamedTuple

from scratchforest.data.reading.layout import Hints, default_name
from scratchforest.data.reading.lines import Lines
from scratchforest.data.reading.sheet import quoted
from scratchforest.data.reading.spelling import (
    is_date,
    is_missing,
    is_missing_number,
    is_number,
    key,
    name_key,
    parse_number,
    tidy,
)

TARGET_NAMES = ("class", "label", "target", "outcome")
MOST_ROWS_ABOVE = 50
MOST_VOTERS = 100  # columns; more would not change the verdict


class Record(NamedTuple):
    """A row, with the lines on which it starts and ends."""

    first: int
    last: int
    cells: list[str]


class Top(NamedTuple):
    """The names ("" where there is none), how many lines stand above the data, and what to tell the user."""

    names: list[str]
    n_lines: int
    notes: list[str]


def find_top(records: list[Record], width: int, spaced: bool, hints: Hints, lines: Lines) -> Top:
    """Read the top of a table from its first `records`, most of which have `width` cells."""
    at = None if hints.header is False else _find_header(records, width, spaced, hints)
    if at is None:
        at = next((i for i, record in enumerate(records) if not _is_title(record.cells, width, hints)), 0)
        if not hints.header:
            note = f"There is no header, so the columns are {default_name(0)}, {default_name(1)} and so on."
            return Top([""] * width, records[at].first - 1, [*_skipped(records[:at]), note])
    header, below = records[at], _rows(records[at + 1 :], width)
    names = _aligned(header.cells, below, width)
    if names is None:
        raise lines.fault(
            f"the header has {len(header.cells):,} names, but the rows below it have {width:,} cells. Give "
            "each column a name, and put quotes around values that hold the separator.",
            header.first,
        )
    units = [records[at + 1]] if len(below) > 2 and _are_units(records[at + 1].cells, below[1:]) else []
    n_lines = (units or [header])[-1].last
    return Top([tidy(name) for name in names], n_lines, _skipped(records[:at]) + _skipped(units))


def _find_header(records: list[Record], width: int, spaced: bool, hints: Hints) -> int | None:
    """Of the records that read as names before the data starts, the first of the fullest.

    Titles, export details, rows of group names and rows of units all have fewer different entries.
    """
    merits: dict[int, tuple[bool, int]] = {}
    for at in _candidates(records, width)[:MOST_ROWS_ABOVE]:
        cells, below = records[at].cells, _rows(records[at + 1 :], width)
        names, n_filled = _aligned(cells, below, width), _filled(cells)
        if names is None and (spaced or n_filled < min(3, width - 1)):  # a title with a separator in it
            continue
        row = names or (cells + [""] * width)[:width]
        if _reads_as_names(row, below, hints, by_default=not merits):
            if names is None or row[-1].strip() or n_filled > max(1, width / 2):
                merits[at] = (names is not None, len(set(map(tidy, row)) - {""}))
            if merits.get(at) == (True, width):
                break
        elif names is not None and n_filled >= min(3, width):
            break
    return max(merits, key=merits.__getitem__, default=None)


def _candidates(records: list[Record], width: int) -> list[int]:
    """The records that may be a header: not lone cells, and of a run of comments only the last."""
    is_comment = [record.cells[0][:2] in ("#", "# ", "##") for record in records] + [False]
    wide = [at for at, record in enumerate(records) if len(record.cells) >= min(2, width)]
    return [at for at in wide if not (is_comment[at] and is_comment[at + 1])]


def _reads_as_names(row: list[str], below: list[list[str]], hints: Hints, by_default: bool) -> bool:
    """Let each column vote on whether `row` differs from the rows below it."""
    others = [other for other in below if other != row]
    # Files joined end to end repeat their header, but only a table of words often repeats a row.
    if len(others) >= 0.9 * len(below) or any(is_number(cell) for other in others[:3] for cell in other):
        below = others
    voters = [*range(len(row) - 1)[:MOST_VOTERS], len(row) - 1]
    votes = [_vote(row[j], [other[j] for other in below], hints) for j in voters]
    numbers = [number for cell in row if (number := parse_number(cell)) is not None]
    if any(vote > 0 and name_key(row[j]) in hints.names for j, vote in zip(voters, votes, strict=True)):
        return True
    if numbers and _numbers_as_names(row, numbers, votes, below):
        return True
    if not all(number.is_integer() for number in numbers):
        return False
    return sum(votes) > 0 if any(votes) else by_default and not all(map(is_missing_number, row))


def _vote(cell: str, column: list[str], hints: Hints) -> int:
    """1 if `cell` is unlike its column, as a name is; -1 if it is like it; 0 if there is no telling."""
    if is_number(cell) or (is_date(cell) and not any(map(is_number, column[:10]))):
        return -1
    if is_missing_number(cell):
        return 0
    some = list(islice((other for other in dict.fromkeys(column) if not is_missing_number(other)), 10))
    if sum(is_number(other) or is_date(other) for other in some) > len(some) / 2 and column.count(cell) < 3:
        return 1
    word = key(cell)
    known = Counter(key(other) for other in column if not is_missing_number(other))
    if name_key(cell) in hints.names and word not in hints.values and known[word] <= 1:
        return 1
    if known[word] or word in hints.values:
        return -1
    return int(0 < len(known) <= known.total() / 2)  # the other values repeat, and this one does not


def _numbers_as_names(row: list[str], numbers: list[float], votes: list[int], below: list[list[str]]) -> bool:
    """Whether a row's numbers name columns: years, wavelengths, or the 0, 1, 2 that pandas writes."""
    counting = len(numbers) > 1 and numbers == list(range(len(numbers)))
    if len(numbers) == _filled(row):
        # In a narrow table of small whole numbers, 0, 1, 2 is an ordinary row.
        ordinary = len(row) < 8 and all(len(cell.strip()) <= 2 for other in below for cell in other)
        return counting and len(numbers) > 2 and not ordinary
    if max(votes) <= 0 or votes.count(-1) > len(numbers):
        return False
    steps = {round(high - low, 6) for low, high in pairwise(numbers)}
    evenly_spaced = len(numbers) > 2 and len(steps) == 1 and min(steps) > 0
    return counting or evenly_spaced or any(key(row[j]) in TARGET_NAMES and votes[j] > 0 for j in (0, -1))


def _aligned(cells: list[str], below: list[list[str]], width: int) -> list[str] | None:
    """A header's cells, one over each column; None if they do not fit."""
    if len(cells) == width + 1 and cells[0] == "#":  # as NumPy writes a header
        return cells[1:]
    if len(cells) >= width:
        return None if _filled(cells[width:]) else cells[:width]
    if not any(_filled(row[len(cells) :]) for row in below):  # the rows end with a separator
        return cells + [""] * (width - len(cells))
    if len(cells) == width - 1 and [row[0] for row in below[:2]] == ["1", "2"]:  # R's row names have no name
        return ["", *cells]
    return None


def _are_units(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row under a header has text over two or more numeric columns, and no value of any."""
    if len(row) != len(below[0]) or any(map(is_number, row)):
        return False
    columns = list(zip(row[:MOST_VOTERS], zip(*below, strict=True), strict=False))
    over_numbers = sum(not is_missing(cell) and any(map(is_number, column)) for cell, column in columns)
    return over_numbers > 1 and not any(cell in column and not is_missing(cell) for cell, column in columns)


def _is_title(cells: list[str], width: int, hints: Hints) -> bool:
    """Whether a record above a table without a header is text about it, and not a row of it."""
    if cells[0].startswith(("#", "```")):
        return len(cells) != width or cells[0] == "#"
    if not cells[0].strip() or is_number(cells[0]):
        return False
    if len(cells) == width:
        return width > 2 and _filled(cells) == 1 and key(cells[0]) not in hints.values
    return 2 * sum(map(is_number, cells)) <= _filled(cells)


def _skipped(records: list[Record]) -> list[str]:
    if not records:
        return []
    first, last = records[0].first, records[-1].last
    where = f"line {first}" if first == last else f"lines {first} to {last}"
    return [f"Skipped {where} above the rows: {quoted(' '.join(records[0].cells))}."]


def _rows(records: list[Record], width: int) -> list[list[str]]:
    return [record.cells for record in records if len(record.cells) == width]


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
