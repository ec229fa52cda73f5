"""`rf(criterion="entropy")` beside scikit-learn's forest on Wang and Liu's sets: five folds by five seeds.

    python scripts/benchmarks/paper_forests.py [--reference FOLDER]

Exits with 1 unless every set is fitted at least twice as fast, with a mean AUC within half a point.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from inputs import Case, paper_sets
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from timing import race

import scratchforest as sf


def measure(case: Case) -> tuple[np.ndarray, np.ndarray]:
    """The mean seconds and AUC of our forest and of theirs."""
    X, y, seconds, aucs = case.X.values, case.y, [], []
    for seed in range(5):
        for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
            models = [
                make(criterion="entropy", random_state=seed) for make in (sf.rf, RandomForestClassifier)
            ]
            seconds.append(race(*(partial(model.fit, X[train], y[train]) for model in models), rounds=1)[0])
            aucs.append([sf.metrics.auc(y[test], model.predict_proba(X[test])) for model in models])
    return np.mean(seconds, axis=0), 100 * np.mean(aucs, axis=0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, help="adds Debrecen")
    print("| Set | Ratio | Our AUC | scikit-learn's |\n| --- | --- | --- | --- |")
    met = True
    for case in paper_sets(parser.parse_args().reference):
        (ours, theirs), aucs = measure(case)
        print(f"| {case.name} | {theirs / ours:.1f} | {aucs[0]:.2f} | {aucs[1]:.2f} |", flush=True)
        met &= theirs / ours >= 2 and abs(aucs[0] - aucs[1]) <= 0.5
    return int(not met)


if __name__ == "__main__":
    raise SystemExit(main())
