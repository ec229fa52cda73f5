"""Find each node's test: line up its tried features, score them, and pick the winner."""

import math
from typing import NamedTuple

import numpy as np

from scratchforest.core.criterion import Splits
from scratchforest.core.segments import blocks
from scratchforest.tree.flags import flags_pay, score_mostly_flags
from scratchforest.tree.frontier import Frontier, join
from scratchforest.tree.gauge import Scores
from scratchforest.tree.lineup import line_up
from scratchforest.tree.packing import Packing, too_light
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import Rules, first_best_of_each, threshold_between, typical_features
from scratchforest.tree.scoring import Scorer

BLOCK = 2**19  # entries times features lined up at once: few enough that the working arrays stay in cache
FEW_CLASSES = 4  # with more, it pays to leave out those that a node does not hold


class Tests(NamedTuple):
    """What nodes ask of a row. Fields are (n_nodes,)."""

    feature: np.ndarray  # -1 where no split was found
    rank: np.ndarray  # numeric: the highest rank at the node that goes left
    threshold: np.ndarray  # numeric: the highest value that goes left

    def put(self, nodes: np.ndarray, tests: "Tests") -> None:
        """Replace the tests of some nodes."""
        self.feature[nodes], self.rank[nodes], self.threshold[nodes] = tests


def search(
    front: Frontier,
    tried: np.ndarray,
    u: np.ndarray | None,
    table: Ranked,
    rules: Rules,
    any_will_do: bool = False,
) -> Tests:
    """The best test of each node among its (n_tried, n_nodes) features, or with `any_will_do` the first.

    `u`, of the same shape, places random thresholds.
    """
    if rules.criterion.symmetric and len(front.counts) > FEW_CLASSES:
        front = front.with_present_classes()
    tests = _winners(_score(front, tried, u, table, rules), tried, table, rules, any_will_do)
    if (light := too_light(front.counts)).size:  # searched again, without the heavy nodes
        drawn = None if u is None else u[:, light]
        tests.put(light, search(front.take(light), tried[:, light], drawn, table, rules, any_will_do))
    return tests


def _winners(scores: Scores, tried: np.ndarray, table: Ranked, rules: Rules, any_will_do: bool) -> Tests:
    """The test of each node's best candidate."""
    n_tried, n_nodes = tried.shape
    valid, gain, information = (field.reshape(tried.shape) for field in scores[:3])
    if any_will_do:
        valid = valid & (valid.cumsum(axis=0) == 1)
    typical = typical_features(table.n_categories, len(table.by_row), rules).take(tried)
    merit = rules.criterion.merit(Splits(valid, gain * valid, information, typical))
    merit = np.where(valid & (merit > 0), merit, 0)  # which also clears any NaN from a user's 0 / 0
    winner, found = first_best_of_each(merit.T.ravel(), np.full(n_nodes, n_tried), rules.tolerance)
    winner = winner % n_tried * n_nodes + np.arange(n_nodes)

    feature = tried.take(winner)
    low = scores.low[winner]
    if scores.threshold is None:
        threshold = threshold_between(
            table.value(feature, low), table.value(feature, scores.high[winner]), 0.5
        )
    else:
        threshold = scores.threshold[winner]
    return Tests(np.where(found, feature, -1), low, threshold)


def _score(front: Frontier, tried: np.ndarray, u: np.ndarray | None, table: Ranked, rules: Rules) -> Scores:
    """Score every candidate. Very large nodes take their features a few at a time."""
    packing, parts = Packing.fitting(front.counts), []
    cost_of_one = len(front.entries.rows) * math.ceil(packing.n_words / 2)
    for some in blocks(len(tried), 2 * BLOCK // cost_of_one):
        if u is None and flags_pay(front, tried[some], table, packing, rules):
            parts.append(score_mostly_flags(front, tried[some], table, packing, rules))
        else:
            line = line_up(front, tried[some], table, packing, rules)
            drawn = None if u is None else u[some].ravel()
            parts.append(Scorer(line, packing, front.counts, rules).score(drawn, table))
    return join(parts)
