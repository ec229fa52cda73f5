"""How a forest decides one row: a tree's ballot, the vote, the decision, and each column's part in it."""

from typing import Any

import numpy as np

from scratchforest.core.labels import class_position
from scratchforest.core.table import Table
from scratchforest.cost.risk import bayes_risk
from scratchforest.ensemble import Forest, HighestScore, TunedThreshold
from scratchforest.ensemble.objectives import tilted_score
from scratchforest.ensemble.voting import majority_share, weighted_share
from scratchforest.worksheets import contributions
from scratchforest.worksheets.decisions import write_calibrated
from scratchforest.worksheets.digits import label, number
from scratchforest.worksheets.dispatch import name_of
from scratchforest.worksheets.explain_tree import MOST_CLASSES, write_path, write_row
from scratchforest.worksheets.regrowth import rows_seen
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import datum


def write_forest_decision(
    sheet: Worksheet,
    forest: Forest,
    row: Table,
    tree: int,
    trees: np.ndarray | None = None,
    stored: np.ndarray | None = None,
    explained: Any = None,
) -> None:
    """The path through `tree`, then the vote of the `trees` (by default all), which must give `stored`.

    The contributions are to the class `explained`: by default the positive one of two, or else the predicted.
    """
    trees = np.arange(len(forest.nodes_.roots)) if trees is None else trees
    stored = forest.predict_proba(row)[0] if stored is None else stored
    predicted = int(forest.decision_.choose(stored[None])[0])
    position = forest.positive_ if len(stored) == 2 else predicted
    position = position if explained is None else class_position(forest.classes_, explained)
    sheet.stage(f"The path through tree {tree}")
    write_row(sheet, row)
    _write_ballot(sheet, forest, row, tree)
    sheet.stage("The vote")
    walks = contributions.walk_trees(forest, row, trees)
    ballots = forest.voter().ballots(contributions.tree_probabilities(forest, walks)).astype(float)
    scores = _write_vote(sheet, forest, trees, ballots)
    sheet.stage("The decision")
    sheet.verify("probabilities", _write_choice(sheet, forest, scores, position), stored, tolerance=1e-7)
    sheet.finding(f"The prediction is {label(forest.classes_[predicted])}.")
    sheet.stage("What each column added")
    with sheet.spoiler():
        baseline, added = contributions.column_contributions(
            forest, trees, walks, ballots[position], position
        )
        _write_contributions(sheet, row, forest.classes_[position], baseline, added, scores[position])


def _write_ballot(sheet: Worksheet, forest: Forest, row: Table, tree: int) -> None:
    voter, seen = forest.voter(), rows_seen(forest, tree, row)
    p = write_path(sheet, forest.nodes_.tree(tree), seen, forest.classes_, voter.smoothing, voter.prior)
    if voter.soft:
        sheet.note("These probabilities are the tree's ballot.")
        return
    if voter.matrix is not None:
        _write_risks(sheet, p, voter.matrix, forest.classes_)
    reason = "the likeliest class" if voter.matrix is None else "the class of least risk"
    sheet.finding(f"The tree votes for {reason}: {label(forest.classes_[voter.label(p[:, None])[0]])}.")


def _write_risks(sheet: Worksheet, p: np.ndarray, matrix: np.ndarray, classes: np.ndarray) -> None:
    """The few least risks. Each term is a true class: its probability, times what the call would then cost."""
    cheapest = np.argsort([bayes_risk(p, costs) for costs in matrix.T], kind="stable")[:MOST_CLASSES]
    terms = [f"if truly {label(one)}" for one in classes]
    for call in sorted(cheapest):
        sheet.step(
            f"risk of saying {label(classes[call])}",
            bayes_risk,
            p=p,
            F=matrix[:, call],
            terms=terms,
            given=["F"],
        )


def _write_vote(sheet: Worksheet, forest: Forest, trees: np.ndarray, ballots: np.ndarray) -> np.ndarray:
    """Returns (n_classes,) the scores."""
    weights, names = forest.tree_weights_[trees], [f"tree {tree}" for tree in trees]
    order = np.argsort(-ballots @ weights, kind="stable")
    each = [f"class {label(one)}" for one in forest.classes_[order]]
    about: dict[str, Any] = {"h": ballots[order].T, "terms": names, "each": each, "shown": MOST_CLASSES}
    meaning = (
        "a tree's probability of the class"
        if forest.voter().soft
        else "1 if a tree votes for the class, else 0"
    )
    if np.ptp(weights) == 0:
        sheet.note(f"All T trees count alike, and h is {meaning}.")
        scores = sheet.step("score", majority_share, T=len(trees), given=["T"], **about)
    else:
        sheet.note(f"Each tree has the weight w that it earned out of bag, and h is {meaning}.")
        scores = sheet.step("score", weighted_share, w=weights[:, None], given=["w"], **about)
    return scores[np.argsort(order)]


def _write_choice(sheet: Worksheet, forest: Forest, scores: np.ndarray, position: int) -> np.ndarray:
    """The rule that picks the class. Returns (n_classes,) the probabilities."""
    decision, classes = forest.decision_, forest.classes_
    if type(decision) not in (HighestScore, TunedThreshold):
        sheet.note(f"{name_of(decision)} turns the scores into a label.")
        return decision.probabilities(scores[None])[0]
    p = scores
    if type(decision) is TunedThreshold:
        sheet.note("A curve that was fitted out of bag turns the scores s into probabilities.")
        p = write_calibrated(
            sheet,
            decision,
            scores,
            np.array([position if decision.threshold_ is None else decision.positive_]),
        )
    if decision.matrix_ is not None:
        sheet.note("The class of least Bayes risk wins.")
        _write_risks(sheet, p, decision.matrix_, classes)
    elif type(decision) is HighestScore:
        sheet.note("The highest score wins; of equals, the first class.")
    elif decision.threshold_ is not None:
        others = "" if len(classes) == 2 else " Otherwise the likeliest other class wins."
        sheet.note(
            f"A row is called {label(classes[decision.positive_])} from a probability of {number(decision.threshold_)}.{others}"
        )
    else:
        order = np.argsort(-tilted_score(p, decision.prior_, decision.tilt_), kind="stable")
        each = [f"class {label(one)}" for one in classes[order]]
        sheet.note("The highest tilted score wins.")
        sheet.step(
            "tilted score",
            tilted_score,
            p=p[order],
            prior=decision.prior_[order],
            g=decision.tilt_,
            each=each,
            shown=MOST_CLASSES,
        )
    return p


def _write_contributions(
    sheet: Worksheet, row: Table, name: Any, baseline: float, added: np.ndarray, score: float
) -> None:
    order = np.argsort(-np.abs(added), kind="stable")
    sheet.note(
        f"An average training row scores {number(baseline)} for class {label(name)}: the baseline. "
        "Each test on this row's paths moves the score, and the move is credited to the column tested."
    )
    rows = [[row.names[j], datum(row.columns[j], row.values[0, j]), added[j]] for j in order]
    sheet.table(["column", "value", "contribution"], rows, given=2, most=10)
    terms = [row.names[j] for j in order]
    sheet.record("baseline", baseline)
    sheet.step(
        "baseline plus contributions",
        contributions.score_from_contributions,
        baseline=baseline,
        c=added[order],
        terms=terms,
        stored=score,
    )
