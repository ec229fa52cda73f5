"""Reading a CSV file, beside `pandas.read_csv`. "large" is about 100 MB a file, and "small" 5 MB."""

import tempfile
import warnings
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


def with_gaps(rng: np.random.Generator, frame: pd.DataFrame) -> pd.DataFrame:
    return frame.mask(rng.random(frame.shape) < 0.05)


def cases(rng: np.random.Generator) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any], dict[str, Any]]]:
    """A name, about 5 MB of rows to repeat, and how pandas is to write and to read them."""
    commas, plain, long = {"sep": ";", "decimal": ","}, numbers(rng, 10_000, 20), numbers(rng, 10_000, 20, 15)
    yield "numbers", plain, {}, {}
    yield "numbers of 17 digits", long, {}, {}
    # Only so does an older pandas round long numbers exactly, as we do. pandas 3.1 does it in any case.
    yield "numbers of 17 digits, round_trip", long, {}, {"float_precision": "round_trip"}
    yield "numbers as np.savetxt writes them", long, {"float_format": "%.18e"}, {}
    yield "small whole numbers", (numbers(rng, 10_000, 40) // 10).astype(int), {}, {}
    yield "2,000 columns", numbers(rng, 200, 2_000), {}, {}
    yield "5% gaps", with_gaps(rng, plain), {}, {}
    yield "5% gaps written NA", with_gaps(rng, plain), {"na_rep": "NA"}, {}
    yield "semicolons, decimal commas", plain, commas, commas
    words = rng.choice(["red", "green", "New York", "Smith, J.", "other"], (10_000, 10))
    mixed = numbers(rng, 10_000, 10).join(pd.DataFrame(words).add_prefix("w"))
    yield "half nominal, quoted", mixed, {}, {}
    yield "half nominal, 5% gaps written ?", with_gaps(rng, mixed), {"na_rep": "?"}, {"na_values": "?"}
    yield "half nominal, 5% gaps, decimal commas", with_gaps(rng, mixed), commas, commas


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, frame, writing, reading in cases(rng):
            frame = frame.assign(label=rng.choice(["no", "yes"], len(frame), p=[0.9, 0.1]))
            header, rows = frame.to_csv(index=False, lineterminator="\n", **writing).split("\n", 1)
            path.write_text(f"{header}\n{rows * max(1, round(MEGABYTES[size] * 1e6 / len(rows)))}")
            read, by_pandas = partial(sf.read_table, path), partial(pd.read_csv, path, **reading)
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The 'float_precision' argument is deprecated")
                (ours, theirs), (data, peer) = race(read, by_pandas, rounds=3 if size == "small" else 2)
            expected = peer.select_dtypes("number").to_numpy(dtype=float)
            same = np.allclose(data.X.values[:, ~data.X.nominal], expected, rtol=1e-12, equal_nan=True)
            case = f"{name}, {len(peer):,} x {peer.shape[1]:,}, {path.stat().st_size / 1e6:.0f} MB"
            # Tracing every allocation is slow, so memory is measured on the plainest file alone.
            peak = peak_mb(read) if name == "numbers" else np.nan
            yield Row(
                "Reading a CSV", case, ours, "pandas", theirs, "same values" if same else "DIFFERENT", peak
            )
