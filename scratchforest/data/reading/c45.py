"""C4.5's pairs of files: `x.names` declares the classes and the columns, and `x.data` holds the rows."""

import re
from functools import partial
from pathlib import Path

from scratchforest.core.errors import InputError, listing
from scratchforest.data.reading.layout import Declared, Layout, distinct_names
from scratchforest.data.reading.lines import Lines, open_lines
from scratchforest.data.reading.spelling import key

KINDS = {"continuous": "numeric", "discrete": "text", "ignore": "ignored", "label": "ignored"}
KINDS |= dict.fromkeys(["date", "time", "timestamp"], "date")
Entry = tuple[str, Declared]


def partner(path: str, own: str, other: str) -> str | None:
    """The file beside `path` whose suffix is `other` instead of one that matches `own`, if there is one."""
    found = re.fullmatch(rf"(.*)\.({own})(\.txt)?", path, re.IGNORECASE)
    if found is None:
        return None
    beside = f"{found[1]}.{other.upper() if found[2].isupper() else other}{found[3] or ''}"
    return beside if Path(beside).is_file() else None


def read_layout(lines: Lines, names_path: str, encoding: str | None) -> Layout | None:
    """The layout that a names file gives these rows. None if it is prose, as many of UCI's are."""
    classes, entries = _read_names(names_path, encoding)
    rows = [row for line in lines.peek()[:200] if (row := _cells(line))]
    if not (classes and entries and rows) or len(rows[0]) - len(entries) not in (0, 1):
        return None
    names, target = [name for name, _ in entries], None
    if len(rows[0]) > len(entries):
        # The class belongs last, but some of UCI's files have it first.
        first, last = (_declares(classes, [row[end] for row in rows]) for end in (0, -1))
        target = 0 if first and not last else len(entries)
        entries.insert(target, ("class", Declared("nominal", classes)))
    elif len(classes) == 1 and classes[0] in names:  # See5 names the target instead of listing its values
        target = names.index(classes[0])
    layout = Layout(
        lines.path,
        distinct_names(name for name, _ in entries),
        partial(_next_row, width=len(entries)),
        sample=[row for row in rows if len(row) == len(entries)],
        declared=dict(enumerate(kind for _, kind in entries)),
        target=target,
        notes=[f"The columns and classes are those of {names_path}."],
    )
    _drop_wrong_lists(layout)
    return layout


def _declares(categories: tuple[str, ...], cells: list[str]) -> bool:
    """Whether any of the cells is one of the categories, or none is known."""
    found = set(map(key, cells)) - {"?", ""}
    return not found or not found.isdisjoint(map(key, categories))


def _drop_wrong_lists(layout: Layout) -> None:
    """Some names files list f and t for a column that holds n and y. The rows are then believed."""
    wrong = [
        j
        for j, cells in enumerate(zip(*layout.sample, strict=True))
        if j != layout.target
        and layout.declared[j].categories
        and not _declares(layout.declared[j].categories, list(cells))
    ]
    if wrong:
        layout.declared |= dict.fromkeys(wrong, Declared("text"))
        names = listing((layout.names[j] for j in wrong), most=4)
        layout.notes.append(f"The rows hold other values than it lists for {names}; theirs are used.")


def _read_names(path: str, encoding: str | None) -> tuple[tuple[str, ...], list[Entry]]:
    """The classes and the columns. They are read from the end, since free text may stand above them."""
    try:
        with open_lines(path, encoding) as lines:
            text = "\n".join(filter(None, map(_content, lines)))
    except InputError:  # prose in an old encoding must not keep the rows from being read
        return (), []
    entries: list[Entry] = []
    for statement in reversed(text.replace(",\n", ", ").replace(":\n", ": ").split("\n")):
        name, *values = re.split(r"(?<!\\):", statement, maxsplit=1)
        if not values:
            return tuple(dict.fromkeys(_cells(statement))), entries[::-1]
        entries.append((_unescaped(name), _declared(_cells(values[0]))))
    return (), []


def _declared(values: list[str]) -> Declared:
    values = [value for value in values if value != "?"]
    word = re.sub(r" \d+$", "", values[0].lower()) if len(values) == 1 else ""
    return Declared(KINDS[word]) if word in KINDS else Declared("nominal", tuple(dict.fromkeys(values)))


def _next_row(lines: Lines, width: int) -> list[str] | None:
    cells = _cells(next(lines))
    if cells and len(cells) != width:
        raise lines.fault(f"the names file gives {width:,} columns, but the row has {len(cells):,}.")
    return cells or None


def _content(line: str) -> str:
    """A line without its comment, which starts at a bar."""
    return (re.split(r"(?<!\\)\|", line, maxsplit=1)[0] if "|" in line else line).strip().rstrip("\x1a")


def _cells(line: str) -> list[str]:
    text = _content(line).removesuffix(".")
    if "\\" not in text:
        return [cell.strip() for cell in text.split(",")] if text else []
    return [_unescaped(cell) for cell in re.split(r"(?<!\\),", text)]


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text.strip())
