"""Send the entries of many nodes down their branches, and keep those whose new node is still open."""

from typing import NamedTuple

import numpy as np

from scratchforest.core.segments import ranges, starts_of
from scratchforest.tree.frontier import Entries, Frontier, join
from scratchforest.tree.ranks import Ranked
from scratchforest.tree.rules import EPSILON, Rules, branch_fraction
from scratchforest.tree.search import Tests


class Children(NamedTuple):
    """New nodes, in order of parent and branch. A branch that no row takes has none."""

    parent: np.ndarray  # (n_children,) positions in the frontier
    branch: np.ndarray  # (n_children,) 0 for left and 1 for right, or a category's position
    counts: np.ndarray  # (n_classes, n_children)


def partition(
    front: Frontier, tests: Tests, table: Ranked, rules: Rules, depth: int, first_id: int
) -> tuple[Children, Frontier]:
    """The children of the nodes that have a test, and the open ones among them, numbered from `first_id`."""
    entries, n_classes = front.entries, len(front.counts)
    parent, branch, slots = _find_slots(front, tests, table)
    counts = np.bincount(slots * n_classes + entries.labels, entries.weights, len(parent) * n_classes)
    counts = counts.reshape(-1, n_classes).T.astype(front.counts.dtype, order="C")
    sizes = np.bincount(slots, entries.sizes, len(parent))
    is_child = (branch >= 0) & (sizes > 0) & (tests.feature >= 0)[parent]
    if table.has_gaps:
        gap_slots = (branch < 0).nonzero()[0]
        fractions = _fractions(parent, counts.sum(axis=0) * is_child)
        counts += counts.take(gap_slots[parent], axis=1) * fractions
        sizes += sizes[gap_slots][parent] * fractions
    is_open = is_child & rules.may_split(counts, sizes, depth + 1)
    if table.has_gaps:
        entries, slots = _share_out(entries, slots, parent, branch < 0, fractions * is_open)

    opened = is_open.nonzero()[0]
    order, lengths = _group(slots, opened, len(parent))
    ids = first_id - 1 + is_child.cumsum()[opened]
    frontier = Frontier(
        ids, front.trees[parent[opened]], counts.take(opened, axis=1), lengths, entries.take(order)
    )
    born = is_child.nonzero()[0]
    return Children(parent[born], branch[born], counts.take(born, axis=1)), frontier


def _find_slots(front: Frontier, tests: Tests, table: Ranked) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A slot is a branch of a node. Returns each slot's node and branch, and (n_entries,) each entry's slot.

    If the table has gaps, each node has one more slot, with branch -1, for the entries that lack its feature.
    """
    features, lengths = np.maximum(tests.feature, 0), front.lengths
    ranks = table.ranks.take(
        features.repeat(lengths) + front.entries.rows * table.ranks.shape[1], mode="wrap"
    )
    branches = ranks > tests.rank.astype(ranks.dtype).repeat(lengths)
    n_categories = table.n_categories[features]
    if n_categories.any():
        branches = np.where((n_categories > 0).repeat(lengths), ranks, branches)
    if table.has_gaps:
        branches = (branches + np.intp(1)) * (ranks != table.missing)
    n_slots = np.maximum(n_categories, 2) + table.has_gaps
    firsts = starts_of(n_slots)
    slots = firsts.repeat(lengths)
    slots += branches
    if n_slots.sum() <= 4 * len(slots):
        used, parent = np.arange(n_slots.sum()), np.arange(len(lengths)).repeat(n_slots)
    else:  # small nodes split by a column of many categories, most of which they do not hold
        used = np.union1d(slots, firsts)
        parent, slots = firsts.searchsorted(used, side="right") - 1, used.searchsorted(slots)
    return parent, used - firsts[parent] - table.has_gaps, slots


def _fractions(parent: np.ndarray, known: np.ndarray) -> np.ndarray:
    """(n_slots,) the part of a row with a missing value that each slot gets."""
    node_known = np.bincount(parent, known)[parent]
    fractions = branch_fraction(known, np.where(node_known > 0, node_known, 1))
    return fractions * (fractions > EPSILON)


def _share_out(
    entries: Entries, slots: np.ndarray, parent: np.ndarray, is_gap: np.ndarray, fractions: np.ndarray
) -> tuple[Entries, np.ndarray]:
    """Add a fraction of each entry in a gap slot to every sibling slot that has a fraction."""
    lacking, targets = is_gap.take(slots).nonzero()[0], fractions.nonzero()[0]
    n_targets = np.bincount(parent[targets], minlength=parent[-1] + 1)
    nodes = parent[slots[lacking]]
    new_slots = targets[ranges(starts_of(n_targets)[nodes], n_targets[nodes])]
    pieces = entries.take(lacking.repeat(n_targets[nodes])).scaled(fractions[new_slots])
    return join([entries, pieces]), np.concatenate([slots, new_slots])


def _group(slots: np.ndarray, opened: np.ndarray, n_slots: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the entries in the `opened` slots, slot by slot, and how many each slot has."""
    position_bits = len(slots).bit_length()
    word = np.uint32 if position_bits + len(opened).bit_length() <= 32 else np.uint64
    bounds = np.arange(len(opened) + 1, dtype=word) << position_bits
    places = np.full(n_slots, bounds[-1])  # entries of closed slots sort to the end, and are cut off
    places[opened] = bounds[:-1]
    keys = places.take(slots, mode="wrap")
    keys |= np.arange(len(slots), dtype=word)
    keys.sort()
    ends = keys.searchsorted(bounds)
    return (keys[: ends[-1]] & ((1 << position_bits) - 1)).astype(np.intp), ends[1:] - ends[:-1]
