"""Hold the samplers to imbalanced-learn, and k-means to scikit-learn, on seeded numeric data without ties.

python scripts/checks/samplers.py

Each comparison runs twice: with scale=False on the raw rows, and with our default while the peer is given
the rows scaled to [0, 1]. Then each intended difference is shown, with its reason.
"""

import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from imblearn import over_sampling as over
from imblearn import under_sampling as under
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MinMaxScaler

import scratchforest as sf

Data = tuple[np.ndarray, np.ndarray]
Pair = tuple[str, Any, Any]


def table(seed: int) -> Data:
    """Overlapping classes, two to four of them, in columns of very different units."""
    rng = np.random.default_rng(seed)
    sizes = [int(rng.integers(200, 1500)), 41, 97, 150][: 2 + seed % 3]
    y, d = rng.permutation(np.repeat(np.arange(len(sizes)), sizes)), int(rng.choice([2, 5, 20, 60]))
    X = rng.normal(size=(len(y), d)) + rng.normal(size=(len(sizes), d))[y] * 1.5 / np.sqrt(d)
    return X * 10.0 ** rng.uniform(-1, 1, d), y


def cleaning(X: np.ndarray, seen: np.ndarray, y: np.ndarray, scale: bool) -> Iterator[Pair]:
    """`seen` is what the peer is given."""
    for strategy in ["auto", "all", "majority", [1]]:
        runs = [
            ("TomekLinks", {}),
            *(("EditedNearestNeighbours", {"kind_sel": kind}) for kind in ["all", "mode"]),
        ]
        for name, settings in runs:
            theirs = getattr(under, name)(sampling_strategy=strategy, **settings)
            emptied = np.setdiff1d(y, theirs.fit_resample(seen, y)[1])  # we spare such a class
            kept = np.union1d(theirs.sample_indices_, np.flatnonzero(np.isin(y, emptied)))
            yield (
                f"rows kept by {name}",
                getattr(sf, name)(strategy, scale=scale, **settings).fit(X, y).sample_indices_,
                kept,
            )


def growing(X: np.ndarray, seen: np.ndarray, y: np.ndarray, scale: bool) -> Iterator[Pair]:
    theirs = over.BorderlineSMOTE(random_state=0)
    theirs.fit_resample(seen, y)
    danger = np.sort([row for rows in theirs.in_danger_indices.values() for row in rows])
    yield "danger sets", sf.BorderlineSMOTE(scale=scale).fit(X, y).danger_, danger

    rare = np.flatnonzero(y == 1)
    near = rare[NearestNeighbors(n_neighbors=5).fit(seen[rare]).kneighbors(return_distance=False)]
    source, partner, _ = sf.SMOTE({1: 10_000}, 0, scale=scale).fit(X, y).origin_.take(slice(len(y), None))
    pairs = np.unique(np.column_stack([source, partner]), axis=0)
    yield "SMOTE's possible parents", pairs, np.column_stack([rare.repeat(5), np.sort(near).ravel()])

    rivals = np.sum(
        y[NearestNeighbors(n_neighbors=5).fit(seen).kneighbors(return_distance=False)[rare]] != 1, axis=1
    )
    n_new = 3 * int(rivals.sum())  # so that no quota needs rounding, and both sides make as many rows
    strategy = {1: len(rare) + n_new}
    made = len(over.ADASYN(sampling_strategy=strategy).fit_resample(seen, y)[1]) - len(y)
    quotas = np.bincount(sf.ADASYN(strategy, scale=scale).fit(X, y).origin_.source)[rare] - 1
    yield "ADASYN's quotas", [*quotas, quotas.sum()], [*3 * rivals, made]


def sizes(X: np.ndarray, y: np.ndarray) -> Iterator[Pair]:
    ratio = [0.5, 0.75] if y.max() == 1 else []
    for peer, strategies in [
        (over.SMOTE, ["auto", "minority", "not minority", "not majority", "all", {1: 60}, *ratio]),
        (
            under.RandomUnderSampler,
            ["auto", "majority", "not minority", "not majority", "all", {0: 60}, *ratio],
        ),
    ]:
        for strategy in strategies:
            ours = getattr(sf, peer.__name__)(strategy).fit(X, y).resampled_counts_
            yield "class sizes", ours, np.bincount(peer(sampling_strategy=strategy).fit_resample(X, y)[1])


def clustering(X: np.ndarray, seen: np.ndarray, scale: bool) -> Iterator[Pair]:
    for n_clusters, max_iter in [(2, 300), (5, 300), (8, 3)]:
        ours = sf.KMeans(n_clusters, max_iter, X[:n_clusters], scale=scale).fit(X)
        theirs = KMeans(n_clusters, init=seen[:n_clusters], max_iter=max_iter, n_init=1, tol=0).fit(seen)
        centres = MinMaxScaler().fit(X).transform(ours.cluster_centers_) if scale else ours.cluster_centers_
        yield "k-means centres", centres, theirs.cluster_centers_
        yield "k-means labels", ours.labels_, theirs.labels_
        yield "k-means inertia and passes", [ours.inertia_, ours.n_iter_], [theirs.inertia_, theirs.n_iter_]


def pairs(seed: int) -> Iterator[Pair]:
    X, y = table(seed)
    yield from sizes(X, y)
    for scale, seen in [(False, X), (True, MinMaxScaler().fit_transform(X))]:
        yield from cleaning(X, seen, y, scale)
        yield from growing(X, seen, y, scale)
        yield from clustering(X, seen, scale)


def normal(a: int, b: int, shift: float = 0.0) -> Data:
    y = np.repeat([0, 1], [a, b])
    return np.random.default_rng(0).normal(size=(a + b, 2)) + shift * y[:, None], y


def differences() -> Iterator[tuple[str, Callable[[Any], Any], Any, Any]]:
    """A reason, what to try, the peer's class to try it with, and what ours must give."""

    def counts(data: Data, **settings: Any) -> Callable[[Any], list[int]]:
        return lambda maker: np.bincount(maker(**settings).fit_resample(*data)[1], minlength=2).tolist()

    def same_in_any_unit(maker: Any) -> bool:
        X, y = normal(200, 50)
        return np.array_equal(
            maker().fit_resample(X, y)[0] * [1, 1024], maker().fit_resample(X * [1, 1024], y)[0]
        )

    def lies_between(maker: Any) -> bool:
        X = np.array([0] * 50 + [0, 1])[:, None]
        return bool((maker(k_neighbors=1).fit_resample(X, normal(50, 2)[1])[0][52:] > 0).all())

    def centres(maker: Any) -> list[float]:
        return (
            maker(2, init=np.array([[1.0], [100.0]])).fit([[0], [1], [5]]).cluster_centers_.ravel().tolist()
        )

    yield "A column's unit must not change the result", same_in_any_unit, under.TomekLinks, True
    yield "Quotas add up to the count asked for", counts(normal(100, 30, 1)), over.ADASYN, [100, 100]
    yield (
        "A ratio is not lost to rounding",
        counts(normal(100, 10), sampling_strategy=0.29),
        over.SMOTE,
        [100, 29],
    )
    yield "A tiny class lowers k", counts(normal(20, 3)), over.SMOTE, [20, 20]
    yield "With no row in danger, plain SMOTE", counts(normal(30, 10, 50)), over.BorderlineSMOTE, [30, 30]
    yield "With no rivals, plain SMOTE", counts(normal(30, 10, 50)), over.ADASYN, [30, 30]
    yield (
        "With no usable cluster, plain SMOTE",
        counts(normal(190, 10), random_state=0),
        over.KMeansSMOTE,
        [190, 190],
    )
    yield "New integer values are not rounded down", lies_between, over.SMOTE, True
    alone = (np.array([[0], [1], [10], [11], [12], [13], [0.1]]), np.array([0] * 6 + [1]))
    yield "Cleaning never empties a class", counts(alone, sampling_strategy=[1]), under.TomekLinks, [6, 1]
    yield "An empty cluster keeps its centre", centres, KMeans, [2, 100]


def outcome(attempt: Callable[[Any], Any], maker: Any) -> Any:
    try:
        return attempt(maker)
    except (ValueError, RuntimeError) as error:
        return type(error).__name__


def main() -> int:
    warnings.simplefilter("ignore")  # both sides warn of tiny and separated classes
    tried: Counter[str] = Counter()
    wrong = []
    for seed in range(18):
        for name, ours, theirs in pairs(seed):
            tried[name] += 1
            if np.shape(ours) != np.shape(theirs) or not np.allclose(ours, theirs, rtol=1e-9, atol=1e-9):
                wrong.append(f"MISMATCH: {name} (seed {seed})")
    print("Compared:", *(f"  {name}: {count} cases" for name, count in tried.items()), sep="\n")
    print("Intended differences:")
    for reason, attempt, peer, wanted in differences():
        ours = outcome(attempt, getattr(sf, peer.__name__))
        print(f"  {reason} ({peer.__name__}): ours {ours}, theirs {outcome(attempt, peer)}")
        wrong += [f"MISMATCH: {reason}"] * (ours != wanted)
    print(*wrong or ["Everything else agrees."], sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
