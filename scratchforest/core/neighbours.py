"""The exact nearest-neighbour search that serves every sampler and ReliefF."""

import numpy as np

from scratchforest.core.distance import manhattan, squared_euclidean
from scratchforest.core.table import Table


def nearest_neighbours(
    table: Table,
    k: int,
    queries: np.ndarray | None = None,
    among: np.ndarray | None = None,
    metric: str = "euclidean",
) -> np.ndarray:
    """(n_queries, k) the rows nearest to each query row, nearest first; -1 where there are too few."""
    queries = np.arange(len(table)) if queries is None else np.asarray(queries)
    among = np.arange(len(table)) if among is None else np.sort(among)
    distance = {"euclidean": squared_euclidean, "manhattan": manhattan}[metric]
    found = np.full((len(queries), k), -1)
    candidates = np.ascontiguousarray(table.values[among].T)[:, None, :]
    step = max(1, 2**18 // max(1, candidates.size))
    for start in range(0, len(queries), step):
        rows = queries[start : start + step]
        far = distance(table.values[rows].T[:, :, None], candidates, table.n_categories)
        far[rows[:, None] == among] = np.nan
        best = among[np.argsort(far, axis=1, kind="stable")[:, :k]]
        found[start : start + step, : best.shape[1]] = np.where(best == rows[:, None], -1, best)
    return found
