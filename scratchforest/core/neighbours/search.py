"""The k nearest rows of a table, exactly, with ties to the lower row and in bounded memory."""

from typing import Literal

import numpy as np

from scratchforest.core.neighbours.duplicates import group_copies
from scratchforest.core.neighbours.estimates import Estimate, Euclidean, Manhattan
from scratchforest.core.neighbours.kdtree import KDTree
from scratchforest.core.neighbours.shortlist import Shortlist
from scratchforest.core.table import Table

MOST_QUERIES = 2**16  # searched together; the shortlist numbers them in 16 bits
LEAF = 512


def nearest_neighbours(
    table: Table,
    k: int,
    queries: np.ndarray | None = None,
    among: np.ndarray | None = None,
    metric: Literal["euclidean", "manhattan"] = "euclidean",
) -> np.ndarray:
    """(n_queries, k) the rows of `table` nearest to each query row, nearest first; -1 if there are too few.

    `queries` and `among` are row positions, by default all. A row is never its own neighbour, but its
    duplicates are, and of equally distant rows the lower comes first. "euclidean" is the samplers'
    distance, in the units of `table`. "manhattan" is ReliefF's, and needs a table scaled to [0, 1].

    >>> from scratchforest.core.inputs import as_table
    >>> nearest_neighbours(as_table([[0], [4], [2], [9]]), k=2).tolist()
    [[2, 1], [2, 0], [0, 1], [1, 2]]
    """
    queries = np.arange(len(table)) if queries is None else np.asarray(queries, dtype=np.intp)
    among = np.arange(len(table)) if among is None else np.sort(among)
    # One more than k is sought, the row itself being allowed. Then identical rows have the same answer.
    found = np.full((len(queries), k + 1), -1)
    if len(queries) and len(among):
        asking, candidates = table.values.take(queries, axis=0), table.values.take(among, axis=0)
        first, n_before = group_copies(asking)
        distinct = n_before == 0
        useful = (n_before if np.array_equal(queries, among) else group_copies(candidates)[1]) <= k
        nearest = _search(candidates[useful], asking[distinct], table.n_categories, k + 1, metric)
        found[:, : nearest.shape[1]] = among[useful][nearest][(np.cumsum(distinct) - 1)[first]]
    past_itself = np.logical_or.accumulate(found[:, :k] == queries[:, None], axis=1)
    return np.where(past_itself, found[:, 1:], found[:, :k])


def _search(
    candidates: np.ndarray, queries: np.ndarray, n_categories: np.ndarray, k: int, metric: str
) -> np.ndarray:
    """(n_queries, min(k, n_candidates)) positions of the nearest candidates. May rescale both in place."""
    kind = {"euclidean": Euclidean, "manhattan": Manhattan}[metric]
    k, nominal = min(k, len(candidates)), n_categories > 0
    unit, precisions = 1.0, kind.precisions
    size = max(
        float(nominal.any()),
        *(np.fmax.reduce(np.abs(x), axis=None, initial=0) for x in (candidates, queries)),
    )
    if metric == "euclidean" and size and not 1e-12 < size < 1e12:
        # Squares would overflow or vanish. A power of two moves them into range and rounds nothing.
        unit, precisions = 2.0 ** min(480 - int(np.frexp(size)[1]), 1000), precisions[-1:]
        candidates *= np.where(nominal, 1.0, unit)
        queries *= np.where(nominal, 1.0, unit)
        unit = unit if nominal.any() else 1.0
    tree = KDTree(candidates, nominal, max(LEAF, 8 * k + 16))
    candidates = candidates.take(tree.order, axis=0)
    nearest = np.empty((len(queries), k), dtype=np.intp)
    step = max(1, min(MOST_QUERIES, 2**19 // k))
    for start in range(0, len(queries), step):
        waiting = np.arange(start, min(start + step, len(queries)))
        for precision in precisions:
            points = np.concatenate([candidates, queries.take(waiting, axis=0)])
            estimate = kind(points, len(candidates), n_categories, unit, precision)
            done, rows = _walk(tree, estimate, k, may_give_up=precision != precisions[-1])
            nearest[waiting[done]], waiting = rows, waiting[~done]
            if len(waiting) == 0:
                break
    return nearest


def _walk(tree: KDTree, estimate: Estimate, k: int, may_give_up: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each query looks in its own leaf, which tells it how far to look, and then in the others in reach."""
    queries = estimate.points[estimate.n_candidates :]
    shortlist = Shortlist(estimate, tree.order, k, may_give_up)
    home = np.empty(len(queries), dtype=np.intp)
    for leaf, group in tree.homes(queries):
        home[group] = leaf.start
        shortlist.visit(leaf, group, first=True)
    if tree.root.halves:
        for leaf, group in tree.within_reach(queries, shortlist.reach, estimate.cost):
            shortlist.visit(leaf, group[home[group] != leaf.start], first=False)
    return shortlist.nearest()
