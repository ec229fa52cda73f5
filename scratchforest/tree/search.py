"""Find the best split of every tried feature at many nodes, and then each node's winner."""

from typing import NamedTuple

import numpy as np

from scratchforest.core.criterion import Criterion, Splits
from scratchforest.core.impurity import x_log_x_up_to
from scratchforest.core.segments import ranges, starts_of
from scratchforest.tree import cuts
from scratchforest.tree.criteria import split_gain, split_information
from scratchforest.tree.frontier import Frontier, join
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import (
    EPSILON,
    Rules,
    first_best,
    mdl_correction,
    threshold_between,
    typical_features,
)
from scratchforest.tree.sorting import Kinds, Sorted, find_kinds, sort_entries
from scratchforest.tree.tally import Tally, tally

BLOCK = 2**17  # entries times features sorted at once: few enough that the working arrays stay in cache


class Tests(NamedTuple):
    """What nodes ask of a row. Fields are (n_nodes,)."""

    feature: np.ndarray  # -1 where no split was found
    rank: np.ndarray  # numeric: the highest rank at the node that goes left
    threshold: np.ndarray  # numeric: the highest value that goes left


class Scores(NamedTuple):
    """The best split of each candidate. Fields are (n_candidates,)."""

    valid: np.ndarray
    gain: np.ndarray
    split_information: np.ndarray
    low: np.ndarray  # numeric: the ranks on each side of the cut
    high: np.ndarray
    threshold: np.ndarray | None  # if it was drawn at random


def search(front: Frontier, tried: np.ndarray, u: np.ndarray | None, table: Ranked, rules: Rules) -> Tests:
    """The best test of each node among its (n_tried, n_nodes) features. `u` places random thresholds."""
    n_tried, n_nodes = tried.shape
    kinds = find_kinds(front.entries, len(front.counts), size_is_weight=rules.c45)
    step = max(1, 2 * BLOCK // len(front.entries.rows))
    blocks = [slice(start, start + step) for start in range(0, n_tried, step)]
    scores = join([_score(front, tried[b], None if u is None else u[b], kinds, table, rules) for b in blocks])

    typical = typical_features(table.n_categories, len(table.ranks), rules).take(tried)
    valid, gain, information = (field.reshape(tried.shape) for field in scores[:3])
    merit = rules.criterion.merit(Splits(valid, gain, information, typical)) * valid
    winner, found = first_best_of_each(merit.T.ravel(), np.full(n_nodes, n_tried), rules.tolerance)
    winner = winner % n_tried * n_nodes + np.arange(n_nodes)

    feature, low = tried.take(winner), scores.low[winner]
    if scores.threshold is None:
        threshold = threshold_between(
            table.value(feature, low), table.value(feature, scores.high[winner]), 0.5
        )
    else:
        threshold = scores.threshold[winner]
    return Tests(np.where(found, feature, -1), low, threshold)


def first_best_of_each(
    values: np.ndarray, lengths: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """`first_best` in every segment: (n_segments,) positions in `values`, and whether there was a winner."""
    starts = starts_of(lengths)
    top = np.maximum.reduceat(values, starts)
    near = (values >= (top - 2 * tolerance).repeat(lengths)).nonzero()[0]
    winner, found = near[near.searchsorted(starts)], top > tolerance
    # The first value near the top wins, unless a chain of near-ties makes the whole scan matter.
    first = values[winner]
    for segment in (found & ((top - first > tolerance / 2) | (first <= tolerance))).nonzero()[0]:
        start = starts[segment]
        winner[segment] = start + first_best(values[start : start + lengths[segment]].tolist(), tolerance)
    return winner, found


def _score(
    front: Frontier, tried: np.ndarray, u: np.ndarray | None, kinds: Kinds, table: Ranked, rules: Rules
) -> Scores:
    order = sort_entries(front, tried, table, kinds)
    running_size = None
    if rules.c45 or front.entries.sizes is not None:
        running_size = np.zeros(len(order.kinds) + 1)
        kinds.sizes.take(order.kinds, mode="wrap").cumsum(out=running_size[1:])
    changes = cuts.value_changes(order)
    window = cuts.find_window(order, running_size, rules)
    chosen, thresholds = changes, None
    if running_size is not None or rules.min_leaf > 1:
        chosen = chosen & cuts.inside(window, len(changes))
    if rules.min_gap:
        chosen = chosen & cuts.wide_enough(order, table, rules.min_gap)
    if u is not None:
        thresholds, cut_there = cuts.random_thresholds(order, table, u.ravel())
        chosen = chosen & cut_there
    elif rules.criterion.concave and not rules.c45:  # C4.5 counts its cuts, so it needs them all
        chosen = chosen & cuts.class_changes(order, kinds, changes, window)
    nominal = table.n_categories.take(order.features) > 0
    if any_nominal := nominal.any():
        chosen = chosen & ~nominal.repeat(order.lengths) | changes & nominal.repeat(order.lengths)

    counted = tally(order, chosen, kinds, front.counts)
    nodes = _Nodes.of(front.counts, len(tried), rules.criterion)
    scores = _score_cuts(order, counted, nodes, rules)._replace(threshold=thresholds)
    if any_nominal:
        _score_branches(scores, nominal.nonzero()[0], order, counted, running_size, nodes, rules)
    return scores


class _Nodes(NamedTuple):
    """What each candidate needs to know of its node."""

    weight: np.ndarray  # (n_candidates,)
    mass: np.ndarray  # (n_candidates,) the weight, after the criterion's class factors
    factors: np.ndarray | None  # (n_classes, n_candidates)

    @staticmethod
    def of(counts: np.ndarray, n_tried: int, criterion: Criterion) -> "_Nodes":
        weight = np.tile(counts.sum(axis=0), n_tried)
        if criterion.class_weights is None:
            return _Nodes(weight, weight, None)
        factors = criterion.class_weights(counts)
        return _Nodes(weight, np.tile((factors * counts).sum(axis=0), n_tried), np.tile(factors, n_tried))


def _score_cuts(order: Sorted, counted: Tally, nodes: _Nodes, rules: Rules) -> Scores:
    """Score every candidate as if it were numeric."""
    left, right, n_marks = counted.left, counted.right, counted.n_marks
    if nodes.factors is not None:
        factors = nodes.factors.repeat(n_marks, axis=1)
        left, right = left * factors, right * factors
    both_sides = rules.criterion.impurity(left) + rules.criterion.impurity(right)
    gains = split_gain(both_sides[counted.last].repeat(n_marks), both_sides, nodes.mass.repeat(n_marks))
    best, valid = first_best_of_each(gains, n_marks, rules.tolerance)
    gain = gains[best]
    if rules.mdl:
        gain = mdl_correction(gain, np.maximum(n_marks - 1, 1), nodes.weight)
        valid &= gain >= EPSILON
    on_left, on_right = (
        counted.left.take(best, axis=1).sum(axis=0),
        counted.right.take(best, axis=1).sum(axis=0),
    )
    phi = x_log_x_up_to(nodes.weight)
    information = split_information(nodes.weight, on_left + on_right, phi(on_left) + phi(on_right))
    cut = counted.marks[best]
    low, high = order.ranks[cut].astype(np.intp), order.ranks.take(cut + 1, mode="clip").astype(np.intp)
    return Scores(valid, gain * valid, information, low, high, None)


def _score_branches(
    scores: Scores,
    nominal: np.ndarray,
    order: Sorted,
    counted: Tally,
    running_size: np.ndarray | None,
    nodes: _Nodes,
    rules: Rules,
) -> None:
    """Overwrite the scores of the `nominal` candidates. Each stretch between two marks is a branch."""
    n_branches, last = counted.n_marks[nominal], counted.last[nominal]
    firsts = starts_of(n_branches)
    marks = ranges(last + 1 - n_branches, n_branches)
    earlier = counted.left.take(marks - 1, axis=1)
    earlier[:, firsts] = 0
    branches, known = counted.left.take(marks, axis=1) - earlier, counted.left.take(last, axis=1)

    ends = np.minimum(counted.marks[marks] + 1, (order.starts + order.n_known)[nominal].repeat(n_branches))
    starts = counted.marks[marks - 1] + 1
    starts[firsts] = order.starts[nominal]
    sizes = ends - starts if running_size is None else running_size[ends] - running_size[starts]
    valid = np.add.reduceat(sizes >= rules.min_leaf - EPSILON, firsts, dtype=np.intp) >= 2

    weight, known_weight = nodes.weight[nominal], known.sum(axis=0)
    phi_b = np.add.reduceat(x_log_x_up_to(weight)(branches.sum(axis=0)), firsts)
    scores.split_information[nominal] = split_information(weight, known_weight, phi_b)
    if nodes.factors is not None:
        factors = nodes.factors.take(nominal, axis=1)
        branches, known = branches * factors.repeat(n_branches, axis=1), known * factors
    impurity = rules.criterion.impurity
    gain = split_gain(impurity(known), np.add.reduceat(impurity(branches), firsts), nodes.mass[nominal])
    gain *= valid & (gain * known_weight >= rules.tolerance)
    scores.gain[nominal] = gain
    scores.valid[nominal] = valid if rules.c45 else gain > rules.tolerance
