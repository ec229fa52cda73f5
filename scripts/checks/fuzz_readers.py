"""Fuzz the file readers: `python scripts/checks/fuzz_readers.py [--rounds N] [--seed S]`."""

import argparse
import contextlib
from pathlib import Path

from fuzzing import fuzz

import scratchforest as sf
from scratchforest.data import read_rows, read_test_table

ROWS = [
    (f"{20 + 7 * i % 31}", f"{i * 1.25:.2f}", ["Leeds", "Bath", "York"][i % 3], "no" if i % 4 else "yes")
    for i in range(12)
]
DECLARATIONS = """@relation loans
@attribute age integer [20, 50]
@attribute 'debt' real
@attribute city {Leeds, 'Bath', York}
@attribute late {yes, no}
"""


def lines(form: str) -> str:
    return "".join(form.format(*row, i=i + 1) + "\n" for i, row in enumerate(ROWS))


TEXTS = {
    "plain.csv": "age,debt,city,late\n" + lines("{},{},{},{}"),
    "export.csv": "Loans\n\nid,date,age,debt,city,late\n" + lines('{i},2024-01-1{i},{},"${}","{}, UK",{}'),
    "german.csv": "age;debt;city;late\n" + lines("{};{};{};{}").replace(".", ","),
    "tabs.tsv": "age\tdebt\tcity\tlate\n" + lines("{}\t{}\t{}\t{}"),
    "spaces.txt": lines("  {} {:>7} {} {}"),
    "dense.arff": f"% loans\n{DECLARATIONS}@data\n" + lines("{},{},'{}',{}"),
    "sparse.arff": f"{DECLARATIONS}@data\n" + lines("{{0 {}, 1 {}, 2 {}, 3 {}}}"),
    "keel.dat": f"{DECLARATIONS}@inputs age, debt, city\n@outputs late\n@data\n" + lines("{}, {}, {}, {}"),
    "c45.names": "yes, no. | late\nage: continuous.\ndebt: continuous.\ncity: Leeds, Bath, York.\n",
    "c45.data": lines("{},{},{},{}.|{i}"),
}


def failures(rounds: int, seed: int) -> list[str]:
    """What went wrong in reading damaged files for training, for testing and for prediction."""
    columns = [sf.Column("age"), sf.Column("debt"), sf.Column("city", ("Bath", "Leeds", "York"))]
    weather = sf.load_dataset("weather")
    train = sf.Dataset(sf.Table(weather.X.values[:, :3], columns), weather.y, target="late")
    model = sf.C45Tree().fit(train.X, train.y)

    def read(path: Path) -> None:
        with contextlib.suppress(sf.InputError):
            sf.read_table(path).summary()
        with contextlib.suppress(sf.InputError):
            read_test_table(path, train)
        model.predict(read_rows(path, model).X)

    return fuzz({name: text.encode() for name, text in TEXTS.items()}, read, rounds, seed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    found = failures(args.rounds, args.seed)
    print(*found, f"{len(found)} failures in {args.rounds:,} damaged files", sep="\n")
    raise SystemExit(bool(found))
