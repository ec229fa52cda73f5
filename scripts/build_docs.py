"""Bring the docs up to date: the output that pages show, the pictures that they draw, and the API reference.

    python -m scripts.build_docs [PAGE ...]

A PNG that a page's code saves goes to docs/images, if the page links to an image of that name.
"""

import argparse
import sys
import tempfile
import textwrap
from pathlib import Path

from PIL import Image  # comes with Matplotlib

from scratchforest.core.files import atomic_file, write_text
from scripts import api_reference, pages


def refresh(page: Path) -> bool:
    """Run a page, and store what it prints and draws. False if an abridged output must be mended by hand."""
    text, done = page.read_text(encoding="utf-8"), True
    with tempfile.TemporaryDirectory() as folder:
        outputs = pages.run(page, Path(folder))
        for _, target in pages.links(text):
            if target.endswith(".png") and (drawn := Path(folder, Path(target).name)).exists():
                store_picture(drawn, page.parent / target)
    new_text = text
    for shown, printed in reversed(outputs):
        if pages.agrees(pages.shown_text(shown), printed):
            continue
        if pages.GAP in pages.shown_text(shown).splitlines():
            print(f"{page}: an abridged output is out of date. In full, it is:\n{printed}", file=sys.stderr)
            done = False
        else:
            new_text = (
                new_text[: shown.start(4)] + textwrap.indent(printed, shown[1]) + new_text[shown.end(4) :]
            )
    if new_text != text:
        write_text(page, new_text)
        print(f"Updated {page}")
    return done


def store_picture(drawn: Path, target: Path) -> None:
    """Store a picture with a palette, which makes it a third of the size."""
    target.parent.mkdir(exist_ok=True)
    with Image.open(drawn) as picture, atomic_file(target) as file:
        small = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        small.save(file, "png", optimize=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, metavar="PAGE", help="default: every page")
    chosen = [page.resolve() for page in parser.parse_args().pages]
    if not chosen or api_reference.PAGE in chosen:
        write_text(api_reference.PAGE, api_reference.page())
    done = [refresh(page) for page in chosen or pages.all_pages()]
    return 0 if all(done) else 1


if __name__ == "__main__":
    sys.exit(main())
