"""Score *flags*: columns of two values and no gaps, such as one-hot ones.

A flag has one cut, so nothing need be put in order. The right branch is the sum of the entries that have the
higher value, and the left branch is the rest.
"""

import numpy as np

from scratchforest.core.segments import starts_of
from scratchforest.tree.criteria import split_gain
from scratchforest.tree.frontier import Frontier
from scratchforest.tree.gauge import Gauge, Scores
from scratchforest.tree.packing import Packing
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import EPSILON, Rules


def score_flags(front: Frontier, tried: np.ndarray, table: Ranked, packing: Packing, rules: Rules) -> Scores:
    """Score each node's (n_tried, n_nodes) features. The score of one that is no flag has no meaning."""
    rows, labels, weights, sizes = front.entries
    starts = starts_of(front.lengths)
    is_high = table.at(rows, tried, front.lengths) == 2
    words = packing.spread(labels, packing.in_lane(labels, weights))
    whole = np.add.reduceat(words, starts, axis=1, dtype=packing.word)
    right = np.add.reduceat(words[:, None] * is_high, starts, axis=2, dtype=packing.word)
    if sizes is None and rules.min_leaf == 1:
        has_cut = right.any(axis=0) & (right != whole[:, None]).any(axis=0)
    else:
        sizes = np.ones(len(rows), dtype=np.int32) if sizes is None else sizes
        on_right = np.add.reduceat(sizes * is_high, starts, axis=1, dtype=sizes.dtype)
        has_cut = np.minimum(on_right, np.add.reduceat(sizes, starts) - on_right) >= rules.min_leaf - EPSILON

    live, nodes = np.flatnonzero(has_cut), np.arange(len(starts))
    gauge, owner = Gauge(nodes, front.counts, packing, rules), live % len(nodes)
    right = right.reshape(len(words), -1).take(live, axis=1)
    left = whole.take(owner, axis=1) - right
    both_sides = gauge.impurity(left, owner) + gauge.impurity(right, owner)
    gain = split_gain(gauge.impurity(whole, nodes).take(owner), both_sides, gauge.mass.take(owner))

    scores = Scores.blank(tried.size, table.ranks.dtype)
    valid = gain > rules.tolerance
    if table.n_categories.any():  # as for any nominal feature, the whole node must gain too
        valid &= (table.n_categories.take(tried.take(live)) == 0) | (
            gain * gauge.weight[owner] >= rules.tolerance
        )
    scores.valid[live], scores.gain[live] = valid, gain * valid
    scores.split_information[live] = gauge.information_of_cut(left, right, owner)
    scores.low[:], scores.high[:] = 1, 2
    return scores
