"""Write all that a report needs into one folder. Each file is either whole or not there."""

import io
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from scratchforest.core.errors import InputError
from scratchforest.core.files import atomic_file, make_folder, write_text
from scratchforest.experiments import Comparison, Reproduction
from scratchforest.experiments.document import render_blocks
from scratchforest.experiments.tables import records_table
from scratchforest.report import page, style
from scratchforest.report.contents import Picture, contents

SETTINGS, PAGE, FIGURES = "settings.json", "report.html", "figures"
FILES = (SETTINGS, "folds.csv", "results.csv", "tables.md", "tables.tex", PAGE)
DOTS_PER_INCH = 150

Paths = Iterable[str | os.PathLike[str]]


def write_report(
    result: Comparison | Reproduction,
    folder: str | os.PathLike[str],
    inputs: Paths = (),
    arguments: Mapping[str, Any] | None = None,
) -> Path:
    """Write the report of `compare`, `sweep` or `reproduce`, and return the path of its page.

    An earlier report in the folder is replaced. No other file is, and above all none of the `inputs`.
    `arguments` are recorded with the settings.
    """
    if not isinstance(result, Comparison | Reproduction):
        raise InputError(f"write_report takes the result of compare, sweep or reproduce, not {result!r}.")
    items = contents(result)
    pictures = [item for item in items if isinstance(item, Picture)]
    blocks = [item for item in items if not isinstance(item, Picture)]
    check_folder(
        folder, inputs, [f"{FIGURES}/{one.name}.{kind}" for one in pictures for kind in ("png", "pdf")]
    )
    home, figures = make_folder(folder), make_folder(Path(folder) / FIGURES)
    recorded = result.settings | ({} if arguments is None else {"arguments": dict(arguments)})
    settings = json.dumps(recorded, indent=2, default=str)
    # First, because this file marks the folder as ours should the run stop half way.
    write_text(home / SETTINGS, settings + "\n")
    write_text(home / "folds.csv", records_table(result.fold_records()).to_csv() + "\n")
    write_text(home / "results.csv", records_table(result.records()).to_csv() + "\n")
    write_text(home / "tables.md", render_blocks(blocks, "markdown") + "\n")
    write_text(home / "tables.tex", page.as_latex(blocks))
    images = {picture.name: _save(picture, figures) for picture in pictures}
    title = "The papers, reproduced" if isinstance(result, Reproduction) else "Comparison of models"
    write_text(home / PAGE, page.as_page(title, items, images, settings))
    return home / PAGE


def check_folder(folder: str | os.PathLike[str], inputs: Paths = (), more_files: Iterable[str] = ()) -> None:
    """Refuse a folder in which the report would replace an input, or anything but an earlier report."""
    home = Path(folder)
    sources = [Path(source) for source in inputs if Path(source).exists()]
    for place in (home, home / FIGURES):
        if place.exists() and not place.is_dir():
            raise InputError(f"Cannot write the report: {place} is a file, where a folder is needed.")
    ours = _holds_a_report(home)
    for path in (home / name for name in [*FILES, *more_files] if (home / name).exists()):
        if any(path.samefile(source) for source in sources):
            raise InputError(f"{path} is an input, and the report would replace it. Choose another folder.")
        if not ours or not path.is_file():
            raise InputError(
                f"The report would replace {path}, which is not from an earlier one. Choose another folder."
            )


def _holds_a_report(home: Path) -> bool:
    try:
        return "source_sha256" in json.loads((home / SETTINGS).read_bytes())["versions"]
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _save(picture: Picture, figures: Path) -> bytes:
    """Draw a picture, write it as PNG and as PDF, and return the PNG."""
    ax = style.offscreen_axes(picture.size)
    figure: Any = ax.figure
    picture.draw(ax=ax)
    # Lay it out once here. Left to itself, Matplotlib would do so again, with a trial drawing, for each file.
    figure.get_layout_engine().execute(figure)
    figure.set_layout_engine(None)
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DOTS_PER_INCH)
    with atomic_file(figures / f"{picture.name}.png") as file:
        file.write(png.getvalue())
    with atomic_file(figures / f"{picture.name}.pdf") as file:
        figure.savefig(file, format="pdf", metadata={"CreationDate": None})
    return png.getvalue()
