"""Small made-up tables for exercises: each seed gives its own."""

from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_CELLS, MAX_CLASSES, check_limit
from scratchforest.core.settings import real_number, resolve_seed, whole_number
from scratchforest.core.table import Column, Table
from scratchforest.data.dataset import Dataset

CENTRE, SPREAD = 20, 4  # so that values have two digits
CATEGORIES = ("a", "b", "c")


def make_imbalanced(
    n_samples: int = 20,
    n_features: int = 2,
    *,
    ratio: float = 3,
    n_classes: int = 2,
    n_nominal: int = 0,
    missing: float = 0.0,
    separation: float = 1.5,
    decimals: int = 0,
    random_state: Any = None,
) -> Dataset:
    """A table of overlapping classes 0, 1, ..., in numbers that suit a calculator.

    n_features : columns in all, named x1, x2, ... The last `n_nominal` have the categories a, b and c.
    ratio : rows of class 0 for each row of the last class. The sizes between fall by equal factors.
    missing : the share of each column's cells that is left empty.
    separation : how far neighbouring classes lie apart in x1, in standard deviations. Each later
        column tells the classes apart less well. With 0, the labels are pure noise.
    decimals : digits after the point.

    >>> make_imbalanced(24, ratio=5, random_state=7).class_counts()
    {0: 20, 1: 4}
    """
    n_classes = whole_number("n_classes", n_classes, 2, MAX_CLASSES)
    n_samples, n_features = whole_number("n_samples", n_samples, 2), whole_number("n_features", n_features)
    check_limit("cells", max(n_samples, n_classes) * n_features, MAX_CELLS)
    n_numeric = n_features - whole_number("n_nominal", n_nominal, 0, n_features)
    n_gaps = round(real_number("missing", missing, 0, 1) * n_samples)
    sizes = _class_sizes(n_samples, n_classes, real_number("ratio", ratio, low=1))
    rng = np.random.default_rng(resolve_seed(random_state))

    y = rng.permutation(np.repeat(np.arange(n_classes), sizes))
    centres = real_number("separation", separation, 0, 1000) * _centres(n_classes, n_features, rng)
    scores = centres[y] + rng.standard_normal((n_samples, n_features))
    values = np.round(CENTRE + SPREAD * scores, whole_number("decimals", decimals, 0, 15))
    values[:, n_numeric:] = np.digitize(scores[:, n_numeric:], [-0.5, 0.5])
    if n_gaps:
        gaps = np.broadcast_to(np.arange(n_samples)[:, None] < n_gaps, values.shape)
        values[rng.permuted(gaps, axis=0)] = np.nan
    columns = [Column(f"x{j + 1}", CATEGORIES if j >= n_numeric else None) for j in range(n_features)]
    return Dataset(Table(values, columns), y, "generated", positive=1 if n_classes == 2 else None)


def _class_sizes(n_samples: int, n_classes: int, ratio: float) -> np.ndarray:
    """(n_classes,) rows of each class, the largest first."""
    shares = np.geomspace(1, 1 / ratio, n_classes)
    ends = np.round(n_samples * np.cumsum(shares) / shares.sum()).astype(int)
    sizes = np.sort(np.diff(ends, prepend=0))[::-1]
    if sizes[-1] == 0:
        raise InputError(
            f"{n_samples:,} rows are too few for {n_classes} classes at a ratio of {ratio:g}: a class "
            "would be empty. Raise n_samples or lower ratio."
        )
    return sizes


def _centres(n_classes: int, n_features: int, rng: np.random.Generator) -> np.ndarray:
    """(n_classes, n_features) class 0 at the origin, and the others one step apart in each column."""
    steps = rng.permuted(np.tile(np.arange(1, n_classes)[:, None], n_features), axis=0)
    sides = np.where(steps % 2 == 1, 1, -1) * rng.choice([-1, 1], n_features)
    others = sides * np.ceil(steps / 2) / np.sqrt(np.arange(1, n_features + 1))
    return np.vstack([np.zeros(n_features), others])
