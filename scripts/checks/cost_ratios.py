"""Hold the learned costs to ratios that a separate implementation found on the UCI sets.

python scripts/checks/cost_ratios.py SHARED     (reads SHARED/data/paper/*.csv)
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from scratchforest import EuclideanCost, WeightedDistanceCost

# The minority's labels; then the traditional, reading A and default ratios.
EXPECTED = {
    "debrecen": ([0], 1.1315, 1.4, 1.3110),
    "new_thyroid": ([2, 3], 2.3077, 12.3, 2.8527),
    "musk2": ([1], 5.4877, 165.3, 12.1578),
    "page_blocks": ([2, 3, 4, 5], 8.7732, 675.3, 20.1285),
    "satellite": ([4], 9.2796, 799.1, 26.4597),
    "thyroid_ann": ([1, 2], 12.4831, 1945.2, 29.3386),
}
FIVE_PAGE_BLOCK_CLASSES = [1, 30.367, 133.037, 80.350, 62.205]


def read(shared: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    table = np.loadtxt(shared / "data" / "paper" / f"{name}.csv", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def agrees(name: str, found: list[float], expected: list[float]) -> bool:
    print(f"{name:16}", *found, "ok" if found == expected else f"MISMATCH: expected {expected}", sep="  ")
    return found == expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared, results = parser.parse_args().shared, []
    costs = [(EuclideanCost(), 4), (WeightedDistanceCost("A"), 1), (WeightedDistanceCost(), 4)]
    for name, (minority, *expected) in EXPECTED.items():
        X, y = read(shared, name)
        found = [
            round(cost.fit(X, np.isin(y, minority)).matrix_[1, 0].item(), digits) for cost, digits in costs
        ]
        results.append(agrees(name, found, expected))
    by_class = WeightedDistanceCost().fit(*read(shared, "page_blocks")).matrix_.max(axis=1)
    results.append(agrees("five classes", by_class.round(3).tolist(), FIVE_PAGE_BLOCK_CLASSES))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
