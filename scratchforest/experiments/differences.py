"""Test the differences between models, and say in words which are within noise."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from scratchforest.experiments.problems import Problem
from scratchforest.experiments.results import Result
from scratchforest.experiments.wording import in_words, label, p_text
from scratchforest.metrics import significance
from scratchforest.metrics.significance import Ranking

ALPHA = 0.05
DECIMALS = 12  # scores that differ only by the rounding of a sum are tied


Grid = Sequence[Sequence[Result]]  # by data set, then by model


class Difference(NamedTuple):
    """By how much the `first` model is ahead of the `second`, and whether noise could explain it."""

    first: str
    second: str
    gain: float
    statistic: float
    p_value: float
    p_holm: float

    @property
    def significant(self) -> bool:
        """Whether the gain is beyond noise, after Holm's correction."""
        return self.p_holm < ALPHA


def fold_test(gains: np.ndarray, problem: Problem) -> significance.Significance:
    """The corrected resampled t-test of one model's (n_splits,) `gains` over another."""
    n_test = float(np.mean([len(split.test) for split in problem.splits]))
    n_train = len(problem.labels) - n_test
    return significance.corrected_t_test(gains.round(DECIMALS), np.zeros(len(gains)), n_train, n_test)


def on_one_set(results: Sequence[Result], metric: str) -> list[Difference]:
    """Every pair of models on one data set, the better first. A single hold-out allows no test."""
    ranked = sorted((one for one in results if one.error is None), key=lambda one: -one.mean(metric))
    pairs = [] if results[0].problem.held_out else list(combinations(ranked, 2))
    gains = {(a.model, b.model): a.values(metric) - b.values(metric) for a, b in pairs}
    return _adjusted([(*pair, d.mean(), *fold_test(d, results[0].problem)) for pair, d in gains.items()])


def over_sets(grid: Grid, metric: str) -> list[Difference]:
    """Wilcoxon's test of every pair of models, on their means over several data sets."""
    means = mean_scores(grid, metric)
    pairs = combinations(sorted(means, key=lambda model: -means[model].mean()), 2)
    return _adjusted(
        [
            (a, b, np.mean(means[a] - means[b]), *significance.wilcoxon_test(means[a], means[b]))
            for a, b in pairs
        ]
    )


def ranking(grid: Grid, metric: str) -> tuple[list[str], Ranking] | None:
    """The models that never failed, and Friedman's test of them; None without two models and two sets."""
    means = mean_scores(grid, metric)
    if len(means) < 2 or len(grid) < 2:
        return None
    return list(means), significance.friedman_test(np.transpose(list(means.values())), ALPHA)


def mean_scores(grid: Grid, metric: str) -> dict[str, np.ndarray]:
    """(n_datasets,) means for each model that never failed."""
    return {
        column[0].model: np.round([result.mean(metric) for result in column], DECIMALS)
        for column in zip(*grid, strict=True)
        if all(result.error is None for result in column)
    }


def verdict_on_one_set(results: Sequence[Result], metric: str) -> str:
    """Which model leads on one data set, and which others are only noise away; "" if there is no test."""
    differences = on_one_set(results, metric)
    if not differences:
        return ""
    leader = differences[0].first
    rivals = [one for one in differences if one.first == leader]
    close = [one.second for one in rivals if not one.significant]
    behind = [f"{one.second} ({p_text(one.p_holm)})" for one in rivals if one.significant]
    if not any(round(one.gain, DECIMALS) for one in rivals):
        return f"By {label(metric)}, the models are level."
    if not behind:
        return f"By {label(metric)}, {leader} has the best mean, but every gap to it is within noise."
    rest = f" Its lead over {in_words(close)} is within noise." if close else ""
    return f"By {label(metric)}, {leader} is ahead of {in_words(behind)}.{rest}"


def verdict_over_sets(grid: Grid, metric: str) -> str:
    """Whether the models' ranks differ over the data sets, and which pairs do; "" if there is no test."""
    if (ranked := ranking(grid, metric)) is None:
        return ""
    models, friedman = ranked
    best = int(np.argmin(friedman.mean_ranks))
    start = (
        f"By {label(metric)} over the {len(grid)} data sets, {models[best]} has the best mean rank, "
        f"{friedman.mean_ranks[best]:.2f}"
    )
    if friedman.p_value >= ALPHA:
        return f"{start}, but the ranks are within noise (Friedman, {p_text(friedman.p_value)})."
    gaps = friedman.mean_ranks - friedman.mean_ranks[best]
    behind = [model for model, gap in zip(models, gaps, strict=True) if gap >= friedman.critical_difference]
    lead = f" It leads {in_words(behind)} by more than Nemenyi's critical difference." if behind else ""
    return (
        f"{start}, and the ranks differ (Friedman, {p_text(friedman.p_value)}).{lead} {_pairs(grid, metric)}"
    )


def _pairs(grid: Grid, metric: str) -> str:
    """What Wilcoxon's test says of single pairs, if there are enough data sets for it to say anything."""
    tests = over_sets(grid, metric)
    # A clean sweep of n sets has p = 2 / 2 ** n, which Holm multiplies by the number of pairs.
    fewest = math.floor(math.log2(2 * len(tests) / ALPHA)) + 1
    if len(grid) < fewest:
        return f"With this many models, Wilcoxon's test of single pairs needs {fewest} or more data sets."
    if pairs := [f"{one.first} from {one.second}" for one in tests if one.significant]:
        return f"Wilcoxon's test with Holm's correction tells {in_words(pairs)}."
    return "By Wilcoxon's test with Holm's correction, each single pair is within noise."


def _adjusted(tests: list[tuple[str, str, float, float, float]]) -> list[Difference]:
    # All pairs count, and not only the leader's, because the leader was picked after seeing the scores.
    adjusted = significance.holm([test[-1] for test in tests]).tolist()
    return [Difference(*test, p_holm) for test, p_holm in zip(tests, adjusted, strict=True)]
