"""Reproduce Wang and Liu's HF_RF, with a method of your own beside it.

    python scripts/wang_liu.py [--data-dir DIR] [--out DIR]

The experiments themselves are in scratchforest/experiments/papers/wang_liu.py.
"""

import argparse
from pathlib import Path

import scratchforest as sf

# Whatever has fit, predict and predict_proba joins the paper's tables and plots, on the same folds.
MINE = {"hf_rf with ADASYN": sf.hf_rf(sampler=sf.ADASYN())}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--data-dir", help="the folder that holds the Debrecen set")
parser.add_argument("--out", type=Path, default="wang-liu-report", help="default: %(default)s")
args = parser.parse_args()

result = sf.reproduce(
    "wang-liu", data_dir=args.data_dir, extra_models=MINE, n_jobs=-1, cache=args.out / "kept-folds"
)
print(result)
print("Wrote", sf.report.write_report(result, args.out))
