"""Decide where the sorted entries may be cut, and which of those cuts are worth scoring."""

from typing import NamedTuple

import numpy as np

from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import EPSILON, Rules, least_side, threshold_between
from scratchforest.tree.sorting import Kinds, Sorted


class Window(NamedTuple):
    """The first and last position, for each candidate, after which a cut leaves enough on both sides."""

    first: np.ndarray
    last: np.ndarray


def value_changes(order: Sorted) -> np.ndarray:
    """(n_sorted,) True where the next entry is of the same candidate and has another, known, value."""
    changes = np.empty(len(order.ranks), dtype=bool)
    np.not_equal(order.ranks[:-1], order.ranks[1:], out=changes[:-1])
    changes[order.starts + order.lengths - 1] = False
    changes[order.starts + order.n_known - 1] = False
    return changes


def find_window(order: Sorted, running_size: np.ndarray | None, rules: Rules) -> Window:
    """`running_size` is (n_sorted + 1,) the size of all earlier entries, or None if each has size 1."""
    starts, ends = order.starts, order.starts + order.n_known
    if running_size is None:
        return Window(starts + (rules.min_leaf - 1), ends - (rules.min_leaf + 1))
    before, after = running_size[starts], running_size[ends]
    least = least_side(after - before, rules.n_classes, rules.min_leaf) if rules.c45 else rules.min_leaf
    first = running_size.searchsorted(before + (least - EPSILON)) - 1
    last = running_size.searchsorted(after - (least - EPSILON), side="right") - 2
    if rules.c45:
        last[2 * least - order.n_known > EPSILON] = -1
    return Window(first, last)


def inside(window: Window, n_sorted: int) -> np.ndarray:
    """(n_sorted,) True at the positions in a window."""
    is_open = window.first <= window.last
    edges = np.empty(2 * np.count_nonzero(is_open) + 2, dtype=np.intp)
    edges[0], edges[-1] = 0, n_sorted
    edges[1:-1:2], edges[2:-1:2] = window.first[is_open], window.last[is_open] + 1
    return (np.arange(len(edges) - 1) & 1).astype(bool).repeat(edges[1:] - edges[:-1])


def sorted_values(order: Sorted, table: Ranked) -> np.ndarray:
    """(n_sorted,) the values themselves. Those of missing entries have no meaning."""
    places = table.offsets.take(order.features).repeat(order.lengths)
    np.add(places, order.ranks, out=places, casting="unsafe", dtype=np.intp)
    return table.distinct.take(places, mode="clip")


def wide_enough(order: Sorted, table: Ranked, min_gap: float) -> np.ndarray:
    """(n_sorted,) True where the next value is more than `min_gap` above this one."""
    values = sorted_values(order, table)
    return np.append(values[:-1] + min_gap < values[1:], False)


def random_thresholds(order: Sorted, table: Ranked, u: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n_candidates,) thresholds a share `u` along each candidate's range, and (n_sorted,) where they cut."""
    values = sorted_values(order, table)
    with np.errstate(invalid="ignore"):  # a candidate with no known value has no range, and no cut either
        thresholds = threshold_between(values[order.starts], values[order.starts + order.n_known - 1], u)
    below = values <= thresholds.repeat(order.lengths)
    below[:-1] &= ~below[1:]
    return thresholds, below


def class_changes(order: Sorted, kinds: Kinds, changes: np.ndarray, window: Window) -> np.ndarray:
    """(n_sorted,) False where a concave impurity cannot be lowest: inside a run of rows of one class.

    Moving a cut along such a run changes the gain convexly, so one end of the run, or of the window,
    is at least as good. Tied values may hide another class, so the cuts beside them are kept.
    """
    labels = kinds.labels.take(order.kinds, mode="wrap")
    worth = np.ones(len(labels), dtype=bool)
    np.not_equal(labels[:-1], labels[1:], out=worth[:-1])
    tied = ~changes
    worth[1:] |= tied[:-1]
    worth[:-1] |= tied[1:]
    worth.put(window.first, True, mode="clip")
    worth.put(window.last, True, mode="clip")
    return worth
