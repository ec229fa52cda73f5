"""Decide after which items a lineup may be cut, and which of those cuts are worth scoring."""

import numpy as np

from scratchforest.core.segments import ranges
from scratchforest.tree.lineup import Lineup
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import EPSILON, Rules, least_side, threshold_between


def choose_cuts(
    line: Lineup, u: np.ndarray | None, table: Ranked, rules: Rules
) -> tuple[np.ndarray, np.ndarray | None]:
    """(n_items,) True where a cut is to be scored; and, given (n_candidates,) `u`, the random thresholds."""
    chosen, worth, thresholds = line.changes, line.mixed, None
    if line.running_size is not None or rules.sizes_matter:
        inside = _leaves_enough(line, rules)
        chosen, worth = chosen & inside, worth.copy()
        worth[1:] |= ~inside[:-1]
        worth[:-1] |= ~inside[1:]
    if rules.min_gap:
        values = _values(line, table)
        chosen = chosen & np.append(values[:-1] + rules.min_gap < values[1:], False)
    if u is not None:
        thresholds, at_threshold = _random_thresholds(line, table, u)
        chosen = chosen & at_threshold
    elif rules.criterion.concave and not rules.c45:  # C4.5 counts its cuts, so it needs them all
        # Moving a cut through rows of one class changes the gain convexly, so the best cut is never inside
        # such a run: it is at one end of the run, or is the first or last that leaves enough.
        chosen = chosen & worth
    return chosen, thresholds


def _leaves_enough(line: Lineup, rules: Rules) -> np.ndarray:
    """(n_items,) whether a cut after each item leaves enough on both sides."""
    least = np.full(len(line.starts), rules.min_leaf)
    if rules.c45:
        known = line.size_between(line.starts, line.ends) / line.size_unit
        least = least_side(known, rules.n_classes, rules.min_leaf)
    margin = np.ceil((least - EPSILON) * line.size_unit).astype(np.int64)
    if (running_size := line.running_size) is None:  # each item counts as 1, so strike out a few at each end
        inside = np.ones(len(line.ranks), dtype=bool)
        inside[ranges(line.starts, margin - 1)] = inside[ranges(line.ends - margin, margin)] = False
        return inside
    before, after = running_size.take(line.starts), running_size.take(line.ends)
    lowest, highest = before + margin, after - margin
    if rules.c45 and not line.is_binned:  # C4.5 also wants as many entries, however heavy they are
        highest[2 * least - (line.ends - line.starts) > EPSILON] = -1
    return (line.each_item(lowest) <= running_size[1:]) & (running_size[1:] <= line.each_item(highest))


def _values(line: Lineup, table: Ranked) -> np.ndarray:
    """(n_items,) the values themselves. Those of gaps and of categories have no meaning."""
    places = line.each_item(table.offsets.take(line.features) - 1)
    np.add(places, line.ranks, out=places, casting="unsafe", dtype=np.intp)
    return table.distinct.take(places, mode="wrap")


def _random_thresholds(line: Lineup, table: Ranked, u: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n_candidates,) thresholds a share `u` along each candidate's range, and (n_items,) where they cut."""
    values = _values(line, table)
    with np.errstate(invalid="ignore"):  # a candidate with no known value has no range, and no cut either
        thresholds = threshold_between(values.take(line.starts, mode="clip"), values[line.ends - 1], u)
    below = values <= line.each_item(thresholds)
    below[:-1] &= ~below[1:]
    return thresholds, below
