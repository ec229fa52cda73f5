"""One candidate split, worked from its class counts to its score."""

from typing import Any

import numpy as np

from scratchforest.core.impurity import information
from scratchforest.core.information import entropy, information_gain
from scratchforest.core.step import Quotient, Step, Total
from scratchforest.tree.criteria import gain_ratio, ratio_if_above_average, split_gain
from scratchforest.tree.rules import EPSILON, mdl_correction
from scratchforest.tree.textbook import Candidate, Sample
from scratchforest.worksheets.digits import exact, label, number
from scratchforest.worksheets.formula import bind
from scratchforest.worksheets.replay import Replay
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import branch_text, tally


def branches_of(tree: Replay, candidate: Candidate) -> tuple[list[str], np.ndarray]:
    """The names and the (n_classes, n_branches) class weights of the branches that some row takes."""
    column = tree.X.columns[candidate.feature]
    taken = np.flatnonzero(candidate.branches.any(axis=0))
    names = [branch_text(column, candidate.threshold, branch).removeprefix("= ") for branch in taken]
    return names, candidate.branches[:, taken]


def write_node_impurity(sheet: Worksheet, tree: Replay, counts: np.ndarray) -> None:
    """How mixed the node is, by the tree's criterion."""
    present, factors = np.flatnonzero(counts), _factors(tree, counts)
    if _counts_bits(tree):
        shares = Quotient(counts[present], counts.sum())
        sheet.step("entropy of the node", entropy, p=shares, terms=tree.classes[present], given=["p"])
        return
    if tree.rules.criterion.class_weights is not None:
        rows = [[label(tree.classes[k]), counts[k], factors[k], counts[k] * factors[k]] for k in present]
        title = "This criterion first multiplies each class by a factor"
        sheet.table(["class", "rows", "factor", "weighted rows"], rows, title, given=2, most=4)
    _impurity(sheet, tree, "impurity of the node", (counts * factors)[:, None], None)


def write_candidate(
    sheet: Worksheet, tree: Replay, sample: Sample, candidate: Candidate, u: float | None
) -> None:
    """Its threshold, gain, split information and ratio, as far as the tree uses them."""
    name = tree.X.names[candidate.feature]
    counts = sample.counts(len(tree.classes))
    if candidate.split_information <= 0:
        sheet.note(f"{name} has no split that leaves enough rows in two branches and gains anything.")
        return
    if not np.isnan(candidate.threshold):
        _write_threshold(sheet, tree, sample, candidate, u)
    names, branches = branches_of(tree, candidate)
    unknown = counts.sum() - branches.sum()
    title = f"raw gain of {name}" if candidate.gain != candidate.raw_gain else f"gain of {name}"
    if _counts_bits(tree) and unknown < EPSILON:
        step = _entropy_gain(sheet, tree, names, branches)
    else:
        step = _impurity_gain(sheet, tree, names, branches, counts)
    gain = sheet.add(step._replace(name=title))
    if candidate.gain != candidate.raw_gain:
        sheet.note(f"C4.5 charges for choosing among the A = {candidate.n_cuts:,} cuts that were allowed.")
        gain = sheet.step(f"gain of {name}", mdl_correction, gain=gain, A=candidate.n_cuts, W=counts.sum())
    sheet.verify(f"gain of {name}", gain, candidate.gain, tolerance=EPSILON)
    if tree.rules.criterion.merit is ratio_if_above_average:
        sizes = dict(zip(names, branches.sum(axis=0), strict=True))
        sizes |= {"(missing)": unknown} if unknown > EPSILON else {}
        shares = Quotient(list(sizes.values()), counts.sum())
        title, stored = f"split information of {name}", candidate.split_information
        S = sheet.step(title, entropy, p=shares, terms=list(sizes), symbol="S")
        sheet.verify(title, S, stored, tolerance=1e-4)  # a sliver of unknown weight has no term here
        sheet.step(f"ratio of {name}", gain_ratio, gain=gain, S=S)


def _write_threshold(
    sheet: Worksheet, tree: Replay, sample: Sample, candidate: Candidate, u: float | None
) -> None:
    name, (low, high) = tree.X.names[candidate.feature], candidate.neighbours
    if u is not None:
        values = tree.X.values[sample.rows, candidate.feature]
        sheet.note(
            f"Here {name} runs from {exact(np.nanmin(values))} to {exact(np.nanmax(values))}. "
            f"Its threshold was drawn a share u = {exact(u)} of the way along: {exact(candidate.threshold)}."
        )
        return
    place = (
        "the largest value in the data that is not above their midpoint"
        if tree.rules.c45
        else "their midpoint"
    )
    sheet.note(
        f"The best cut of {name} lies between the values {exact(low)} and {exact(high)}. "
        f"The threshold is {place}: {exact(candidate.threshold)}."
    )


def _entropy_gain(sheet: Worksheet, tree: Replay, names: list[str], branches: np.ndarray) -> Step:
    """The gain as textbooks write it, which needs every value to be known."""
    present, sizes = branches.any(axis=1), branches.sum(axis=0)
    shares = Quotient(branches[present], sizes)
    H_b = sheet.step("entropy of each branch", entropy, p=shares, each=names, symbol="H_b")
    H = entropy(branches.sum(axis=1) / sizes.sum())
    return Step("", information_gain, {"H": H, "W_b": sizes, "H_b": H_b}, terms=names)


def _impurity_gain(
    sheet: Worksheet, tree: Replay, names: list[str], branches: np.ndarray, counts: np.ndarray
) -> Step:
    """The gain as the grower finds it, for any criterion, with or without missing values."""
    factors, unknown = _factors(tree, counts), counts - branches.sum(axis=1)
    weighted = branches * factors[:, None]
    I_known = tree.rules.criterion.impurity(weighted.sum(axis=1, keepdims=True))[0]
    if unknown.sum() >= EPSILON:
        sheet.note(
            f"Some rows lack this value: {tally(tree.classes, unknown * (unknown > EPSILON))}. "
            "They count in the node's weight W alone, which lowers the gain."
        )
        _impurity(sheet, tree, "impurity of the known rows", weighted.sum(axis=1, keepdims=True), None)
    I_b = _impurity(sheet, tree, "impurity of each branch", weighted, names)
    arguments = {"I_known": I_known, "I_branches": Total(I_b), "W": np.sum(counts * factors)}
    return Step("", split_gain, arguments, terms=names)


def _impurity(sheet: Worksheet, tree: Replay, title: str, counts: np.ndarray, each: list[str] | None) -> Any:
    """(n,) the impurities of (n_classes, n) `counts`: as a step if the criterion has a formula."""
    criterion = tree.rules.criterion
    if hasattr(criterion.impurity, "equation"):
        shown = counts[counts.any(axis=1)] if criterion.symmetric else counts
        return sheet.add(Step(title, criterion.impurity, bind(criterion.impurity, shown), each=each))
    values = criterion.impurity(counts)
    if each:
        rows = zip(each, (tally(tree.classes, one) for one in counts.T), values, strict=True)
        sheet.table(["branch", "rows", "impurity"], rows, given=2, most=4)
    else:
        sheet.finding(f"The {title} is {number(values[0])}, by the criterion's own function.")
    return values


def _factors(tree: Replay, counts: np.ndarray) -> np.ndarray:
    """(n_classes,) what the criterion multiplies each class by at this node."""
    class_weights = tree.rules.criterion.class_weights
    return np.ones(len(counts)) if class_weights is None else class_weights(counts[:, None])[:, 0]


def _counts_bits(tree: Replay) -> bool:
    return tree.rules.criterion.impurity is information and tree.rules.criterion.class_weights is None
