"""The data sets that come with the package. `scripts/bundle_datasets.py` writes their files."""

import json
from dataclasses import replace
from importlib import resources
from typing import Any

import numpy as np

from scratchforest.core.settings import choice, flag
from scratchforest.core.table import Column, Table
from scratchforest.data.dataset import Dataset
from scratchforest.data.two_class import make_two_class

SETS = resources.files("scratchforest.data") / "sets"


def catalogue() -> dict[str, dict[str, Any]]:
    """Each bundled set's title, credit, columns and minority classes, by name."""
    return json.loads((SETS / "catalogue.json").read_text(encoding="utf-8"))


def dataset_names() -> list[str]:
    """The names that `load_dataset` takes."""
    return list(catalogue())


def load_dataset(name: str, multiclass: bool = False) -> Dataset:
    """A bundled data set, with 1 for its minority and 0 for the other rows.

    With `multiclass`, the rows keep their original labels. So do those of `weather`, always.

    >>> load_dataset("new_thyroid").class_counts()
    {0: 150, 1: 65}
    >>> load_dataset("new_thyroid", multiclass=True).class_counts()
    {1: 150, 2: 35, 3: 30}
    """
    entries = catalogue()
    entry = entries[choice("bundled data set", name, entries)]
    columns = [Column(key, values and tuple(values)) for key, values in entry["columns"].items()]
    with (SETS / f"{name}.npz").open("rb") as file, np.load(file) as stored:
        X = Table(np.ascontiguousarray(stored["columns"].T), columns)
        data = Dataset(X, stored["y"], name, stored.get("groups"), target=entry["target"])
    if flag("multiclass", multiclass) or entry["minority"] is None:
        return replace(data, class_order=entry["class_order"] and tuple(entry["class_order"]))
    return replace(make_two_class(data, entry["minority"]), notes=(f"Class 1 is {entry['meaning']}.",))
