"""The worksheet of a forest's `decision`: calibration and threshold, both from the out-of-bag rows."""

from typing import Any

import numpy as np

from scratchforest.ensemble import HighestScore, TunedThreshold
from scratchforest.ensemble.calibration import FLOOR, calibration_targets, log_score, logistic_curve
from scratchforest.ensemble.evidence import gather_evidence
from scratchforest.ensemble.objectives import Objective, check_objective, cost_threshold, expected_counts
from scratchforest.metrics import counts
from scratchforest.tree.importance import shares_of
from scratchforest.worksheets.digits import exact, label, number
from scratchforest.worksheets.dispatch import name_of
from scratchforest.worksheets.regrowth import Regrowth
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import class_names

BANDS = 5  # of scores, in the table that sets the calibrated probabilities beside the labels


def write_decision(sheet: Worksheet, again: Regrowth) -> None:
    """How scores become labels, and how well they do out of bag."""
    forest, decision = again.forest, again.forest.decision_
    if type(decision) is TunedThreshold:
        _write_tuning(sheet, again, decision)
    with sheet.headline():
        if type(decision) is HighestScore:
            sheet.note(
                "The highest score wins." if decision.matrix_ is None else "The least Bayes risk wins."
            )
        elif type(decision) is not TunedThreshold:
            sheet.note(f"{name_of(decision)} turns the scores into labels.")
        if forest.oob_refusal_:
            sheet.note(f"There is no honest out-of-bag accuracy: {forest.oob_refusal_}.")
        else:
            sheet.finding(f"Out of bag, the forest's accuracy is {number(forest.oob_score_)}.")


def write_calibrated(sheet: Worksheet, decision: TunedThreshold, scores: np.ndarray, shown: int) -> Any:
    """(n_classes,) one row's probabilities from its vote shares. The class at `shown` is worked first."""
    order = np.roll(np.arange(len(scores)), -shown)
    about: dict[str, Any] = {"each": class_names(decision.classes_[order]), "shown": 1}
    x = sheet.step("log score", log_score, s=scores[order], floor=FLOOR, **about)
    with sheet.headline():
        about |= {"a": decision.slope_, "b": decision.offsets_[order], "given": ["a", "b"]}
        p = sheet.step("calibrated probability", logistic_curve, x=x, **about)
    return p[np.argsort(order)]


def _write_tuning(sheet: Worksheet, again: Regrowth, decision: TunedThreshold) -> None:
    covered = np.asarray(again.ballots.any(axis=0))
    evidence = gather_evidence(again.twin, again.training, again.ballots, covered)
    scores, labels, weights = evidence.scores.T, evidence.labels, evidence.weights
    positive = decision.positive_
    proba = logistic_curve(log_score(scores, FLOOR), decision.slope_, decision.offsets_[:, None])
    row, name = int(np.argmin(np.abs(proba[positive] - 0.5))), label(decision.classes_[positive])
    with sheet.headline():
        sheet.note(
            "A logistic curve, with slope a and offsets b, is fitted to the logs x of the out-of-bag scores. "
            f"Take a row whose score s for class {name} was {exact(scores[positive, row])}."
        )
    write_calibrated(sheet, decision, scores[:, row], positive)
    _write_reliability(sheet, scores[positive], proba[positive], labels == positive, weights)
    # At the likeliest offsets, each class's probabilities add up to its targets.
    targets = calibration_targets(labels, len(scores))
    sheet.verify(
        "mean probability of each class", targets @ shares_of(weights), proba @ shares_of(weights), 1e-5
    )
    objective = check_objective(decision.objective, decision.classes_)
    if decision.threshold_ is None:
        _write_many_classes(sheet, decision, objective)
    elif objective.matrix is None:
        _write_threshold(sheet, decision, objective, proba[positive], weights)
    else:
        costs = {
            "F_alarm": objective.matrix[1 - positive, positive],
            "F_miss": objective.matrix[positive, 1 - positive],
        }
        with sheet.headline():
            sheet.step("threshold", cost_threshold, stored=decision.threshold_, given=costs, **costs)


def _write_reliability(
    sheet: Worksheet, scores: np.ndarray, p: np.ndarray, is_positive: np.ndarray, weights: np.ndarray
) -> None:
    bands, rows = np.minimum(scores * BANDS, BANDS - 1).astype(int), []
    for band in np.unique(bands):
        inside = bands == band
        means = [np.average(values[inside], weights=weights[inside]) for values in (p, is_positive)]
        rows.append([f"{band / BANDS:g} to {(band + 1) / BANDS:g}", int(inside.sum()), *means])
    header = ["score", "rows", "mean probability", "share positive"]
    sheet.table(header, rows, "If the curve is right, the last two columns are close", given=2)


def _write_threshold(
    sheet: Worksheet, decision: TunedThreshold, objective: Objective, p: np.ndarray, weights: np.ndarray
) -> None:
    """The expected counts at the stored threshold, beside those at a few others."""
    threshold, name = float(decision.threshold_ or 0), objective.name
    cuts = sorted({threshold, 0.1, 0.25, 0.5, 0.75})
    sums = [_expected_at(cut, p, weights) for cut in cuts]
    values = [_write_measure(Worksheet(""), name, *one) for one in sums]
    goal = (
        f"the highest that reaches a recall of {objective.level:g}"
        if name == "recall"
        else f"the one with the best {name}"
    )
    with sheet.headline():
        sheet.note(
            "A row with probability p counts as p of a positive and 1 - p of a negative. "
            f"Every threshold is tried on those expected counts, to find {goal}."
        )
    with sheet.spoiler():
        rows = [[number(cut), *one, value] for cut, one, value in zip(cuts, sums, values, strict=True)]
        sheet.table(["threshold", "TP", "FP", "FN", "TN", name], rows)
    with sheet.headline():
        value = _write_measure(sheet, name, *sums[cuts.index(threshold)])
        positive = label(decision.classes_[decision.positive_])
        sheet.finding(f"That is at {number(threshold)}: from this probability on, class {positive} wins.")
    sheet.record("threshold", threshold)
    everywhere = expected_counts(p, weights).measures()[name]
    best = everywhere[np.argmax(everywhere >= objective.level)] if name == "recall" else everywhere.max()
    sheet.verify(f"expected {name} at the threshold", best, value, tolerance=1e-6)


def _expected_at(cut: float, p: np.ndarray, weights: np.ndarray) -> list[float]:
    """The expected TP, FP, FN and TN, if rows are called positive from the probability `cut`."""
    return [np.sum(weights * share * called) for called in (p >= cut, p < cut) for share in (p, 1 - p)]


def _write_measure(sheet: Worksheet, name: str, TP: float, FP: float, FN: float, TN: float) -> Any:
    if name == "f1":
        return sheet.step("expected f1", counts.f_measure, TP=TP, FP=FP, FN=FN)
    if name == "mcc":
        return sheet.step("expected mcc", counts.matthews_correlation, TP=TP, FP=FP, FN=FN, TN=TN)
    recall = sheet.step("expected recall", counts.true_positive_rate, TP=TP, FN=FN)
    if name == "recall":
        return recall
    specificity = sheet.step("expected specificity", counts.true_negative_rate, TN=TN, FP=FP)
    return sheet.step("expected gmean", counts.g_mean, recall=recall, specificity=specificity)


def _write_many_classes(sheet: Worksheet, decision: TunedThreshold, objective: Objective) -> None:
    with sheet.headline():
        if objective.matrix is not None:
            sheet.note("The class of least Bayes risk under those probabilities wins.")
            return
        sheet.note(
            f"The highest p / prior**g wins. The tilt g is chosen for the best expected {objective.name}."
        )
        sheet.finding(f"That is g = {number(decision.tilt_)}.")
    sheet.table(["class", "prior"], zip(map(label, decision.classes_), decision.prior_, strict=True))
