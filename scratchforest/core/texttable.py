"""One table of results, rendered as text, Markdown, LaTeX, HTML, CSV or JSON."""

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.escaping import (
    display_width,
    escape_html,
    escape_latex,
    escape_markdown,
    escape_spreadsheet,
    printable,
)
from scratchforest.core.settings import choice

FORMATS = ("text", "json", "csv", "markdown", "latex", "html")


class Cell(NamedTuple):
    """A `value` for CSV and JSON, with the `text` that people see instead, such as "0.91 ± 0.02"."""

    value: Any
    text: str | None = None
    bold: bool = False


@dataclass
class TextTable:
    """Rows under a header. Pass raw text: each format escapes it.

    rows : of text, numbers, None or `Cell`s. None and NaN are shown as "-".
    title : a line above the table, left out of CSV and JSON.
    digits : the decimals shown of a float. CSV and JSON keep them all.
    align : "l" or "r" for each column. By default, columns of numbers stand to the right.

    >>> print(TextTable(["model", "auc"], [["rf", 0.9876], ["hf_rf", None]]))
    model    auc
    -----  -----
    rf     0.988
    hf_rf      -
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    title: str = ""
    digits: int = 3
    align: str | None = None

    def render(self, format: str = "text") -> str:
        """The table in one of `FORMATS`, without a final newline."""
        return getattr(self, f"to_{choice('format', format, FORMATS)}")()

    def to_text(self) -> str:
        """Padded columns, for a terminal."""
        header, *body = self._padded(self._shown(printable, "{}"))
        rule = ["-" * display_width(name) for name in header]
        lines = ["  ".join(row).rstrip() for row in [header, rule, *body]]
        return "\n".join([printable(self.title), *lines] if self.title else lines)

    def to_markdown(self) -> str:
        """A pipe table."""
        header, *body = self._padded(self._shown(escape_markdown, "**{}**"), least=3)
        dashes = ["-" * (display_width(name) - 1) for name in header]
        rule = [
            line + (":" if side == "r" else "-") for line, side in zip(dashes, self._sides(), strict=True)
        ]
        lines = [f"| {' | '.join(row)} |" for row in [header, rule, *body]]
        return "\n".join([f"**{escape_markdown(self.title)}**", "", *lines] if self.title else lines)

    def to_latex(self) -> str:
        """A `tabular` that needs no package."""
        shown = self._padded(self._shown(escape_latex, r"\textbf{{{}}}"))
        header, *body = (" & ".join(row) + r" \\" for row in shown)
        title = (
            [rf"\par\noindent\textbf{{{escape_latex(self.title)}}}\par\nopagebreak\noindent"]
            if self.title
            else []
        )
        start = rf"\begin{{tabular}}{{{self._sides()}}}"
        return "\n".join([*title, start, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"])

    def to_html(self) -> str:
        """A `table` element."""
        styles = [f'style="text-align:{"right" if side == "r" else "left"}"' for side in self._sides()]

        def line(row: list[str], tag: str) -> str:
            cells = (f"<{tag} {style}>{text}</{tag}>" for text, style in zip(row, styles, strict=True))
            return f"<tr>{''.join(cells)}</tr>"

        header, *body = self._shown(escape_html, "<strong>{}</strong>")
        caption = f"<caption>{escape_html(self.title)}</caption>" if self.title else ""
        start = f"<table>{caption}<thead>{line(header, 'th')}</thead><tbody>"
        return "\n".join([start, *(line(row, "td") for row in body), "</tbody></table>"])

    def to_csv(self) -> str:
        """The header and the unrounded values."""
        return csv_lines([self.header, *self.rows]).removesuffix("\n")

    def to_json(self) -> str:
        """A list with one object for each row."""
        records = [dict(zip(self.header, map(_json_value, row), strict=True)) for row in self.rows]
        return json.dumps(records, indent=2, default=str)

    __str__ = to_text
    _repr_html_ = to_html

    def _sides(self) -> str:
        def is_text(j: int) -> bool:
            return any(isinstance(row[j], str) and row[j] for row in self.rows)

        return self.align or "".join("l" if is_text(j) else "r" for j in range(len(self.header)))

    def _shown(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        """The header and the rows as escaped text."""

        def show(cell: Any) -> str:
            text = escape(_text(cell, self.digits))
            return bold.format(text) if isinstance(cell, Cell) and cell.bold else text

        return [[show(cell) for cell in row] for row in [self.header, *self.rows]]

    def _padded(self, rows: list[list[str]], least: int = 1) -> list[list[str]]:
        widths = [max(least, *map(display_width, column)) for column in zip(*rows, strict=True)]
        sides = self._sides()

        def pad(text: str, width: int, side: str) -> str:
            space = " " * (width - display_width(text))
            return space + text if side == "r" else text + space

        return [list(map(pad, row, widths, sides)) for row in rows]


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    """Rows as CSV that a spreadsheet will not run. None and NaN become empty cells."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_csv_value, row) for row in rows)
    return buffer.getvalue()


def _value(cell: Any) -> Any:
    """A cell's plain Python value; None for NaN."""
    value = cell.value if isinstance(cell, Cell) else cell
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and math.isnan(value) else value


def _csv_value(cell: Any) -> Any:
    value = _value(cell)
    # The writer does not quote a lone carriage return, which would start a new row in a spreadsheet.
    return escape_spreadsheet(value).replace("\r", "\n") if isinstance(value, str) else value


def _json_value(cell: Any) -> Any:
    value = _value(cell)
    return None if isinstance(value, float) and math.isinf(value) else value


def _text(cell: Any, digits: int) -> str:
    if isinstance(cell, Cell) and cell.text is not None:
        return cell.text
    value = _value(cell)
    if value is None:
        return "-"
    return f"{value:z.{digits}f}" if isinstance(value, float) else str(value)
