"""ReliefF beside skrebate and fast-select, and how ReliefF and the neighbour search grow with the rows."""

import importlib.util
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from timing import Row, peak_mb, race

import scratchforest as sf
from scratchforest.core.inputs import as_table
from scratchforest.core.neighbours import Space, nearest_neighbours

K = 10
# (kind, rows, columns, classes). skrebate needs minutes for the larger ones, so it runs only the first few.
CASES = {
    "small": [("numeric", 2_000, 10, 2), ("nominal", 2_000, 20, 2), ("numeric", 2_000, 100, 2)],
    "large": [
        ("5% missing", 2_000, 10, 2),
        ("numeric", 2_000, 16, 26),
        ("numeric", 5_000, 20, 2),
        ("numeric", 10_000, 5, 2),
        ("numeric", 10_000, 20, 2),
        ("skewed", 10_000, 20, 2),
        ("numeric", 10_000, 100, 2),
        ("numeric", 2_000, 1_000, 2),
    ],
}
SKREBATE_RUNS = 3
GROWTH = {"small": [1_000, 10_000], "large": [10_000, 100_000, 1_000_000]}


def make_rows(kind: str, n_rows: int, n_columns: int, n_classes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """Rows whose class depends on the first two columns only."""
    rng = np.random.default_rng(n_rows + n_columns)
    X = rng.normal(size=(n_rows, n_columns))
    score = X[:, 0] + X[:, 1] + rng.normal(scale=0.5, size=n_rows)
    cuts = [0.8] if n_classes == 2 else np.arange(1, n_classes) / n_classes
    y = np.digitize(score, np.quantile(score, cuts))
    if kind == "nominal":
        X = np.digitize(X, [-0.5, 0.5]).astype(float)
    if kind == "skewed":
        X = np.exp(1.5 * X)
    if kind == "5% missing":
        X[rng.random(X.shape) < 0.05] = np.nan
    return X, y


def agreement(ours: np.ndarray, theirs: np.ndarray) -> str:
    """The peers break ties, fill gaps and weigh classes in their own ways, so equality is not always due."""
    return f"weights within {np.abs(ours - theirs).max():.0e}, r = {np.corrcoef(ours, theirs)[0, 1]:.3f}"


def against_peers(size: str) -> Iterator[Row]:
    import skrebate

    for position, (kind, n_rows, n_columns, n_classes) in enumerate(CASES[size]):
        X, y = make_rows(kind, n_rows, n_columns, n_classes)
        ours = sf.ReliefF(K, categorical_features=slice(None) if kind == "nominal" else None)
        peers = {}
        # skrebate takes more than 10 classes for regression, and fast-select refuses gaps.
        if position < SKREBATE_RUNS and n_classes <= 10:
            peers["skrebate"] = skrebate.ReliefF(n_neighbors=K, n_jobs=1)
        if importlib.util.find_spec("fast_select") and kind != "5% missing":
            import fast_select

            peers["fast-select"] = fast_select.ReliefF(2, n_neighbors=K, backend="cpu", n_jobs=1)
            peers["fast-select"].fit(X[:200], y[:200])  # its first call compiles
        case = f"{kind}, {n_rows:,} x {n_columns:,}, {n_classes} classes"
        fit = partial(ours.fit, X, y)
        if not peers:
            yield Row("ReliefF", case, race(fit)[0][0], peak_mb=peak_mb(fit))
        for name, peer in peers.items():
            (first, theirs), _ = race(fit, partial(peer.fit, X, y), rounds=1 if name == "skrebate" else 3)
            quality = agreement(ours.feature_importances_, peer.feature_importances_)
            yield Row(
                "ReliefF", case, min(first, *race(fit, rounds=1)[0]), name, theirs, quality, peak_mb(fit)
            )


def growth(size: str) -> Iterator[Row]:
    for n_rows in GROWTH[size]:
        for n_columns in (3, 20):
            X, y = make_rows("numeric", n_rows, n_columns)
            jobs = {"TieredFeatures, growth": partial(sf.TieredFeatures(random_state=0).fit, X, y)}
            # With 20 independent columns nothing can be pruned, and every pair of rows is compared.
            if n_rows <= (1_000_000 if n_columns == 3 else 100_000):
                jobs["Neighbours, growth"] = partial(nearest_neighbours, Space(as_table(X)), 5)
            if n_rows <= (100_000 if n_columns == 3 else 10_000):
                jobs["ReliefF, growth"] = partial(sf.ReliefF(K).fit, X, y)
            for work, job in jobs.items():
                (seconds,), _ = race(job, rounds=3 if n_rows <= 10_000 else 1)
                yield Row(work, f"{n_rows:,} x {n_columns}", seconds, peak_mb=peak_mb(job))


def run(size: str, shared: Path | None) -> Iterator[Row]:
    """Every measurement of one `size`, "small" or "large". All of the data is generated."""
    yield from against_peers(size)
    yield from growth(size)
