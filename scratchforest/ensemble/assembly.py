"""Check a forest's settings and fit its parts, up to the point where trees can be grown."""

import copy
import math
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.estimator import data_hash, seeded_clone
from scratchforest.core.inputs import as_weights
from scratchforest.core.labels import encode_labels
from scratchforest.core.limits import MAX_TREES
from scratchforest.core.settings import choice, real_number, whole_number
from scratchforest.core.table import Table
from scratchforest.cost.criteria import cost_criteria
from scratchforest.cost.fixed import as_cost_matrix
from scratchforest.ensemble.decision import HighestScore
from scratchforest.ensemble.objectives import check_objective
from scratchforest.ensemble.planting import Planting, Training
from scratchforest.ensemble.training import prepare
from scratchforest.ensemble.voting import MajorityVote
from scratchforest.sampling.bagging import Bootstrap
from scratchforest.selection.random_features import RandomFeatures
from scratchforest.tree.criteria import CRITERIA, find_criterion
from scratchforest.tree.rules import Rules

if TYPE_CHECKING:
    from scratchforest.ensemble.forest import Forest

FEATHERWEIGHT = 1e4  # a row this many times lighter than another

# Each slot's default, the method by which a part of that kind is known, and one to suggest.
SLOTS = {
    "sampler": (None, "fit_resample", "SMOTE"),
    "features": (RandomFeatures, "draw", "TieredFeatures"),
    "cost": (None, "fit", "FixedCost"),
    "bagging": (Bootstrap, "draw", "Bootstrap"),
    "voting": (MajorityVote, "weigh", "AUCVote"),
    "decision": (HighestScore, "choose", "TunedThreshold"),
}


@equation("m = floor(sqrt(d))", source="Breiman, random forests", status="standard")
def square_root_rule(d: int) -> int:
    """How many of `d` columns a node tries."""
    return math.isqrt(d)


def assemble(forest: "Forest", X: Table, labels: np.ndarray, weights: np.ndarray) -> Planting:
    """Give the `forest` its fitted parts, and return what its trees grow from."""
    n_trees = whole_number("n_estimators", forest.n_estimators, high=MAX_TREES)
    n_random = round(n_trees * real_number("random_thresholds", forest.random_thresholds, 0, 1))
    forest.smoothing_ = real_number("smoothing", forest.smoothing, 0, 1e9)
    _copy_parts(forest)
    training = prepare(X, labels, forest.classes_, weights, forest.sampler_)
    forest.prior_ = np.bincount(training.labels, training.weights) / training.weights.sum()
    _fit_parts(forest, training, n_trees)
    n_tried = _n_tried(forest.max_features, len(forest.features_.kept_))
    parts = forest.features_, forest.bagging_
    rules = _mind_featherweights(_rules(forest), training)
    return Planting(training, forest.classes_, *parts, rules, n_tried, n_trees, n_random, forest.seed_)


def replant(forest: "Forest", X: Any, y: Any, sample_weight: Any = None) -> Planting:
    """What a fitted forest's trees grew from, made again from its seed. Other data is refused."""
    table = forest._match_columns(X)
    classes, labels = encode_labels(y, len(table))
    weights = as_weights(sample_weight, len(table))
    if data_hash(table.values, labels) != forest.data_hash_ or classes.tolist() != forest.classes_.tolist():
        raise InputError("This is not the data that the forest was fitted on. Pass the same X and y.")
    if data_hash(weights) != forest.weights_hash_:
        raise InputError("The forest was fitted with other row weights. Pass the same sample_weight.")
    return assemble(copy.copy(forest), table, labels, weights)


def _copy_parts(forest: "Forest") -> None:
    seeds = np.random.SeedSequence(forest.seed_).generate_state(len(SLOTS)).tolist()
    for (slot, (default, method, example)), seed in zip(SLOTS.items(), seeds, strict=True):
        given = getattr(forest, slot)
        if given is not None and not hasattr(given, method):
            raise InputError(
                f"{slot} must be a part with a {method} method, such as {example}(...), not {given!r}."
            )
        part = default() if given is None and default is not None else seeded_clone(given, seed)
        setattr(forest, f"{slot}_", part)
    if hasattr(forest.decision_, "objective"):  # a slip there should not wait until the trees are grown
        check_objective(forest.decision_.objective, forest.classes_)


def _fit_parts(forest: "Forest", training: Training, n_trees: int) -> None:
    features, y = forest.features_, forest.classes_[training.labels]
    # A part that says it needs no labels gets none, so that it cannot spoil the out-of-bag scores.
    features.fit(training.X, y if getattr(features, "uses_labels", True) else None)
    if hasattr(features, "view"):
        features.plan_groups(training.X, n_trees)
    elif not (
        len(kept := getattr(features, "kept_", ())) and np.isin(kept, range(training.X.shape[1])).all()
    ):
        raise InputError(
            f"{type(features).__name__}.fit must set kept_, the positions of the usable columns."
        )
    if forest.cost_ is not None:
        forest.cost_.fit(training.X, y)
        as_cost_matrix(getattr(forest.cost_, "matrix_", None), forest.classes_)


def _rules(forest: "Forest") -> Rules:
    has_cost = forest.cost_ is not None
    criterion = forest.criterion
    leaf = forest.min_samples_leaf
    if criterion in ("cost_gini", "risk") and not has_cost:
        raise InputError(
            f'The criterion "{criterion}" needs costs. Pass cost=WeightedDistanceCost() or another.'
        )
    known = CRITERIA | (cost_criteria(np.asarray(forest.cost_.matrix_, dtype=float)) if has_cost else {})
    if criterion is None:
        criterion = "cost_gini" if has_cost else "gain_ratio"
    return Rules(
        find_criterion(criterion, len(forest.classes_), known),
        min_leaf=whole_number("min_samples_leaf", (5 if has_cost else 1) if leaf is None else leaf),
        max_depth=math.inf if forest.max_depth is None else whole_number("max_depth", forest.max_depth),
    )


def _mind_featherweights(rules: Rules, training: Training) -> Rules:
    """A very light row hardly moves the gain, so the first best cut may lie inside a run of one class."""
    masses, class_weights = training.weights, rules.criterion.class_weights
    if class_weights is not None:
        counts = np.bincount(training.labels, training.weights)
        masses = masses * class_weights(counts[:, None])[training.labels, 0]
    if masses.max() <= FEATHERWEIGHT * masses.min():
        return rules
    return rules._replace(criterion=rules.criterion._replace(concave=False))


def _n_tried(max_features: Any, n_columns: int) -> int:
    if max_features is None:
        return n_columns
    if isinstance(max_features, str):
        by_root = choice("max_features", max_features, ("sqrt", "log2")) == "sqrt"
        return square_root_rule(n_columns) if by_root else n_columns.bit_length()
    if isinstance(max_features, Integral):
        return min(whole_number("max_features", max_features), n_columns)
    return max(1, int(n_columns * real_number("max_features, as a share,", max_features, 1e-9, 1)))
