"""A worksheet as HTML with MathML: a page of its own, or a fragment for a notebook."""

from collections.abc import Iterator, Sequence

from scratchforest.core.escaping import escape_html
from scratchforest.core.texttable import TextTable
from scratchforest.worksheets.blocks import Exercise, Heading, Note, Printed
from scratchforest.worksheets.notation import MathML
from scratchforest.worksheets.typeset import typeset, typeset_result

# Every rule is scoped and every colour is translucent, so that a notebook keeps its own look, light or dark.
STYLE = """
.worksheet { font-family: system-ui, sans-serif; line-height: 1.45; max-width: 58rem }
.worksheet h1 { font-size: 1.5em }
.worksheet h2 { font-size: 1.15em; margin: 1.6em 0 .5em; border-bottom: 1px solid #8886 }
.worksheet p { margin: .5em 0 }
.worksheet .step { margin: .8em 0; padding: .1em .9em; border-left: 3px solid #0072b2; background: #8881;
  break-inside: avoid; overflow-x: auto }
.worksheet .credit, .worksheet .remark { opacity: .75; font-size: .88em }
.worksheet .credit { margin-left: .6em }
.worksheet .line { margin: .7em 0 .7em 3.5em; text-indent: -2.5em; line-height: 2 }
.worksheet math { font-size: 1.12em; math-style: normal; text-indent: 0 }
.worksheet munder > mtext { font-family: system-ui, sans-serif; opacity: .75; padding-top: .3em }
.worksheet munder > mrow { border-bottom: 1px solid #8888; padding-bottom: .2em }
.worksheet .result { background: #e69f0033; border-radius: .2em; padding: .15em .3em }
.worksheet .table { overflow-x: auto; margin: .8em 0 }
.worksheet table { border-collapse: collapse; font-variant-numeric: tabular-nums }
.worksheet caption { text-align: left; font-weight: 600; white-space: nowrap }
.worksheet th, .worksheet td { padding: .15em .7em; border-bottom: 1px solid #8884 }
"""


def as_page(title: str, blocks: Sequence[Printed]) -> str:
    """A whole document."""
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    return (
        f'<!DOCTYPE html>\n<html lang="en">\n<head>{head}<title>{escape_html(title)}</title></head>\n'
        f'<body style="max-width: 58rem; margin: 2rem auto; padding: 0 1rem">\n{as_fragment(title, blocks)}\n'
        "</body>\n</html>"
    )


def as_fragment(title: str, blocks: Sequence[Printed]) -> str:
    """One `div` with its style. Its classes stop a notebook from reading a user's `$` as mathematics."""
    parts = [f"<style>{STYLE}</style>", f"<h1>{escape_html(title)}</h1>"]
    for block in blocks:
        if isinstance(block, Heading | Note):
            tag = "h2" if isinstance(block, Heading) else "p"
            parts.append(f"<{tag}>{escape_html(block.text)}</{tag}>")
        elif isinstance(block, TextTable):
            parts.append(f'<div class="table">{block.to_html()}</div>')
        else:
            parts += ['<div class="step">', *_exercise(block), "</div>"]
    return "\n".join(['<div class="worksheet tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def _exercise(exercise: Exercise) -> Iterator[str]:
    notation = MathML()
    symbol, equals = notation.symbol(exercise.symbol), notation.sign("==")
    credit = f'<span class="credit">{escape_html(exercise.credit)}</span>'
    yield f"<p><b>{escape_html(exercise.title)}</b> {credit}</p>"
    yield f'<div class="line">{_math([symbol + equals, *typeset(exercise.formula, notation)])}</div>'
    for line in exercise.lines:
        result = typeset_result(line.result, notation)
        pieces = [] if line.numbers is None else typeset(line.numbers, notation)
        pieces = [] if pieces in ([], [result]) else [equals, *pieces]
        entry = f"{escape_html(line.entry)}:&ensp;" if line.entry else ""
        working = _math([symbol, *pieces, f'{equals}<mrow class="result">{result}</mrow>'])
        yield f'<div class="line">{entry}{working}</div>'
    yield from (f'<p class="remark">{escape_html(remark)}</p>' for remark in exercise.remarks)


def _math(pieces: Sequence[str]) -> str:
    """Browsers do not break a line inside `math`, so each piece is an element of its own."""
    return "<wbr>".join(f"<math>{piece}</math>" for piece in pieces)
