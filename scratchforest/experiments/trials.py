"""The unit of work: fit one model on the training rows of one split, and measure it on the test rows."""

import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from scratchforest.core.containers import rows_like
from scratchforest.core.errors import InputError, ScratchforestWarning, listing
from scratchforest.core.estimator import Estimator
from scratchforest.ensemble import Forest
from scratchforest.experiments.folds import Split
from scratchforest.experiments.models import parts, prepared
from scratchforest.experiments.problems import Problem
from scratchforest.metrics.named import OF_LABELS, OF_SCORES
from scratchforest.tree import C45Tree

METRICS = (*OF_LABELS, *OF_SCORES)
TIMES = ("fit_seconds", "predict_seconds")


@dataclass(frozen=True, eq=False)
class Outcome:
    """What came of a trial: either an `error`, or all the rest.

    measures : every metric, the two times, and the model's size where that is known.
    predicted : (n_test,) class positions.
    scores : (n_test, n_classes) the model's `predict_proba`.
    """

    measures: dict[str, float] = field(default_factory=dict)
    predicted: np.ndarray = field(default_factory=lambda: np.empty(0))
    scores: np.ndarray = field(default_factory=lambda: np.empty(0))
    warnings: tuple[str, ...] = ()
    error: str | None = None
    reused: bool = False


@dataclass(frozen=True, eq=False)
class Trial:
    """One model on one split. It holds all that it needs, so it can run in any process or on any machine."""

    model: Any
    problem: Problem
    split: Split
    seed: int
    train_scores: bool = False

    def run(self) -> Outcome:
        """The outcome. A model's error is part of it, so that the other models carry on."""
        try:
            with _collected_warnings() as caught:
                outcome = self._fit_and_measure()
        except Exception as error:
            return failure(error)
        return replace(outcome, warnings=tuple(dict.fromkeys(str(one.message) for one in caught)))

    def _fit_and_measure(self) -> Outcome:
        model = prepared(self.model, self.problem, self.seed)
        train, test = self.split.train(len(self.problem.labels)), self.split.test
        X_train, X_test = self._rows(train), self._rows(test)
        start = time.perf_counter()
        model.fit(X_train, self.problem.data.y[train])
        fitted = time.perf_counter()
        labels = model.predict(X_test)
        times = dict(zip(TIMES, (fitted - start, time.perf_counter() - fitted), strict=True))
        predicted = self._positions(labels, len(test))
        scores = self._scores(model, X_test, train)
        measures = self._measures(test, predicted, scores) | times | _size(model)
        if self.train_scores:
            X_train = self._rows(train)  # afresh, in case the model has changed its own
            recalled = self._positions(model.predict(X_train), len(train))
            on_train = self._measures(train, recalled, self._scores(model, X_train, train))
            measures |= {f"train_{name}": value for name, value in on_train.items()}
        return Outcome(measures, predicted, scores)

    def _rows(self, rows: np.ndarray) -> Any:
        """A copy of these rows: a `Table` for our models, and the user's frame or an array for others."""
        table = self.problem.data.X[rows]
        estimators = [self.model, *(part for part in parts(self.model) if hasattr(part, "get_params"))]
        are_ours = [isinstance(part, Estimator) for part in estimators]
        if self.problem.frame is not None and not all(are_ours):
            return rows_like(self.problem.frame, table)
        return table if any(are_ours) else table.values

    def _positions(self, labels: Any, n_rows: int) -> np.ndarray:
        """(n_rows,) where the labels that the model gave stand among the classes."""
        classes, given = self.problem.classes.tolist(), np.ravel(labels).tolist()
        position = {label: k for k, label in enumerate(classes)}
        if len(given) != n_rows or not position.keys() >= set(given):
            raise InputError(
                f"predict must give one of the labels {listing(classes)} for each of {n_rows:,} rows, "
                f"but gave {len(given):,} values such as {listing(dict.fromkeys(given), most=3)}."
            )
        return np.array([position[label] for label in given])

    def _scores(self, model: Any, X: Any, train: np.ndarray) -> np.ndarray:
        """(n_rows, n_classes) the model's probabilities, with 0 for a class that it never met."""
        met = model.classes_ if hasattr(model, "classes_") else np.unique(self.problem.data.y[train])
        given = np.asarray(model.predict_proba(X), dtype=np.float64)
        if given.shape != (len(X), len(met)):
            raise InputError(
                f"predict_proba must give a column for each class, {(len(X), len(met))}, not {given.shape}."
            )
        scores = np.zeros((len(X), len(self.problem.classes)))
        scores[:, self._positions(met, len(met))] = given
        return scores

    def _measures(self, rows: np.ndarray, predicted: np.ndarray, scores: np.ndarray) -> dict[str, float]:
        truth = self.problem.data.y[rows]
        classes = self.problem.classes
        positive = self.problem.positive
        of_labels = {name: f(truth, classes[predicted], positive, classes) for name, f in OF_LABELS.items()}
        return of_labels | {name: f(truth, scores, positive, classes) for name, f in OF_SCORES.items()}


def failure(error: BaseException) -> Outcome:
    """The outcome of an error. One that is not ours says where it arose, for whoever must mend the model."""
    if isinstance(error, InputError):
        return Outcome(error=str(error))
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    first_line = str(error).strip().partition("\n")[0]
    return Outcome(error=f"{type(error).__name__}: {first_line}{place}")


def _size(model: Any) -> dict[str, float]:
    """The nodes of a tree or a forest, and the columns that a forest's trees may use."""
    if isinstance(model, Forest):
        return {"nodes": len(model.nodes_.feature), "columns_kept": len(model.features_.kept_)}
    return {"nodes": int(model.n_nodes_)} if isinstance(model, C45Tree) else {}


@contextmanager
def _collected_warnings() -> Iterator[list[Any]]:
    """Hold warnings back, so that each is given once with the model's name, and not once a fold."""
    if threading.current_thread() is not threading.main_thread():
        yield []  # Python has one set of warning filters for all threads
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ScratchforestWarning)
        yield caught
