"""A report as one HTML page that needs no other file and no network, or as one LaTeX document."""

import base64
import html
from collections.abc import Iterator, Mapping
from itertools import groupby

from scratchforest.core.escaping import escape_html
from scratchforest.core.texttable import TextTable
from scratchforest.experiments.document import Block, Heading, render_blocks
from scratchforest.report.contents import Item, Picture

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: white; max-width: 76rem;
  margin: 2rem auto; padding: 0 1.2rem }
h2 { margin-top: 2.2rem; border-bottom: 2px solid #0072b2 }
p { max-width: 50rem }
nav a { color: #0072b2; margin-right: 1.2rem; display: inline-block }
div, pre { overflow-x: auto }
table { border-collapse: collapse; margin: 1rem 0; font-size: .88rem; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; padding-bottom: .3rem; white-space: pre }
th, td { padding: .2rem .55rem; border-bottom: 1px solid #ddd; white-space: pre }
th { border-bottom-color: #1b1b1b }
tbody tr:hover { background: #f0f6fa }
section { display: flex; flex-wrap: wrap; gap: 1rem; margin: 1rem 0 }
figure { margin: 0; max-width: 100%; break-inside: avoid }
img { max-width: 100% }
figcaption { color: #555; font-size: .85rem }
pre { background: #f5f5f5; padding: .8rem; font-size: .8rem }
"""
PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper, landscape, margin=1.5cm]{geometry}
\usepackage{longtable}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{2pt}
\setlength{\tabcolsep}{4pt}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\begin{document}
\footnotesize"""
ROWS_ON_A_PAGE = 40
PIXELS_PER_INCH = 80  # as shown; the pictures hold more, for sharp screens


def as_page(title: str, items: list[Item], images: Mapping[str, bytes], settings: str) -> str:
    """The page, with each picture's PNG from `images` inside it and the `settings` at its foot."""
    items = [*items, Heading("To repeat this")]
    links = [
        f'<a href="#part-{i}">{escape_html(one)}</a>'
        for i, one in enumerate(items)
        if isinstance(one, Heading)
    ]
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape_html(title)}</title>\n<style>{STYLE}</style>\n</head>\n<body>",
            f"<h1>{escape_html(title)}</h1>\n<nav>{' '.join(links)}</nav>",
            *_body(items, images),
            "<details><summary>Seed, settings, versions and data hashes</summary>",
            f"<pre>{html.escape(settings)}</pre></details>",
            "</body>\n</html>\n",
        ]
    )


def as_latex(blocks: list[Block]) -> str:
    """A document that compiles as it stands."""
    return "\n\n".join([PREAMBLE, *map(_latex_block, blocks), "\\end{document}\n"])


def _latex_block(block: Block) -> str:
    text = render_blocks([block], "latex")
    too_long = isinstance(block, TextTable) and len(block.rows) > ROWS_ON_A_PAGE
    return text.replace("{tabular}", "{longtable}") if too_long else text


def _body(items: list[Item], images: Mapping[str, bytes]) -> Iterator[str]:
    for are_pictures, run in groupby(enumerate(items), key=lambda pair: isinstance(pair[1], Picture)):
        shown = "\n".join(_item(position, item, images) for position, item in run)
        yield f"<section>\n{shown}\n</section>" if are_pictures else shown


def _item(position: int, item: Item, images: Mapping[str, bytes]) -> str:
    if isinstance(item, Heading):
        return f'<h2 id="part-{position}">{escape_html(item)}</h2>'
    if not isinstance(item, Picture):
        return render_blocks([item], "html")
    source = "data:image/png;base64," + base64.b64encode(images[item.name]).decode()
    caption = escape_html(item.caption)
    width = round(item.size[0] * PIXELS_PER_INCH)
    image = f'<img alt="{caption}" width="{width}" src="{source}">'
    return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
