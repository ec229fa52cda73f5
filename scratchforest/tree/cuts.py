"""Decide after which items a lineup may be cut, and which of those cuts are worth scoring."""

import numpy as np

from scratchforest.tree.lineup import Lineup
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import EPSILON, Rules, least_side, threshold_between


def choose_cuts(
    line: Lineup, u: np.ndarray | None, table: Ranked, rules: Rules
) -> tuple[np.ndarray, np.ndarray | None]:
    """(n_items,) True where a cut is to be scored; and, given (n_candidates,) `u`, the random thresholds."""
    chosen, worth, thresholds = line.changes, line.mixed, None
    if line.running_size is not None or rules.min_leaf > 1:
        first, last = _window(line, rules)
        chosen, worth = chosen & _between(first, last, len(chosen)), worth.copy()
        worth.put([first, last], True, mode="clip")
    if rules.min_gap:
        values = _values(line, table)
        chosen = chosen & np.append(values[:-1] + rules.min_gap < values[1:], False)
    if u is not None:
        thresholds, at_threshold = _random_thresholds(line, table, u)
        chosen = chosen & at_threshold
    elif rules.criterion.concave and not rules.c45:  # C4.5 counts its cuts, so it needs them all
        # Moving a cut through rows of one class changes the gain convexly, so the best cut is never inside
        # such a run: it is at one end of the run, or of the window.
        chosen = chosen & worth
    return chosen, thresholds


def _window(line: Lineup, rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """(n_candidates,) the first and last item after which a cut leaves enough on both sides."""
    if line.running_size is None:
        return line.starts + (rules.min_leaf - 1), line.ends - (rules.min_leaf + 1)
    before, after = line.running_size[line.starts], line.running_size[line.ends]
    least = np.array(rules.min_leaf)
    if rules.c45:
        least = least_side((after - before) / line.size_unit, rules.n_classes, rules.min_leaf)
    margin = ((least - EPSILON) * line.size_unit).astype(np.int64)
    first = line.running_size.searchsorted(before + margin) - 1
    last = line.running_size.searchsorted(after - margin, side="right") - 2
    if rules.c45:
        last[2 * least - (line.ends - line.starts) > EPSILON] = -1
    return first, last


def _between(first: np.ndarray, last: np.ndarray, n_items: int) -> np.ndarray:
    """(n_items,) True from each `first` to its `last`."""
    is_open = first <= last
    edges = np.empty(2 * np.count_nonzero(is_open) + 2, dtype=np.intp)
    edges[0], edges[-1] = 0, n_items
    edges[1:-1:2], edges[2:-1:2] = first[is_open], last[is_open] + 1
    return (np.arange(len(edges) - 1) & 1).astype(bool).repeat(edges[1:] - edges[:-1])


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
