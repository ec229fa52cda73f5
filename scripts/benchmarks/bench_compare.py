"""A whole `compare` of the papers' models, beside the same from scikit-learn, imbalanced-learn and skrebate.

The peers get their nearest equivalents and every benefit of the doubt: entropy for gain ratio, class weights
for costs, equal votes, selection without tiers, and skrebate on a sample of 1,000 rows. That sample costs it
less than our 1,000 probes among all the rows. The row for the command line includes start-up on both sides.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from timing import Row, geometric_mean, peak_mb, race

import scratchforest as sf

WORK = "A whole compare of the papers' models"
PEER = "scikit-learn, imbalanced-learn, skrebate"
MODELS = ["c45", "rf", "cost_rf", "weighted_cost_rf", "hsrf", "r_rf", "hf_rf"]
SETS = {"small": ["new_thyroid"], "large": ["vehicle", "satellite", "page_blocks"]}
FOLDS = {"small": 5, "large": 3}
RELIEF_ROWS = 1000


def peer_models(relief_rows: int | None = RELIEF_ROWS) -> dict[str, Any]:
    from imblearn.over_sampling import SMOTE
    from imblearn.pipeline import make_pipeline
    from imblearn.under_sampling import RandomUnderSampler
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.feature_selection import SelectPercentile
    from sklearn.tree import DecisionTreeClassifier
    from skrebate import ReliefF

    def forest(**settings: Any) -> Any:
        return RandomForestClassifier(**({"criterion": "entropy", "random_state": 0} | settings))

    def halfway(y: np.ndarray) -> dict[int, int]:
        return {0: len(y) // 2}

    def relieff(X: np.ndarray, y: np.ndarray) -> np.ndarray:
        rows = np.random.default_rng(0).permutation(len(y))[:relief_rows]
        return ReliefF(n_neighbors=10).fit(X[rows], y[rows]).feature_importances_

    hybrid = [RandomUnderSampler(sampling_strategy=halfway, random_state=0), SMOTE(random_state=0)]
    selection = SelectPercentile(relieff, percentile=90)
    costed = {"criterion": "gini", "min_samples_leaf": 5}
    return {
        "c45": DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0),
        "rf": forest(),
        "cost_rf": forest(class_weight="balanced", **costed),
        "weighted_cost_rf": forest(class_weight={0: 1, 1: 20}, **costed),
        "hsrf": make_pipeline(*hybrid, forest()),
        "r_rf": make_pipeline(selection, forest()),
        "hf_rf": make_pipeline(*hybrid, selection, forest()),
    }


def theirs(name: str, folds: int, relief_rows: int | None = RELIEF_ROWS) -> float:
    """The mean AUC of the peers' models, on our folds."""
    from sklearn.model_selection import cross_validate

    data = sf.load_dataset(name)
    splits = [(split.train(len(data.y)), split.test) for split in sf.experiments.make_splits(data.y, folds)]
    scoring = ["accuracy", "recall", "precision", "f1", "matthews_corrcoef", "roc_auc", "average_precision"]
    runs = [
        cross_validate(one, data.X.values, data.y, cv=splits, scoring=scoring)
        for one in peer_models(relief_rows).values()
    ]
    return float(np.mean([one["test_roc_auc"] for one in runs]))


def ours(name: str, folds: int) -> float:
    return float(np.mean([result.mean("auc") for result in sf.compare(MODELS, name, folds=folds)]))


def output_of(*words: object) -> str:
    return subprocess.run(
        [sys.executable, *map(str, words)], capture_output=True, text=True, check=True
    ).stdout


def children_clock() -> float:
    """The CPU time of finished subprocesses. Windows does not count it, so there it is the wall's."""
    return time.perf_counter() if os.name == "nt" else os.times().children_user + os.times().children_system


def python_row(name: str, folds: int, rounds: int) -> Row:
    times, aucs = race(lambda: ours(name, folds), lambda: theirs(name, folds), rounds=rounds)
    case = f"{name} {sf.load_dataset(name).X.shape}, {folds} folds"
    return Row(WORK, case, times[0], PEER, times[1], "mean AUC {:.3f}, peer {:.3f}".format(*aucs))


def plain_peer_row(name: str, folds: int) -> Row:
    """Against skrebate as it comes, which probes every row. That is more work, so it counts apart."""
    times, aucs = race(lambda: ours(name, folds), lambda: theirs(name, folds, None), rounds=1)
    quality = "mean AUC {:.3f}, peer {:.3f}".format(*aucs)
    return Row(
        "A whole compare, skrebate on every row", f"{name}, {folds} folds", times[0], PEER, times[1], quality
    )


def command_row(name: str, folds: int) -> Row:
    command = ["-m", "scratchforest", "compare", name, "--models", ",".join(MODELS), "--folds", folds]
    times, (records, peer_auc) = race(
        lambda: output_of(*command, "--format", "json"),
        lambda: output_of(__file__, "peer", name, folds),
        rounds=1,
        clock=children_clock,
    )
    auc = np.mean([record["auc"] for record in json.loads(records)])
    quality = f"mean AUC {auc:.3f}, peer {float(peer_auc):.3f}"
    return Row(WORK, f"{name}, {folds} folds, command line", times[0], PEER, times[1], quality)


def report_row(names: list[str]) -> Row:
    found = sf.compare(MODELS, names)
    with tempfile.TemporaryDirectory() as folder:
        (seconds,), _ = race(lambda: sf.report.write_report(found, folder), rounds=2)
        made = f"{len(list(Path(folder).rglob('*.png')))} figures, as PNG and PDF"
    return Row("The report of a compare", f"{', '.join(names)}; {len(MODELS)} models", seconds, quality=made)


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    peer_models()  # so that no import is timed
    for name in SETS[size]:
        row = python_row(name, FOLDS[size], rounds=2 if size == "small" else 1)
        row.peak_mb = peak_mb(lambda name=name: ours(name, FOLDS[size]))
        yield row
    yield command_row(SETS[size][-1], FOLDS[size])
    if size == "large":
        yield plain_peer_row("page_blocks", FOLDS[size])
    yield report_row(SETS[size])


if __name__ == "__main__":
    if sys.argv[1:2] == ["peer"]:
        print(theirs(sys.argv[2], int(sys.argv[3])))
    else:
        rows = list(run(sys.argv[1] if len(sys.argv) > 1 else "small"))
        for row in rows:
            print(f"{row.case:45} {row.ours:7.2f} s {row.ratio:6.1f} {row.peak_mb:5.0f} MB  {row.quality}")
        print(f"Geometric mean: {geometric_mean(row.ratio for row in rows if row.work == WORK):.1f}")
