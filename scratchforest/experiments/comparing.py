"""`compare`: many models on many data sets, all on the same folds."""

import os
import platform
from collections import defaultdict
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, warn
from scratchforest.core.settings import choice, flag, resolve_seed
from scratchforest.core.version import __version__
from scratchforest.data import Dataset
from scratchforest.experiments import problems
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.kept import code_digest
from scratchforest.experiments.models import named_models
from scratchforest.experiments.problems import Problem
from scratchforest.experiments.results import Result
from scratchforest.experiments.running import run_trials
from scratchforest.experiments.tables import protocol
from scratchforest.experiments.trials import METRICS, Trial
from scratchforest.experiments.wording import in_words, numbered

MOST_WARNINGS = 5  # for one data set; each outcome keeps all of its own


def compare(
    models: Any = None,
    data: Any = "page_blocks",
    *,
    folds: int = 5,
    repeats: int = 1,
    test: Any = None,
    positive: Any = None,
    groups: Any = None,
    categorical_features: Any = None,
    metrics: str | tuple[str, ...] = ("f1", "auc"),
    train_scores: bool = False,
    random_state: Any = 0,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Cross-validate every model on every data set. Each fold fits a fresh copy on its training rows alone.

    Parameters
    ----------
    models : a dict by name, a list, or one model. A model is a recipe's name, or anything with `fit`,
        `predict` and `predict_proba`. By default, C4.5 and every recipe.
    data : a `Dataset`, a bundled set's name, a file's path or a pair (X, y); or a list or dict of these.
    folds, repeats : stratified folds, dealt afresh for each repeat.
    test : hold-out rows to use in place of folds, in any form that `data` takes.
    positive : the class of interest. By default the data set's own, or the rarer of two. Without one,
        the scores of many classes are macro averages.
    groups : (n_rows,) in place of the data set's own. The rows of one group share a fold.
    categorical_features : the numeric columns of `data` to take as nominal.
    metrics : those by which the summary judges. All are measured.
    train_scores : measure each fit on its training rows too, as `train_auc` and so on.
    random_state : fixes the folds. A model whose own is None gets it, plus the number of the repeat.
    n_jobs : worker processes; -1 for every core. The scores do not depend on it.
    executor : any `concurrent.futures.Executor` to run the folds on, such as Dask's.
    cache : a folder in which finished folds are kept, so that an interrupted run resumes.
    progress : whether to show a bar. By default, only on a terminal.
    """
    named = named_models(models)
    seed = resolve_seed(random_state)
    judged = _judged(metrics)
    sources = problems.named_sources(data)
    if len(sources) > 1 and (test is not None or groups is not None):
        raise InputError(f"A hold-out or groups belong to one data set, but there are {len(sources)}.")
    datasets = as_datasets(sources, categorical_features, positive=positive, groups=groups)
    posed = []
    for dataset, (_, source) in zip(datasets, sources, strict=True):
        if test is None:
            problem = problems.cross_validated(dataset, folds, repeats, seed)
        else:
            problem = problems.held_out(dataset, test, repeats)
        posed.append(replace(problem, frame=problems.frame_of(source)))
    trials = _trials(named, posed, seed, flag("train_scores", train_scores))
    outcomes = run_trials(list(chain(*trials.values())), n_jobs, executor, cache, progress)
    grid = [
        [Result(name, problem, [outcomes[trial] for trial in trials[problem, name]]) for name in named]
        for problem in posed
    ]
    comparison = Comparison(grid, judged, _settings(named, posed, seed))
    _report_trouble(comparison)
    return comparison


def _trials(
    models: dict[str, Any], posed: list[Problem], seed: int, on_train: bool
) -> dict[tuple[Problem, str], list[Trial]]:
    """A trial for each split, by problem and by the model's name."""
    return {
        (problem, name): [
            Trial(model, problem, split, seed + split.repeat, on_train) for split in problem.splits
        ]
        for problem in posed
        for name, model in models.items()
    }


def _judged(metrics: Any) -> tuple[str, ...]:
    given = metrics if isinstance(metrics, list | tuple) and metrics else [metrics]
    return tuple(dict.fromkeys(choice("metric", metric, METRICS) for metric in given))


def as_datasets(
    sources: list[tuple[str | None, Any]], categorical_features: Any = None, **given: Any
) -> list[Dataset]:
    """The data sets under names of their own, with whatever was `given` in place of what they say."""
    found = [problems.as_dataset(source, categorical_features) for _, source in sources]
    names = numbered(name or data.name for (name, _), data in zip(sources, found, strict=True))
    changes = {field: value for field, value in given.items() if value is not None}
    return [replace(data, name=name, **changes) for name, data in zip(names, found, strict=True)]


def _settings(models: dict[str, Any], posed: list[Problem], seed: int) -> dict[str, Any]:
    last = posed[0].splits[-1]
    return {
        "seed": seed,
        "folds": None if posed[0].held_out else last.fold + 1,
        "repeats": last.repeat + 1,
        "models": {name: repr(model) for name, model in models.items()},
        "data": {
            problem.data.name: {
                "rows": len(problem.labels),
                "columns": problem.data.X.shape[1],
                "target": problem.data.target,
                "classes": {str(name): count for name, count in problem.data.class_counts().items()},
                "protocol": protocol(problem),
                "sha256": problem.digest,
            }
            for problem in posed
        },
        "versions": {
            "scratchforest": __version__,
            "source_sha256": code_digest(),
            "numpy": np.__version__,
            "python": platform.python_version(),
            "system": f"{platform.system()} {platform.machine()}",
        },
    }


def _report_trouble(comparison: Comparison) -> None:
    """Pass on each of the models' warnings once. If nothing at all worked, there is no result to give."""
    if all(result.error is not None for result in comparison):
        raise InputError(comparison.failures[0])
    for results in comparison.grid:
        models_by_warning: dict[str, list[str]] = defaultdict(list)
        for result in results:
            for message in (message for outcome in result.outcomes for message in outcome.warnings):
                models_by_warning[message].append(result.model)
        for message, models in list(models_by_warning.items())[:MOST_WARNINGS]:
            warn(f"{in_words(models)} on {results[0].dataset}: {message}")
    for sentence in comparison.failures:
        warn(sentence)
