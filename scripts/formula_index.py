"""Rewrite docs/formulas.md from the `@equation` tags: python scripts/formula_index.py"""

import itertools
import re
from collections import Counter
from pathlib import Path

from scratchforest.core.escaping import escape_markdown
from scratchforest.core.files import write_text
from scratchforest.worksheets.index import Listing, listing_of, tagged_functions

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "formulas.md"
INTRODUCTION = """# Formulas

Each formula is a function, with a test whose arithmetic is written out. Fitting and prediction call these
functions. The vote shares are summed faster than that, and `explain` holds the sums to their formulas;
they and a few formulas that only explain a result are called by the worksheets alone.
`scratchforest formulas [WORD ...]` prints this list, and `sf.audit(function, **arguments)` works one out
[on your numbers](worksheets.md). This page is written by `python scripts/formula_index.py`.

| Status | Meaning | Formulas |
| --- | --- | --: |
| standard | Textbook | {standard} |
| reconstructed | Ours, from a paper's prose: our copies have lost their formulas | {reconstructed} |
| ours | Our own addition | {ours} |

Formulas are Python. `sum`, `mean`, `min`, `max`, `argmin` and `argmax` of one argument run along its first
axis, a comparison counts as 1 or 0, and `0 * log2(0)` is 0. The function's docstring explains the symbols.
Only Wang and Liu's equations 2, 3 and 7 are named in their text. We numbered the rest by where the gaps fall.
"""


def hand_tests() -> dict[str, Path]:
    """The file of each `test_<name>_by_hand`, relative to the repository."""
    return {
        name: path.relative_to(ROOT)
        for path in sorted((ROOT / "tests").rglob("test_*.py"))
        for name in re.findall(r"^def (test_\w+_by_hand)\(", path.read_text(encoding="utf-8"), re.MULTILINE)
    }


def page() -> str:
    """The text of the page."""
    entries = [listing_of(function) for function in tagged_functions()]
    tests = hand_tests()
    lines = [INTRODUCTION.format_map(Counter(entry.status for entry in entries))]
    for topic, group in itertools.groupby(entries, key=lambda entry: entry.topic):
        lines += [f"## {topic}", "", "| Formula | Source | Status | Function | Test |", "| --- " * 5 + "|"]
        lines += [*(_row(entry, tests.get(entry.test)) for entry in group), ""]
    return "\n".join(lines)


def _row(entry: Listing, test_file: Path | None) -> str:
    *module, name = entry.function.split(".")
    function = f"[`{name}`](../{'/'.join(module)}.py)"
    test = f"[`{entry.test}`](../{test_file.as_posix()})" if test_file else "none"
    return f"| `{entry.formula}` | {escape_markdown(entry.source)} | {entry.status} | {function} | {test} |"


if __name__ == "__main__":
    write_text(PAGE, page())
