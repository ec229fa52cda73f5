"""How a forest decides one row: a tree's ballot, the vote, the decision, and each column's part in it."""

from typing import Any

import numpy as np

from scratchforest.core.labels import class_position
from scratchforest.core.table import Table
from scratchforest.cost.risk import bayes_risk
from scratchforest.ensemble import Forest, HighestScore, TunedThreshold
from scratchforest.ensemble.ballots import seen_by
from scratchforest.ensemble.objectives import tilted_score
from scratchforest.ensemble.voting import majority_share, weighted_share
from scratchforest.tree.descent import descend
from scratchforest.worksheets import contributions
from scratchforest.worksheets.decisions import write_calibrated
from scratchforest.worksheets.digits import exact, label, number
from scratchforest.worksheets.dispatch import name_of
from scratchforest.worksheets.explain_tree import (
    MOST_CLASSES,
    MOST_VISITS,
    write_path,
    write_probabilities,
    write_row,
)
from scratchforest.worksheets.regrowth import rows_seen, write_legend
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import class_names, datum, leading, tally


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
    walks = contributions.walk_trees(forest, row, trees)
    proba = _tree_probabilities(forest, row)
    sheet.verify(
        "each tree's probabilities", contributions.tree_probabilities(forest, walks), proba[:, trees]
    )
    # The forest's own digits settle a tie that only rounding breaks.
    ballots = forest.voter().ballots(proba[:, trees]).astype(float)
    sheet.stage(f"The path through tree {tree}")
    write_row(sheet, row)
    _write_ballot(sheet, forest, row, tree, proba[:, tree])
    sheet.stage("The vote")
    scores = _write_vote(sheet, forest, trees, ballots)
    sheet.stage("The decision")
    sheet.verify("probabilities", _write_choice(sheet, forest, scores, position), stored, tolerance=1e-7)
    sheet.finding(f"The prediction is class {label(forest.classes_[predicted])}.")
    sheet.stage("What each column added")
    with sheet.spoiler():
        baseline, added = contributions.column_contributions(
            forest, trees, walks, ballots[position], position
        )
        _write_contributions(sheet, row, forest.classes_[position], baseline, added, scores[position])


def _tree_probabilities(forest: Forest, row: Table) -> np.ndarray:
    """(n_classes, n_trees) as prediction finds them."""
    view, places = seen_by(forest.features_, row, range(len(forest.nodes_.roots)))
    return forest.voter().proba(forest.nodes_, *descend(forest.nodes_, view, places, forest.nodes_.roots))


def _write_ballot(sheet: Worksheet, forest: Forest, row: Table, tree: int, stored: np.ndarray) -> None:
    voter, nodes = forest.voter(), forest.nodes_.tree(tree)
    visits = write_path(sheet, nodes, rows_seen(forest, tree, row), forest.classes_)
    write_legend(sheet, forest, tree, nodes.feature[[visit.node for visit in visits[:MOST_VISITS]]])
    p = write_probabilities(sheet, nodes, visits, forest.classes_, voter.smoothing, voter.prior)
    if voter.soft:
        sheet.note("These probabilities are the tree's ballot.")
        return
    if voter.matrix is not None:
        _write_risks(sheet, p, voter.matrix, forest.classes_)
    reason = "the highest probability" if voter.matrix is None else "the least risk"
    sheet.finding(
        f"The tree votes for {reason}: class {label(forest.classes_[voter.label(stored[:, None])[0]])}."
    )


def _write_risks(sheet: Worksheet, p: np.ndarray, matrix: np.ndarray, classes: np.ndarray) -> None:
    """The few least risks. A term is a true class's probability, times what the call would then cost."""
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
    """(n_classes,) the scores, from the (n_classes, n_trees) `ballots`."""
    weights, soft = forest.tree_weights_[trees], forest.voter().soft
    order = leading(ballots @ weights, MOST_CLASSES)
    about: dict[str, Any] = {"h": ballots[order].T, "each": class_names(forest.classes_[order])}
    about |= {"terms": [f"tree {tree}" for tree in trees], "shown": MOST_CLASSES}
    meaning = "a tree's probability of the class" if soft else "1 if a tree votes for the class, else 0"
    if np.ptp(weights) == 0:
        sheet.note(f"All T trees count alike, and h is {meaning}.")
        scores = sheet.step("score", majority_share, T=len(trees), given=["T"], **about)
    else:
        sheet.note(f"Each tree has the weight w that it earned out of bag, and h is {meaning}.")
        scores = sheet.step("score", weighted_share, w=weights[:, None], given=["w"], **about)
    if not soft:
        sheet.finding(f"The trees' votes, unweighted: {tally(forest.classes_, ballots.sum(axis=1))}.")
    return scores[np.argsort(order)]


def _write_choice(sheet: Worksheet, forest: Forest, scores: np.ndarray, position: int) -> np.ndarray:
    """The rule that picks the class. Returns (n_classes,) the probabilities."""
    decision, classes, p = forest.decision_, forest.classes_, scores
    if type(decision) not in (HighestScore, TunedThreshold):
        sheet.note(f"{name_of(decision)} turns the scores into a label.")
        return decision.probabilities(scores[None])[0]
    if type(decision) is TunedThreshold:
        sheet.note("A curve that was fitted out of bag turns the scores s into probabilities.")
        p = write_calibrated(
            sheet, decision, scores, position if decision.threshold_ is None else decision.positive_
        )
    if decision.matrix_ is not None:
        sheet.note("The class of least Bayes risk wins.")
        _write_risks(sheet, p, decision.matrix_, classes)
    elif type(decision) is HighestScore:
        sheet.note("The highest score wins; of equals, the first class.")
    elif decision.threshold_ is not None:
        name = label(classes[decision.positive_])
        otherwise = " Otherwise the likeliest other class wins." if len(classes) > 2 else ""
        sheet.note(f"Class {name} wins from a probability of {exact(decision.threshold_)}.{otherwise}")
    else:
        order = leading(tilted_score(p, decision.prior_, decision.tilt_), MOST_CLASSES)
        sheet.note("The highest tilted score wins.")
        about: dict[str, Any] = {"each": class_names(classes[order]), "shown": MOST_CLASSES, "given": ["g"]}
        sheet.step(
            "tilted score", tilted_score, p=p[order], prior=decision.prior_[order], g=decision.tilt_, **about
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
