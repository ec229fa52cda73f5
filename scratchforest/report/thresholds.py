"""Pictures of probabilities: what each threshold would win and lose, and whether they mean what they say."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.labels import as_labels
from scratchforest.core.settings import whole_number
from scratchforest.metrics.inputs import check_scores
from scratchforest.report.forests import fitted_forest
from scratchforest.report.style import GREY, add_legend, get_axes, label_axes, line_style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MEASURES = {"recall": "recall", "precision": "precision", "f1": "F1", "gmean": "G-mean", "mcc": "MCC"}


def plot_threshold(forest: Any, ax: Axes | None = None) -> Axes:
    """Draw the recall, precision, F1, G-mean and MCC to expect at each threshold, and mark the chosen one.

    The forest needs a `TunedThreshold`, as `recommended` has. The curves are those that it chose by, and come
    from its out-of-bag probabilities. With many classes, they set the positive class against the rest.
    """
    decision = fitted_forest(forest, "plot_threshold").decision_
    if not hasattr(decision, "expected"):
        raise InputError("plot_threshold needs calibrated probabilities. Fit with decision=TunedThreshold().")
    expected, ax = decision.expected(), get_axes(ax)
    # Rising thresholds. Between two of them the same rows are called positive as at the higher one.
    thresholds = np.append(0, expected.thresholds[::-1])
    measures = expected.measures()
    lines, names = [], list(MEASURES.values())
    for position, name in enumerate(MEASURES):
        values = np.append(measures[name][-1], measures[name][::-1])
        look: dict[str, Any] = line_style(position) | {
            "markevery": _spread(thresholds, position),
            "markersize": 5,
        }
        lines += ax.plot(thresholds, values, drawstyle="steps-pre", **look)
    if decision.threshold_ is not None:
        lines.append(ax.axvline(decision.threshold_, color="black", linewidth=1))
        names.append(f"chosen: {decision.threshold_:.3g}")
    ax.set(xlim=(0, 1), ylim=(0, 1.02))
    positive = decision.classes_[decision.positive_]
    label_axes(ax, "The trade-off", f'probability from which a row is called "{positive}"', "expected value")
    add_legend(ax, lines, names, outside=True)
    return ax


def plot_calibration(
    y_true: Any,
    scores: Any,
    ax: Axes | None = None,
    *,
    positive: Any = None,
    classes: Any = None,
    n_bins: int = 10,
) -> Axes:
    """Draw how often a class occurs against the probability that it was given. The diagonal is ideal.

    Each point is one of `n_bins` equal ranges of probability. A lone curve has each point's rows beside it.

    Parameters
    ----------
    y_true : the labels of rows that the model has not seen.
    scores : its `predict_proba` for them, or a forest's `oob_decision_function_` with the training labels;
        or a dict of these by name, to compare models.
    positive, classes : as for the metrics. Many classes get a curve each, unless one is named positive.
    """
    curves, n_bins = {}, whole_number("n_bins", n_bins, 1, 1000)
    by_name = scores if isinstance(scores, Mapping) else {None: scores}
    for name, some in by_name.items():
        scored = check_scores(*_with_scores(y_true, some), positive, classes)
        for label, is_positive, p in zip(*scored[:3], strict=True):
            title = f"class {label}" if name is None else f"{name}, class {label}"
            curves[title] = _binned(is_positive, p, n_bins)
    ax = get_axes(ax, (5.6, 4.0))
    lines = ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
    for position, (said, seen, n_rows) in enumerate(curves.values()):
        lines += ax.plot(said, seen, clip_on=False, **line_style(position))
        if len(curves) == 1:
            _write_counts(ax, said, seen, n_rows)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.06, 1.02))
    label_axes(ax, "Calibration", "probability given", "share of rows that are of the class")
    add_legend(ax, lines, ["ideal", *curves], outside=True)
    return ax


def _write_counts(ax: Axes, said: np.ndarray, seen: np.ndarray, n_rows: np.ndarray) -> None:
    for x, y, count in zip(said, seen, n_rows, strict=True):
        ax.annotate(
            f"{count:,}", (x, y), (5, -10), textcoords="offset points", fontsize="x-small", color=GREY
        )


def _with_scores(y_true: Any, scores: Any) -> tuple[Any, Any]:
    """Leave out the rows that were in every bag, to which `oob_decision_function_` gives only NaN."""
    if not (isinstance(scores, np.ndarray) and scores.ndim == 2 and scores.dtype.kind == "f"):
        return y_true, scores
    scored = ~np.isnan(scores).all(axis=1)
    return as_labels(y_true, len(scores))[scored], scores[scored]


def _spread(thresholds: np.ndarray, position: int) -> list[int]:
    """Where a curve gets its markers: evenly along the axis, and shifted so as not to cover another's."""
    places = thresholds.searchsorted(np.arange(0.04 * (position + 1), 1, 0.2))
    return np.unique(np.minimum(places, len(thresholds) - 1)).tolist()


def _binned(is_positive: np.ndarray, p: np.ndarray, n_bins: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each range of probability that has rows: their mean probability, share of positives and number."""
    if p.min() < 0 or p.max() > 1 + 1e-9:
        raise InputError(
            f"Probabilities lie from 0 to 1, but the scores run from {p.min():g} to {p.max():g}."
        )
    _, bins, n_rows = np.unique(
        np.minimum((p * n_bins).astype(np.intp), n_bins - 1), return_inverse=True, return_counts=True
    )
    return np.bincount(bins, p) / n_rows, np.bincount(bins, is_positive) / n_rows, n_rows
