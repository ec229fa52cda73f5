"""How a forest's time and memory grow with the rows, columns, classes and trees. There is no peer."""

from collections.abc import Iterator
from pathlib import Path

from inputs import Case, synthetic
from timing import Row, peak_mb, race

import scratchforest as sf


def fit_row(case: Case, n_trees: int = 100) -> Row:
    """One fit gives both figures. Tracing the memory slows it by a few percent."""
    forest = sf.rf(n_trees, criterion="entropy", random_state=0)
    (seconds,), (peak,) = race(lambda: peak_mb(lambda: forest.fit(case.X, case.y)), rounds=1)
    model = sum(array.nbytes for array in forest.nodes_) / 2**20
    quality = f"{forest.nodes_.n_nodes:,} nodes, {model:,.0f} MB"
    return Row(
        "Growth of a forest's fit", f"{case}, {n_trees:,} trees", seconds, quality=quality, peak_mb=peak
    )


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    if size == "small":
        yield from map(fit_row, [synthetic(10_000, 20), synthetic(10_000, 200), synthetic(10_000, 20, 20)])
        yield fit_row(synthetic(10_000, 20), 1_000)
    else:
        yield from map(fit_row, [synthetic(100_000, 20), synthetic(1_000_000, 20)])
        yield fit_row(synthetic(20_000, 20, nominal=0.5, gaps=0.2), 10)
        yield fit_row(synthetic(200_000, 20, nominal=0.5, gaps=0.2), 10)
