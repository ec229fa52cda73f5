"""Fuzz `load`: `python scripts/checks/fuzz_load.py [--rounds N] [--seed S]`.

Damaged bytes seldom get past the digest, so three rounds in four edit the JSON or an array and then write a
fresh digest. Whatever loads must go on to predict probabilities for rows that reach every node.
"""

import argparse
import io
import json
from pathlib import Path
from typing import Any

import numpy as np
from fuzzing import fuzz, mutate

import scratchforest as sf
from scratchforest.ensemble.model_files.archive import digest

FIXTURES = Path(__file__).parents[2] / "tests" / "ensemble" / "fixtures"
NUMBERS = [0, 1, -1, 2, 7, 10**6, 2**31 - 1, -(2**31), 2**62, 1e-320, 1e308, np.nan, np.inf]
VALUES = [None, True, "", "x", [], {}, [[]], 0, 1, -1, 0.5, 10**30, 1e308, {"float": "nan"}, {"tuple": []}]


def edit_array(array: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    edited, kind = array.copy(), rng.integers(8)
    if kind < 5 and array.dtype.kind in "iuf":
        value = NUMBERS[rng.integers(len(NUMBERS))] if kind < 3 else rng.choice(array.ravel())
        where = slice(None) if kind == 0 else rng.integers(array.size)
        edited.flat[where] = np.array(value).astype(array.dtype)
        return edited
    if kind == 5 and array.dtype.kind in "iuf":
        return array.astype(rng.choice(["i1", "u1", "i8", ">i4", "f2", "f4", ">f8", "?", "U3"]))
    reshaped = [array[:-1], array[:0], array[::-1], array.T, array[np.newaxis], array.repeat(2, axis=-1)]
    return reshaped[rng.integers(len(reshaped))]


def edit_json(document: dict[str, Any], rng: np.random.Generator) -> None:
    places, containers = [], [document]
    for container in containers:
        for key in container if isinstance(container, dict) else range(len(container)):
            places.append((container, key))
            if isinstance(container[key], dict | list):
                containers.append(container[key])
    (container, key), (other, other_key) = (places[i] for i in rng.integers(len(places), size=2))
    if (kind := rng.integers(4)) == 0:
        del container[key]
    else:
        value = other[other_key] if kind == 1 else VALUES[rng.integers(len(VALUES))]
        container[key] = json.loads(json.dumps(value))


def forge(content: bytes, rng: np.random.Generator) -> bytes:
    if (kind := rng.integers(4)) == 0:
        return mutate(content, rng)
    members = dict(np.load(io.BytesIO(content)))
    del members["sha256"]
    if kind == 1:
        document = json.loads(members["json"].tobytes())
        edit_json(document, rng)
        members["json"] = np.frombuffer(json.dumps(document).encode(), np.uint8)
    else:
        name = rng.choice([name for name, array in members.items() if name != "json" and array.size])
        with np.errstate(all="ignore"):
            members[name] = edit_array(members[name], rng)
    np.savez(file := io.BytesIO(), **members, sha256=np.frombuffer(digest(members).encode(), np.uint8))
    return file.getvalue()


def load_and_predict(path: Path) -> None:
    model, rng = sf.load(path), np.random.default_rng(0)
    X = sf.Table(rng.normal(0, 5, (30, len(model.columns_))), model.columns_)
    X.values[:, X.nominal] = np.floor(rng.random((30, 1)) * X.n_categories[X.nominal])
    X.values[rng.random(X.shape) < 0.2] = X.values[0] = np.nan
    try:
        proba = model.predict_proba(X)
    except sf.InputError as error:
        raise AssertionError(f"loaded, but cannot predict: {error}") from error
    assert proba.shape == (30, len(model.classes_)) and len(model.predict(X)) == 30
    assert (proba >= 0).all() and np.allclose(proba.sum(axis=1), 1, atol=1e-3), "not probabilities"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    samples = {
        f"{path.parent.name}-{path.name}": path.read_bytes() for path in sorted(FIXTURES.glob("*/*.npz"))
    }
    found = fuzz(samples, load_and_predict, args.rounds, args.seed, forge)
    print(*found, f"{len(found)} failures in {args.rounds:,} damaged files", sep="\n")
    raise SystemExit(bool(found))
