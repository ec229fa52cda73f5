"""Make a fitted forest's parts, bags and trees again from its seed, and keep every draw."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.table import Column, Table
from scratchforest.ensemble import Forest
from scratchforest.ensemble.assembly import assemble
from scratchforest.ensemble.ballots import seen_by
from scratchforest.ensemble.harvest import score_trees
from scratchforest.ensemble.planting import OutOfBag
from scratchforest.sampling.bagging import Bag
from scratchforest.tree.growth import Attempt
from scratchforest.tree.textbook import Sample
from scratchforest.worksheets.refit import quietly
from scratchforest.worksheets.replay import Replay, Search
from scratchforest.worksheets.sheet import Worksheet

LONGEST_NAME = 32


class Regrown(NamedTuple):
    """One tree of a forest, grown again."""

    number: int
    replay: Replay
    bag: Bag
    unseen: np.ndarray  # (n_oob,) positions among the scored rows
    proba: np.ndarray  # (n_classes, n_oob) what the tree says of them


class Regrowth:
    """A forest's fit, done again as far as it is asked for. `twin` is a copy that holds the new parts."""

    def __init__(self, forest: Forest, X: Table, y: np.ndarray, weights: np.ndarray) -> None:
        self.forest = forest
        self.twin = copy.copy(forest)
        self.X = X
        self.y = y
        self.weights = weights
        with quietly():
            self.planting = assemble(self.twin, X, np.searchsorted(forest.classes_, y), weights)
        if self.planting.n_trees != len(forest.nodes_.roots):
            raise InputError("n_estimators has changed since this forest was fitted. Fit it again.")
        self.training, self.voter = self.planting.training, self.twin.voter()

    def bags(self, trees: range) -> list[Bag]:
        """The bags of one of the planting's batches."""
        with quietly():
            return self.planting.bags(trees)

    def tree(self, number: int) -> Regrown:
        """One tree. Its draws depend on the others of its batch, so they all grow."""
        trees = next(batch for batch in self.planting.batches if number in batch)
        return next(self.batch(trees, only=number))

    def batch(self, trees: range, only: int | None = None) -> Iterator[Regrown]:
        """The trees of one of the planting's batches."""
        attempts: list[Attempt] = []
        bags = self.bags(trees)
        batch = self.planting.batch(trees, bags)
        nodes = self.planting.grow(trees, batch, attempts)
        unseen = self.planting.out_of_bag(trees, bags, nodes, self.voter)
        bounds, ends = nodes.bounds, np.append(0, unseen.lengths.cumsum())
        rules = self.planting.rules_of(trees)
        for place, number in enumerate(trees):
            if only in (None, number):
                rows, weights = batch.bags[place]
                sample = Sample(rows, batch.labels[rows], weights, np.ones(len(rows)))
                X = Table(batch.X.values, columns_seen(self.twin, number))
                searches = _searches(attempts, bounds[place], bounds[place + 1])
                replay = Replay(nodes.tree(place), X, self.forest.classes_, sample, rules, searches)
                part = slice(ends[place], ends[place + 1])
                yield Regrown(number, replay, bags[place], unseen.rows[part], unseen.proba[:, part])

    @cached_property
    def ballots(self) -> np.ndarray:
        """(n_classes, n_scored) each row's weighted ballots from the stored trees that did not see it."""
        total = np.zeros((len(self.forest.classes_), len(self.training.scored)))
        for trees in self.planting.batches:
            unseen = self._out_of_bag(trees)
            scores = score_trees(unseen, self.training.scored_labels, self.twin.voting_)
            total += unseen.ballots(scores, total.shape[1], self.voter.soft)
        return total

    def _out_of_bag(self, trees: range) -> OutOfBag:
        return self.planting.out_of_bag(trees, self.bags(trees), self.forest.nodes_.trees(trees), self.voter)


def columns_seen(forest: Forest, tree: int) -> tuple[Column, ...]:
    """The columns that a tree tests. One that the `features` part made may have too long a name: "r12"."""
    if not hasattr(forest.features_, "view"):
        return forest.columns_
    columns = enumerate(forest.features_.view_columns(tree // forest.features_.group_size_))
    own = {column.name for column in forest.columns_}
    return tuple(
        one if len(one.name) <= LONGEST_NAME or one.name in own else one._replace(name=f"r{j}")
        for j, one in columns
    )


def write_legend(sheet: Worksheet, forest: Forest, tree: int, features: Iterable[int]) -> None:
    """Spell out those of a tree's `features` whose names `columns_seen` has shortened."""
    if hasattr(forest.features_, "view"):
        short = columns_seen(forest, tree)
        full = forest.features_.view_columns(tree // forest.features_.group_size_)
        rows = [
            [short[j].name, full[j].name] for j in sorted(set(features)) if j >= 0 and short[j] != full[j]
        ]
        if rows:
            sheet.table(["column", "stands for"], rows, given=2, most=len(rows))


def rows_seen(forest: Forest, tree: int, X: Table) -> Table:
    """Rows in the columns that a tree tests."""
    view, _ = seen_by(forest.features_, X, range(tree, tree + 1))
    return Table(view.values, columns_seen(forest, tree))


def _searches(attempts: list[Attempt], start: int, stop: int) -> dict[int, list[Search]]:
    """The searches at the nodes from `start` to `stop`, which are one tree."""
    searches = defaultdict(list)
    for nodes, tried, u in attempts:
        for place in np.flatnonzero((start <= nodes) & (nodes < stop)):
            search = Search(tried[:, place].tolist(), None if u is None else u[:, place].tolist())
            searches[int(nodes[place] - start)].append(search)
    return searches
