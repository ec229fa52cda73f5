"""The k nearest rows of a table, exactly, with ties to the lower row and in bounded memory."""

import math
from typing import Literal

import numpy as np

from scratchforest.core.memory import keep_freed_memory
from scratchforest.core.neighbours.duplicates import count_earlier, first_copies
from scratchforest.core.neighbours.euclidean import Euclidean
from scratchforest.core.neighbours.kdtree import KDTree
from scratchforest.core.neighbours.manhattan import Manhattan
from scratchforest.core.neighbours.shortlist import Shortlist
from scratchforest.core.neighbours.space import Space
from scratchforest.core.segments import renumber

MOST_QUERIES = 2**16  # searched together; the shortlist numbers them in 16 bits
LEAF = 512  # candidates in one leaf, if there are many queries


def nearest_neighbours(
    space: Space,
    k: int,
    queries: np.ndarray | None = None,
    among: np.ndarray | None = None,
    metric: Literal["euclidean", "manhattan"] = "euclidean",
) -> np.ndarray:
    """(n_queries, k) the rows of `space` nearest to each query row, nearest first; -1 if there are too few.

    `queries` and `among` are row positions, by default all. A row is never its own neighbour, but its
    duplicates are, and of equally distant rows the lower comes first. "euclidean" is the samplers'
    distance. "manhattan" is ReliefF's, and needs a space that is scaled to [0, 1].

    >>> from scratchforest.core.inputs import as_table
    >>> nearest_neighbours(Space(as_table([[0], [4], [2], [9]])), k=2).tolist()
    [[2, 1], [2, 0], [0, 1], [1, 2]]
    """
    queries = np.arange(len(space)) if queries is None else np.asarray(queries, dtype=np.intp)
    among = np.arange(len(space)) if among is None else np.sort(among)
    # One more than k is sought, the row itself being allowed. Then identical rows have the same answer.
    found = np.full((len(queries), k + 1), -1)
    if len(queries) and len(among):
        keep_freed_memory()
        rows, positions = renumber(np.concatenate([queries, among]), len(space))
        points = space.measured.values if len(rows) == len(space) else space.take(rows)
        first, candidates = first_copies(points), positions[len(queries) :]
        asking, which = renumber(first[positions[: len(queries)]], len(points))
        candidates = candidates[count_earlier(first[candidates]) <= k]
        nearest = _search(points, space, asking, candidates, min(k + 1, len(candidates)), metric)
        found[:, : nearest.shape[1]] = rows[nearest].take(which, axis=0)
    past_itself = np.logical_or.accumulate(found[:, :k] == queries[:, None], axis=1)
    return np.where(past_itself, found[:, 1:], found[:, :k])


def _search(
    points: np.ndarray,
    space: Space,
    queries: np.ndarray,
    candidates: np.ndarray,
    k: int,
    metric: str,
) -> np.ndarray:
    """(n_queries, k) the nearest `candidates`. Both they and the `queries` are positions among `points`."""
    kind = {"euclidean": Euclidean, "manhattan": Manhattan}[metric]
    nominal = space.n_categories > 0
    unit, offset, precisions = 1.0, space.offset, kind.precisions
    if kind is Euclidean and (factor := _safe_factor(points, nominal)) != 1:
        points, offset = points * np.where(nominal, 1.0, factor), offset * factor
        precisions = precisions[-1:]
        unit = factor if nominal.any() else 1.0
    tree = KDTree(points, candidates, nominal, _leaf_size(len(queries), k, kind.tile_size))
    nearest = np.empty((len(queries), k), dtype=np.intp)
    waiting = np.arange(len(queries))
    step = max(1, min(MOST_QUERIES, 2**18 // k))
    if len(queries) > step:  # neighbours go in the same block, which then needs only a part of the tree
        waiting = np.concatenate([group for _, group in tree.homes(queries)])
    for precision in precisions:  # a query moves on to the next only if this one was too coarse for it
        estimate, given_up = kind(points, space.n_categories, unit, precision), []
        for start in range(0, len(waiting), step):
            block = waiting[start : start + step]
            shortlist = Shortlist(
                estimate, queries[block], k, offset, may_give_up=precision != precisions[-1]
            )
            _walk(tree, shortlist)
            done, found = shortlist.nearest()
            nearest[block[done]] = found
            given_up.append(block[~done])
        waiting = np.concatenate(given_up)
        if len(waiting) == 0:
            break
    return nearest


def _leaf_size(n_queries: int, k: int, tile_size: int) -> int:
    """Small leaves are pruned better, but few queries do not repay the calls that each leaf costs."""
    return max(LEAF, 8 * k, min(8 * tile_size // n_queries, 2 * math.isqrt(tile_size)))


def _safe_factor(points: np.ndarray, nominal: np.ndarray) -> float:
    """1, or else a power of two that keeps the squares from overflowing or vanishing, and rounds nothing."""
    low = np.fmin.reduce(points, axis=None, initial=0)
    high = np.fmax.reduce(points, axis=None, initial=0)
    size = max(-low, high, float(nominal.any()))
    if size == 0 or 1e-12 < size < 1e12:
        return 1.0
    # As large as a sum of squares allows, so that the smaller columns do not vanish either.
    return 2.0 ** min(506 - points.shape[1].bit_length() - int(np.frexp(size)[1]), 1000)


def _walk(tree: KDTree, shortlist: Shortlist) -> None:
    """Each query looks in its own leaf, which tells it how far to look, and then in the others in reach."""
    home = np.empty_like(shortlist.queries)  # a leaf is known by its first member
    for members, group in tree.homes(shortlist.queries):
        home[group] = members[0]
        shortlist.visit(members, group, first=True)
    if tree.root.halves:
        for members, group in tree.within_reach(shortlist.queries, shortlist.reach, shortlist.estimate.cost):
            shortlist.visit(members, group[home[group] != members[0]], first=False)
