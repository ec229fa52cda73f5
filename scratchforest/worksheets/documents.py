"""A worksheet as plain text, Markdown or LaTeX."""

import ast
import textwrap
from collections.abc import Iterator, Sequence

from scratchforest.core.escaping import display_width, escape_latex, escape_markdown, printable
from scratchforest.core.texttable import TextTable
from scratchforest.worksheets.blocks import Exercise, Heading, Note, Printed
from scratchforest.worksheets.notation import Latex, Notation
from scratchforest.worksheets.typeset import typeset, typeset_result

WIDTH = 100
INDENT = "    "
PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath}
\begin{document}"""


def as_text(title: str, blocks: Sequence[Printed]) -> str:
    """Text for a terminal 100 columns wide."""
    lines = [printable(title), "=" * min(WIDTH, display_width(printable(title)))]
    before: Printed | None = None
    for block in blocks:
        follows_on = isinstance(before, Heading) or (isinstance(before, Note) and isinstance(block, Note))
        lines += [] if follows_on else [""]
        if isinstance(block, Heading):
            lines += [printable(block.text), "-" * min(WIDTH, display_width(printable(block.text)))]
        elif isinstance(block, Note):
            lines += _wrapped(block.text, "")
        elif isinstance(block, TextTable):
            lines += textwrap.indent(block.to_text(), INDENT).split("\n")
        else:
            lines += _text_exercise(block)
        before = block
    return "\n".join(lines)


def _text_exercise(exercise: Exercise) -> Iterator[str]:
    title = printable(exercise.title)
    yield from _filled([title, f"  [{printable(exercise.credit)}]"], "", INDENT)
    margin = INDENT + " " * len(exercise.symbol)
    yield from _filled(typeset(exercise.formula, Notation()), f"{INDENT}{exercise.symbol} = ", margin + "   ")
    for line, captions in zip(exercise.lines, _new_captions(exercise), strict=True):
        pieces = [] if line.numbers is None else typeset(line.numbers, Notation())
        pieces = [] if pieces == [line.result] else pieces
        remark = [f"  # {printable(captions)}"] if pieces and captions else []
        if line.entry:
            result = f" = {line.result}" if pieces else line.result
            yield from _filled(
                [*pieces, result, *remark], f"{margin} {printable(line.entry)}: ", margin + "   "
            )
        else:
            yield from _filled(pieces + remark, f"{margin} = ", margin + "   ") if pieces else []
            yield f"{margin} = {line.result}"
    for remark_text in exercise.remarks:
        yield from _wrapped(remark_text, INDENT)


def _new_captions(exercise: Exercise) -> list[str]:
    """The names of each line's terms, unless an earlier line has given the same."""
    texts = [", ".join(line.captions) for line in exercise.lines]
    return ["" if text in texts[:place] else text for place, text in enumerate(texts)]


def _filled(pieces: Sequence[str], first: str, later: str) -> list[str]:
    """The pieces on as few lines as they fit."""
    lines = [first + pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1] + piece) <= WIDTH:
            lines[-1] += piece
        else:
            lines[-1:] = [lines[-1].rstrip(), later + piece.lstrip()]
    return lines


def _wrapped(text: str, indent: str) -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, indent, indent, break_long_words=False, break_on_hyphens=False)
    return wrapper.wrap(printable(text))


def as_markdown(title: str, blocks: Sequence[Printed]) -> str:
    """Markdown. The user's names stay outside the formulas, where viewers disagree about escapes."""
    paragraphs = [f"# {escape_markdown(title)}"]
    for block in blocks:
        if isinstance(block, Heading | Note):
            text = escape_markdown(block.text)
            paragraphs.append(f"## {text}" if isinstance(block, Heading) else text)
        elif isinstance(block, TextTable):
            paragraphs.append(block.to_markdown())
        else:
            paragraphs += _markdown_exercise(block)
    return "\n\n".join(paragraphs)


def _markdown_exercise(exercise: Exercise) -> Iterator[str]:
    notation = Latex(captions=False)
    symbol = notation.symbol(exercise.symbol)
    yield f"**{escape_markdown(exercise.title)}** ({escape_markdown(exercise.credit)})"
    yield f"$$\n{symbol} = {''.join(typeset(exercise.formula, notation))}\n$$"
    for line, captions in zip(exercise.lines, _new_captions(exercise), strict=True):
        if line.entry:
            yield f"For {escape_markdown(line.entry)}:"
        yield f"$$\n{symbol} {_latex_working(line.numbers, line.result, notation)}\n$$"
        if captions:
            yield f"The terms: {escape_markdown(captions)}."
    yield from map(escape_markdown, exercise.remarks)


def as_latex(title: str, blocks: Sequence[Printed], standalone: bool) -> str:
    """LaTeX. Formulas are set in the line, where TeX itself breaks the long ones."""
    style = r"\begingroup\raggedright\setlength{\parindent}{0pt}\setlength{\parskip}{6pt}"
    paragraphs = [style, rf"\section*{{{escape_latex(title)}}}"]
    for block in blocks:
        if isinstance(block, Heading | Note):
            text = escape_latex(block.text)
            paragraphs.append(rf"\subsection*{{{text}}}" if isinstance(block, Heading) else text)
        elif isinstance(block, TextTable):
            paragraphs.append(f"{{\\small\n{block.to_latex()}\\par}}")
        else:
            paragraphs += _latex_exercise(block)
    paragraphs.append(r"\endgroup")
    return "\n\n".join([PREAMBLE, *paragraphs, r"\end{document}"] if standalone else paragraphs)


def _latex_exercise(exercise: Exercise) -> Iterator[str]:
    notation = Latex()
    symbol = notation.symbol(exercise.symbol)
    start = r"\hspace*{1.5em}\hangindent=4em"
    credit = rf"{{\small ({escape_latex(exercise.credit)})}}"
    yield rf"\textbf{{{escape_latex(exercise.title)}}}\quad{credit}\nopagebreak"
    yield rf"{start} $\displaystyle {symbol} = {''.join(typeset(exercise.formula, notation))}$"
    for line in exercise.lines:
        entry = f"{escape_latex(line.entry)}: " if line.entry else ""
        working = _latex_working(line.numbers, line.result, notation)
        yield rf"{start}\relax {entry}$\displaystyle {symbol} {working}$"
    yield from (rf"{start}\relax {escape_latex(remark)}" for remark in exercise.remarks)


def _latex_working(numbers: ast.expr | None, result: str, notation: Latex) -> str:
    sides = [] if numbers is None else ["".join(typeset(numbers, notation))]
    return " ".join(f"= {side}" for side in dict.fromkeys([*sides, typeset_result(result, notation)]))
