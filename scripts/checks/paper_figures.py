"""Check that the papers' methods land near the same methods assembled from scikit-learn's parts.

    python scripts/checks/paper_figures.py FOLDER

FOLDER holds debrecen.csv and musk2.csv. Exits non-zero if an AUC is more than 1.5 points off, or if a
cost forest does not trade majority recall for minority recall, as Ren reports.
"""

import sys
from pathlib import Path

import scratchforest as sf

MODELS = ("r_rf", "hsrf", "hf_rf")
# Recall, F1 and AUC in % of each model, from five folds of one shuffle.
PEER_FIGURES = {
    "debrecen": [(69, 67, 75.7), (73, 68, 75.4), (72, 68, 75.6)],
    "new_thyroid": [(92, 94, 99.7), (94, 95, 99.7), (95, 95, 99.6)],
    "satellite": [(49, 61, 95.9), (71, 67, 96.0), (73, 68, 96.0)],
    "musk2": [(87, 92, 99.4), (90, 92, 99.1), (90, 92, 99.1)],
    "page_blocks": [(86, 88, 99.0), (91, 88, 99.1), (91, 88, 99.0)],
}
REPEATS = {"debrecen": 4, "new_thyroid": 4}  # small sets are noisy


def near_the_peers(folder: Path) -> bool:
    good = True
    for name, figures in PEER_FIGURES.items():
        source = folder / f"{name}.csv" if name in ("debrecen", "musk2") else name
        found = sf.compare(MODELS, source, repeats=REPEATS.get(name, 1), n_jobs=-1)
        for model, theirs in zip(MODELS, figures, strict=True):
            ours = [round(100 * found.mean(metric, model), 1) for metric in ("recall", "f1", "auc")]
            near = abs(ours[2] - theirs[2]) <= 1.5
            print(f"{name:12} {model:6} ours {ours}, theirs {list(theirs)}: {'ok' if near else 'TOO FAR'}")
            good &= near
    return good


def in_rens_direction() -> bool:
    found, good = (
        sf.compare(["rf", "cost_rf", "weighted_cost_rf"], ["page_blocks", "satellite"], n_jobs=-1),
        True,
    )
    for plain, *costed in found.grid:
        for result in costed:
            up, down = (100 * (result.mean(name) - plain.mean(name)) for name in ("recall", "specificity"))
            print(f"{result.dataset:12} {result.model:16} minority recall {up:+.1f}, majority {down:+.1f}")
            good &= up > 0 > down
    return good


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    raise SystemExit(0 if near_the_peers(Path(sys.argv[1])) & in_rens_direction() else 1)
