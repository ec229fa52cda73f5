"""Whole processes by the wall clock: importing, starting a command, fitting and predicting from a file."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from inputs import synthetic
from timing import Row, race

PEER_FIT = """import pickle, pandas as pd; from sklearn.ensemble import RandomForestClassifier as F
d = pd.read_csv("rows.csv")
pickle.dump(F(criterion="entropy").fit(d.iloc[:, :-1], d["y"]), open("model.pkl", "wb"))"""
PEER_PREDICT = """import pickle, pandas as pd; m = pickle.load(open("model.pkl", "rb"))
p = m.predict_proba(pd.read_csv("rows.csv").iloc[:, :-1])
pd.DataFrame(p).assign(prediction=m.classes_[p.argmax(axis=1)]).to_csv("theirs.csv", index=False)"""


def seconds(*commands: list[str], folder: str | None = None, rounds: int = 3) -> list[float]:
    runs = [
        partial(subprocess.run, [sys.executable, *words], cwd=folder, check=True, capture_output=True)
        for words in commands
    ]
    return race(*runs, rounds=rounds, clock=time.perf_counter)[0]


def command(words: str) -> list[str]:
    return ["-m", "scratchforest", *words.split()]


def file_rows(n_rows: int, rounds: int) -> Iterator[Row]:
    case = synthetic(n_rows, 20)
    with tempfile.TemporaryDirectory() as folder:
        header = ",".join([*case.X.names, "y"])
        np.savetxt(
            Path(folder) / "rows.csv",
            np.column_stack([case.X, case.y]),
            "%g",
            ",",
            header=header,
            comments="",
        )
        for work, ours, theirs in [
            ("fit", "fit rows.csv --model rf --set criterion=entropy --out model.npz", PEER_FIT),
            ("predict", "predict model.npz rows.csv --out ours.csv", PEER_PREDICT),
        ]:
            times = seconds(command(ours), ["-c", theirs], folder=folder, rounds=rounds)
            yield Row(
                f"Command line: {work}", f"{case}", times[0], "a pandas and scikit-learn script", times[1]
            )


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    if size == "large":
        yield from file_rows(50_000, rounds=1)
        return
    for code in ("import scratchforest", "from scratchforest import rf"):
        # Our names load on first use, so the first line alone would not even import NumPy.
        times = seconds(["-c", f"import numpy; {code}"], ["-c", "import numpy"], rounds=9)
        yield Row("Import", f"`{code}`, after NumPy", times[0], "import numpy", times[1])
    for words in ("--version", "datasets", "audit weather --model c45", "compare"):
        yield Row("Command start-up", f"`scratchforest {words}`", seconds(command(words), rounds=2)[0])
    yield from file_rows(2_000, rounds=3)
