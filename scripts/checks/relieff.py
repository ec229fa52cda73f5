"""Compare ReliefF's weights with WEKA's.

    python scripts/checks/relieff.py FOLDER

FOLDER holds NAME.arff beside NAME.json, whose "relieff" entry has WEKA's "weights" for k = 10 and every row
as a probe. Of equally near rows we take the lower, and WEKA whichever its k slots happen to hold. So where
a tie decides who is a neighbour, the weights are only near WEKA's; everywhere else they must be equal.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

import scratchforest as sf
from scratchforest.worksheets.relieff import plain_probes

K = 10
EQUAL, NEAR = 1e-9, 0.02
# These have no deciding tie, or only ties between rows that are alike, and must never fall back to NEAR.
KNOWN_EQUAL = "credit-g diabetes glass labor segment-challenge unbalanced weather.nominal weather.numeric"


def count_deciding_ties(data: sf.Dataset) -> int:
    """How often a probe's k-th and next nearest rows in one class are equally far."""
    labels, ties = np.unique(data.y, return_inverse=True)[1], 0
    for probe in plain_probes(data.X, labels, range(len(labels)), K + 1):
        for near in probe.neighbours:
            last = np.sort(probe.distances[near[K - 1 :]])
            ties += len(last) == 2 and bool(last[1] <= last[0] + probe.rounding.slack(last[:1])[0])
    return ties


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    files = [path for path in sorted(folder.glob("*.arff")) if path.with_suffix(".json").exists()]
    if not files:
        parser.error(f"{folder} has no NAME.arff with a NAME.json beside it.")
    failures = 0
    print(f"{'data':20}{'deciding ties':>14}{'difference':>12}{'allowed':>9}")
    for path in files:
        data = sf.read_table(path)
        theirs = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))["relieff"]["weights"]
        difference = np.abs(sf.ReliefF(K).fit(data.X, data.y).feature_importances_ - theirs).max()
        ties = count_deciding_ties(data)
        allowed = EQUAL if ties == 0 or path.stem in KNOWN_EQUAL.split() else NEAR
        passed = bool(difference <= allowed)
        failures += not passed
        print(f"{path.stem:20}{ties:14,}{difference:12.1e}{allowed:9g}  {'ok' if passed else 'MISMATCH'}")
    print(f"{len(files) - failures} of {len(files)} data sets agree with WEKA.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
