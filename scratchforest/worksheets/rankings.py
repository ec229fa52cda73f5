"""Worksheets of the measures of scores: AUC, average precision, the Brier score and the two curves."""

from collections.abc import Callable
from typing import Any

import numpy as np

from scratchforest.metrics import counts, ranking
from scratchforest.metrics.inputs import check_scores
from scratchforest.worksheets.digits import exact, label
from scratchforest.worksheets.sheet import Worksheet


def write_measure(
    sheet: Worksheet,
    metric: Callable[..., Any],
    y_true: Any,
    scores: Any,
    *,
    positive: Any = None,
    classes: Any = None,
) -> None:
    """Work out the measure from a tally of the scores, and hold the metric's own result to it."""
    reported = metric(y_true, scores, positive, classes)
    scored = check_scores(y_true, scores, positive, classes)
    name, write = {
        "auc": ("AUC", write_auc),
        "average_precision": ("average precision", _write_average_precision),
        "brier": ("Brier score", _write_brier),
        "roc_curve": ("ROC curve", _write_roc_curve),
        "precision_recall_curve": ("precision-recall curve", _write_precision_recall_curve),
    }[metric.__name__]
    sheet.stage(f"Class {label(scored.classes[0])} against the rest")
    # The other classes go the same way, on a sheet that is not shown.
    sheets = [sheet] + [Worksheet("")] * (len(scored.classes) - 1)
    results = list(map(write, sheets, scored.is_positive, scored.scores))
    if not scored.averaged:
        sheet.verify(name, results[0], np.concatenate(reported) if isinstance(reported, tuple) else reported)
        return
    sheet.stage("All classes")
    sheet.note("Pass positive= to see the working of another class.")
    sheet.table(["class", name], zip(map(label, scored.classes), results, strict=True))
    sheet.step(
        f"macro {name}", counts.macro_average, per_class=results, terms=scored.classes, stored=reported
    )


def write_auc(sheet: Worksheet, is_positive: np.ndarray, scores: np.ndarray) -> Any:
    """The AUC of (n_rows,) `scores` against a boolean mask, from the pairs that each score wins and ties."""
    values, positives, negatives = _tally(is_positive, scores)
    lower = negatives.sum() - np.cumsum(negatives)
    below, tied = positives * lower, positives * negatives
    sheet.note(
        "Every positive row is paired with every negative one. For the positives at each score, "
        "count the pairs in which the negative scores below it, and those that are tied."
    )
    rows = zip(map(exact, values), positives, negatives, lower, below, tied, strict=True)
    sheet.table(["score", "positives", "negatives", "negatives under", "below", "tied"], rows, given=3)
    sizes = {"N_pos": positives.sum(), "N_neg": negatives.sum()}
    return sheet.step("AUC", ranking.area_under_roc, below=below, tied=tied, given=sizes, **sizes)


def _write_average_precision(sheet: Worksheet, is_positive: np.ndarray, scores: np.ndarray) -> Any:
    _, precisions, recalls, _ = _write_points(sheet, is_positive, scores)
    before = np.append(0.0, recalls[:-1])
    sheet.note("Each threshold's precision P counts by how far it raises the recall R.")
    return sheet.step(
        "average precision", ranking.area_under_precision, P=precisions, R=recalls, R_before=before
    )


def _write_brier(sheet: Worksheet, is_positive: np.ndarray, scores: np.ndarray) -> Any:
    sheet.note("p is a row's probability of the positive class, and o is 1 if the row is positive, else 0.")
    rows = [f"row {row}" for row in range(len(scores))]
    return sheet.step("Brier score", ranking.squared_error, p=scores, o=is_positive * 1.0, terms=rows)


def _write_roc_curve(sheet: Worksheet, is_positive: np.ndarray, scores: np.ndarray) -> np.ndarray:
    thresholds, _, recalls, specificities = _write_points(sheet, is_positive, scores)
    sheet.note("The curve plots recall against 1 - specificity, starting from (0, 0).")
    return np.concatenate([[0], 1 - specificities, [0], recalls, [np.inf], thresholds])


def _write_precision_recall_curve(
    sheet: Worksheet, is_positive: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    thresholds, precisions, recalls, _ = _write_points(sheet, is_positive, scores)
    sheet.note("The curve plots precision against recall, and is closed at precision 1 and recall 0.")
    return np.concatenate([precisions[::-1], [1], recalls[::-1], [0], thresholds[::-1]])


def _write_points(sheet: Worksheet, is_positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, ...]:
    """(n_thresholds,) the thresholds, highest first, and the precision, recall and specificity at each."""
    thresholds, positives, negatives = _tally(is_positive, scores)
    tp, fp = np.cumsum(positives), np.cumsum(negatives)
    fn, tn = tp[-1] - tp, fp[-1] - fp
    rates = (
        counts.positive_predictive_value(tp, fp),
        counts.true_positive_rate(tp, fn),
        counts.true_negative_rate(tn, fp),
    )
    names = [exact(value) for value in thresholds]
    sheet.note("Each distinct score is a threshold: the rows at or above it are called positive.")
    header = ["threshold", "positives", "negatives", "TP", "FP", "FN", "TN"]
    header += ["precision", "recall", "specificity"]
    sheet.table(header, zip(names, positives, negatives, tp, fp, fn, tn, *rates, strict=True), given=3)
    sheet.step("precision", counts.positive_predictive_value, TP=tp[:3], FP=fp[:3], each=names[:3])
    sheet.step("recall", counts.true_positive_rate, TP=tp[:3], FN=fn[:3], each=names[:3])
    sheet.step("specificity", counts.true_negative_rate, TN=tn[:3], FP=fp[:3], each=names[:3])
    return thresholds, *rates


def _tally(is_positive: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(n_distinct,) the scores, highest first, and how many positive and negative rows have each."""
    values, places = np.unique(scores, return_inverse=True)
    positives, negatives = (
        np.bincount(places[side], minlength=len(values)) for side in (is_positive, ~is_positive)
    )
    return values[::-1], positives[::-1], negatives[::-1]
