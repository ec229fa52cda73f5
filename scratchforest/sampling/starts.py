"""Where k-means starts: from different random rows, from rows spread out by k-means++, or as given."""

from typing import Any

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.inputs import match_columns
from scratchforest.core.table import Table
from scratchforest.sampling.lloyd import Points, inertia


@equation("p = D2 / J", source="Arthur and Vassilvitskii, k-means++", status="standard")
def start_chance(D2: np.ndarray, J: float) -> np.ndarray:
    """A row's chance to be the next start: its squared distance to the nearest so far, over all rows' `J`."""
    return D2 / J


def random_starts(points: Points, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """(at most n_clusters, n_columns) random rows that all differ: equal starts leave a cluster empty."""
    order = rng.permutation(len(points.values))
    starts: dict[tuple[float, ...], None] = {}
    seen, batch = 0, n_clusters
    while len(starts) < n_clusters and seen < len(order):
        rows = points.filled(points.values[order[seen : seen + batch]])
        starts |= dict.fromkeys(map(tuple, rows.tolist()))
        seen, batch = seen + batch, 2 * batch
    return np.array(list(starts)[:n_clusters])


def spread_starts(points: Points, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """(at most n_clusters, n_columns) k-means++: a random row, then rows drawn in favour of the far ones."""
    n_rows = len(points.values)
    starts = [points.filled(points.values[[rng.integers(n_rows)]])]
    nearest = np.full(n_rows, np.inf)
    only_cluster = np.zeros(n_rows, dtype=np.intp)
    while len(starts) < n_clusters:
        nearest = np.minimum(nearest, points.distances(starts[-1], only_cluster))
        if not nearest.any():
            break
        row = rng.choice(n_rows, p=start_chance(nearest, inertia(nearest)))
        starts.append(points.filled(points.values[[row]]))
    return np.vstack(starts)


def given_starts(init: Any, table: Table, n_clusters: int) -> Table:
    """The user's own starting centres, read as rows of `table`."""
    try:
        starts = match_columns(init, table.columns, table.named, "k-means")
    except InputError as error:
        raise InputError(f'init must be "random", "k-means++" or one row for each cluster. {error}') from None
    if len(starts) != n_clusters:
        raise InputError(f"init has {len(starts):,} rows, but n_clusters is {n_clusters:,}. Make them equal.")
    return starts
