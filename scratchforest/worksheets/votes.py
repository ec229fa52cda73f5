"""The worksheets of one tree's bag, and of the weight that its out-of-bag rows earn it."""

import numpy as np

from scratchforest.core.errors import counted
from scratchforest.ensemble.voting import AUCVote, MajorityVote, OOBAccuracyVote, vote_weights
from scratchforest.metrics.counts import macro_average, share_right
from scratchforest.sampling.bagging import Bootstrap, NoBagging, undrawn_probability
from scratchforest.worksheets.digits import label, number
from scratchforest.worksheets.dispatch import name_of
from scratchforest.worksheets.rankings import write_auc
from scratchforest.worksheets.regrowth import Regrown, Regrowth
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import SMALL_TABLE, class_names, some


def write_bag(sheet: Worksheet, again: Regrowth, tree: Regrown) -> None:
    """Which rows a tree drew, and which it never saw."""
    bagging, training, drawn = again.twin.bagging_, again.training, tree.bag.drawn
    if type(bagging) is NoBagging:
        sheet.note("Every tree gets every row once, so no row is out of bag.")
        return
    with sheet.headline():
        draws = some(drawn, most=len(drawn) if len(drawn) <= SMALL_TABLE[0] else 10)
        sheet.note(f"{_how_drawn(bagging)} Draws of each row: {draws}.")
        _write_bag_counts(sheet, again, tree)
        if type(bagging) is Bootstrap and not (bagging.stratified or bagging.balanced or bagging.sampler):
            sheet.step("chance of being out of bag", undrawn_probability, N=len(drawn), given=["N"])
        share = number(len(tree.unseen) / len(training.scored))
        sheet.finding(f"The rows out of bag, a share of {share}: {some(tree.unseen, 10) or 'none'}.")
    if training.origin is not None:
        sheet.note("The sampler only copied or dropped rows. Yours are out of bag if no copy was drawn.")
    elif again.twin.sampler_ is not None:
        sheet.note("These are the rows that the sampler returned, not your own.")
    if (training.weights != 1).any():
        sheet.note("A row weighs its draws times its sample_weight, the median weight counting as 1.")


def _write_bag_counts(sheet: Worksheet, again: Regrowth, tree: Regrown) -> None:
    training, classes, drawn = again.training, again.forest.classes_, tree.bag.drawn
    by_row = {"rows": np.ones(len(drawn)), "draws": drawn, "different rows drawn": drawn > 0}
    columns: dict[str, np.ndarray] = {
        name: np.bincount(training.labels, values, len(classes)) for name, values in by_row.items()
    }
    columns["out of bag"] = np.bincount(training.scored_labels[tree.unseen], minlength=len(classes))
    if (sampler := getattr(again.twin.bagging_, "sampler", None)) is not None:
        columns[f"after {type(sampler).__name__}"] = tree.replay.sample.counts(len(classes))
    rows = zip(map(label, classes), *columns.values(), strict=True)
    sheet.table(["class", *columns], rows, given=2, most=4)


def _how_drawn(bagging: object) -> str:
    if type(bagging) is not Bootstrap:
        return f"{name_of(bagging)} drew the rows."
    if bagging.balanced:
        return "From each class, as many rows as the rarest has are drawn with replacement."
    by_class = ", class by class" if bagging.stratified or bagging.sampler is not None else ""
    return f"The tree draws as many rows as the data has, with replacement{by_class}."


def write_weight(sheet: Worksheet, again: Regrowth, tree: Regrown) -> None:
    """A tree's score out of bag, and its share of the vote."""
    forest, number_of_trees = again.forest, again.planting.n_trees
    ballot = "its class probabilities" if again.voter.soft else "one class"
    with sheet.headline():
        if type(again.twin.voting_).weigh is MajorityVote.weigh:
            sheet.note(f"Each tree votes with {ballot}, and all count alike: 1/{number_of_trees} each.")
            return
        sheet.note(f"Each tree votes with {ballot}, and is scored on its own out-of-bag rows.")
    score = write_tree_score(sheet, again, tree)
    order = np.roll(np.arange(number_of_trees), -tree.number)  # so that this tree is the one worked
    names, scores = [f"tree {t}" for t in order], forest.tree_scores_[order]
    sheet.table(["tree", "score"], zip(order.tolist(), scores, strict=True), "Every tree's score")
    with sheet.headline():
        if np.isnan(score):
            sheet.finding("It cannot be scored, and so takes the mean score of the other trees.")
        sheet.step(
            "weight",
            vote_weights,
            a=scores,
            terms=names,
            each=names,
            shown=1,
            stored=forest.tree_weights_[order],
        )
        sheet.finding(f"The scores run from {number(scores.min())} to {number(scores.max())}.")


def write_tree_score(sheet: Worksheet, again: Regrowth, tree: Regrown) -> float:
    """What the `voting` part makes of a tree. Our own votes are recomputed from their equations."""
    voting = again.twin.voting_
    labels = again.training.scored_labels[tree.unseen]
    predicted, name = again.voter.label(tree.proba), f"tree {tree.number}"
    if type(voting).weigh is AUCVote.weigh:
        return _write_tree_auc(sheet, labels, tree.proba, again.forest.classes_)
    with sheet.headline():
        if type(voting).weigh is OOBAccuracyVote.weigh and len(labels):
            right = np.bincount(labels, labels == predicted, len(again.forest.classes_))
            sheet.note(f"Of its {counted(len(labels), 'row')} out of bag, count those that it gets right.")
            title, terms = f"accuracy of {name}", class_names(again.forest.classes_)
            return float(sheet.step(title, share_right, right=right, N=len(labels), terms=terms, given=["N"]))
        score = float(voting.weigh(labels, predicted, tree.proba.T))
        sheet.finding(f"{type(voting).__name__}.weigh gives {name} the score {number(score)}.")
        return score


def _write_tree_auc(sheet: Worksheet, labels: np.ndarray, proba: np.ndarray, classes: np.ndarray) -> float:
    present = np.unique(labels)
    if len(present) < 2:
        with sheet.headline():
            sheet.finding("Fewer than two classes are out of bag, so its AUC is taken as 1/2.")
        return 0.5
    if len(classes) == 2:
        with sheet.headline():
            sheet.note(f"A row's score is the share of class {label(classes[1])} in its leaf.")
            return float(write_auc(sheet, labels == 1, proba[1]))
    sheet.note(f"Each class is set against the rest. Here is class {label(classes[present[0]])}.")
    sheets = [sheet] + [Worksheet("")] * (len(present) - 1)
    each = [write_auc(one, labels == k, proba[k]) for one, k in zip(sheets, present, strict=True)]
    with sheet.headline():
        return float(
            sheet.step("mean AUC of the classes", macro_average, per_class=each, terms=classes[present])
        )
