"""The worksheet of one split: every candidate's score, one of them worked in full, and why the winner won."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from scratchforest.core.criterion import plain_gain
from scratchforest.core.errors import counted, unknown_name
from scratchforest.core.table import column_positions
from scratchforest.tree.criteria import average_gain_bar, gain_ratio, ratio_if_above_average
from scratchforest.tree.rules import first_best, typical_features
from scratchforest.tree.textbook import Candidate, Sample
from scratchforest.worksheets.candidate import branches_of, write_candidate, write_node_impurity
from scratchforest.worksheets.digits import label, number
from scratchforest.worksheets.replay import Replay, path_to
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import branch_text, some, tally, weight_text, whereabouts

MOST_CANDIDATES = 8
CELL_WIDTH = 44  # of a candidate's counts


def write_split(sheet: Worksheet, tree: Replay, node: int, column: Any = None) -> None:
    """Replay the search at a node. `column` is the candidate to work in full; by default, the winner."""
    sample = tree.sample_at(node)
    counts = sample.counts(len(tree.classes))
    where = whereabouts(tree.nodes, tree.X.columns, node)
    with sheet.headline():
        sheet.note(f"This is {where}. Its rows: {tally(tree.classes, counts)}.")
        if reason := _why_unsearched(tree, node, sample):
            sheet.finding(f"It is a leaf, because {reason}.")
            return
    *failed, search = tree.searches_at(node)
    if failed:
        drawn = some(dict.fromkeys(tree.X.names[feature] for one in failed for feature in one.tried))
        sheet.note(f"None of the columns drawn first ({drawn}) could split it, so more were drawn.")
    candidates, winner = tree.decide(sample, search)
    write_node_impurity(sheet, tree, counts)
    with sheet.headline():
        _write_candidates(sheet, tree, candidates)
    worked = winner if column is None else _chosen(tree, candidates, column)
    with sheet.spoiler() if column is None else nullcontext():
        if worked:
            u = None if search.u is None else search.u[list(search.tried).index(worked.feature)]
            write_candidate(sheet, tree, sample, worked, u)
    with sheet.spoiler():
        by_ratio = tree.rules.criterion.merit is ratio_if_above_average
        barred = _write_bar(sheet, tree, candidates) if by_ratio and winner else []
    with sheet.headline():
        _write_verdict(sheet, tree, candidates, winner, barred)
    if winner:
        sheet.verify(f"node {node}, column tested", winner.feature, tree.nodes.feature[node])
        sheet.verify(f"node {node}, threshold", winner.threshold, tree.nodes.threshold[node], tolerance=0)


def _why_unsearched(tree: Replay, node: int, sample: Sample) -> str | None:
    counts = sample.counts(len(tree.classes))
    size = sample.sizes.sum()
    rules = tree.rules
    depth = len(path_to(tree.nodes, node)) - 1
    if rules.may_split(counts, size, depth):
        return None
    if not rules.may_split(counts, np.array(np.inf), 0):
        return "its rows are of one class" if counts.any() else "no training row comes here"
    if depth >= rules.max_depth:
        return f"max_depth is {depth}"
    return f"{weight_text(size)} rows cannot fill two leaves of {rules.min_leaf}"


def _chosen(tree: Replay, candidates: list[Candidate], column: Any) -> Candidate:
    (feature,) = column_positions([column], tree.X.names)
    for candidate in candidates:
        if candidate.feature == feature:
            return candidate
    raise unknown_name("tried column", column, [tree.X.names[one.feature] for one in candidates])


def _write_candidates(sheet: Worksheet, tree: Replay, candidates: list[Candidate]) -> None:
    """The table of scores. Of many candidates it shows the best, in the order in which they were tried."""
    merit = tree.rules.criterion.merit
    scores = {"gain": [one.gain for one in candidates]}
    if tree.rules.mdl and any(one.raw_gain != one.gain for one in candidates):
        scores = {"raw gain": [one.raw_gain for one in candidates]} | scores
    if merit is ratio_if_above_average:
        scores["split information"] = [one.split_information for one in candidates]
        ratios = gain_ratio(np.array(scores["gain"]), np.array(scores["split information"]))
        scores["ratio"] = ratios.tolist()
    elif merit is not plain_gain:
        scores["merit"] = [one.merit for one in candidates]
    ranked = sorted(range(len(candidates)), key=lambda i: (-candidates[i].merit, -candidates[i].gain))
    rows = []
    for i in sorted(ranked[:MOST_CANDIDATES]) + sorted(ranked[MOST_CANDIDATES:]):
        scored = candidates[i].split_information > 0
        cells = [values[i] if scored else None for values in scores.values()]
        rows.append([tree.X.names[candidates[i].feature], _counts_text(tree, candidates[i]), *cells])
    order = "/".join(map(label, tree.classes))
    header = [
        "column",
        f"branches, as {order}" if len(order) < CELL_WIDTH - 14 else "branches, by class",
        *scores,
    ]
    cut = "random cut" if tree.rules.random_thresholds else "best split"
    title = f"The {cut} of each {'column' if tree.searches is None else 'column drawn'}"
    sheet.table(header, rows, title, given=2, most=MOST_CANDIDATES)


def _counts_text(tree: Replay, candidate: Candidate) -> str:
    """Like "sunny 3/2, overcast 0/4, rainy 2/3", as far as there is room."""
    if candidate.split_information <= 0:
        return "no split is allowed, or none gains"
    names, counts = branches_of(tree, candidate)
    texts = [
        f"{name}: {'/'.join(weight_text(round(n, 1)) for n in row)}"
        for name, row in zip(names, counts.T, strict=True)
    ]
    if tree.X.columns[candidate.feature].categories is None:
        texts[1] = ">:" + texts[1].removeprefix(names[1] + ":")
    for n_shown in range(min(len(texts), 6), 0, -1):
        if len(text := some(texts, n_shown)) <= CELL_WIDTH:
            return text
    return some(names, 1)


def _write_verdict(
    sheet: Worksheet, tree: Replay, candidates: list[Candidate], winner: Candidate | None, barred: list[str]
) -> None:
    by_ratio = tree.rules.criterion.merit is ratio_if_above_average
    if winner is None:
        sheet.finding("No column has a split that is allowed and gains anything, so the node is a leaf.")
        return
    score = "ratio" if by_ratio else "gain" if tree.rules.criterion.merit is plain_gain else "merit"
    column = tree.X.columns[winner.feature]
    test = column.name if column.categories else f"{column.name} {branch_text(column, winner.threshold, 0)}"
    rivals = [one for one in candidates if one is not winner]
    second = first_best([one.merit for one in rivals], tree.rules.tolerance)
    if second < 0:
        outgained = by_ratio and any(one.valid and one.gain > 0 for one in rivals)
        margin = "No other has that much gain." if outgained else "It has no rival."
    elif winner.merit - rivals[second].merit <= tree.rules.tolerance:
        margin = f"It ties with {tree.X.names[rivals[second].feature]}, and was tried first."
    else:
        margin = f"Next is {tree.X.names[rivals[second].feature]}, with {number(rivals[second].merit)}."
    among = " among the columns of at least average gain" if by_ratio else ""
    short = f" With a higher ratio but too little gain: {some(barred)}." if barred else ""
    sheet.finding(
        f"The winner is {test}: its {score}, {number(winner.merit)}, is the highest{among}. {margin}{short}"
    )


def _write_bar(sheet: Worksheet, tree: Replay, candidates: Sequence[Candidate]) -> list[str]:
    """Work out the gain that a column must reach. Returns those that would have won without that rule."""
    typical = typical_features(tree.X.n_categories, len(tree.X), tree.rules)
    valid = [one for one in candidates if one.valid]
    if len(valid) < 2:
        return []
    names = [tree.X.names[one.feature] for one in valid]
    averaged = typical[[one.feature for one in valid]]
    gains = [one.gain for one in valid]
    sheet.step(
        "the bar: just under the average gain",
        average_gain_bar,
        gain=gains,
        counted=averaged * 1,
        terms=names,
    )
    if not averaged.all():
        sheet.note(
            f"Left out of the average, for having so many categories: {counted(np.sum(~averaged), 'column')}."
        )
    best = max(one.merit for one in valid) + tree.rules.tolerance
    return [name for name, one in zip(names, valid, strict=True) if one.gain > best * one.split_information]
