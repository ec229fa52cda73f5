"""Tables and paragraphs, one after another, in any format for people to read."""

import textwrap
from collections.abc import Iterable

from scratchforest.core.escaping import escape_html, escape_latex, escape_markdown, printable
from scratchforest.core.settings import choice
from scratchforest.core.texttable import TextTable

FOR_PEOPLE = ("text", "markdown", "latex", "html")
TEXT_WIDTH = 100


class Heading(str):
    """The title of what follows."""


Block = TextTable | Heading | str


def render_blocks(blocks: Iterable[Block], format: str) -> str:
    """The blocks in one of `FOR_PEOPLE`. They hold raw text, which is escaped here."""
    choice("format", format, FOR_PEOPLE)
    shown = "\n\n".join(
        one.render(format) if isinstance(one, TextTable) else _words(one, format) for one in blocks
    )
    # These classes stop a notebook from reading a user's `$` as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{shown}\n</div>' if format == "html" else shown


def _words(text: str, format: str) -> str:
    heading = isinstance(text, Heading)
    if format == "markdown":
        return f"## {escape_markdown(text)}" if heading else escape_markdown(text)
    if format == "latex":
        return rf"\section*{{{escape_latex(text)}}}" if heading else rf"\noindent {escape_latex(text)}"
    if format == "html":
        tag = "h2" if heading else "p"
        return f"<{tag}>{escape_html(text)}</{tag}>"
    lines = textwrap.fill(printable(text), TEXT_WIDTH, break_long_words=False, break_on_hyphens=False)
    return f"{lines}\n{'=' * min(len(text), TEXT_WIDTH)}" if heading else lines
