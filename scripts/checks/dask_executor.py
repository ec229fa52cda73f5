"""Check that one job, two jobs and a Dask cluster give the same scores, bit for bit.

The cluster has two worker processes on this machine's loopback address, and no dashboard.
"""

import logging
import tempfile

import numpy as np
from dask.distributed import Client, LocalCluster
from sklearn.ensemble import ExtraTreesClassifier

import scratchforest as sf


def scores(**how: object) -> list[np.ndarray]:
    """Every probability of every fold. The scikit-learn model has no seed but the one `compare` gives it."""
    models = ["c45", sf.weighted_cost_rf(20), sf.hf_rf(20), sf.recommended(n_estimators=30)]
    models.append(ExtraTreesClassifier(10))
    found = sf.compare(models, ["new_thyroid", "german_credit", "page_blocks"], random_state=3, **how)
    if found.failures:
        raise SystemExit("\n".join(found.failures))
    return [outcome.scores for result in found for outcome in result.outcomes]


def main() -> int:
    expected, runs = scores(), {"two jobs": scores(n_jobs=2)}
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
    with (
        tempfile.TemporaryDirectory() as kept,
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        runs["Dask"] = scores(executor=client.get_executor(), cache=kept)
        runs["Dask, resumed"] = scores(executor=client.get_executor(), cache=kept)
    same = {name: all(map(np.array_equal, expected, found)) for name, found in runs.items()}
    for name, is_same in same.items():
        print(f"{name}: {len(runs[name])} folds {'equal' if is_same else 'DIFFER FROM'} those of one job")
    return 0 if all(same.values()) else 1


if __name__ == "__main__":  # Dask starts its workers by importing this file
    raise SystemExit(main())
