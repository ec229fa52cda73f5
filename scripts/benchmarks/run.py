"""Run the benchmarks, on one thread, and print each row and a summary as Markdown.

    python scripts/benchmarks/run.py [TOPIC ...] [--size small|large] [--reference FOLDER]

A ratio is the peer's time over ours. The reference folder adds the Debrecen set.
"""

import argparse
import importlib
import math
import os
import sys
from pathlib import Path

from timing import Row, geometric_mean

TOPICS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def shown(value: float, form: str) -> str:
    return "" if math.isnan(value) else format(value, form)


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows]) + "\n"


def report(rows: list[Row]) -> str:
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        groups.setdefault((row.work, row.peer), []).append(row)
    summary, sections = [], []
    for (work, peer), group in groups.items():
        if ratios := [row.ratio for row in group if not math.isnan(row.theirs)]:
            figures = [geometric_mean(ratios), min(ratios), max(ratios)]
            summary.append([work, peer, str(len(ratios)), *(f"{figure:.2f}" for figure in figures)])
        lines = [
            [row.case, duration(row.ours), shown(row.ratio, ".2f"), row.quality, shown(row.peak_mb, ",.0f")]
            for row in group
        ]
        sections.append(
            f"### {work}{f', beside {peer}' * bool(peer)}\n\n"
            + table(["Input", "Ours", "Ratio", "Quality", "Peak MB"], lines)
        )
    return "\n".join(
        [table(["Work", "Peer", "Inputs", "Geometric mean", "Least", "Most"], summary), *sections]
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    parser.add_argument("--size", choices=["small", "large"], help="default: both")
    parser.add_argument("--reference", type=Path)
    args = parser.parse_args()
    if unknown := set(args.topics) - set(TOPICS):
        parser.error(f"no such topic: {', '.join(unknown)}")
    os.environ.update(dict.fromkeys(THREADS, "1"))  # before NumPy is first imported
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would be timed compiling itself
    rows = []
    for topic in args.topics or TOPICS:
        for size in [args.size] if args.size else ["small", "large"]:
            for row in importlib.import_module(f"bench_{topic}").run(size, args.reference):
                print(
                    f"{row.work}: {row.case}: {duration(row.ours)} {shown(row.ratio, '.2f')}", file=sys.stderr
                )
                rows.append(row)
    print(report(rows))


if __name__ == "__main__":
    main()
