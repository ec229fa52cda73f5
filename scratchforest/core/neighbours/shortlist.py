"""Keep the candidates that may be among a query's k nearest, and put them in their exact order."""

from typing import NamedTuple

import numpy as np

from scratchforest.core.neighbours.estimates import Estimate

TILE = 2**18  # estimates held at once: few enough to stay in the processor's cache
MOST_PAIRS = 2**20  # pairs that may be added before the shortlist is cut back to k a query
BLUR = 0.1  # an estimate is of no use to a query if its error is this share of the k-th distance


class Pairs(NamedTuple):
    """(n_pairs,) each: a query, a candidate, and their estimated distance."""

    query: np.ndarray
    candidate: np.ndarray
    estimate: np.ndarray

    def take(self, positions: np.ndarray) -> "Pairs":
        return Pairs(*(field[positions] for field in self))


class Shortlist:
    """The pairs that are still in the running, as tile after tile of estimates is seen.

    rows : (n_candidates,) each candidate's row, by which ties are broken.
    reach : (n_queries,) no estimate above this can belong to one of the k nearest. It only shrinks.
        With `may_give_up`, it becomes -inf for a query whose neighbours these estimates cannot tell apart.
    """

    def __init__(self, estimate: Estimate, rows: np.ndarray, k: int, may_give_up: bool) -> None:
        self.estimate, self.rows, self.k, self.may_give_up = estimate, rows, k, may_give_up
        self.reach = np.full(len(estimate.error), np.inf)
        # The candidates are dealt into buckets, and only each bucket's least estimate is remembered.
        # The k-th least of those is nearly the k-th least of all, never below it, and far cheaper.
        self.n_buckets = min(len(rows), 4 * k + 8)
        self.least = np.empty((len(self.reach), self.n_buckets))
        self.pairs: list[Pairs] = []
        self.n_added = 0
        # Whole numbers tie by the thousand. A slope of under one step puts them in row order beforehand.
        self.slope = rows * (estimate.step / 2 / (rows.max() + 1)) if estimate.step else None

    def visit(self, leaf: slice, queries: np.ndarray, first: bool) -> None:
        """Compare `queries` with the candidates of one `leaf`, which may be the `first` that they see."""
        n_tiles = -(-len(queries) * (leaf.stop - leaf.start) // TILE)
        width = max(1, -(-len(queries) // max(1, n_tiles)))
        for start in range(0, len(queries), width):
            group = queries[start : start + width]
            tile = self.estimate.tile(leaf, group)
            if self.slope is not None:
                tile += self.slope[leaf, None].astype(tile.dtype)
            if first:
                self._fill_buckets(tile, group)
            self._add(tile, leaf, group, first)

    def nearest(self) -> tuple[np.ndarray, np.ndarray]:
        """(n_queries,) True where the search did not give up, and (n_true, k) the rows that it found."""
        self._cut_back()
        return self.reach > -np.inf, self.rows[self.pairs[0].candidate].reshape(-1, self.k)

    def _fill_buckets(self, tile: np.ndarray, queries: np.ndarray) -> None:
        rounds, rest = divmod(len(tile), self.n_buckets)
        least = tile[: len(tile) - rest].reshape(rounds, self.n_buckets, -1).min(axis=0)
        np.minimum(least[:rest], tile[len(tile) - rest :], out=least[:rest])
        self.least[queries] = least.T
        self._shrink_reach(queries)

    def _add(self, tile: np.ndarray, leaf: slice, queries: np.ndarray, first: bool) -> None:
        inside = np.flatnonzero(tile <= self.reach[queries].astype(tile.dtype))
        candidate = inside // len(queries)
        column = inside - candidate * len(queries)
        pairs = Pairs(queries[column], leaf.start + candidate, tile.ravel()[inside].astype(np.float64))
        if not first:
            buckets = pairs.query * self.n_buckets + candidate % self.n_buckets
            np.minimum.at(self.least.ravel(), buckets, pairs.estimate)
            self._shrink_reach(queries[np.bincount(column, minlength=len(queries)) > 0])
        self.pairs.append(pairs)
        self.n_added += len(inside)
        if self.n_added > MOST_PAIRS:
            self._cut_back()

    def _shrink_reach(self, queries: np.ndarray) -> None:
        kth = np.sort(self.least.take(queries, axis=0), axis=1)[:, self.k - 1]
        self.reach[queries] = self._rival_limit(kth, queries)
        if self.may_give_up:
            self.reach[queries[self.estimate.error[queries] > BLUR * kth]] = -np.inf

    def _rival_limit(self, estimates: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """The greatest estimate that a candidate can have, and yet truly be as near as one with these."""
        return (estimates + 2 * self.estimate.error[queries]) * (1 + 3 * self.estimate.relative)

    def _cut_back(self) -> None:
        """Keep only the k nearest pairs of each query, nearest first."""
        pairs = Pairs(*(np.concatenate(field) for field in zip(*self.pairs, strict=True)))
        order = np.flatnonzero(pairs.estimate <= self.reach[pairs.query])
        order = order[np.argsort(pairs.estimate[order])]
        # On 16 bits, a stable sort takes linear time.
        pairs = pairs.take(order[np.argsort(pairs.query[order].astype(np.uint16), kind="stable")])
        counts = np.bincount(pairs.query)
        starts = np.cumsum(counts) - counts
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
        step = max(1, 2**16 // self.estimate.points.shape[1])
        blocks = [slice(start, start + step) for start in range(0, len(query), step)]
        exact = np.concatenate([self.estimate.exact(candidate[block], query[block]) for block in blocks])
        order = np.lexsort((self.rows[candidate], exact, query.astype(np.uint16)))
        pairs.candidate[doubtful], pairs.estimate[doubtful] = candidate[order], estimate[order]
