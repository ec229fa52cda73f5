"""Score the candidates of a lineup: each numeric one's best cut, and each nominal one's branches."""

from typing import NamedTuple

import numpy as np

from scratchforest.core.criterion import plain_gain
from scratchforest.core.impurity import x_log_x_up_to
from scratchforest.core.segments import blocks, ranges, starts_of
from scratchforest.tree.criteria import split_gain, split_information
from scratchforest.tree.cuts import choose_cuts
from scratchforest.tree.lineup import Lineup
from scratchforest.tree.packing import Packing
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import EPSILON, Rules, first_best_of_each, mdl_correction

CELLS = 2**16  # class weights unpacked at once, so that they stay in cache


class Scores(NamedTuple):
    """The best split of each candidate. Fields are (n_candidates,)."""

    valid: np.ndarray
    gain: np.ndarray
    split_information: np.ndarray
    low: np.ndarray  # numeric: the ranks on each side of the cut
    high: np.ndarray
    threshold: np.ndarray | None  # if it was drawn at random


class Scorer:
    """Scores one lineup of nodes with (n_classes, n_nodes) `counts`."""

    def __init__(self, line: Lineup, packing: Packing, counts: np.ndarray, rules: Rules) -> None:
        self.line, self.packing, self.rules = line, packing, rules
        self.node = np.tile(np.arange(counts.shape[1]), len(line.features) // counts.shape[1])
        self.before, self.after = line.running.take(line.starts, axis=1), line.running.take(line.ends, axis=1)
        self.weight = counts.sum(axis=0).take(self.node)
        self.mass, self.factors = self.weight.astype(float), None
        if rules.criterion.class_weights is not None:
            self.factors = rules.criterion.class_weights(counts).take(self.node, axis=1)
            self.mass = (self.factors * counts.take(self.node, axis=1)).sum(axis=0)
        self.known_impurity = self._impurity(self.after - self.before, np.arange(len(self.node)))

    def score(self, u: np.ndarray | None, table: Ranked) -> Scores:
        """`u` places the random thresholds, if they are random."""
        n = len(self.node)
        nominal = table.n_categories.take(self.line.features) > 0
        cuts, thresholds = choose_cuts(self.line, u, table, self.rules)
        low, high = np.zeros((2, n), dtype=self.line.ranks.dtype)
        scores = Scores(np.zeros(n, dtype=bool), np.zeros(n), np.zeros(n), low, high, thresholds)
        if nominal.any():
            self._score_branches(nominal.nonzero()[0], scores)
            cuts = cuts & ~self.line.each_item(nominal)
        if (cuts := cuts.nonzero()[0]).size:
            self._score_cuts(cuts, scores)
        return scores

    def _score_cuts(self, cuts: np.ndarray, scores: Scores) -> None:
        """Fill in the numeric candidates, given the items after which to try a cut."""
        n_cuts = cuts.searchsorted(self.line.ends)
        n_cuts[1:] -= n_cuts[:-1].copy()
        live = n_cuts.nonzero()[0]
        n_cuts = n_cuts[live]
        owner = live.repeat(n_cuts)
        running = self.line.running.take(cuts + 1, axis=1, mode="wrap")
        left = running - self.before.take(owner, axis=1, mode="wrap")
        right = self.after.take(owner, axis=1, mode="wrap") - running
        both_sides = self._impurity(left, owner) + self._impurity(right, owner)
        gains = split_gain(self.known_impurity.take(owner), both_sides, self.mass.take(owner))

        best, valid = first_best_of_each(gains, n_cuts, self.rules.tolerance)
        gain, cut = gains[best], cuts[best]
        if self.rules.mdl:
            gain = mdl_correction(gain, n_cuts, self.weight[live])
            valid &= gain >= EPSILON
        scores.valid[live], scores.gain[live] = valid, gain * valid
        scores.low[live], scores.high[live] = self.line.ranks[cut], self.line.ranks[cut + 1]
        if self.rules.criterion.merit is not plain_gain:
            on_left, on_right = (self._weight(side.take(best, axis=1)) for side in (left, right))
            phi, weight = x_log_x_up_to(self.weight), self.weight[live]
            scores.split_information[live] = split_information(
                weight, on_left + on_right, phi(on_left) + phi(on_right)
            )

    def _score_branches(self, nominal: np.ndarray, scores: Scores) -> None:
        """Fill in the `nominal` candidates. Each run of items with one known value is a branch."""
        line, rules = self.line, self.rules
        nominal = nominal[line.starts[nominal] < line.ends[nominal]]
        closes = line.changes.copy()
        closes[line.ends - 1] = True
        all_ends = closes.nonzero()[0] + 1
        first, last = all_ends.searchsorted([line.starts[nominal], line.ends[nominal]], side="right")
        n_branches = last - first
        ends = all_ends[ranges(first, n_branches)]
        firsts = starts_of(n_branches)
        owner = nominal.repeat(n_branches)
        starts = np.roll(ends, 1)
        starts[firsts] = line.starts[nominal]

        branches = line.running.take(ends, axis=1) - line.running.take(starts, axis=1)
        is_large = line.size_between(starts, ends) >= (rules.min_leaf - EPSILON) * line.size_unit
        valid = np.add.reduceat(is_large, firsts, dtype=np.intp) >= 2
        impurity = np.add.reduceat(self._impurity(branches, owner), firsts)
        gain = split_gain(self.known_impurity[nominal], impurity, self.mass[nominal])
        weights, weight = self._weight(branches), self.weight[nominal]
        known = np.add.reduceat(weights, firsts)
        gain *= valid & (gain * known >= rules.tolerance)
        scores.valid[nominal] = valid if rules.c45 else gain > rules.tolerance
        scores.gain[nominal] = gain
        phi_b = np.add.reduceat(x_log_x_up_to(weight)(weights), firsts)
        scores.split_information[nominal] = split_information(weight, known, phi_b)

    def _impurity(self, words: np.ndarray, owner: np.ndarray) -> np.ndarray:
        """(n,) the impurity of branches, from their (n_words, n) packed weights and their candidates."""
        impurity = np.empty(len(owner))
        for part in blocks(len(owner), max(CELLS // self.packing.n_classes, 64)):
            counts = self.packing.unpack(words[:, part])
            if self.factors is not None:
                counts = counts * self.factors.take(owner[part], axis=1)
            impurity[part] = self.rules.criterion.impurity(counts)
        return impurity

    def _weight(self, words: np.ndarray) -> np.ndarray:
        return self.packing.unpack(words).sum(axis=0)
