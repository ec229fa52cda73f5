"""The worksheet of a pipeline: that of each step, on the rows that the step was given."""

from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.inputs import as_weights
from scratchforest.core.table import Table
from scratchforest.ensemble.model_files.layout import Unsaved
from scratchforest.ensemble.pipeline import Pipeline
from scratchforest.ensemble.steps import as_input, resampled_weights
from scratchforest.worksheets.dispatch import OtherRowsError, audit, find_writer, name_of
from scratchforest.worksheets.refit import with_same_draws
from scratchforest.worksheets.sheet import Worksheet


def write_pipeline(
    sheet: Worksheet,
    pipeline: Pipeline,
    X: Table,
    y: np.ndarray,
    *,
    sample_weight: Any = None,
    step: Any = None,
    **options: Any,
) -> None:
    """Every step in brief, and `step=` (a name or position) in full. Other options go to it or the last."""
    if pipeline.passes_frames_:
        raise InputError("An audit cannot replay another library's step on a frame. Fit on a Table or array.")
    if lost := [part.name for _, part in pipeline.steps_ if isinstance(part, Unsaved)]:
        raise InputError(f"An audit replays your {lost[0]}, which a model file cannot hold.")
    chosen = pipeline[-1 if step is None else step]
    weights = None if sample_weight is None else as_weights(sample_weight, len(X))
    rows: Any = X
    for _, part in pipeline.steps_:
        rows, own = as_input(rows, part), dict(options) if part is chosen else {}
        if part is pipeline[-1] and weights is not None:
            own["sample_weight"] = weights
        inner = _audit_step(part, rows, y, own)
        sheet.nest(name_of(part), inner, whole=part is chosen and (step is not None or bool(options)))
        if hasattr(part, "fit_resample"):
            rows, y = with_same_draws(part).fit_resample(rows, y)
            weights = resampled_weights(weights, part)
        elif part is not pipeline[-1]:
            rows = part.transform(rows)


def _audit_step(part: Any, rows: Any, y: np.ndarray, options: dict[str, Any]) -> Worksheet:
    """Through the front door, which refuses rows other than those that the step was fitted on."""
    if not (find_writer(part) or hasattr(part, "steps")):
        sheet = Worksheet(name_of(part))
        sheet.note("This step has no worksheet.")
        return sheet
    try:
        return audit(part, rows, y, **options)
    except OtherRowsError:
        raise InputError(
            f"The data is right, but the steps before {name_of(part)} no longer make the rows that it was "
            "fitted on. They were changed, draw without a seed, or ran in another release. Fit again."
        ) from None
