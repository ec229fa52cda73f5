"""A decision tree as a textbook grows it: node by node, with no shortcut. Read this before `growth.py`.

Nothing here is used to fit a model. Worksheets replay it, and the tests hold the fast grower to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scratchforest.core.criterion import Splits
from scratchforest.core.information import x_log_x
from scratchforest.core.table import Table
from scratchforest.tree.criteria import split_gain, split_information
from scratchforest.tree.rules import (
    EPSILON,
    Rules,
    branch_fraction,
    first_best,
    least_side,
    mdl_correction,
    threshold_between,
    typical_features,
)


class Sample(NamedTuple):
    """The rows at a node. Fields are (n_rows,)."""

    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    sizes: np.ndarray  # what each row counts for against the least leaf: its weight in C4.5, 1 in a forest

    def part(self, fractions: np.ndarray) -> "Sample":
        """A fraction of each row: 1 keeps it and 0 leaves it out."""
        kept = fractions > 0
        weights, sizes = self.weights * fractions, self.sizes * fractions
        return Sample(self.rows[kept], self.labels[kept], weights[kept], sizes[kept])

    def counts(self, n_classes: int) -> np.ndarray:
        """(n_classes,) the weight of each class."""
        return np.bincount(self.labels, self.weights, n_classes).astype(float)


@dataclass
class Candidate:
    """The best split of one feature at one node."""

    feature: int
    branches: np.ndarray  # (n_classes, n_branches) class weights of the rows whose value is known
    valid: bool = False
    raw_gain: float = 0.0
    gain: float = 0.0  # after the MDL correction
    split_information: float = 0.0
    merit: float = 0.0
    threshold: float = np.nan
    neighbours: tuple[float, float] = (np.nan, np.nan)  # the values on each side of the cut
    n_cuts: int = 0  # the admissible ones


@dataclass
class Node:
    """A leaf, or a test with a child for each branch."""

    counts: np.ndarray
    feature: int = -1
    threshold: float = np.nan
    children: list["Node"] = field(default_factory=list)


def grow(X: Table, sample: Sample, n_classes: int, rules: Rules) -> Node:
    """Split each node by its best feature until none can be split."""
    root = Node(sample.counts(n_classes))
    waiting = [(root, sample, 0)]
    while waiting:
        node, sample, depth = waiting.pop()
        if not rules.may_split(node.counts, sample.sizes.sum(), depth):
            continue
        _, winner = decide(X, sample, n_classes, range(X.shape[1]), rules)
        if winner is None:
            continue
        node.feature, node.threshold = winner.feature, winner.threshold
        for part in divide(X, sample, node.feature, node.threshold):
            node.children.append(Node(part.counts(n_classes)))
            waiting.append((node.children[-1], part, depth + 1))
    return root


def decide(
    X: Table,
    sample: Sample,
    n_classes: int,
    features: Sequence[int],
    rules: Rules,
    u: Sequence[float] | None = None,
) -> tuple[list[Candidate], Candidate | None]:
    """Every tried feature's best split, and the winner, if any. `u` places each one's random threshold."""
    candidates = [
        score_nominal(X, sample, n_classes, feature, rules)
        if X.columns[feature].categories is not None
        else score_numeric(X, sample, n_classes, feature, rules, None if u is None else u[place])
        for place, feature in enumerate(features)
    ]
    splits = Splits(
        valid=np.array([[one.valid] for one in candidates]),
        gain=np.array([[one.gain if one.valid else 0.0] for one in candidates]),
        split_information=np.array([[one.split_information] for one in candidates]),
        typical=typical_features(X.n_categories, len(X), rules)[list(features), None],
    )
    for candidate, merit in zip(candidates, rules.criterion.merit(splits)[:, 0], strict=True):
        candidate.merit = float(merit) if candidate.valid else 0.0
    best = first_best([one.merit for one in candidates], rules.tolerance)
    return candidates, candidates[best] if best >= 0 else None


def score_nominal(X: Table, sample: Sample, n_classes: int, feature: int, rules: Rules) -> Candidate:
    """One branch for each category. At least two of them must be large enough to be leaves."""
    values = X.values[sample.rows, feature]
    parts = [sample.part(values == category) for category in range(len(X.columns[feature].categories or ()))]
    branches = np.array([part.counts(n_classes) for part in parts]).reshape(-1, n_classes).T
    if sum(part.sizes.sum() >= rules.min_leaf - EPSILON for part in parts) < 2:
        return Candidate(feature, branches)
    counts = sample.counts(n_classes)
    gain = float(gain_of(branches[:, :, None], counts, rules)[0])
    gain = gain if gain * branches.sum() >= rules.tolerance else 0.0
    valid = rules.c45 or gain > rules.tolerance  # C4.5 lets a gain of 0 lower the average
    return Candidate(feature, branches, valid, gain, gain, split_information_of(branches, counts))


def score_numeric(
    X: Table, sample: Sample, n_classes: int, feature: int, rules: Rules, u: float | None = None
) -> Candidate:
    """Sort the known values, and take the best admissible cut between two neighbours."""
    values = X.values[sample.rows, feature]
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    values, sizes = values[order], sample.sizes[order]
    # Column i of `left` counts the rows up to and including the i-th.
    left = np.cumsum((sample.labels[order] == np.arange(n_classes)[:, None]) * sample.weights[order], axis=1)

    admissible = admissible_cuts(values, sizes, rules)
    if u is not None and len(values):
        drawn = float(threshold_between(values[0], values[-1], u))
        admissible &= (values[:-1] <= drawn) & (drawn < values[1:])
    cuts = np.flatnonzero(admissible)
    if not cuts.size:
        return Candidate(feature, left[:, -1:])

    counts, sides = sample.counts(n_classes), np.stack([left[:, cuts], left[:, -1:] - left[:, cuts]], axis=1)
    gains = gain_of(sides, counts, rules)
    best = first_best(gains.tolist(), rules.tolerance)
    if best < 0:
        return Candidate(feature, left[:, -1:], n_cuts=len(cuts))
    gain = float(mdl_correction(gains[best], np.array(len(cuts)), counts.sum()) if rules.mdl else gains[best])
    low, high = values[cuts[best]], values[cuts[best] + 1]
    return Candidate(
        feature,
        branches=sides[:, :, best],
        valid=gain >= rules.tolerance,
        raw_gain=float(gains[best]),
        gain=gain,
        split_information=split_information_of(sides[:, :, best], counts),
        threshold=place_threshold(X.values[:, feature], low, high, rules) if u is None else drawn,
        neighbours=(float(low), float(high)),
        n_cuts=len(cuts),
    )


def admissible_cuts(values: np.ndarray, sizes: np.ndarray, rules: Rules) -> np.ndarray:
    """(n_known - 1,) True between two sorted `values` that differ, if both sides would be large enough."""
    least = least_side(sizes.sum(), rules.n_classes, rules.min_leaf) if rules.c45 else rules.min_leaf
    left_size = np.cumsum(sizes)[:-1]
    differ = values[:-1] + rules.min_gap < values[1:]
    large_enough = (left_size >= least - EPSILON) & (sizes.sum() - left_size >= least - EPSILON)
    too_few_rows = rules.c45 and 2 * least - len(values) > EPSILON  # C4.5 also counts them, unweighted
    return differ & large_enough & (not too_few_rows)


def gain_of(branches: np.ndarray, counts: np.ndarray, rules: Rules) -> np.ndarray:
    """(n_splits,) the gains of (n_classes, n_branches, n_splits) class weights, at a node with `counts`."""
    impurity, class_weights = rules.criterion.impurity, rules.criterion.class_weights
    if class_weights is not None:
        factors = class_weights(counts[:, None])[:, 0]
        branches, counts = branches * factors[:, None, None], counts * factors
    each_branch = impurity(branches.reshape(len(counts), -1)).reshape(branches.shape[1:])
    return split_gain(impurity(branches.sum(axis=1)), each_branch.sum(axis=0), counts.sum())


def split_information_of(branches: np.ndarray, counts: np.ndarray) -> float:
    """The split information of (n_classes, n_branches) class weights, at a node with `counts`."""
    return float(split_information(counts.sum(), branches.sum(), x_log_x(branches.sum(axis=0)).sum()))


def place_threshold(column: np.ndarray, low: np.ndarray, high: np.ndarray, rules: Rules) -> float:
    """The midpoint. C4.5 lowers it to a value that occurs in the whole training `column`."""
    middle = threshold_between(low, high, 0.5)
    return float(column[column <= middle].max() if rules.c45 else middle)


def divide(X: Table, sample: Sample, feature: int, threshold: float) -> list[Sample]:
    """The rows of each branch. A row that lacks the value enters every branch, as a fraction of itself."""
    values = X.values[sample.rows, feature]
    categories = X.columns[feature].categories
    if categories is None:
        takes = [values <= threshold, values > threshold]
    else:
        takes = [values == category for category in range(len(categories))]
    known = np.array([sample.weights[taken].sum() for taken in takes])
    if known.sum() > EPSILON:
        fractions = branch_fraction(known, known.sum())
    else:
        fractions = np.full(len(takes), 1 / len(takes))
    fractions[fractions <= EPSILON] = 0
    return [sample.part(taken + np.isnan(values) * f) for taken, f in zip(takes, fractions, strict=True)]


def predict_proba(node: Node, row: np.ndarray) -> np.ndarray:
    """(n_classes,) the class shares of the leaf that a row reaches, or of several, if it lacks a value."""
    if not node.children:
        return node.counts / node.counts.sum()
    value = row[node.feature]
    if np.isnan(value):
        filled = [child for child in node.children if child.counts.any()]
        weights = [child.counts.sum() for child in filled]
        return np.average([predict_proba(child, row) for child in filled], axis=0, weights=weights)
    child = node.children[int(value if np.isnan(node.threshold) else value > node.threshold)]
    return predict_proba(child, row) if child.counts.any() else node.counts / node.counts.sum()
