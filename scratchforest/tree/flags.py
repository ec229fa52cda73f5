"""Score *flags*: columns of two values and no gaps, such as one-hot ones.

A flag has one cut, so nothing need be put in order. The right branch is the sum of the entries that have the
higher value, and the left branch is the rest.
"""

import numpy as np

from scratchforest.core.segments import starts_of
from scratchforest.tree.criteria import split_gain
from scratchforest.tree.frontier import Frontier
from scratchforest.tree.gauge import Gauge, Scores
from scratchforest.tree.lineup import line_up
from scratchforest.tree.packing import Packing
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import EPSILON, Rules
from scratchforest.tree.scoring import Scorer

FLAG_CELLS = 2**14  # entries times features; with fewer, a second round of calls costs more than it saves
LEAST_SHARE = 0.75  # of flags among the candidates; the others cost about half as much again beside them
MOST_WORDS = 4  # of packed classes; a flag's sums cost a pass for each word, and a histogram does not
LOW, HIGH = 1, 2  # a flag's ranks


def flags_pay(front: Frontier, tried: np.ndarray, table: Ranked, packing: Packing, rules: Rules) -> bool:
    """Whether enough of the (n_tried, n_nodes) features are flags for `score_mostly_flags` to be quicker."""
    if rules.c45 or packing.n_words > MOST_WORDS or not table.is_flag.any():
        return False
    least_share = LEAST_SHARE if len(front.entries.rows) * len(tried) > FLAG_CELLS else 1
    return bool(np.count_nonzero(table.is_flag.take(tried)) >= least_share * tried.size)


def score_mostly_flags(
    front: Frontier, tried: np.ndarray, table: Ranked, packing: Packing, rules: Rules
) -> Scores:
    """Score every candidate as a flag. Any that is not is then lined up after all, in a copy of its node."""
    scores = _score_as_flags(front, tried, table, packing, rules)
    if (others := np.flatnonzero(~table.is_flag.take(tried))).size:
        copies = front.take(others % len(front.ids))
        line = line_up(copies, tried.take(others)[None], table, packing, rules)
        scores.put(others, Scorer(line, packing, copies.counts, rules).score(None, table))
    return scores


def _score_as_flags(
    front: Frontier, tried: np.ndarray, table: Ranked, packing: Packing, rules: Rules
) -> Scores:
    live, whole, right = _count_right(front, tried, table, packing, rules.min_leaf)
    nodes, owner = np.arange(len(front.ids)), live % len(front.ids)
    gauge, left = Gauge(nodes, front.counts, packing, rules), whole.take(owner, axis=1) - right
    both_sides = gauge.impurity(left, owner) + gauge.impurity(right, owner)
    gain = split_gain(gauge.impurity(whole, nodes).take(owner), both_sides, gauge.mass.take(owner))
    valid = gain > rules.tolerance
    if table.n_categories.any():  # as for any nominal feature, the gain of the whole node must count too
        is_numeric = table.n_categories.take(tried.take(live)) == 0
        valid &= is_numeric | (gain * gauge.weight.take(owner) >= rules.tolerance)

    scores = Scores.blank(tried.size, table.ranks.dtype)
    scores.valid[live], scores.gain[live] = valid, gain * valid
    scores.split_information[live] = gauge.information_of_cut(left, right, owner)
    scores.low[:], scores.high[:] = LOW, HIGH
    return scores


def _count_right(
    front: Frontier, tried: np.ndarray, table: Ranked, packing: Packing, min_leaf: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(n_live,) the candidates that leave enough on both sides, and two tables of packed class weights.

    They are (n_words, n_nodes) those of each node, and (n_words, n_live) those of each right branch.
    """
    (rows, labels, weights, sizes), starts = front.entries, starts_of(front.lengths)
    is_high = table.at(rows, tried, front.lengths) == HIGH
    words = packing.spread(labels, packing.in_lane(labels, weights))
    whole = np.add.reduceat(words, starts, axis=1, dtype=packing.word)
    right = np.add.reduceat(words[:, None] * is_high, starts, axis=2, dtype=packing.word)
    if sizes is None and min_leaf == 1:
        has_cut = right.any(axis=0) & (right != whole[:, None]).any(axis=0)
    else:
        sizes = np.ones(len(rows), dtype=np.int32) if sizes is None else sizes
        on_right = np.add.reduceat(sizes * is_high, starts, axis=1, dtype=sizes.dtype)
        has_cut = np.minimum(on_right, np.add.reduceat(sizes, starts) - on_right) >= min_leaf - EPSILON
    live = np.flatnonzero(has_cut)
    return live, whole, right.reshape(len(words), -1).take(live, axis=1)
