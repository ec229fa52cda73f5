"""Reading a CSV file, beside `pandas.read_csv`. "large" is about 100 MB a file, and "small" 5 MB."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from timing import Row, peak_mb, race

import scratchforest as sf

MEGABYTES = {"small": 5, "large": 100}


def numbers(rng: np.random.Generator, n_rows: int, n_columns: int, decimals: int = 5) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(50, 20, (n_rows, n_columns)).round(decimals)).add_prefix("x")


def cases(rng: np.random.Generator) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """A name, under 5 MB of rows to repeat, and how pandas is to write and read them."""
    yield "numbers", numbers(rng, 10_000, 20), {}
    yield "numbers of 17 digits", numbers(rng, 10_000, 20, decimals=15), {}
    yield "small whole numbers", (numbers(rng, 10_000, 40) // 10).astype(int), {}
    yield "2,000 columns", numbers(rng, 200, 2_000), {}
    yield "5% gaps", numbers(rng, 10_000, 20).mask(rng.random((10_000, 20)) < 0.05), {}
    yield "semicolons, decimal commas", numbers(rng, 10_000, 20), {"sep": ";", "decimal": ","}
    words = rng.choice(["red", "green", "New York", "Smith, J.", "other"], (10_000, 10))
    yield "half nominal, quoted", numbers(rng, 10_000, 10).join(pd.DataFrame(words).add_prefix("w")), {}


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, frame, dialect in cases(rng):
            frame = frame.assign(label=rng.choice(["no", "yes"], len(frame), p=[0.9, 0.1]))
            header, rows = frame.to_csv(index=False, lineterminator="\n", **dialect).split("\n", 1)
            path.write_text(f"{header}\n{rows * max(1, round(MEGABYTES[size] * 1e6 / len(rows)))}")
            read = partial(sf.read_table, path)
            rounds = 3 if size == "small" else 2
            (ours, theirs), (data, peer) = race(read, partial(pd.read_csv, path, **dialect), rounds=rounds)
            expected = peer.select_dtypes("number").to_numpy(dtype=float)
            same = np.allclose(data.X.values[:, ~data.X.nominal], expected, rtol=1e-12, equal_nan=True)
            case = f"{name}, {len(peer):,} x {peer.shape[1]:,}, {path.stat().st_size / 1e6:.0f} MB"
            # Tracing every allocation is slow, so memory is measured on the plainest file alone.
            peak = peak_mb(read) if name == "numbers" else np.nan
            yield Row(
                "Reading a CSV", case, ours, "pandas", theirs, "same values" if same else "DIFFERENT", peak
            )
