"""Tell a file's format, and read it into a `Sheet`."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.settings import choice, flag
from scratchforest.data.reading import arff, c45, delimited
from scratchforest.data.reading.blocks import read_rows
from scratchforest.data.reading.layout import Hints, Layout
from scratchforest.data.reading.lines import Lines, open_lines
from scratchforest.data.reading.sheet import Sheet
from scratchforest.data.reading.spelling import key, tidy

FilePath = str | os.PathLike[str]
TOTALS = r"(grand |sub)?totals?:?|sum:?|summe|gesamt|mean:?|average:?|合计|总计|合計"


def read_sheet(path: FilePath, hints: Hints, as_text: Callable[[Layout], Iterable[int]]) -> Sheet:
    """A file's cells. Given its layout, `as_text` names the columns whose spelling matters."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The path of a file is needed, not a {type(path).__name__}.")
    if hints.header is not None:
        flag("header", hints.header)
    if hints.decimal is not None:
        choice("decimal mark", hints.decimal, ["point", "comma"])
    with open_lines(rows_file(os.fspath(path)), hints.encoding) as lines:
        layout = _read_layout(lines, hints)
        sheet = read_rows(lines, layout, as_text(layout))
    layout.spare = {j for j in layout.spare if not "".join(sheet.cells(j).counts()).strip()}
    if not layout.declared:
        _leave_out_repeated_headers(sheet)
        _leave_out_totals(sheet, hints)
    return sheet


def rows_file(path: str) -> str:
    """The file that holds the rows: `path` itself, or for a names file, the data file beside it."""
    data = c45.partner(path, "names", "data")
    if data is None and path.lower().endswith(".names") and Path(path).is_file():
        raise InputError(f"{path} only describes columns. Put the .data file with the rows beside it.")
    return data or path


def files_read(path: str) -> list[str]:
    """Every file that reading `path` may open."""
    partners = [c45.partner(path, "names", "data"), c45.partner(path, "data|test|cases", "names")]
    return [path, *filter(None, partners)]


def _read_layout(lines: Lines, hints: Hints) -> Layout:
    top = lines.peek()
    first = next((line.strip() for line in top if line.strip()), "")
    if (lines.path.lower().endswith(".arff") and first.startswith("%")) or arff.is_arff(top):
        return arff.read_layout(lines)
    if re.match(r'\[?\s*+\{\s*+("|$)|\[$|<(!doctype|html|\?xml)', first, re.IGNORECASE):
        raise InputError(f"{lines.path} holds JSON or markup, not a table. Save the data as CSV.")
    names_path = c45.partner(lines.path, "data|test|cases", "names")
    layout = c45.read_layout(lines, names_path, hints.encoding) if names_path else None
    if layout is None:
        layout = delimited.read_layout(lines, hints)
        if names_path:
            layout.notes.append(f"{names_path} is not used: it does not declare these columns as C4.5 does.")
    return layout


def _leave_out_repeated_headers(sheet: Sheet) -> None:
    """Files that were joined end to end have a header in the middle."""
    layout = sheet.layout
    if layout.named and len(layout.used) > 1 and all(j in sheet.texts for j in layout.used):
        repeated = np.ones(len(sheet.lines), dtype=bool)
        for j in layout.used:
            if repeated.any():
                same = {text: True for text in sheet.texts[j] if tidy(text) == layout.names[j]}
                repeated &= sheet.cells(j).mapped(same, False)
        if not repeated.all():
            sheet.leave_out(repeated, "repeating the header")


def _leave_out_totals(sheet: Sheet, hints: Hints) -> None:
    """Last rows that start with a word such as "Total", which is no category of theirs or a model's."""
    while len(sheet.lines) > 2:
        columns = map(sheet.cells, sheet.layout.used)
        first = next((cells for cells in columns if cells.text(-1).strip()), None)
        if first is None or not re.fullmatch(TOTALS, key(first.text(-1))):
            return
        if key(first.text(-1)) in hints.values or (first.values[:-1] == first.values[-1]).any():
            return
        sheet.leave_out(sheet.lines == sheet.lines[-1], "of totals")
