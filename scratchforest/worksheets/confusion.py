"""Worksheets of the measures of labels: from the confusion matrix to one number."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from scratchforest.core.labels import as_labels
from scratchforest.metrics import counts
from scratchforest.metrics.inputs import Confusion, check_predictions
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.sheet import Worksheet

MOST_ROWS = 20
MOST_CLASSES = 8  # columns of a printed confusion matrix
# Each measure's name in print, its equation, and the counts that the equation takes.
RATES: dict[str, tuple[str, Callable[..., Any], str]] = {
    "recall": ("recall", counts.true_positive_rate, "TP FN"),
    "specificity": ("specificity", counts.true_negative_rate, "TN FP"),
    "precision": ("precision", counts.positive_predictive_value, "TP FP"),
    "f1": ("F1", counts.f_measure, "TP FP FN"),
    "mcc": ("MCC", counts.matthews_correlation, "TP FP FN TN"),
}


def write_measure(
    sheet: Worksheet,
    metric: Callable[..., Any],
    y_true: Any,
    y_pred: Any,
    *,
    positive: Any = None,
    classes: Any = None,
) -> None:
    """Count the pairs of labels afresh, work out the measure, and hold the metric's own result to it."""
    confusion = check_predictions(y_true, y_pred, positive, classes)
    reported = metric(y_true, y_pred, positive, classes)
    labels = list(zip(as_labels(y_true).tolist(), as_labels(y_pred).tolist(), strict=True))
    pairs, known = Counter(labels), confusion.classes.tolist()
    matrix = np.array([[pairs[true, predicted] for predicted in known] for true in known])
    sheet.verify("confusion matrix", matrix, confusion.matrix)
    confusion = confusion._replace(matrix=matrix)
    sheet.stage("Confusion matrix")
    asked_for = metric.__name__ == "confusion_matrix"  # the matrix is then the answer
    if asked_for:
        _write_rows(sheet, labels)
    _write_matrix(sheet, confusion, is_answer=asked_for)
    if metric.__name__ == "accuracy":
        right, N = np.diag(matrix), matrix.sum()
        sheet.step("accuracy", counts.share_right, right=right, N=N, terms=known, stored=reported)
        return
    outcomes = _write_outcomes(sheet, confusion)
    if asked_for:
        against_rest = [outcomes[name] for name in ("TN", "FP", "FN", "TP")]
        sheet.verify("result", np.ravel(matrix if positive is None else against_rest), reported.ravel())
        return
    sheet.stage("The measure")
    write = _write_many if confusion.positive is None else _write_one
    sheet.verify("result", write(sheet, metric.__name__, confusion, outcomes), reported)


def _write_rows(sheet: Worksheet, labels: list[tuple[Any, Any]]) -> None:
    rows = ([row, label(true), label(called)] for row, (true, called) in enumerate(labels[:MOST_ROWS]))
    title = "The first rows" if len(labels) > MOST_ROWS else ""
    sheet.table(["row", "true", "predicted"], rows, title, given=3, most=MOST_ROWS)


def by_true_and_called(classes: np.ndarray, matrix: np.ndarray) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows of a table that shows a [true, predicted] matrix."""
    names = [label(one) for one in classes]
    header = ["true class", *(f"called {name}" for name in names[:MOST_CLASSES])]
    return header, [[name, *row[:MOST_CLASSES]] for name, row in zip(names, matrix, strict=True)]


def _write_matrix(sheet: Worksheet, confusion: Confusion, is_answer: bool) -> None:
    header, rows = by_true_and_called(confusion.classes, confusion.matrix)
    text = f"Each of the {confusion.matrix.sum():,} rows is counted by its true and its predicted class."
    if len(rows) > MOST_CLASSES:
        text += f" The first {MOST_CLASSES} of {len(rows)} classes are shown."
    sheet.note(text)
    sheet.table(header, rows, given=1 if is_answer else len(header), most=MOST_CLASSES)


def _write_outcomes(sheet: Worksheet, confusion: Confusion) -> dict[str, np.ndarray]:
    """TP, FP, FN and TN by name, each (n_judged,)."""
    matrix, rows = confusion.matrix, []
    for k in confusion.judged:
        rest = np.arange(len(matrix)) != k
        rows.append([matrix[k, k], matrix[rest, k].sum(), matrix[k, rest].sum(), matrix[rest][:, rest].sum()])
    names = ["TP", "FP", "FN", "TN"]
    sheet.note(
        "TP: positive and called so. FP: called positive wrongly. FN: a positive missed. TN: the rest."
    )
    judged = confusion.classes[confusion.judged]
    sheet.table(
        ["positive class", *names], [[label(one), *row] for one, row in zip(judged, rows, strict=True)]
    )
    return dict(zip(names, np.transpose(rows), strict=True))


def _write_rate(sheet: Worksheet, measure: str, outcomes: dict[str, Any], each: Any = None) -> Any:
    name, equation, needs = RATES[measure]
    return sheet.step(name, equation, each=each, **{count: outcomes[count] for count in needs.split()})


def _write_one(sheet: Worksheet, measure: str, confusion: Confusion, outcomes: dict[str, Any]) -> Any:
    outcomes = {name: count.item() for name, count in outcomes.items()}
    if measure != "gmean":
        return _write_rate(sheet, measure, outcomes)
    rates = {rate: _write_rate(sheet, rate, outcomes) for rate in ("recall", "specificity")}
    return sheet.step("G-mean", counts.g_mean, **rates)


def _write_many(sheet: Worksheet, measure: str, confusion: Confusion, outcomes: dict[str, Any]) -> Any:
    matrix, judged = confusion.matrix, confusion.classes[confusion.judged]
    if measure == "mcc":
        sheet.note("c of the N rows are right. t and p are the row and column totals of the matrix.")
        totals = {"c": np.trace(matrix), "N": matrix.sum(), "t": matrix.sum(axis=1), "p": matrix.sum(axis=0)}
        return sheet.step("MCC", counts.multiclass_correlation, terms=confusion.classes, **totals)
    if measure == "gmean":
        recalls = _write_rate(sheet, "recall", outcomes, judged)
        return sheet.step("G-mean", counts.multiclass_g_mean, recalls=recalls, terms=judged)
    by_class = _write_rate(sheet, measure, outcomes, judged)
    return sheet.step(f"macro {RATES[measure][0]}", counts.macro_average, per_class=by_class, terms=judged)
