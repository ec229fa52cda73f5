"""`sweep`: one model, with one setting varied."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from scratchforest.core.errors import InputError, unknown_name
from scratchforest.core.estimator import clone
from scratchforest.experiments.comparing import compare
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.models import as_model
from scratchforest.experiments.wording import numbered


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Comparison):
    """A comparison of one model at several `values` of its `parameter`. They are keyed by the rows' names."""

    parameter: str
    values: dict[str, Any]


def sweep(model: Any, data: Any, parameter: str, values: Iterable[Any], **options: Any) -> Sweep:
    """Compare `model` with itself at each of the `values` of one `parameter`, on the same folds.

    `parameter` may reach into a part, as "sampler__alpha" does. The `options` are those of `compare`.
    The best of many values is partly lucky, so report its score on rows that played no part in the choice.
    """
    model = as_model(model)
    if not isinstance(parameter, str):
        raise InputError('Name the parameter after the data: sweep(model, data, "max_depth", [2, 4, 8]).')
    tried = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
    if not tried:
        raise InputError(f"values must list the values of {parameter} to try, not {values!r}.")
    by_name = dict(zip(numbered(f"{parameter}={value}" for value in tried), tried, strict=True))
    found = compare(
        {name: _with(model, parameter, value) for name, value in by_name.items()}, data, **options
    )
    return Sweep(found.grid, found.metrics, found.settings, parameter, by_name)


def _with(model: Any, parameter: str, value: Any) -> Any:
    changed = clone(model)
    if hasattr(changed, "set_params"):
        changed.set_params(**{parameter: value})
    elif hasattr(changed, parameter):
        setattr(changed, parameter, value)
    else:
        raise unknown_name(f"{type(model).__name__} setting", parameter, vars(changed))
    return changed
