"""Measure the branches that candidates would make, from their packed class weights."""

from typing import NamedTuple

import numpy as np

from scratchforest.core.criterion import plain_gain
from scratchforest.core.impurity import x_log_x_up_to
from scratchforest.core.segments import blocks
from scratchforest.tree.criteria import split_information
from scratchforest.tree.packing import Packing
from scratchforest.tree.rules import Rules

CELLS = 2**16  # class weights unpacked at once, so that they stay in cache


class Scores(NamedTuple):
    """The best split of each candidate. Fields are (n_candidates,)."""

    valid: np.ndarray
    gain: np.ndarray
    split_information: np.ndarray
    low: np.ndarray  # numeric: the ranks on each side of the cut
    high: np.ndarray
    threshold: np.ndarray | None  # if it was drawn at random

    @staticmethod
    def blank(n_candidates: int, rank: np.dtype, thresholds: np.ndarray | None = None) -> "Scores":
        """Scores of which none is valid, to be filled in."""
        (gain, information), (low, high) = np.zeros((2, n_candidates)), np.zeros((2, n_candidates), rank)
        return Scores(np.zeros(n_candidates, dtype=bool), gain, information, low, high, thresholds)

    def put(self, candidates: np.ndarray, scores: "Scores") -> None:
        """Replace the scores of some candidates, whose thresholds are not random."""
        for field, values in zip(self[:-1], scores[:-1], strict=True):
            field[candidates] = values


class Gauge:
    """For candidates that stand at the (n_candidates,) `nodes` of (n_classes, n_nodes) `counts`."""

    def __init__(self, nodes: np.ndarray, counts: np.ndarray, packing: Packing, rules: Rules) -> None:
        self.packing, self.criterion = packing, rules.criterion
        self.weight = counts.sum(axis=0).take(nodes)
        self.mass, self.factors = self.weight.astype(float), None  # mass is weight, after the class factors
        if rules.criterion.class_weights is not None:
            self.factors = rules.criterion.class_weights(counts).take(nodes, axis=1)
            self.mass = (self.factors * counts.take(nodes, axis=1)).sum(axis=0)

    def impurity(self, words: np.ndarray, owner: np.ndarray) -> np.ndarray:
        """(n,) the impurity of branches, from their (n_words, n) packed weights and their candidates."""
        impurity = np.empty(len(owner))
        for part in blocks(len(owner), max(CELLS // self.packing.n_classes, 64)):
            counts = self.packing.unpack(words[:, part])
            if self.factors is not None:
                counts = counts * self.factors.take(owner[part], axis=1)
            impurity[part] = self.criterion.impurity(counts)
        return impurity

    def weight_of(self, words: np.ndarray) -> np.ndarray:
        """(n,) the weight of branches."""
        return self.packing.unpack(words).sum(axis=0)

    def information_of_cut(self, left: np.ndarray, right: np.ndarray, owner: np.ndarray) -> np.ndarray:
        """(n,) the split information of cuts; or 0, if the criterion has no use for it."""
        if self.criterion.merit is plain_gain:
            return np.zeros(len(owner))
        on_left, on_right, phi = self.weight_of(left), self.weight_of(right), x_log_x_up_to(self.weight)
        return split_information(self.weight[owner], on_left + on_right, phi(on_left) + phi(on_right))
