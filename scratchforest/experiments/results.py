"""`Result`: one model on one data set, fold by fold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from scratchforest.core.settings import choice
from scratchforest.experiments.problems import Problem
from scratchforest.experiments.trials import METRICS, TIMES, Outcome
from scratchforest.metrics import confusion_matrix, counts, ranking
from scratchforest.metrics.significance import sample_variance

PER_CLASS = ("recall", "specificity", "precision", "f1", "auc", "ap")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The `outcomes` of one model, one for each of the problem's splits."""

    model: str
    problem: Problem
    outcomes: list[Outcome]

    @property
    def dataset(self) -> str:
        """The data set's name."""
        return self.problem.data.name

    @property
    def error(self) -> str | None:
        """Why the model failed, if it did in any fold. It then has no means: the rest would flatter."""
        return next((outcome.error for outcome in self.outcomes if outcome.error is not None), None)

    @property
    def measures(self) -> list[str]:
        """The metrics and times, and whatever else was measured."""
        return list(dict.fromkeys([*METRICS, *TIMES, *self.outcomes[0].measures]))

    def values(self, measure: str) -> np.ndarray:
        """(n_splits,) a measure in each fold; NaN where the model failed."""
        if self.error is None:
            choice("measure", measure, self.measures)
        return np.array([outcome.measures.get(measure, np.nan) for outcome in self.outcomes])

    def mean(self, measure: str) -> float:
        """A measure's mean over the folds."""
        return float(np.mean(self.values(measure)))

    def spread(self, measure: str) -> float:
        """A measure's standard deviation over the folds; NaN if there is only one."""
        values = self.values(measure)
        return float(np.sqrt(sample_variance(values, len(values)))) if len(values) > 1 else np.nan

    def confusion(self) -> np.ndarray:
        """(n_classes, n_classes) the test rows of all folds and repeats, counted by [true, predicted]."""
        return np.sum([self._confusion(fold) for fold in range(len(self.outcomes))], axis=0)

    @cached_property
    def per_class(self) -> dict[Any, dict[str, float]]:
        """Each class against the rest: the mean of each measure over the folds that hold the class."""
        by_fold = np.array([self._by_class(fold) for fold in range(len(self.outcomes))])
        return {
            label: dict(zip(PER_CLASS, np.nanmean(by_fold[:, :, k], axis=0).tolist(), strict=True))
            for k, label in enumerate(self.problem.classes.tolist())
            if not np.isnan(by_fold[:, :, k]).all()
        }

    def record(self) -> dict[str, Any]:
        """The means and spreads, as one row of a table."""
        means = {measure: self.mean(measure) for measure in self.measures}
        spreads = {f"{metric}_std": self.spread(metric) for metric in METRICS}
        about = {"folds": len(self.outcomes), "positive": self.problem.positive, "error": self.error}
        return {"dataset": self.dataset, "model": self.model, **means, **spreads, **about}

    def fold_records(self) -> list[dict[str, Any]]:
        """One row for each fold, with repeats and folds counted from 1."""
        n_rows = len(self.problem.labels)
        return [
            {"dataset": self.dataset, "model": self.model, "repeat": split.repeat + 1, "fold": split.fold + 1}
            | {"train_rows": n_rows - len(split.test), "test_rows": len(split.test)}
            | {measure: outcome.measures.get(measure) for measure in self.measures}
            | {"error": outcome.error}
            for split, outcome in zip(self.problem.splits, self.outcomes, strict=True)
        ]

    def __repr__(self) -> str:
        found = self.error or ", ".join(f"{metric} {self.mean(metric):.3f}" for metric in METRICS)
        return f"{self.model} on {self.dataset}: {found}"

    def _confusion(self, fold: int) -> np.ndarray:
        truth = self.problem.labels[self.problem.splits[fold].test]
        return confusion_matrix(
            truth, self.outcomes[fold].predicted, None, np.arange(len(self.problem.classes))
        )

    def _by_class(self, fold: int) -> np.ndarray:
        """(len(PER_CLASS), n_classes) in one fold; NaN for a class that it does not hold."""
        truth = self.problem.labels[self.problem.splits[fold].test]
        scores = self.outcomes[fold].scores
        tp, fp, fn, tn = counts.one_against_rest(self._confusion(fold))
        table = np.full((len(PER_CLASS), len(tp)), np.nan)
        for k in np.unique(truth):
            table[:, k] = (
                counts.true_positive_rate(tp[k], fn[k]),
                counts.true_negative_rate(tn[k], fp[k]),
                counts.positive_predictive_value(tp[k], fp[k]),
                counts.f_measure(tp[k], fp[k], fn[k]),
                ranking.binary_auc(truth == k, scores[:, k]),
                ranking.binary_average_precision(truth == k, scores[:, k]),
            )
        return table
