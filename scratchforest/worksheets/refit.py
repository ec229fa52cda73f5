"""Fit a sampler or k-means again from its stored seed, and compare all that the two fits kept.

Their worksheets are written from the second fit, so a damaged model is reported and cannot break the page.
The plain equations then vouch for that second fit.
"""

import warnings
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from scratchforest.core.errors import ScratchforestWarning
from scratchforest.core.estimator import Estimator, Part, clone
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.sheet import Worksheet

Fitted = TypeVar("Fitted", bound=Estimator)


def refitted(sheet: Worksheet, fitted: Fitted, fit: Callable[[Fitted], object]) -> Fitted:
    """A copy of `fitted` on which `fit` has run with the same draws. `check` will compare the two."""
    again = with_same_draws(fitted)
    with quietly():
        fit(again)
    sheet.verify_later(lambda: _compare("", again, fitted))
    return again


def with_same_draws(fitted: Part) -> Part:
    """An unfitted copy. If it is one of ours, it has the seed that the fit used."""
    again = clone(fitted)
    if isinstance(again, Estimator) and hasattr(fitted, "seed_"):
        again.set_params(random_state=fitted.seed_)
    return again


def quietly() -> warnings.catch_warnings:
    """For a second fit, whose warnings the first has given already."""
    return warnings.catch_warnings(action="ignore", category=ScratchforestWarning)


def _compare(name: str, ours: Any, theirs: Any) -> Iterator[Comparison]:
    if isinstance(ours, Estimator | dict) or hasattr(ours, "_asdict"):
        stored = _fields(theirs)
        for field, value in _fields(ours).items():
            yield from _compare(f"{name}.{field}".lstrip("."), value, stored.get(field, ()))
    else:
        yield Comparison(name, ours, theirs, scale=0)


def _fields(thing: Any) -> dict[Any, Any]:
    if isinstance(thing, Estimator):
        numbers = np.ndarray | np.number | int | float | dict | Estimator | tuple
        skipped = ("columns_", "feature_names_in_")  # the data was matched against these
        return {
            name: value
            for name, value in vars(thing).items()
            if name.endswith("_") and name not in skipped and isinstance(value, numbers)
        }
    if hasattr(thing, "_asdict"):
        return thing._asdict()
    return thing if isinstance(thing, dict) else {}
