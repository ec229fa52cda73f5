"""Check `C45Tree` against WEKA's J48: printed trees, labels and probabilities.

    python scripts/checks/j48.py FOLDER

FOLDER holds NAME.arff beside NAME.json, which has what J48 gave under the four settings below.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import scratchforest as sf

SETTINGS = {
    "default": {},
    "unpruned": {"prune": False},
    "no_raising": {"subtree_raising": False},
    "cf0.1_m5": {"confidence": 0.1, "min_samples_leaf": 5},
}


def differences(
    tree: sf.C45Tree, expected: dict, classes: list[str], parts: dict[str, sf.Dataset]
) -> list[str]:
    differs = {
        "text": tree.to_text() != expected["text"],
        "size": (tree.n_leaves_, tree.n_nodes_) != (expected["leaves"], expected["size"]),
    }
    for part, data in parts.items():
        if f"{part}_pred" not in expected:
            continue
        order = list(data.class_order)
        proba = np.zeros((len(data.X), len(classes)))
        proba[:, [order.index(label) for label in tree.classes_]] = tree.predict_proba(data.X)
        labels = [order.index(label) for label in tree.predict(data.X)]
        differs[f"{part} labels"] = labels != expected[f"{part}_pred"]
        differs[f"{part} probabilities"] = np.abs(proba - expected[f"{part}_proba"]).max() > 1e-9
    return [what for what, is_different in differs.items() if is_different]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    passed = failed = 0
    for path in sorted(parser.parse_args().folder.glob("*.arff")):
        if not path.with_suffix(".json").exists():
            continue
        reference = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        data = sf.read_table(path)
        parts = {"train": data}
        if "test_pred" in reference["j48"]["default"]:
            parts["test"] = sf.read_table(path.with_name(path.name.replace("challenge", "test")))
        for name, settings in SETTINGS.items():
            tree = sf.C45Tree(min_gap=1e-5, class_order=data.class_order, **settings).fit(data.X, data.y)
            found = differences(tree, reference["j48"][name], reference["classes"], parts)
            passed, failed = passed + (not found), failed + bool(found)
            if found:
                print(f"{path.stem}, {name}: differs in {', '.join(found)}")
    print(f"{passed} of {passed + failed} trees equal J48's.")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    raise SystemExit(main())
