"""Audit, check and explain, on small and large models. No peer offers them, so each stands beside its fit."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from timing import Row, peak_mb, race

import scratchforest as sf


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    if size == "small":
        cases = [
            (sf.C45Tree, sf.load_dataset("weather")),
            (sf.C45Tree, sf.load_dataset("hypothyroid")),
            (sf.hf_rf, sf.load_dataset("new_thyroid")),
            (sf.recommended, sf.load_dataset("hepatitis")),
            (sf.weighted_cost_rf, sf.load_dataset("page_blocks")),
        ]
    else:
        mixed = sf.make_imbalanced(20_000, 20, n_nominal=4, missing=0.02, decimals=3, random_state=0)
        cases = [(sf.rf, sf.load_dataset("musk2")), (sf.C45Tree, mixed), (sf.rf, mixed)]
    for make, data in cases:
        yield from _measure(make, data)


def _measure(make: Callable[..., Any], data: sf.Dataset) -> Iterator[Row]:
    model = make() if make is sf.C45Tree else make(random_state=0)
    case = f"{make.__name__}, {data.name} {data.X.shape[0]:,} x {data.X.shape[1]}"

    def audit() -> str:
        return str(sf.audit(model, data.X, data.y))

    def explain() -> str:
        return str(sf.explain(model, data.X[7]))

    (fit, audited, explained), (_, text, story) = race(
        lambda: model.fit(data.X, data.y), audit, explain, rounds=2
    )
    (checked,), (n_numbers,) = race(sf.audit(model, data.X, data.y).check, rounds=1)
    lines = f"{len(text.splitlines())} lines; {audited / fit:.1f} fits"
    yield Row("Audit", case, audited, quality=lines, peak_mb=peak_mb(audit))
    yield Row("Check", case, checked, quality=f"{n_numbers:,} numbers agree; {checked / fit:.0f} fits")
    yield Row(
        "Explain", case, explained, quality=f"{len(story.splitlines())} lines", peak_mb=peak_mb(explain)
    )
