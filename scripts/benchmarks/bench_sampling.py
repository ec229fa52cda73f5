"""The samplers beside imbalanced-learn, and k-means beside scikit-learn.

Our samplers are timed with their defaults, scaling included, which the peer does not do. The figure of
agreement comes from a further run with `scale=False`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from imblearn import over_sampling, under_sampling
from sklearn.cluster import KMeans
from timing import Row, geometric_mean, peak_mb, race

import scratchforest as sf

PEERS = [
    over_sampling.SMOTE,
    over_sampling.BorderlineSMOTE,
    over_sampling.ADASYN,
    under_sampling.TomekLinks,
    under_sampling.EditedNearestNeighbours,
]
SHAPES = {
    "small": [(500, 5), (500, 100), (5_000, 5), (5_000, 20), (5_000, 100)],
    "large": [(50_000, 5), (50_000, 20), (20_000, 100)],
}
BUNDLED = {"small": ["page_blocks", "satellite", "yeast"], "large": ["musk2"]}
CLUSTERINGS = {  # rows, columns, clusters
    "small": [(500, 5, 5), (5_000, 20, 8), (5_000, 100, 8), (50_000, 5, 8)],
    "large": [(50_000, 100, 8), (100_000, 20, 64), (1_000_000, 10, 8)],
}
PASSES = 20


def overlapping(n_rows: int, n_columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Normal rows, a tenth of them in a class whose mean lies 1.5 away."""
    rng = np.random.default_rng(0)
    y = (rng.random(n_rows) < 0.1).astype(int)
    return rng.normal(size=(n_rows, n_columns)) + y[:, None] * 1.5 / np.sqrt(n_columns), y


def sampler_row(peer: type[Any], name: str, X: np.ndarray, y: np.ndarray) -> Row:
    maker = getattr(sf, peer.__name__)
    seed = {"random_state": 0} if hasattr(peer(), "random_state") else {}
    theirs = peer(**seed)
    times, (ours, peers) = race(
        lambda: maker(**seed).fit_resample(X, y),
        lambda: theirs.fit_resample(X, y),
        rounds=3 if len(X) < 10_000 else 1,
    )
    quality = f"{len(ours[1]):,} rows to their {len(peers[1]):,}"
    if not seed:
        differ = np.setxor1d(maker(scale=False).fit(X, y).sample_indices_, theirs.sample_indices_)
        quality = f"{len(differ)} of {len(X) - len(peers[1]):,} removals differ"
    case = f"{peer.__name__}, {name} {X.shape[0]:,} x {X.shape[1]}"
    peak = peak_mb(lambda: maker(**seed).fit_resample(X, y))
    return Row("Samplers", case, times[0], "imbalanced-learn", times[1], quality, peak)


def kmeans_row(n_rows: int, n_columns: int, n_clusters: int) -> Row:
    X, _ = overlapping(n_rows, n_columns)
    ours = sf.KMeans(n_clusters, max_iter=PASSES, init=X[:n_clusters])
    theirs = KMeans(n_clusters, max_iter=PASSES, init=X[:n_clusters], n_init=1, tol=0)
    times, _ = race(lambda: ours.fit(X), lambda: theirs.fit(X))
    gap = np.abs(ours.cluster_centers_ - theirs.cluster_centers_).max()
    quality = f"centres within {gap:.0e}; {ours.n_iter_} passes to their {theirs.n_iter_}"
    case = f"{n_rows:,} x {n_columns}, {n_clusters} clusters"
    return Row("k-means", case, times[0], "scikit-learn", times[1], quality, peak_mb(lambda: ours.fit(X)))


def run(size: str, shared: Path | None = None) -> Iterator[Row]:
    cases = [("normal", *overlapping(*shape)) for shape in SHAPES[size]]
    cases += [(data.name, data.X.values, data.y) for data in map(sf.load_dataset, BUNDLED[size])]
    for case in cases:
        for peer in PEERS:
            yield sampler_row(peer, *case)
    for shape in CLUSTERINGS[size]:
        yield kmeans_row(*shape)


if __name__ == "__main__":
    ratios: dict[str, list[float]] = {}
    for row in run(sys.argv[1] if len(sys.argv) > 1 else "small"):
        ratios.setdefault(row.work, []).append(row.ratio)
        print(f"{row.case:50} {row.ours * 1e3:9.1f} ms {row.ratio:6.2f} {row.peak_mb:6.0f} MB  {row.quality}")
    for work, found in ratios.items():
        print(f"{work}: geometric mean {geometric_mean(found):.2f}, least {min(found):.2f}")
