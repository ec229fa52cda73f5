"""Hold class weights as integers, several classes to a word, so that one addition counts them all.

With lanes of 16 bits, a row of class 1 that was drawn 3 times is the word 0x0003_0000. A running sum of such
words spills from lane to lane, but the difference of two sums within a node is exact, and that is all we use.
Fractional weights get a whole word for each class, in fixed point: NumPy sums integers ten times as fast.
"""

import math
from typing import NamedTuple

import numpy as np

MOST_SPAN = 2**22  # leaves a node 39 bits or more, which is finer than the tolerance for tied gains


def fixed_point(largest: float) -> float:
    """The greatest power of two that numbers up to `largest` can be multiplied by, and still fit an int64."""
    return 2.0 ** (61 - math.frexp(largest)[1])


def too_light(counts: np.ndarray) -> np.ndarray:
    """The nodes of (n_classes, n_nodes) `counts` that keep too few bits in the heaviest one's fixed point."""
    if counts.dtype.kind != "f":
        return np.empty(0, dtype=np.intp)
    largest = counts.max(axis=0)
    return (largest < largest.max() / MOST_SPAN).nonzero()[0]


class Packing(NamedTuple):
    """How the class weights of some nodes are packed."""

    n_classes: int
    lane: np.dtype  # holds one class
    word: np.dtype
    scale: float | None  # what a fractional weight is multiplied by; None if the weights are whole

    @staticmethod
    def fitting(counts: np.ndarray) -> "Packing":
        """The tightest packing for nodes with (n_classes, n_nodes) `counts`."""
        if counts.dtype.kind == "f":
            return Packing(len(counts), np.dtype(np.int64), np.dtype(np.int64), fixed_point(counts.max()))
        lane = np.min_scalar_type(int(counts.max()))
        word = np.dtype(np.uint32 if lane.itemsize * len(counts) <= 4 else np.uint64)
        return Packing(len(counts), lane, word, None)

    @property
    def per_word(self) -> int:
        """How many classes one word holds."""
        return self.word.itemsize // self.lane.itemsize

    @property
    def n_words(self) -> int:
        """How many words hold all the classes."""
        return math.ceil(self.n_classes / self.per_word)

    def in_lane(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(n,) each weight in its class's lane. That lane is in word `label // per_word`."""
        if self.scale is not None:
            # Rounded up, so that no row comes to weigh nothing.
            return np.ceil(weights * self.scale).astype(self.word)
        lanes = labels if self.n_words == 1 else labels & (self.per_word - 1)
        return np.left_shift(weights, lanes * (8 * self.lane.itemsize), dtype=self.word)

    def spread(self, labels: np.ndarray, in_lane: np.ndarray) -> np.ndarray:
        """(n_words, n) the words of weights that are in their lanes."""
        if self.n_words == 1:
            return in_lane[None]
        return in_lane * (labels // self.per_word == np.arange(self.n_words, dtype=labels.dtype)[:, None])

    def unpack(self, words: np.ndarray) -> np.ndarray:
        """(n_classes, n) class weights from (n_words, n) words."""
        if self.scale is not None:
            return words * (1 / self.scale)
        lanes = words[:, :, None].view(self.lane).transpose(0, 2, 1)[:, : self.n_classes]
        return lanes.astype(np.intp, order="C").reshape(len(lanes) * lanes.shape[1], -1)[: self.n_classes]

    def is_mixed(self, words: np.ndarray) -> np.ndarray:
        """(n,) whether more than one class has weight in each column of (n_words, n) words."""
        n_present = np.bitwise_count((words.view(self.lane) != 0).view(f"u{self.per_word}"))
        return (n_present[0] if self.n_words == 1 else n_present.sum(axis=0, dtype=np.uint16)) > 1
