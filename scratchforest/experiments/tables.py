"""The results as tables for people to read. Scores are in percent."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from scratchforest.core.texttable import Cell, TextTable
from scratchforest.experiments import differences
from scratchforest.experiments.differences import Difference, Grid
from scratchforest.experiments.problems import Problem
from scratchforest.experiments.results import PER_CLASS, Result
from scratchforest.experiments.trials import METRICS, TIMES
from scratchforest.experiments.wording import label

SHORT = {"accuracy": "acc", "specificity": "spec", "precision": "prec", "ap": "AP"}


def percent(share: float, spread: float = math.nan, bold: bool = False) -> Cell:
    """A share of 1 in percent, with its spread if there is one.

    >>> percent(0.9876, 0.012).text
    '98.8 ± 1.2'
    """
    if math.isnan(share):
        return Cell(None)
    return Cell(share, f"{100 * share:z.1f}" + ("" if math.isnan(spread) else f" ± {100 * spread:.1f}"), bold)


def points(gain: float) -> Cell:
    """A difference of two shares, in percentage points with its sign."""
    return Cell(None) if math.isnan(gain) else Cell(gain, f"{100 * gain:+z.1f}")


def protocol(problem: Problem) -> str:
    """How a data set was split, and what the scores are of."""
    last = problem.splits[-1]
    if problem.held_out:
        split = f"a hold-out of {len(last.test):,} rows"
    else:
        split = f"{last.fold + 1} {'stratified' if problem.data.groups is None else 'grouped'} folds"
    if last.repeat > 0:
        split += f", {last.repeat + 1} {'seeds' if problem.held_out else 'repeats'}"
    if problem.positive is None:
        return f"{split}; macro averages over {len(problem.classes)} classes"
    return f'{split}; the positive class is "{problem.positive}"'


def scores_table(results: Sequence[Result], with_spread: Sequence[str] = METRICS) -> TextTable:
    """Every metric of every model on one data set. The best of each column is bold."""
    columns = [_best_in_bold(results, metric, metric in with_spread) for metric in METRICS]
    rows = [
        [result.model, *cells, *(result.mean(time) for time in TIMES)]
        for result, *cells in zip(results, *columns, strict=True)
    ]
    header = ["model", *(SHORT.get(metric, label(metric)) for metric in METRICS), "fit s", "predict s"]
    return TextTable(header, rows, f"{results[0].dataset}, in %: {protocol(results[0].problem)}")


def per_class_table(results: Sequence[Result]) -> TextTable:
    """Each class of one data set against the rest, for every model."""
    problem = results[0].problem
    tested = problem.labels[problem.splits[0].test] if problem.held_out else problem.labels
    sizes = dict(zip(problem.classes.tolist(), np.bincount(tested), strict=False))
    rows = [
        [result.model, str(name), sizes[name], *map(percent, scores.values())]
        for result in results
        if result.error is None
        for name, scores in result.per_class.items()
    ]
    header = ["model", "class", "rows", *(SHORT.get(metric, label(metric)) for metric in PER_CLASS)]
    return TextTable(header, rows, f"{results[0].dataset}, each class against the rest, in %")


def metric_table(grid: Grid, metric: str, title: str = "") -> TextTable:
    """One metric, with a row for each data set and a column for each model."""
    rows = [[results[0].dataset, *_best_in_bold(results, metric, True)] for results in grid]
    header = ["data set", *(result.model for result in grid[0])]
    return TextTable(header, rows, title or f"Mean {label(metric)} in %")


def rank_table(grid: Grid, metrics: Sequence[str]) -> TextTable:
    """Each model's mean score and mean rank over the data sets. Rank 1 is best."""
    rows: dict[str, list[Any]] = {}
    for metric in metrics:
        if ranked := differences.ranking(grid, metric):
            means = differences.mean_scores(grid, metric)
            for model, rank in zip(ranked[0], ranked[1].mean_ranks, strict=True):
                rows.setdefault(model, [model]).extend([percent(means[model].mean()), rank])
    header = ["model", *(f"{label(metric)} {kind}" for metric in metrics for kind in ("%", "rank"))]
    return TextTable(header, list(rows.values()), f"Means over the {len(grid)} data sets", digits=2)


def tests_table(tests: Sequence[Difference], statistic: str, title: str) -> TextTable:
    """Pairs of models, each with its test."""
    rows = [
        [one.first, one.second, points(one.gain), one.statistic, one.p_value, one.p_holm]
        + ["significant" if one.significant else "within noise"]
        for one in tests
    ]
    return TextTable(["model", "against", "gain", statistic, "p", "p (Holm)", "verdict"], rows, title)


def records_table(records: Sequence[dict[str, Any]]) -> TextTable:
    """Records under the union of their keys, for CSV and JSON."""
    header = list(dict.fromkeys(key for record in records for key in record))
    return TextTable(header, [[record.get(key) for key in header] for record in records])


def _best_in_bold(results: Sequence[Result], metric: str, with_spread: bool) -> list[Cell]:
    means = [round(result.mean(metric), 3) for result in results]  # as shown, so that equals look equal
    best = max((mean for mean in means if not math.isnan(mean)), default=math.nan)
    return [
        percent(result.mean(metric), result.spread(metric) if with_spread else math.nan, mean == best)
        for result, mean in zip(results, means, strict=True)
    ]
