"""Count the classes on each side of many cuts, with one running sum over all the candidates."""

from typing import NamedTuple

import numpy as np

from scratchforest.tree.sorting import Kinds, Sorted


class Tally(NamedTuple):
    """Class weights at *marks*: the positions after which a candidate is cut, and its last position."""

    marks: np.ndarray  # (n_marks,) positions in the sorted entries
    n_marks: np.ndarray  # (n_candidates,)
    last: (
        np.ndarray
    )  # (n_candidates,) each candidate's last mark, at which all its known rows are on the left
    left: np.ndarray  # (n_classes, n_marks)
    right: np.ndarray  # (n_classes, n_marks)


def tally(order: Sorted, cuts: np.ndarray, kinds: Kinds, counts: np.ndarray) -> Tally:
    """Tally where (n_sorted,) `cuts` is true. `counts` are the nodes' (n_classes, n_nodes) class weights."""
    ends = order.starts + order.lengths - 1
    is_end = np.zeros(len(cuts), dtype=bool)
    is_end[ends] = True
    marks = (cuts | is_end).nonzero()[0]
    last = is_end.take(marks).nonzero()[0]
    n_marks = last + 1
    n_marks[1:] -= last[:-1] + 1

    words, lane = _pack(kinds, counts)
    running = words.take(order.kinds, axis=1, mode="wrap")
    running = running.cumsum(axis=1, out=running).take(marks, axis=1)
    after = running.take(last, axis=1)
    before = np.zeros_like(after)
    before[:, 1:] = after[:, :-1]
    left = running - before.repeat(n_marks, axis=1)
    right = after.repeat(n_marks, axis=1) - running
    return Tally(marks, n_marks, last, _unpack(left, lane, len(counts)), _unpack(right, lane, len(counts)))


def _pack(kinds: Kinds, counts: np.ndarray) -> tuple[np.ndarray, np.dtype]:
    """(n_words, n_kinds) what an entry of each kind adds to each class, and the type of one class's lane.

    Whole counts are small, so up to eight classes share a 64-bit word and one addition counts them all.
    The running sum spills from lane to lane, but the difference of two sums within a node is exact.
    """
    n_classes, n_kinds = len(counts), len(kinds.labels)
    if kinds.weights.dtype.kind == "f":
        return (kinds.labels == np.arange(n_classes)[:, None]) * kinds.weights, kinds.weights.dtype
    lane = np.min_scalar_type(int(counts.max()))
    per_word = 8 // lane.itemsize
    lanes = np.zeros((-(-n_classes // per_word), n_kinds, per_word), dtype=lane)
    lanes[kinds.labels // per_word, np.arange(n_kinds), kinds.labels % per_word] = kinds.weights
    return lanes.view(np.uint64)[:, :, 0], lane


def _unpack(words: np.ndarray, lane: np.dtype, n_classes: int) -> np.ndarray:
    """(n_classes, n_marks) class weights from (n_words, n_marks) words."""
    if lane.kind == "f":
        return words
    lanes = words[:, :, None].view(lane).transpose(0, 2, 1)[:, :n_classes]
    return lanes.astype(np.intp, order="C").reshape(-1, words.shape[1])[:n_classes]
