"""One row's way through one tree, and the probabilities that it finds at the end."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.step import Quotient
from scratchforest.core.table import Table
from scratchforest.ensemble.voting import weighted_share
from scratchforest.tree import C45Tree
from scratchforest.tree.descent import leaf_probability
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.rules import branch_fraction
from scratchforest.worksheets.digits import label, number
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import condition, counted, some, tally, value_text

MOST_VISITS = 14  # on a printed path
MOST_CLASSES = 3  # that are worked in full


class Visit(NamedTuple):
    """A node that a row reaches: wholly, or in part below a test whose value it lacks."""

    node: int
    parent: int  # -1 at the root
    share: float
    stops: bool  # at a leaf, or at a test with no branch for the row's category
    lacks: bool  # the value that the node asks for


def follow(nodes: Nodes, root: int, values: np.ndarray) -> Iterator[Visit]:
    """Take a row's (n_columns,) `values` down a tree, depth first."""
    waiting = [(root, -1, 1.0)]
    while waiting:
        node, parent, share = waiting.pop()
        first, value = int(nodes.first_child[node]), values[nodes.feature[node]]
        children = range(first, first + nodes.n_children[node])
        lacks = bool(children) and value != value
        if lacks:
            weights = nodes.counts[:, children].sum(axis=0)
            fractions = branch_fraction(weights, weights.sum()).tolist()
        else:
            branch = value if np.isnan(nodes.threshold[node]) else value > nodes.threshold[node]
            fractions = [nodes.branch[child] == branch and nodes.counts[:, child].any() for child in children]
        onward = [(child, node, share * f) for child, f in zip(children, fractions, strict=True) if f]
        yield Visit(node, parent, share, not onward, lacks)
        waiting += reversed(onward)


def write_row(sheet: Worksheet, row: Table) -> None:
    """The row's values, in the user's terms."""
    cells = (
        f"{one.name} = {value_text(one, value)}"
        for one, value in zip(row.columns, row.values[0], strict=True)
    )
    sheet.note(f"The row: {some(cells, most=12)}.")
    if (np.isnan(row.values[0]) & row.nominal).any():
        sheet.note("A category that was never seen in training counts as missing.")


def write_path(
    sheet: Worksheet, nodes: Nodes, row: Table, classes: np.ndarray, m: float, prior: np.ndarray
) -> Any:
    """The path through a one-tree table. Returns the (n_classes,) probabilities, smoothed by `m` rows of `prior`."""
    visits = list(follow(nodes, 0, row.values[0]))
    with sheet.spoiler():
        _write_visits(sheet, nodes, row, classes, visits)
    ends = [visit for visit in visits if visit.stops]
    counts = nodes.counts[:, [visit.node for visit in ends]]
    if any(nodes.feature[visit.node] >= 0 for visit in ends):
        sheet.finding(
            "Where no training row had its category, the row stops, and that node serves as the leaf."
        )
    at_ends, shares = leaf_probability(counts, m, prior[:, None]), np.array([visit.share for visit in ends])
    order = np.argsort(-at_ends @ shares, kind="stable")
    about: dict[str, Any] = {"each": [f"class {label(one)}" for one in classes[order]], "shown": MOST_CLASSES}
    if len(ends) == 1:
        p = sheet.step(
            "probability in the leaf",
            leaf_probability,
            n=counts[order, 0],
            m=m,
            prior=prior[order] * (m > 0),
            **about,
        )
    else:
        sheet.note(
            "The row lacks a value, so it takes every branch there, in proportion to the training rows. "
            "Its probability is the mean of the leaves' class shares h, weighted by its own share w in each."
        )
        h = at_ends[order].T if m else Quotient(counts[order].T, counts.sum(axis=0)[:, None])
        terms = [f"node {visit.node}" for visit in ends]
        p = sheet.step(
            "probability over the leaves",
            weighted_share,
            w=shares[:, None],
            h=h,
            terms=terms,
            symbol="p",
            **about,
        )
    return p[np.argsort(order)]


def _write_visits(
    sheet: Worksheet, nodes: Nodes, row: Table, classes: np.ndarray, visits: list[Visit]
) -> None:
    divided = any(visit.lacks for visit in visits)
    rows = []
    for node, parent, share, *_ in visits:
        feature = nodes.feature[parent]
        way = (
            ["the root", ""]
            if parent < 0
            else [condition(nodes, row.columns, parent, node), _value(row, feature)]
        )
        rows.append([node, *way, *[number(share)] * divided, tally(classes, nodes.counts[:, node], most=3)])
    if len(rows) > MOST_VISITS:
        gap = ["...", f"{counted(len(rows) - MOST_VISITS + 1, 'node')} more", *[""] * (len(rows[0]) - 2)]
        rows[MOST_VISITS - 5 : -4] = [gap]
    header = ["node", "branch taken", "its value", *["its share"] * divided, "training rows there"]
    sheet.table(header, rows, given=len(header), most=MOST_VISITS)


def _value(row: Table, feature: int) -> str:
    column, value = row.columns[feature], row.values[0, feature]
    return value_text(column, value)


def write_tree_decision(sheet: Worksheet, model: C45Tree, row: Table) -> None:
    """How a `C45Tree` decides one row."""
    sheet.stage("The path")
    write_row(sheet, row)
    p = write_path(sheet, model.tree().nodes, row, model.classes_, 0.0, np.zeros(len(model.classes_)))
    sheet.verify("probabilities", p, model.predict_proba(row)[0])
    sheet.stage("The decision")
    sheet.note("The likeliest class wins; of equals, the one that is declared first.")
    sheet.finding(f"The prediction is {label(model.predict(row)[0])}, with probability {number(p.max())}.")
