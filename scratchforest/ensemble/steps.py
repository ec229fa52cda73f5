"""What a pipeline asks of its steps, ours or another library's, and what it hands to each."""

from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.estimator import Estimator
from scratchforest.core.table import Table


def checked_steps(steps: Any) -> list[tuple[str, Any]]:
    """The (name, step) pairs, if they are samplers and transformers that end in a classifier."""
    pairs = isinstance(steps, list | tuple) and all(isinstance(one, tuple) and len(one) == 2 for one in steps)
    if not pairs or not steps or len({name for name, _ in steps}) < len(steps):
        raise InputError("steps must be (name, step) pairs with different names. Try make_pipeline(a, b).")
    for position, (_, step) in enumerate(steps, start=1):
        fits = hasattr(step, "fit")
        is_recipe = callable(step) and not fits and hasattr(step, "__name__")
        if isinstance(step, type) or is_recipe:
            raise InputError(f"Step {position} must be an object: pass {step.__name__}(), with the brackets.")
        if position == len(steps) and not (fits and hasattr(step, "predict")):
            raise InputError(f"A pipeline must end in a classifier, but its last step is {step!r}.")
        transforms = fits and hasattr(step, "transform")
        if position < len(steps) and not (transforms or hasattr(step, "fit_resample")):
            raise InputError(
                f"Step {position}, {step!r}, is neither a sampler nor a selector or transformer."
            )
    return list(steps)


def is_sampler(step: Any) -> bool:
    """Whether a step acts on the training rows alone."""
    return hasattr(step, "fit_resample") or getattr(step, "role", None) == "sampler"


def takes_tables(step: Any) -> bool:
    """Whether a step understands a `Table`: ours do, and so does one that sets `takes_tables = True`."""
    return bool(getattr(step, "takes_tables", isinstance(step, Estimator)))


def as_input(rows: Any, step: Any) -> Any:
    """Steps from outside this package get an array in place of a `Table`: a copy, which they may change."""
    return rows.values.copy() if isinstance(rows, Table) and not takes_tables(step) else rows


def resampled_weights(weights: np.ndarray | None, sampler: Any) -> np.ndarray | None:
    """(n_out,) the weight of each row that a fitted sampler kept or copied."""
    if weights is None:
        return None
    origin = getattr(sampler, "origin_", None)
    if origin is None or origin.synthetic.any():
        raise InputError(
            f"sample_weight cannot follow the rows that {type(sampler).__name__} makes. "
            "Drop the weights, or use a sampler that only repeats or removes rows."
        )
    return weights[origin.source]
