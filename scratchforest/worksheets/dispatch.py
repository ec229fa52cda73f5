"""`audit`: find the writer of a worksheet for a fitted thing, and make sure of the data."""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, listing, unknown_name
from scratchforest.core.estimator import Estimator, data_hash
from scratchforest.core.inputs import as_table
from scratchforest.core.labels import as_labels
from scratchforest.core.step import Step
from scratchforest.core.table import Table
from scratchforest.worksheets.formula import bind, parse
from scratchforest.worksheets.sheet import Worksheet

# Who writes whose worksheet: "module.function" in this package, then the names of classes (with their
# subclasses) or of functions in `metrics`.
# An estimator's writer takes (sheet, fitted, X: Table, y: the user's labels or None, *, options).
# A metric's writer takes (sheet, metric, y_true, y_pred or scores, *, options).
WRITERS = {
    "kmeans.write_kmeans": "KMeans",
    "samplers.write_over_sampler": "OverSampler",
    "samplers.write_under_sampler": "RandomUnderSampler",
    "samplers.write_hybrid": "HybridSampler",
    "samplers.write_cleaner": "Cleaner",
    "samplers.write_combined": "SMOTEThenClean",
    "pipelines.write_pipeline": "Pipeline",
    "confusion.write_measure": "accuracy confusion_matrix f1 gmean mcc precision recall specificity",
    "rankings.write_measure": "auc average_precision brier precision_recall_curve roc_curve",
    "significance.write_t_test": "corrected_t_test",
    "significance.write_wilcoxon": "wilcoxon_test",
    "costs.write_learned": "CentreCost",
    "costs.write_fixed": "FixedCost",
    "gains.write_information_gain": "InformationGain",
    "relieff.write_relieff": "ReliefF",
    "tiers.write_tiers": "TieredFeatures",
    "trees.write_c45": "C45Tree",
    "forests.write_forest": "Forest",
    "rotation.write_random_features": "RandomFeatures",
    "rotation.write_rotation": "RotatedFeatures",
}
Writer = Callable[..., None]


def audit(thing: Any, X: Any = None, y: Any = None, /, **options: Any) -> Worksheet:
    """A worksheet that shows how a fitted thing came to be, recomputed from the data.

    thing : a fitted classifier, pipeline, sampler, selector, cost or `KMeans`, with the `X` and `y` (and
        `sample_weight=`) that it was fitted on; a metric, with its arguments; or any function tagged with
        `@equation`, with its arguments by name.
    options : go deeper. `tree=` and `node=` choose a split, `row=` a row, `part=` a part of a forest.

    Print the result, export it, or call its `check()`.
    """
    if inspect.isfunction(thing):
        return _audit_function(thing, [one for one in (X, y) if one is not None], options)
    if isinstance(thing, type) or not (find_writer(thing) or _lists_steps(thing)):
        found = f"the class {thing.__name__}" if isinstance(thing, type) else f"a {type(thing).__name__}"
        raise InputError(
            f"There is no worksheet for {found}. Pass a fitted scratchforest estimator, a metric, "
            "or a part of your own that has a method steps(X, y)."
        )
    X, y = options.pop("X", X), options.pop("y", y)
    return worksheet_of(thing, *training_data(thing, X, y), **options)


def worksheet_of(fitted: Any, X: Table, y: np.ndarray | None, /, **options: Any) -> Worksheet:
    """The worksheet of a fitted thing whose data is known to be right. Pass it to `Worksheet.nest`."""
    sheet = Worksheet(name_of(fitted))
    writer = find_writer(fitted)
    _check_options(writer, sheet.title, options)
    if writer:
        writer(sheet, fitted, X, y, **options)
    elif not _lists_steps(fitted):
        sheet.note("This part lists no steps. Give it a method steps(X, y) to see them here.")
    write_own_steps(sheet, fitted, X, y)
    return sheet


def write_own_steps(sheet: Worksheet, part: Any, X: Table, y: np.ndarray | None) -> None:
    """Add the steps that a user's own part lists, if it lists any."""
    if _lists_steps(part):
        with sheet.headline():
            for step in part.steps(X, y):
                sheet.add(step)


def find_writer(thing: Any) -> Writer | None:
    """The function that writes the worksheet of an estimator or metric of this package, if there is one."""
    kinds = [thing] if inspect.isfunction(thing) else type(thing).__mro__
    homes = {name: home for home, names in WRITERS.items() for name in names.split()}
    changed: set[str] = set()
    for kind in kinds:
        if not kind.__module__.startswith("scratchforest."):
            changed |= {name for name, value in vars(kind).items() if callable(value)} - {"__init__", "steps"}
        elif kind.__name__ in homes:
            # A subclass that rewrites our methods no longer does what our worksheet would say.
            if getattr(kind, "role", None) != "classifier" and any(hasattr(kind, name) for name in changed):
                return None
            module, _, function = homes[kind.__name__].rpartition(".")
            return getattr(import_module(f"{__package__}.{module}"), function)
    return None


def options_of(writer: Writer | None) -> list[str]:
    """The names of the arguments by which a writer goes deeper."""
    arguments = inspect.signature(writer).parameters.values() if writer else []
    return [one.name for one in arguments if one.kind is one.KEYWORD_ONLY]


def name_of(fitted: Any) -> str:
    """An estimator with its settings if that is short, otherwise its class."""
    text = repr(fitted) if isinstance(fitted, Estimator) else ""
    return text.removesuffix("()") if 0 < len(text) <= 90 and "\n" not in text else type(fitted).__name__


def _lists_steps(part: Any) -> bool:
    return callable(getattr(part, "steps", None))


def _audit_function(function: Callable[..., Any], data: list[Any], options: dict[str, Any]) -> Worksheet:
    sheet = Worksheet(function.__name__)
    if writer := find_writer(function):
        _check_options(writer, function.__name__, options)
        if len(data) != 2:
            raise InputError(
                f"Pass the true labels and the predictions: audit({function.__name__}, y_true, ...)."
            )
        writer(sheet, function, *data, **options)
    else:
        parse(function)  # a function without a formula is refused before its arguments are looked at
        sheet.add(Step(function.__name__.replace("_", " "), function, bind(function, *data, **options)))
    return sheet


def _check_options(writer: Writer | None, owner: str, options: dict[str, Any]) -> None:
    if writer and inspect.getfullargspec(writer).varkw:
        return  # it hands the others on to a part
    if strange := options.keys() - set(options_of(writer)):
        raise unknown_name(f"option, for an audit of {owner}, named", min(strange), options_of(writer))


def training_data(fitted: Any, X: Any, y: Any) -> tuple[Table, np.ndarray | None]:
    """The data in the form that the fit saw. Any other data is refused."""
    name = type(fitted).__name__
    if isinstance(fitted, Estimator):
        fitted._check_fitted()
    if X is None:
        raise InputError(
            f"A {name} keeps no copy of its data. Pass what it was fitted on: audit(model, X, y)."
        )
    table = fitted._match_columns(X) if hasattr(fitted, "columns_") else as_table(X)
    labels = None if y is None and not hasattr(fitted, "classes_") else as_labels(y, len(table))
    if not hasattr(fitted, "data_hash_"):
        return table, labels
    arrays = [table.values]
    if labels is not None and hasattr(fitted, "classes_"):
        classes, positions = np.unique(labels, return_inverse=True)
        if classes.tolist() != fitted.classes_.tolist():
            raise InputError(
                f"This {name} was fitted on other data: its classes are {listing(fitted.classes_)}, "
                f"but y has {listing(classes)}."
            )
        arrays.append(positions)
    if data_hash(*arrays) != fitted.data_hash_:
        raise OtherRowsError(
            f"This {name} was fitted on other data. An audit needs the very rows and labels that fit was "
            "given, in the same order. To follow a new row through a model, use explain(model, row)."
        )
    return table, labels


class OtherRowsError(InputError):
    """An audit was given rows other than those of the fit."""
