"""Keep the candidates that may be among a query's k nearest, and put them in their exact order."""

import math
from typing import NamedTuple

import numpy as np

from scratchforest.core.neighbours.estimates import Estimate
from scratchforest.core.neighbours.ties import MOST_SLACK, Rounding, by_query
from scratchforest.core.segments import blocks, renumber, starts_of

MOST_PAIRS = 2**19  # pairs that may be added before the shortlist is cut back to k a query
BLUR = 0.1  # an estimate is of no use to a query if its error is this share of the k-th distance


class Pairs(NamedTuple):
    """(n_pairs,) each: a query, a candidate, and their estimated distance."""

    query: np.ndarray
    candidate: np.ndarray
    estimate: np.ndarray

    def take(self, positions: np.ndarray) -> "Pairs":
        """The pairs at some positions."""
        return Pairs(*(field[positions] for field in self))


class Shortlist:
    """The pairs that are still in the running, as leaf after leaf of candidates is seen.

    `queries` and `candidates` are positions among the points. In a pair or a `group`, a query is named
    by its position among `queries`, of which there are at most 2^16. `offset` is that of their `Space`.

    reach : (n_queries,) no estimate above this can belong to one of the k nearest. It only shrinks.
        With `may_give_up`, it becomes -inf for a query whose neighbours these estimates cannot tell apart.
    """

    def __init__(
        self, estimate: Estimate, queries: np.ndarray, k: int, offset: float, may_give_up: bool
    ) -> None:
        self.estimate, self.queries, self.k, self.may_give_up = estimate, queries, k, may_give_up
        self.offset, self.error = offset, estimate.error[queries]
        self.reach = np.full(len(queries), np.inf)
        # Candidates are dealt into buckets, and only each bucket's least estimate is remembered.
        # The k-th least of those is nearly the k-th least of all, never below it, and far cheaper.
        self.least = np.full((len(queries), 3 * k + 12), np.inf, dtype=estimate.left.dtype)
        self.pairs: list[Pairs] = []
        self.n_added = 0

    def visit(self, candidates: np.ndarray, group: np.ndarray, first: bool) -> None:
        """Compare a `group` of queries with some `candidates`, which may be the `first` that they see."""
        if len(group) == 0:
            return
        n_tiles = math.ceil(len(group) * len(candidates) / self.estimate.tile_size)
        for block in blocks(len(group), math.ceil(len(group) / n_tiles)):
            part = group[block]
            self._add(self._tile(candidates, part), candidates, part, first)
            if self.n_added > MOST_PAIRS:
                self._cut_back()

    def nearest(self) -> tuple[np.ndarray, np.ndarray]:
        """(n_queries,) True where the search did not give up, and (n_true, k) what it found there."""
        self._cut_back()
        return self.reach > -np.inf, self.pairs[0].candidate.reshape(-1, self.k)

    def _tile(self, candidates: np.ndarray, group: np.ndarray) -> np.ndarray:
        tile = self.estimate.tile(candidates, self.queries[group])
        if self.estimate.step:
            # Whole numbers tie by the thousand. A slope of half a step puts the ties in row order.
            slope = self.estimate.step / 2 / len(self.estimate.points)
            tile += (slope * candidates[:, None]).astype(tile.dtype)
        return tile

    def _add(self, tile: np.ndarray, candidates: np.ndarray, group: np.ndarray, first: bool) -> None:
        """Take in a (n_candidates, n_group) `tile`, looking only into buckets with something in reach."""
        least = _bucket_minima(tile, min(self.least.shape[1], len(tile)))
        if first:
            self.least[group, : len(least)] = least.T
            self._shrink_reach(group)
        hopeful = np.flatnonzero(least <= self.reach[group].astype(tile.dtype))
        if not first:
            bucket, column = np.divmod(hopeful, len(group))
            cells = group[column] * self.least.shape[1] + bucket
            np.minimum.at(self.least.ravel(), cells, least.take(hopeful))
            self._shrink_reach(group[np.bincount(column, minlength=len(group)) > 0])
        self._add_pairs(tile, candidates, group, np.arange(0, tile.size, least.size)[:, None] + hopeful)

    def _add_pairs(
        self, tile: np.ndarray, candidates: np.ndarray, group: np.ndarray, cells: np.ndarray
    ) -> None:
        """Keep what is in reach among (n_rounds, n_buckets) `cells`: positions in the flattened `tile`."""
        reach = self.reach[group[cells[0] % len(group)]].astype(tile.dtype)
        cells = cells.take(np.flatnonzero(tile.take(cells, mode="clip") <= reach))
        cells = cells[cells < tile.size]  # the last round of the deal may have been short
        row, column = np.divmod(cells, len(group))
        self.pairs.append(Pairs(group[column], candidates[row], tile.take(cells)))
        self.n_added += len(cells)

    def _shrink_reach(self, group: np.ndarray) -> None:
        kth = np.sort(self.least.take(group, axis=0), axis=1)[:, self.k - 1]
        self.reach[group] = self._rival_limit(kth, group)
        if self.may_give_up:
            self.reach[group[self.error[group] > BLUR * kth]] = -np.inf

    def _rival_limit(self, estimates: np.ndarray, group: np.ndarray) -> np.ndarray:
        """The greatest estimate that a candidate can have, and yet truly be as near as one with these."""
        # A tie, and the gap that ends it, each add up to MOST_SLACK: twice that where distances are squared.
        return (estimates + 2 * self.error[group]) * (1 + 3 * self.estimate.relative + 5 * MOST_SLACK)

    def _cut_back(self) -> None:
        """Keep only the k nearest pairs of each query, nearest first."""
        pairs = Pairs(*(np.concatenate(field) for field in zip(*self.pairs, strict=True)))
        order = np.flatnonzero(pairs.estimate <= self.reach[pairs.query])
        pairs = pairs.take(order[by_query(pairs.estimate[order], pairs.query[order])])
        starts = starts_of(np.bincount(pairs.query))
        rank = np.arange(len(pairs.query)) - starts[pairs.query]
        self._settle_close_calls(pairs, rank)
        self.pairs, self.n_added = [pairs.take(np.flatnonzero(rank < self.k))], 0

    def _settle_close_calls(self, pairs: Pairs, rank: np.ndarray) -> None:
        """Where sorted estimates are too close to prove an order, let exact distances and then rows say."""
        limit = self._rival_limit(pairs.estimate, pairs.query)
        close = (rank[1:] > 0) & (pairs.estimate[1:] <= limit[:-1])
        doubtful = np.flatnonzero(np.append(close, False) | np.append(False, close))
        if len(doubtful) == 0:
            return
        query, candidate, estimate = pairs.take(doubtful)
        parts = blocks(len(query), 2**16 // self.estimate.points.shape[1])
        exact = np.concatenate([self.estimate.exact(candidate[at], self.queries[query[at]]) for at in parts])
        asking, which = renumber(query, len(self.queries))
        rows = self.estimate.points.take(self.queries[asking], axis=0)
        rounding = Rounding.around(rows, self.estimate.n_categories, self.offset)
        order = rounding.nearest_first(exact, candidate, which)
        pairs.candidate[doubtful], pairs.estimate[doubtful] = candidate[order], estimate[order]


def _bucket_minima(tile: np.ndarray, n_buckets: int) -> np.ndarray:
    """(n_buckets, n_queries) the least estimates, when the rows of `tile` are dealt round like cards."""
    rounds, rest = divmod(len(tile), n_buckets)
    least = tile[: len(tile) - rest].reshape(rounds, n_buckets, -1).min(axis=0)
    np.minimum(least[:rest], tile[len(tile) - rest :], out=least[:rest])
    return least
