"""Score the candidates of a lineup: each numeric one's best cut, and each nominal one's branches."""

import numpy as np

from scratchforest.core.impurity import x_log_x_up_to
from scratchforest.core.segments import ranges, starts_of
from scratchforest.tree.criteria import split_gain, split_information
from scratchforest.tree.cuts import choose_cuts
from scratchforest.tree.gauge import Gauge, Scores
from scratchforest.tree.lineup import Lineup
from scratchforest.tree.packing import Packing
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import EPSILON, Rules, first_best_of_each, mdl_correction


class Scorer:
    """Scores one lineup of nodes with (n_classes, n_nodes) `counts`."""

    def __init__(self, line: Lineup, packing: Packing, counts: np.ndarray, rules: Rules) -> None:
        self.line, self.rules = line, rules
        candidates = np.arange(len(line.features))
        self.gauge = Gauge(candidates % counts.shape[1], counts, packing, rules)
        self.before, self.after = line.running.take(line.starts, axis=1), line.running.take(line.ends, axis=1)
        self.known_impurity = self.gauge.impurity(self.after - self.before, candidates)

    def score(self, u: np.ndarray | None, table: Ranked) -> Scores:
        """`u` places the random thresholds, if they are random."""
        nominal = table.n_categories.take(self.line.features) > 0
        cuts, thresholds = choose_cuts(self.line, u, table, self.rules)
        scores = Scores.blank(len(nominal), table.ranks.dtype, thresholds)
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
        both_sides = self.gauge.impurity(left, owner) + self.gauge.impurity(right, owner)
        gains = split_gain(self.known_impurity.take(owner), both_sides, self.gauge.mass.take(owner))

        best, valid = first_best_of_each(gains, n_cuts, self.rules.tolerance)
        gain, cut = gains[best], cuts[best]
        if self.rules.mdl:
            gain = mdl_correction(gain, n_cuts, self.gauge.weight[live])
            valid &= gain >= EPSILON
        scores.valid[live], scores.gain[live] = valid, gain * valid
        scores.low[live], scores.high[live] = self.line.ranks[cut], self.line.ranks[cut + 1]
        left, right = left.take(best, axis=1), right.take(best, axis=1)
        scores.split_information[live] = self.gauge.information_of_cut(left, right, live)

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
        starts = np.concatenate([ends[:1], ends[:-1]])
        starts[firsts] = line.starts[nominal]

        branches = line.running.take(ends, axis=1) - line.running.take(starts, axis=1)
        is_large = line.size_between(starts, ends) >= (rules.min_leaf - EPSILON) * line.size_unit
        valid = np.add.reduceat(is_large, firsts, dtype=np.intp) >= 2
        impurity = np.add.reduceat(self.gauge.impurity(branches, owner), firsts)
        gain = split_gain(self.known_impurity[nominal], impurity, self.gauge.mass[nominal])
        weights, weight = self.gauge.weight_of(branches), self.gauge.weight[nominal]
        known = np.add.reduceat(weights, firsts)
        gain *= valid & (gain * known >= rules.tolerance)
        scores.valid[nominal] = valid if rules.c45 else gain > rules.tolerance
        scores.gain[nominal] = gain
        phi_b = np.add.reduceat(x_log_x_up_to(weight)(weights), firsts)
        scores.split_information[nominal] = split_information(weight, known, phi_b)
