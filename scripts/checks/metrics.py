"""Hold every metric to scikit-learn and imbalanced-learn, on seeded labels and scores with many ties.

python scripts/checks/metrics.py
"""

import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from imblearn.metrics import geometric_mean_score, specificity_score
from sklearn import metrics as peer

from scratchforest import metrics

Pair = tuple[str, Any, Any]


def of_labels(truth: np.ndarray, called: np.ndarray, how: dict[str, Any]) -> Iterator[Pair]:
    yield "confusion", metrics.confusion_matrix(truth, called), peer.confusion_matrix(truth, called)
    yield "accuracy", metrics.accuracy(truth, called), peer.accuracy_score(truth, called)
    yield "recall", metrics.recall(truth, called), peer.recall_score(truth, called, **how)
    yield "specificity", metrics.specificity(truth, called), specificity_score(truth, called, **how)
    yield "precision", metrics.precision(truth, called), peer.precision_score(truth, called, **how)
    yield "f1", metrics.f1(truth, called), peer.f1_score(truth, called, **how)
    yield "gmean", metrics.gmean(truth, called), geometric_mean_score(truth, called)
    yield "mcc", metrics.mcc(truth, called), peer.matthews_corrcoef(truth, called)
    by_class = list(metrics.per_class(metrics.f1, truth, called).values())
    yield "per-class f1", by_class, peer.f1_score(truth, called, average=None)


def of_two_scores(truth: np.ndarray, shares: np.ndarray, rare: int) -> Iterator[Pair]:
    theirs = truth == rare, shares[:, rare]
    yield "auc", metrics.auc(truth, shares), peer.roc_auc_score(*theirs)
    yield "ap", metrics.average_precision(truth, shares), peer.average_precision_score(*theirs)
    yield "brier", metrics.brier(truth, shares), peer.brier_score_loss(*theirs)
    yield "roc", metrics.roc_curve(truth, shares), peer.roc_curve(*theirs, drop_intermediate=False)
    curves = metrics.precision_recall_curve(truth, shares), peer.precision_recall_curve(*theirs)
    yield "precision-recall", np.concatenate(curves[0]), np.concatenate(curves[1])


def of_many_scores(truth: np.ndarray, shares: np.ndarray) -> Iterator[Pair]:
    one_hot = np.eye(shares.shape[1])[truth]
    yield "auc", metrics.auc(truth, shares), peer.roc_auc_score(truth, shares, multi_class="ovr")
    yield "ap", metrics.average_precision(truth, shares), peer.average_precision_score(one_hot, shares)
    yield "brier", metrics.brier(truth, shares), peer.mean_squared_error(one_hot, shares)


def pairs(seed: int) -> Iterator[Pair]:
    rng = np.random.default_rng(seed)
    n_classes, n_rows = (2, 2, 3, 6)[seed % 4], 2 * rng.integers(5, 200) + 1  # odd, so one class is rarer
    truth = rng.choice(n_classes, n_rows, p=rng.dirichlet(np.ones(n_classes)))
    truth[:n_classes] = np.arange(n_classes)
    votes = rng.integers(1, 6, (n_rows, n_classes)) + 2 * np.eye(n_classes)[truth]
    shares, rare = votes / votes.sum(axis=1, keepdims=True), int(np.argmin(np.bincount(truth)))
    if n_classes == 2:
        yield from of_labels(truth, shares.argmax(axis=1), {"pos_label": rare, "average": "binary"})
        yield from of_two_scores(truth, shares, rare)
    else:
        yield from of_labels(truth, shares.argmax(axis=1), {"average": "macro"})
        yield from of_many_scores(truth, shares)


def main() -> int:
    warnings.simplefilter("ignore")  # both sides warn of zero denominators
    agreed = [
        (name, seed, np.allclose(ours, theirs, rtol=0, atol=1e-12))
        for seed in range(80)
        for name, ours, theirs in pairs(seed)
    ]
    wrong = [f"{name} (seed {seed})" for name, seed, same in agreed if not same]
    print(f"{len(agreed) - len(wrong)} of {len(agreed)} results agree to 1e-12.", *wrong, sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
