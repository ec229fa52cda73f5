"""Rerun both papers, and rewrite the results and the two figures of docs/reproduction.md.

    python -m scripts.reproduction_page DIR [CACHE]

DIR holds the Debrecen set. CACHE is a folder of kept folds, such as that of an earlier `--out`.
"""

import sys
import tempfile
from pathlib import Path

import scratchforest as sf
from scratchforest.core.files import write_text
from scratchforest.core.texttable import TextTable
from scratchforest.experiments import Reproduction
from scratchforest.experiments.document import render_blocks
from scratchforest.experiments.papers import debrecen
from scratchforest.experiments.papers.study import TIME_TITLE
from scratchforest.report import leak, style
from scripts.build_docs import store_picture

PAGE = Path(__file__).parents[1] / "docs" / "reproduction.md"
MARK = "<!-- All below is written by: python -m scripts.reproduction_page DIR -->"
PICTURES = {
    "ren": ("ren-recall.png", "Minority accuracy of C4.5, the plain forest and the two cost forests"),
    "wang-liu": ("wang-liu-leak.png", "F1 of HF_RF on five sets, honest and resampled before the split"),
}


def draw(result: Reproduction) -> None:
    recall, flattery = style.offscreen_axes((7.2, 3.4)), style.offscreen_axes(leak.SIZE)
    sf.report.plot_metric(result.experiments["ren", "main"], "recall", recall)
    sf.report.plot_leak(result, "f1", flattery)
    with tempfile.TemporaryDirectory() as scratch:
        for ax, (name, _) in zip((recall, flattery), PICTURES.values(), strict=True):
            ax.figure.savefig(Path(scratch, name), dpi=110)
            store_picture(Path(scratch, name), PAGE.parent / "images" / name)


def results(result: Reproduction) -> str:
    parts = [render_blocks(result.preface(), "markdown")]
    for paper, study in result.studies.items():
        # Times depend on the machine, and have a page of their own.
        kept = [one for one in study.blocks if not (isinstance(one, TextTable) and one.title == TIME_TITLE)]
        name, description = PICTURES[paper]
        parts += [f"### {study.title}", f"![{description}](images/{name})", render_blocks(kept, "markdown")]
    return "\n\n".join(parts)


def main(data_dir: str, cache: str | None = None) -> None:
    if debrecen.load_debrecen(data_dir) is None:
        raise SystemExit(f"{data_dir} does not hold the Debrecen set.")
    result = sf.reproduce(data_dir=data_dir, n_jobs=-1, cache=cache)
    if result.failures:
        raise SystemExit("\n".join(result.failures))
    draw(result)
    start, _ = PAGE.read_text(encoding="utf-8").split(MARK)
    write_text(PAGE, f"{start}{MARK}\n\n{results(result)}\n")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
