"""Grow a forest's trees in batches, and send each tree's out-of-bag rows down it.

The batches and their random streams depend only on the data's size and the seed, never on `n_jobs`.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.segments import blocks
from scratchforest.core.table import Table
from scratchforest.ensemble.ballots import Voter, group_size, seen_by
from scratchforest.sampling.bagging import Bag
from scratchforest.tree.descent import probabilities
from scratchforest.tree.growth import Attempt, Grower
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.ranks import Ranked, rank_table
from scratchforest.tree.routes import Routes
from scratchforest.tree.rules import Rules
from scratchforest.tree.walking import Rows

BATCH = 2**20  # rows times trees grown together
BATCH_CELLS = 2**23  # in a table that is made for one batch
BAGS, GROWTH = range(2)  # the random streams of a batch


class Training(NamedTuple):
    """The rows that bags are drawn from, and the rows that are scored out of bag.

    They differ where a sampler has only copied or dropped rows: the user's own rows are then scored,
    and `origin` says which of them each training row is.
    """

    X: Table
    labels: np.ndarray
    weights: np.ndarray
    scored: Table
    scored_labels: np.ndarray
    scored_weights: np.ndarray
    origin: np.ndarray | None


class Batch(NamedTuple):
    """What the grower is given: one table, and each tree's rows in it with their weights."""

    X: Table
    labels: np.ndarray
    bags: list[tuple[np.ndarray, np.ndarray]]
    offsets: np.ndarray  # (n_trees,) where each tree's copy of the rows begins


class OutOfBag(NamedTuple):
    """Some trees' out-of-bag rows, tree after tree, and what the trees say of them."""

    lengths: np.ndarray  # (n_trees,)
    rows: np.ndarray  # (n_walkers,)
    proba: np.ndarray  # (n_classes, n_walkers)
    predicted: np.ndarray  # (n_walkers,)

    def ballots(self, tree_scores: np.ndarray, n_rows: int, soft: bool) -> np.ndarray:
        """(n_classes, n_rows) each row's ballots, weighted by the trees' scores. NaN counts as 0."""
        weights = np.nan_to_num(tree_scores).repeat(self.lengths)
        if soft:
            return np.array([np.bincount(self.rows, one_class * weights, n_rows) for one_class in self.proba])
        cells = self.predicted * n_rows + self.rows
        return np.bincount(cells, weights, len(self.proba) * n_rows).reshape(-1, n_rows)


@dataclass
class Planting:
    """Everything that fixes a forest's trees. Any batch can be drawn or grown again from it."""

    training: Training
    classes: np.ndarray
    features: Any
    bagging: Any
    rules: Rules
    n_tried: int
    n_trees: int
    n_random: int  # the last trees, which draw their thresholds at random
    seed: int

    @property
    def makes_tables(self) -> bool:
        """Whether each batch grows on a table of its own, and not on the training rows as they are."""
        return hasattr(self.features, "view") or getattr(self.bagging, "sampler", None) is not None

    @cached_property
    def batches(self) -> list[range]:
        """Runs of trees. There is an even number of them where the work is worth two threads."""
        X, size = self.training.X, group_size(self.features, 1)
        most = BATCH // (len(X) * math.ceil(len(self.classes) / 4))  # more classes take more memory
        if self.makes_tables:
            most = min(most, size * BATCH_CELLS // (len(X) * len(self.features.kept_)))
        n_batches = math.ceil(self.n_trees / max(most, size))
        if len(X) * self.n_trees * self.n_tried > 2 * BATCH:
            n_batches += n_batches % 2
        step = size * math.ceil(self.n_trees / (n_batches * size))
        first_random = self.n_trees - self.n_random  # a batch holds trees of one kind only
        bounds = {*range(0, self.n_trees, step), first_random, self.n_trees}
        return [range(start, end) for start, end in pairwise(sorted(bounds))]

    def rules_of(self, trees: range) -> Rules:
        """The rules of one of the `batches`, which say whether its thresholds are random."""
        return self.rules._replace(random_thresholds=trees.start >= self.n_trees - self.n_random)

    def bags(self, trees: range) -> list[Bag]:
        """The bags of one of the `batches`."""
        X, labels = self.training.X, self.training.labels
        return self.bagging.draw(X, labels, self.classes, len(trees), self._rng(trees, BAGS))

    def batch(self, trees: range, bags: list[Bag]) -> Batch:
        """The table that these trees grow on: the training rows and any that were made in a bag."""
        X, labels, weights = self.training[:3]
        members = []
        for bag in bags:
            rows = (bag.counts > 0).nonzero()[0]
            members.append((rows, bag.counts[rows] * weights[rows]))
        made = [(place, bag.new_rows) for place, bag in enumerate(bags) if bag.new_rows is not None]
        n_rows = len(X)
        for place, new_rows in made:
            rows, row_weights = members[place]
            added = n_rows + np.arange(len(new_rows))
            members[place] = (np.append(rows, added), np.append(row_weights, np.ones(len(added))))
            n_rows = n_rows + len(added)
        if made:
            X = X.with_values(np.vstack([X.values, *(new_rows for _, new_rows in made)]))
            labels = np.concatenate([labels, *(bag.new_labels for bag in bags if bag.new_labels is not None)])
        view, offsets = seen_by(self.features, X, trees)
        members = [
            (rows + offset, row_weights) for (rows, row_weights), offset in zip(members, offsets, strict=True)
        ]
        return Batch(view, labels if view is X else np.tile(labels, len(view) // len(X)), members, offsets)

    def grow(self, trees: range, batch: Batch, attempts: list[Attempt] | None = None) -> Nodes:
        """Grow one of the `batches`. A list given as `attempts` is filled with every node's draws."""
        rules, usable = self.rules_of(trees), np.asarray(self.features.kept_)
        # A random threshold is a weaker try than the best one, so such a tree gets twice as many.
        n_tried = min(len(usable), self.n_tried * (1 + rules.random_thresholds))

        def draw(n_nodes: int, rng: np.random.Generator) -> np.ndarray:
            drawn = np.asarray(self.features.draw(n_nodes, n_tried, rng))
            fits = drawn.ndim == 2 and len(drawn) == n_nodes and drawn.size and drawn.dtype.kind in "iu"
            if not (fits and drawn.min() >= 0 and drawn.max() < batch.X.shape[1]):
                raise InputError(
                    f"{type(self.features).__name__}.draw must give a row of column positions per node."
                )
            return drawn

        table = (
            self.ranked if batch.X is self.training.X else rank_table(batch.X.values, batch.X.n_categories)
        )
        grower = Grower(table, rules, usable, draw, self._rng(trees, GROWTH), attempts)
        return grower.grow(batch.bags, batch.labels, len(self.classes))

    def unseen_rows(self, bag: Bag) -> np.ndarray:
        """The scored rows of which no copy was drawn into a bag."""
        origin = self.training.origin
        drawn = bag.drawn if origin is None else np.bincount(origin, bag.drawn, len(self.training.scored))
        return (drawn == 0).nonzero()[0]

    def out_of_bag(
        self, trees: range, bags: list[Bag], nodes: Nodes, voter: Voter, batch: Batch | None = None
    ) -> OutOfBag:
        """What the `trees`, which are all of `nodes`, say of their unseen rows.

        Given their `batch`, its table serves again wherever it holds the rows that are scored.
        """
        unseen = [self.unseen_rows(bag) for bag in bags]
        lengths = np.array([len(tree_rows) for tree_rows in unseen])
        rows = np.concatenate(unseen)
        if batch is not None and self.training.origin is None:
            view, offsets = batch.X, batch.offsets
        else:
            view, offsets = seen_by(self.features, self.training.scored, trees)
        places = rows + offsets.repeat(lengths)
        routes, ready, starts = Routes(nodes, view.n_categories), Rows.of(view), nodes.roots.repeat(lengths)
        proba = np.empty((len(self.classes), len(rows)))
        for part in blocks(len(rows), 2**15):
            proba[:, part] = probabilities(
                routes, ready, places[part], starts[part], voter.smoothing, voter.prior
            )
        return OutOfBag(lengths, rows, proba, voter.label(proba))

    @cached_property
    def ranked(self) -> Ranked:
        """The training rows as ranks, shared by every batch that grows on them unchanged."""
        return rank_table(self.training.X.values, self.training.X.n_categories)

    def _rng(self, trees: range, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, trees.start, stream])
