"""Send the entries of many nodes down their branches, and keep those whose new node is still open."""

from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.segments import ranges, starts_of
from scratchforest.tree.frontier import Entries, Frontier, join
from scratchforest.tree.packing import Packing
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
    features = np.maximum(tests.feature, 0)
    ranks = table.at(front.entries.rows, features, front.lengths)
    n_categories = table.n_categories[features]
    goes_right = ranks > tests.rank.repeat(front.lengths)
    if front.counts.dtype.kind == "i" and not n_categories.any():
        return _in_two(front, tests.feature >= 0, goes_right, rules, depth, first_id)
    branches = goes_right + np.uint8(1)
    if n_categories.any():
        branches = np.where((n_categories > 0).repeat(front.lengths), ranks, branches)
    if table.has_gaps:
        branches *= ranks != 0
    slots = _find_slots(front.lengths, np.maximum(n_categories, 2), branches)
    return _in_many(front, tests.feature >= 0, slots, table.has_gaps, rules, depth, first_id)


def _in_two(
    front: Frontier, has_test: np.ndarray, goes_right: np.ndarray, rules: Rules, depth: int, first_id: int
) -> tuple[Children, Frontier]:
    """Whole rows and numeric tests: the usual case, which needs no sort. All the left children come first."""
    entries = front.entries
    starts = starts_of(front.lengths)
    packing = Packing.fitting(front.counts)
    words = packing.spread(entries.labels, packing.in_lane(entries.labels, entries.weights * goes_right))
    right = packing.unpack(np.add.reduceat(words, starts, axis=1, dtype=packing.word))
    n_right = np.add.reduceat(goes_right.astype(np.int32), starts, dtype=np.int32)
    counts = np.concatenate([front.counts - right, right], axis=1)
    lengths = np.concatenate([front.lengths - n_right, n_right])
    sizes = counts.sum(axis=0) if rules.c45 else lengths
    is_open = rules.may_split(counts, sizes, depth + 1).reshape(2, -1) & has_test
    stays = is_open.repeat(front.lengths, axis=1)
    order = np.concatenate([(stays[0] & ~goes_right).nonzero()[0], (stays[1] & goes_right).nonzero()[0]])

    branch, parent = is_open.nonzero()
    opened = is_open.ravel().nonzero()[0]
    ids = first_id + 2 * (has_test.cumsum() - 1)[parent] + branch
    frontier = Frontier(
        ids, front.trees[parent], counts.take(opened, axis=1), lengths[opened], entries.take(order)
    )
    parent = has_test.nonzero()[0].repeat(2)
    branch = np.arange(len(parent)) & 1
    return Children(parent, branch, counts.take(branch * len(has_test) + parent, axis=1)), frontier


class _Slots(NamedTuple):
    """A slot is a branch of a node. Each has one more, branch -1, for the entries that lack its feature."""

    parent: np.ndarray  # (n_slots,)
    branch: np.ndarray  # (n_slots,)
    of_entry: np.ndarray  # (n_entries,)


def _find_slots(lengths: np.ndarray, n_branches: np.ndarray, branches: np.ndarray) -> _Slots:
    """`branches` is (n_entries,) counted from 1, with 0 for a gap."""
    firsts = starts_of(n_branches + 1)
    n_slots = n_branches.sum() + len(lengths)
    slots = firsts.repeat(lengths)
    slots += branches
    if n_slots <= 4 * len(slots):
        used = np.arange(n_slots)
        parent = np.arange(len(lengths)).repeat(n_branches + 1)
    else:  # small nodes split by a column of many categories, most of which they do not hold
        used, which = np.unique(np.append(slots, firsts), return_inverse=True)
        parent = firsts.searchsorted(used, side="right") - 1
        slots = which[: len(slots)]
    return _Slots(parent, used - firsts[parent] - 1, slots)


def _in_many(
    front: Frontier,
    has_test: np.ndarray,
    found: _Slots,
    has_gaps: bool,
    rules: Rules,
    depth: int,
    first_id: int,
) -> tuple[Children, Frontier]:
    """Any number of branches, and fractions of rows."""
    entries = front.entries
    n_classes = len(front.counts)
    parent, branch, slots = found
    totals = np.bincount(slots * n_classes + entries.labels, entries.weights, len(parent) * n_classes)
    counts = totals.reshape(-1, n_classes).T.astype(front.counts.dtype, order="C")
    sizes = np.bincount(slots, entries.sizes, len(parent))
    is_child = (branch >= 0) & (sizes > 0) & has_test[parent]
    if has_gaps:
        gap_slot = (branch < 0).nonzero()[0][parent]
        fractions = _fractions(parent, counts.sum(axis=0) * is_child)
        counts += counts.take(gap_slot, axis=1) * fractions
        sizes += sizes[gap_slot] * fractions
    is_open = is_child & rules.may_split(counts, sizes, depth + 1)
    if has_gaps:
        entries, slots = _share_out(entries, slots, parent, branch < 0, fractions * is_open)

    opened, born = is_open.nonzero()[0], is_child.nonzero()[0]
    order, lengths = _group(slots, opened, len(parent))
    ids = first_id - 1 + is_child.cumsum()[opened]
    trees = front.trees[parent[opened]]
    frontier = Frontier(ids, trees, counts.take(opened, axis=1), lengths, entries.take(order))
    return Children(parent[born], branch[born], counts.take(born, axis=1)), frontier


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
    word: Any = np.uint32 if position_bits + len(opened).bit_length() <= 32 else np.uint64
    bounds = np.arange(len(opened) + 1, dtype=word) << position_bits
    places = np.full(n_slots, bounds[-1])  # entries of closed slots sort to the end, and are cut off
    places[opened] = bounds[:-1]
    keys = places.take(slots, mode="wrap")
    keys |= np.arange(len(slots), dtype=word)
    keys.sort()
    ends = keys.searchsorted(bounds)
    return (keys[: ends[-1]] & ((1 << position_bits) - 1)).astype(np.intp), ends[1:] - ends[:-1]
