"""The metrics beside scikit-learn's, and the learned costs, which have no peer."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import metrics as peer
from timing import Row, peak_mb, race

import scratchforest as sf

ROWS = {"small": [200, 20_000], "large": [1_000_000]}
TABLES = {"small": [(5_000, 10), (500, 2_000)], "large": [(1_000_000, 20)]}


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for n_rows in ROWS[size]:
        truth = (rng.random(n_rows) < 0.1).astype(int)
        scores = rng.normal(truth)
        called = (scores > 1).astype(int)
        for ours, theirs, output in [
            (sf.metrics.auc, peer.roc_auc_score, scores),
            (sf.metrics.average_precision, peer.average_precision_score, scores),
            (sf.metrics.f1, peer.f1_score, called),
            (sf.metrics.mcc, peer.matthews_corrcoef, called),
        ]:
            work = partial(ours, truth, output)
            times, results = race(work, partial(theirs, truth, output))
            case, gap = f"{ours.__name__}, {n_rows:,} rows", f"within {abs(results[0] - results[1]):.0e}"
            yield Row("Metrics", case, times[0], "scikit-learn", times[1], gap, peak_mb(work))
    for shape in TABLES[size]:
        y = rng.random(shape[0]) < 0.1
        work = partial(sf.WeightedDistanceCost().fit, rng.normal(y[:, np.newaxis], size=shape), y)
        yield Row("Learned costs", "{:,} x {:,}".format(*shape), race(work)[0][0], peak_mb=peak_mb(work))


if __name__ == "__main__":
    for row in run(sys.argv[1] if len(sys.argv) > 1 else "small"):
        print(f"{row.case:40} {row.ours * 1e3:9.2f} ms {row.ratio:6.1f} {row.peak_mb:6.0f} MB  {row.quality}")
