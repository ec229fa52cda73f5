"""Make sure of everything that prediction trusts in a model that was built from a file."""

from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_CATEGORIES, MAX_CLASSES
from scratchforest.core.settings import real_number, whole_number
from scratchforest.core.table import Column, Table
from scratchforest.cost import as_cost_matrix
from scratchforest.ensemble.decision import HighestScore, TunedThreshold
from scratchforest.ensemble.forest import Forest
from scratchforest.ensemble.model_files.archive import PLAIN_KINDS
from scratchforest.ensemble.model_files.layout import Unsaved
from scratchforest.ensemble.model_files.node_checks import check_nodes, require, require_array
from scratchforest.ensemble.pipeline import Pipeline
from scratchforest.ensemble.steps import is_sampler
from scratchforest.selection import RotatedFeatures, Selector
from scratchforest.tree import C45Tree

CLASSIFIERS = (C45Tree, Forest, Pipeline)


def check_model(model: Any) -> None:
    """Raise `InputError` unless the model is sure to predict, in bounded time, for any valid rows."""
    _require_saved(model, "classifier")
    require(type(model) in CLASSIFIERS, "it holds no classifier")
    _check_columns(model)
    require_array("classes_", model.classes_, PLAIN_KINDS + "O", None)
    classes = model.classes_.tolist()
    require(
        2 <= len(classes) <= MAX_CLASSES and classes == sorted(set(classes)), "its classes are out of order"
    )
    if isinstance(model, Pipeline):
        _check_pipeline(model)
    elif isinstance(model, Forest):
        _check_forest(model)
    else:
        check_nodes(model.nodes_, _n_categories(model.columns_), len(classes))
        require(len(model.nodes_.roots) == 1, "its one tree has several roots")
        _require_positions("tie_order_", model.tie_order_, len(classes), len(classes))
        require(len(set(model.tie_order_.tolist())) == len(classes), "tie_order_ repeats a class")
    # One row through the whole model shows that nothing else is lacking.
    row = np.where(_n_categories(model.columns_) == 0, np.nan, 0.0)
    model.predict(Table(row[np.newaxis], model.columns_, hasattr(model, "feature_names_in_")))


def _check_columns(model: Any) -> None:
    columns = model.columns_
    require(type(columns) is tuple and columns and {*map(type, columns)} == {Column}, "it has no columns")
    require(model.n_features_in_ == len(columns), "its columns do not add up")
    for name, categories in columns:
        require(type(name) is str and type(categories) in (tuple, type(None)), "a column is malformed")
        require(len(set(categories or ())) == len(categories or ()), "a column repeats a category")
        require(len(categories or ()) <= MAX_CATEGORIES, "a column has too many categories")


def _check_pipeline(pipeline: Pipeline) -> None:
    steps = [step for _, step in pipeline.steps_]
    require(len(pipeline.named_steps) == len(steps) > 0, "its steps are malformed")
    for step in steps[:-1]:
        if not is_sampler(step):
            _require_saved(step, "step")
            require(isinstance(step, Selector), "a step is neither a sampler nor a selector")
            _check_columns(step)
            _require_positions("kept_", step.kept_, len(step.columns_), None)
    check_model(steps[-1])
    require(steps[-1].classes_.tolist() == pipeline.classes_.tolist(), "its steps disagree on the classes")


def _check_forest(forest: Forest) -> None:
    features, n_classes = forest.features_, len(forest.classes_)
    rotates = isinstance(features, RotatedFeatures)
    if getattr(features, "has_view", False):
        _require_saved(features, "features part")
    seen = np.full(2 * len(features.encoding_.source), -1) if rotates else _n_categories(forest.columns_)
    check_nodes(forest.nodes_, seen, n_classes)
    n_trees = len(forest.nodes_.roots)
    if rotates:
        _check_rotation(features, len(forest.columns_), n_trees)
    _require_shares("tree_weights_", forest.tree_weights_, n_trees)
    _require_shares("prior_", forest.prior_, n_classes)
    real_number("smoothing_", forest.smoothing_, 0, 1e9)
    if forest.cost_ is not None:
        _check_costs(forest.cost_.matrix_, forest.classes_)
    _check_decision(forest.decision_, forest.classes_)


def _check_rotation(rotation: RotatedFeatures, n_columns: int, n_trees: int) -> None:
    encoding = rotation.encoding_
    _require_positions("the encoding's source", encoding.source, n_columns, None)
    width = len(encoding.source)
    n_groups = -(-n_trees // whole_number("group_size_", rotation.group_size_))
    _require_positions("the encoding's kind", encoding.kind, 3, width)
    _require_within("the encoding's value", encoding.value, -np.inf, np.inf, width)
    _require_within("low_", rotation.low_, -np.inf, np.inf, width)
    _require_within("high_", rotation.high_, -np.inf, np.inf, width)
    _require_within("mean_", rotation.mean_, 0, 1, width)
    _require_within("deviation_", rotation.deviation_, 1e-100, 1, width)
    n_members = max([1, *np.shape(rotation.members_)[1:2]])
    _require_positions("members_", rotation.members_, width, n_groups, n_members, width)
    _require_within("axes_", rotation.axes_, -1.001, 1.001, n_groups, n_members, width)


def _check_decision(decision: Any, classes: np.ndarray) -> None:
    _require_saved(decision, "decision part")
    require(isinstance(decision, HighestScore | TunedThreshold), "it has no decision part")
    if decision.matrix_ is not None:
        _check_costs(decision.matrix_, classes)
    if isinstance(decision, TunedThreshold):
        require(decision.classes_.tolist() == classes.tolist(), "its parts disagree on the classes")
        whole_number("positive_", decision.positive_, 0, len(classes) - 1)
        real_number("slope_", decision.slope_, 0, 1e100)
        real_number("tilt_", decision.tilt_, 0, 2)
        real_number("threshold_", 0 if decision.threshold_ is None else decision.threshold_, 0, 1)
        _require_within("offsets_", decision.offsets_, -1e100, 1e100, len(classes))
        _require_within("the decision's prior_", decision.prior_, 1e-100, 1, len(classes))
        _require_within("levels_", decision.levels_, 0, 1, None)
        _require_within("level_weights_", decision.level_weights_, 0, np.inf, len(decision.levels_))


def _check_costs(matrix: Any, classes: np.ndarray) -> None:
    require(np.shape(matrix) == (len(classes),) * 2, "its cost matrix has the wrong shape")
    as_cost_matrix(matrix, classes)


def _n_categories(columns: tuple[Column, ...]) -> np.ndarray:
    """(n_columns,) the categories of each column; -1 for a numeric one."""
    return np.array([-1 if column.categories is None else len(column.categories) for column in columns])


def _require_saved(part: Any, role: str) -> None:
    if isinstance(part, Unsaved):
        raise InputError(
            f"prediction runs the code of its {role}, {part.name}, and a model file holds no code. "
            "Keep the model with pickle, or use a part of scratchforest in that place."
        )


def _require_within(name: str, array: Any, low: float, high: float, *shape: int | None) -> None:
    require_array(name, array, "f", *shape)
    require(np.isfinite(array) & (array >= low) & (array <= high), f"{name} is out of range")


def _require_positions(name: str, array: Any, n_places: int, *shape: int | None) -> None:
    require_array(name, array, "i", *shape)
    require((array >= 0) & (array < n_places), f"{name} is out of range")


def _require_shares(name: str, array: Any, length: int) -> None:
    _require_within(name, array, 0, 1, length)
    require(abs(array.sum() - 1) < 1e-6, f"{name} does not add up to 1")
