"""ROC curves, precision-recall curves and confusion matrices of a comparison."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.metrics import precision_recall_curve, roc_curve
from scratchforest.report import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from scratchforest.experiments import Comparison, Result

POINTS = np.linspace(0, 1, 401)
MOST_NUMBERED_CLASSES = 12  # a larger confusion matrix has no room for its counts


def plot_roc(comparison: Comparison, dataset: str | None = None, ax: Axes | None = None) -> Axes:
    """Each model's ROC curve, averaged over the folds, and over the classes if none is positive."""

    def recalls(is_positive: np.ndarray, scores: np.ndarray) -> np.ndarray:
        false_alarms, recall, _ = roc_curve(is_positive, scores, positive=True)
        return np.append(0.0, np.interp(x[1:], false_alarms, recall))

    x = POINTS**2  # good models differ only near the left edge, so most points go there
    results, ax = comparison.on(dataset), style.get_axes(ax)
    ax.plot([0, 1], [0, 1], color=style.LIGHT_GREY, linewidth=1)
    _draw_curves(ax, results, x, recalls, "auc")
    style.label_axes(ax, _title("ROC", results[0]), "false positive rate", "recall")
    return ax


def plot_precision_recall(comparison: Comparison, dataset: str | None = None, ax: Axes | None = None) -> Axes:
    """Each model's precision at each recall, averaged as for `plot_roc`."""

    def precisions(is_positive: np.ndarray, scores: np.ndarray) -> np.ndarray:
        precision, recall, _ = precision_recall_curve(is_positive, scores, positive=True)
        # In steps, from the highest threshold that reaches each recall: a straight line would flatter.
        return precision[-2::-1][np.searchsorted(recall[-2::-1], POINTS.clip(min=1e-12))]

    results, ax = comparison.on(dataset), style.get_axes(ax)
    _draw_curves(ax, results, POINTS, precisions, "ap")
    style.label_axes(ax, _title("Precision and recall", results[0]), "recall", "precision")
    return ax


def plot_confusion(
    comparison: Comparison, model: str, dataset: str | None = None, ax: Axes | None = None
) -> Axes:
    """One model's test rows by true and predicted class. The shade is the share of the true class."""
    result = comparison.result(model, dataset)
    if result.error is not None:
        raise InputError(f"{model} has no confusion matrix, because it failed: {result.error}")
    matrix, ax = result.confusion(), style.get_axes(ax, (4, 4))
    shares = matrix / matrix.sum(axis=1, keepdims=True).clip(min=1)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    if len(matrix) <= MOST_NUMBERED_CLASSES:
        for (true, predicted), count in np.ndenumerate(matrix):
            ink = "white" if shares[true, predicted] > 0.55 else "black"
            size = 10 if len(matrix) < 5 else 7
            ax.text(predicted, true, str(count), ha="center", va="center", color=ink, fontsize=size)
    ticks = np.arange(0, len(matrix), math.ceil(len(matrix) / 30))
    names = result.problem.classes[ticks].tolist()
    ax.set_yticks(ticks, [style.literal(name) for name in names], fontsize="small")
    style.name_ticks(ax, ticks, names, room=30)
    style.label_axes(ax, model, "predicted", "true", grid=False)
    return ax


def _draw_curves(
    ax: Axes,
    results: list[Result],
    x: np.ndarray,
    height: Callable[[np.ndarray, np.ndarray], np.ndarray],
    metric: str,
) -> None:
    lines, labels = [], []
    for position, result in enumerate(results):
        if result.error is None:
            # Each model's markers start at another place, so that curves that coincide still show.
            marks: dict[str, Any] = {
                "markevery": (0.02 + 0.025 * position, 0.25),
                "markersize": 5,
                "linewidth": 1.3,
            }
            lines += ax.plot(x, _mean_curve(result, height), **style.line_style(position), **marks)
            labels.append(f"{result.model} ({metric.upper()} {100 * result.mean(metric):.1f})")
    ax.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.02))
    style.add_legend(ax, lines, labels, outside=True)


def _mean_curve(result: Result, height: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """Folds are averaged and not pooled: each has its own model, whose scores need not mean the same."""
    problem, curves = result.problem, []
    for split, outcome in zip(problem.splits, result.outcomes, strict=True):
        truth = problem.labels[split.test]
        judged = (
            np.unique(truth)
            if problem.positive is None
            else np.flatnonzero(problem.classes == problem.positive)
        )
        curves.append(np.mean([height(truth == k, outcome.scores[:, k]) for k in judged], axis=0))
    return np.mean(curves, axis=0)


def _title(kind: str, result: Result) -> str:
    averaged = ", macro average" if result.problem.positive is None else ""
    return f"{kind}: {result.dataset}{averaged}"
