"""Read real files in every format, and compare shape, kinds and classes with what their sources state.

    python scripts/checks/file_formats.py REFERENCE

REFERENCE holds `weka/` (ARFF files, each with WEKA's own description as JSON) and `data/formats/`.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import scratchforest as sf

HYPOTHYROID = {"hypothyroid": 151, "negative": 3012}
ALLHYPO = {
    "compensated hypothyroid": 154,
    "negative": 2580,
    "primary hypothyroid": 64,
    "secondary hypothyroid": 2,
}
ECOLI = {"cp": 143, "im": 77, "imL": 2, "imS": 2, "imU": 35, "om": 20, "omL": 5, "pp": 52}
# File: the target if it is not the default, rows, columns, nominal columns, and the rows of each class.
EXPECTED = {
    "allhypo.data": (None, 2800, 29, 22, ALLHYPO),
    "allhypo.names": (None, 2800, 29, 22, ALLHYPO),
    "ann-test.data": (None, 3428, 21, 0, {1: 73, 2: 177, 3: 3178}),
    "australian-sparse.arff": ("Y", 85, 14, 0, {"-1": 47, "1": 38}),
    "car-good.dat": (None, 1728, 6, 6, {"negative": 1659, "positive": 69}),
    "ecoli.data": (None, 336, 7, 0, ECOLI),
    "german.data": (None, 1000, 20, 13, {1: 700, 2: 300}),
    "hepatitis.data": ("1", 155, 19, 0, {1: 32, 2: 123}),
    "hypothyroid.data": (None, 3163, 25, 18, HYPOTHYROID),
    "hypothyroid.names": (None, 3163, 25, 18, HYPOTHYROID),
    "messidor_features.arff": (None, 1151, 19, 0, {0: 540, 1: 611}),
    "newthyroid.dat": (None, 215, 5, 0, {"1": 150, "2": 35, "3": 30}),
    "page-blocks.data": (None, 5473, 10, 0, {1: 4913, 2: 329, 3: 28, 4: 88, 5: 115}),
    "sat.tst": (None, 2000, 36, 0, {1: 461, 2: 224, 3: 397, 4: 211, 5: 237, 7: 470}),
    "sick.arff": (None, 3772, 29, 22, {"negative": 3541, "sick": 231}),
}


def formats(folder: Path) -> Iterator[tuple[str, object, object]]:
    """Each file's name, what we read, and what is expected."""
    for path in sorted(folder.iterdir()):
        target, *expected = EXPECTED[path.name]
        data = sf.read_table(path, target)
        yield path.name, [*data.X.shape, int(data.X.nominal.sum()), data.class_counts()], expected


def weka(folder: Path) -> Iterator[tuple[str, object, object]]:
    for path in sorted(folder.glob("*.arff")):
        held_out = path.stem == "segment-test"
        described = json.loads(
            (folder / f"{'segment-challenge' if held_out else path.stem}.json").read_text(encoding="utf-8")
        )
        n_rows = len(described["j48"]["default"]["test_pred" if held_out else "train_pred"])
        columns = [(one["name"], one["values"] and tuple(one["values"])) for one in described["features"]]
        data = sf.read_table(path)
        found = len(data.X), list(data.X.columns), data.class_order
        yield path.name, found, (n_rows, columns, tuple(described["classes"]))


def main() -> bool:
    parser = argparse.ArgumentParser(description="Check the readers against real files.")
    parser.add_argument("reference", type=Path)
    folder = parser.parse_args().reference
    results = [*formats(folder / "data" / "formats"), *weka(folder / "weka")]
    wrong = [
        f"{name}: read {found}, expected {expected}" for name, found, expected in results if found != expected
    ]
    print(*wrong, f"{len(results) - len(wrong)} of {len(results)} files are read as expected", sep="\n")
    return bool(wrong)


if __name__ == "__main__":
    raise SystemExit(main())
