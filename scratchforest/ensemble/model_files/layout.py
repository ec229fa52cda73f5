"""A model as JSON and arrays, and back.

The names of the classes, their settings and their fitted attributes are the format. To change one, raise
`archive.VERSION`, and have `load` rewrite the older description before `build` sees it. A new setting needs
nothing of the kind, if its default keeps the old behaviour.
"""

import copy
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from scratchforest import cost, sampling, selection
from scratchforest.core.cells import fold
from scratchforest.core.errors import InputError
from scratchforest.core.estimator import Estimator
from scratchforest.core.settings import resolve_seed
from scratchforest.core.table import Column
from scratchforest.ensemble import decision, forest, pipeline, voting
from scratchforest.ensemble.model_files.archive import PLAIN_KINDS, Arrays
from scratchforest.ensemble.steps import is_sampler, takes_tables
from scratchforest.selection.encoding import Encoding
from scratchforest.tree import C45Tree
from scratchforest.tree.nodes import Nodes

# All that a file can name. It is looked up here, and never imported.
ESTIMATORS = {
    kind.__name__: kind
    for module in (sampling, selection, cost, voting, decision, forest, pipeline)
    for kind in [*vars(module).values(), C45Tree]
    if isinstance(kind, type) and issubclass(kind, Estimator)
}
RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (Column, Encoding, Nodes, sampling.Origin)}
TRAITS = ("matrix_", "soft", "role", "takes_tables", "has_view")


class Unsaved:
    """Stands where a user's own code stood, with the few facts about it that prediction asks for."""

    def __init__(self, name: str, **traits: Any) -> None:
        self.name = name
        vars(self).update({trait: traits[trait] for trait in TRAITS if trait in traits})

    def __repr__(self) -> str:
        return f"<your {self.name}, which a model file cannot hold>"


def describe(value: Any, place: str, arrays: Arrays) -> Any:
    """`value` as JSON. Its arrays go into `arrays`, each named after the `place` where it was found."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufSU":
        value = value.item()
    if value is None or type(value) in (bool, int, str) or (type(value) is float and math.isfinite(value)):
        return value
    if type(value) in (float, bytes):
        return {"float": repr(value)} if isinstance(value, float) else {"bytes": value.hex()}
    if isinstance(value, np.ndarray) and value.dtype.kind in PLAIN_KINDS:
        name = f"{len(arrays)}.{place}"
        arrays[name] = value
        return {"array": name}
    if isinstance(value, np.ndarray):
        return {"objects": describe(value.tolist(), place, arrays)}
    if ESTIMATORS.get(type(value).__name__) is type(value):
        return _describe_estimator(value, arrays)
    if RECORDS.get(type(value).__name__) is type(value):
        fields = _storable(value) if isinstance(value, Column) else value
        return {"record": type(value).__name__, "fields": _describe_each(fields._asdict(), arrays)}
    return _describe_other(value, place, arrays)


def build(node: Any, arrays: Arrays) -> Any:
    """The value that `describe` turned into `node`."""
    match node:
        case None | bool() | int() | float() | str():
            return node
        case list():
            return [build(item, arrays) for item in node]
        case {"float": str(text)}:
            return float(text)
        case {"bytes": str(text)}:
            return bytes.fromhex(text)
        case {"array": str(name)}:
            return arrays[name]
        case {"objects": list(items)}:
            return np.array(build(items, arrays), dtype=object)
        case {"tuple": list(items)}:
            return tuple(build(items, arrays))
        case {"dict": list(pairs)}:
            return dict(build(pairs, arrays))
        case {"record": str(name), "fields": dict(fields)} if name in RECORDS:
            return RECORDS[name](**_build_each(fields, arrays))
        case {"estimator": str(name), "settings": dict(settings), "fitted": dict(fitted)} if (
            name in ESTIMATORS
        ):
            return _build_estimator(
                ESTIMATORS[name], _build_each(settings, arrays), _build_each(fitted, arrays)
            )
        case {"unsaved": str(name), "traits": dict(traits)}:
            return Unsaved(name, **_build_each(traits, arrays))
    raise InputError(f"it names something that this release does not know: {str(node)[:60]!r}.")


def _describe_estimator(estimator: Estimator, arrays: Arrays) -> dict[str, Any]:
    settings = estimator.get_params(deep=False)
    fitted = {name: value for name, value in vars(estimator).items() if _is_fitted_name(name)}
    if isinstance(source := settings.get("random_state"), np.random.Generator | np.random.RandomState):
        settings["random_state"] = fitted.get("seed_", resolve_seed(copy.deepcopy(source)))
    return {
        "estimator": type(estimator).__name__,
        "settings": _describe_each(settings, arrays),
        "fitted": _describe_each(fitted, arrays),
    }


def _describe_other(value: Any, place: str, arrays: Arrays) -> Any:
    if hasattr(value, "iloc") and place == "costs":
        value = value.to_dict("index") if value.ndim == 2 else value.to_dict()
    if isinstance(value, Mapping):
        return {"dict": [describe(list(pair), place, arrays) for pair in value.items()]}
    if type(value) is tuple:
        return {"tuple": describe(list(value), place, arrays)}
    if isinstance(value, list | range | set) or (hasattr(value, "tolist") and np.ndim(value) == 1):
        return [describe(item, place, arrays) for item in value]
    if isinstance(value, Unsaved):
        name = value.name
        traits = {trait: fact for trait, fact in vars(value).items() if trait in TRAITS}
    else:
        name = getattr(value, "__name__", type(value).__name__)
        traits = _traits_of(value)
    return {"unsaved": name, "traits": _describe_each(traits, arrays)}


def _traits_of(part: Any) -> dict[str, Any]:
    traits = {
        "soft": bool(getattr(part, "soft", False)),
        "role": "sampler" if is_sampler(part) else None,
        "takes_tables": takes_tables(part),
        "has_view": hasattr(part, "view"),
        "matrix_": np.asarray(part.matrix_, dtype=float) if hasattr(part, "matrix_") else None,
    }
    return {trait: fact for trait, fact in traits.items() if fact is not None and fact is not False}


def _storable(column: Column) -> Column:
    """Categories such as dates and intervals become their text, by which new cells are matched too."""
    plain = (str, bytes, bool, int, float)
    if column.categories is None or all(type(one) in plain for one in column.categories):
        return column
    categories = tuple(one if type(one) in plain else str(one) for one in column.categories)
    if len(set(map(fold, categories))) < len(categories):
        raise InputError(f'The categories of column "{column.name}" cannot be saved. Turn them into text.')
    return Column(column.name, categories)


def _build_estimator(kind: type[Estimator], settings: dict[str, Any], fitted: dict[str, Any]) -> Estimator:
    strange = [name for name in settings if name not in kind._defaults()]
    strange += [name for name in fitted if not _is_fitted_name(name) or hasattr(kind, name)]
    if strange:
        raise InputError(f"this release's {kind.__name__} has no {strange[0]!r}.")
    estimator = kind(**settings)
    vars(estimator).update(fitted)
    return estimator


def _is_fitted_name(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")


def _describe_each(values: Mapping[str, Any], arrays: Arrays) -> dict[str, Any]:
    return {name: describe(value, name, arrays) for name, value in values.items()}


def _build_each(nodes: dict[str, Any], arrays: Arrays) -> dict[str, Any]:
    return {name: build(node, arrays) for name, node in nodes.items()}
