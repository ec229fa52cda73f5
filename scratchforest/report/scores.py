"""Line plots of a comparison's scores: by data set, by the value of a setting, and by mean rank."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.experiments.differences import ranking
from scratchforest.experiments.trials import METRICS
from scratchforest.experiments.wording import label, p_text
from scratchforest.report import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from scratchforest.experiments import Comparison, Result, Sweep


def plot_metric(comparison: Comparison, metric: str = "auc", ax: Axes | None = None) -> Axes:
    """A line for each model across the data sets. With one set, a line for each fold across the models."""
    ax = style.get_axes(ax)
    if len(comparison.grid) == 1:
        _across_models(ax, comparison.on(), metric)
        style.label_axes(ax, comparison.datasets[0], y=_axis_label(metric))
        return ax
    places, models = np.arange(len(comparison.grid)), comparison.models
    # Side by side, so that the error bars of close models do not hide each other.
    shifts = (np.arange(len(models)) - (len(models) - 1) / 2) * min(0.05, 0.4 / len(models))
    columns = zip(*comparison.grid, strict=True)
    lines = [_mean_line(ax, places + shifts[k], results, metric, k) for k, results in enumerate(columns)]
    style.name_ticks(ax, places, comparison.datasets)
    style.label_axes(ax, y=_axis_label(metric))
    style.add_legend(ax, lines, models, outside=True)
    return ax


def plot_sweep(sweep: Sweep, metric: str | Sequence[str] | None = None, ax: Axes | None = None) -> Axes:
    """Metrics against the swept setting, with their spread over the folds. By default, the sweep's own."""
    if not hasattr(sweep, "parameter"):
        raise InputError("plot_sweep draws the result of sweep. For that of compare, use plot_metric.")
    chosen = sweep.metrics if metric is None else metric
    metrics = [chosen] if isinstance(chosen, str) else chosen
    values = [sweep.values[name] for name in sweep.models]
    ax = style.get_axes(ax)
    numeric = all(
        isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value) for value in values
    )
    x = np.array(values, dtype=np.float64) if numeric else np.arange(len(values))
    order, labels = np.argsort(x), []
    lines: list[Any] = []
    for results in sweep.grid:
        for name in metrics:
            lines.append(_mean_line(ax, x[order], [results[i] for i in order], name, len(lines)))
            labels.append(f"{label(name)}, {results[0].dataset}" if len(sweep.grid) > 1 else label(name))
    if numeric and 0 < 20 * x.min() <= x.max():
        ax.set_xscale("log")
        ax.minorticks_off()
    if not numeric or len(x) <= 12:
        style.name_ticks(ax, x, [f"{value:g}" for value in x] if numeric else values)
    title = sweep.datasets[0] if len(sweep.grid) == 1 else ""
    style.label_axes(
        ax, title, sweep.parameter, _axis_label(metrics[0]) if len(metrics) == 1 else "score in %"
    )
    style.add_legend(ax, lines, labels, outside=len(lines) > 4)
    return ax


def plot_critical_difference(comparison: Comparison, metric: str = "auc", ax: Axes | None = None) -> Axes:
    """The models by mean rank, with a bar over those that Nemenyi's test cannot tell apart."""
    if (ranked := ranking(comparison.grid, metric)) is None:
        raise InputError("A critical-difference diagram needs two or more models on two or more data sets.")
    models, friedman = ranked
    order = np.argsort(friedman.mean_ranks, kind="stable")
    ranks, gap = friedman.mean_ranks[order], friedman.critical_difference
    ax = style.get_axes(ax, (style.SIZE[0], 1.6 + 0.3 * len(models)))
    bars = rank_bars(ranks, gap)
    for level, (first, last) in enumerate(bars, start=1):
        ax.plot([ranks[first] - 0.04, ranks[last] + 0.04], [-0.5 * level] * 2, color="black", linewidth=3)
    for row, position in enumerate(order):
        ax.plot([ranks[row]] * 2, [-0.5 * len(bars), row + 0.3], color=style.GREY, linewidth=0.7, zorder=1)
        ax.plot(ranks[row], row + 0.3, **style.line_style(position))
        ax.annotate(
            f"{ranks[row]:.2f}",
            (ranks[row], row + 0.3),
            (-7, -3),
            textcoords="offset points",
            ha="right",
            fontsize="small",
        )
    ax.set_yticks(np.arange(len(models)) + 0.3, [style.literal(models[position]) for position in order])
    ax.set(xlim=(0.5, len(models) + 0.3), ylim=(len(models) - 0.2, -0.5 * len(bars) - 0.5))
    ax.set_xticks(np.arange(1, len(models) + 1))
    title = f"{label(metric)} over {len(comparison.grid)} data sets (Friedman, {p_text(friedman.p_value)})"
    style.label_axes(
        ax, title, f"mean rank; a bar joins models within the critical difference, {gap:.2f}", grid=False
    )
    return ax


def rank_bars(ranks: np.ndarray, gap: float) -> list[tuple[int, int]]:
    """The first and last of each longest run of the sorted `ranks` that spans less than `gap`.

    >>> rank_bars(np.array([1.0, 1.5, 2.2, 4.0]), gap=1)
    [(0, 1), (1, 2)]
    """
    ends = (np.searchsorted(ranks, ranks + gap) - 1).tolist()
    return [(first, last) for first, last in enumerate(ends) if last > first and last not in ends[:first]]


def _across_models(ax: Axes, results: list[Result], metric: str) -> None:
    places = np.arange(len(results))
    by_fold = _unit(metric) * np.array([result.values(metric) for result in results])
    folds = ax.plot(places, by_fold, color=style.GREY, alpha=0.4, linewidth=0.7, marker=".")
    mean = _mean_line(ax, places, results, metric, 0)
    style.name_ticks(ax, places, [result.model for result in results])
    if len(folds) > 1:
        style.add_legend(ax, [mean, folds[0]], ["mean ± s.d.", "one fold"], outside=True)


def _mean_line(ax: Axes, x: np.ndarray, results: Sequence[Result], metric: str, position: int) -> Any:
    """Draw the means with a bar of one standard deviation either way, and return the line."""
    means, spreads = _unit(metric) * np.array([[one.mean(metric), one.spread(metric)] for one in results]).T
    ax.vlines(x, means - spreads, means + spreads, color=style.colour(position), linewidth=1, alpha=0.7)
    return ax.plot(x, means, **style.line_style(position), markersize=5, linewidth=1.3)[0]


def _unit(measure: str) -> int:
    return 100 if measure.removeprefix("train_") in METRICS else 1


def _axis_label(measure: str) -> str:
    return f"{label(measure)} in %" if _unit(measure) == 100 else label(measure)
