"""`save` and `load`, beside a pickle of the same model, which checks nothing."""

import pickle
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import Row, peak_mb, race

import scratchforest as sf


def rows(model: Any, data: Any, folder: Path) -> Iterator[Row]:
    ours, theirs = folder / "model.npz", folder / "model.pickle"
    saving, _ = race(lambda: sf.save(model, ours), lambda: theirs.write_bytes(pickle.dumps(model)))
    loading, (loaded, _) = race(lambda: sf.load(ours), lambda: pickle.loads(theirs.read_bytes()))
    same = (loaded.predict_proba(data.X[:500]) == model.predict_proba(data.X[:500])).all()
    case = f"{model.nodes_.n_nodes:,} nodes, {ours.stat().st_size / 1e6:.1f} MB"
    quality = "identical predictions" if same else "DIFFERENT predictions"
    yield Row("save", case, saving[0], "pickle", saving[1], quality, peak_mb(lambda: sf.save(model, ours)))
    yield Row("load", case, loading[0], "pickle", loading[1], quality, peak_mb(lambda: sf.load(ours)))


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    small = size == "small"
    data = (
        sf.load_dataset("page_blocks")
        if small
        else sf.make_imbalanced(100_000, 10, decimals=3, random_state=0)
    )
    with tempfile.TemporaryDirectory() as folder:
        for recipe in (sf.hf_rf, sf.recommended) if small else (sf.rf,):
            yield from rows(recipe(random_state=0).fit(data.X, data.y), data, Path(folder))


if __name__ == "__main__":
    for row in run(sys.argv[1] if len(sys.argv) > 1 else "small"):
        print(f"{row.work} {row.case:30} {row.ours * 1e3:9.1f} ms {row.ratio:6.2f} {row.peak_mb:6.0f} MB")
