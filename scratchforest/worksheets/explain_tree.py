"""One row's way through one tree, and the probabilities that it finds at the end."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import counted
from scratchforest.core.step import Quotient
from scratchforest.core.table import Table
from scratchforest.tree import C45Tree
from scratchforest.tree.descent import leaf_probability
from scratchforest.tree.importance import shares_of
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.rules import branch_fraction
from scratchforest.worksheets.digits import label, number
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import class_names, condition, leading, some, tally, value_text

MOST_VISITS = 14  # on a printed path
MOST_CLASSES = 3  # that are worked in full


@equation("p = sum(w * h)", source="Quinlan, C4.5: a row that lacks a value", status="standard")
def mixed_probability(w: np.ndarray, h: np.ndarray) -> np.ndarray:
    """A row's probability, when shares `w` of it end in leaves that give `h`. Both are (n_leaves, ...)."""
    return np.sum(w * h, axis=0)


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
        lacks = bool(children) and math.isnan(value)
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
        sheet.note("A missing category was either left empty, or never seen in training.")


def write_path(sheet: Worksheet, nodes: Nodes, row: Table, classes: np.ndarray) -> list[Visit]:
    """Print the path through a one-tree table, and return it."""
    visits = list(follow(nodes, 0, row.values[0]))
    divided = any(visit.lacks for visit in visits)
    rows: list[list[Any]] = []
    for node, parent, share, *_ in visits:
        way, feature = ["the root", ""], nodes.feature[parent]
        if parent >= 0:
            value = value_text(row.columns[feature], row.values[0, feature])
            way = [condition(nodes, row.columns, parent, node), value]
        way += [number(share)] if divided else []
        rows.append([node, *way, tally(classes, nodes.counts[:, node], most=3)])
    if len(rows) > MOST_VISITS:
        gap = ["...", f"{counted(len(rows) - MOST_VISITS + 1, 'node')} more", *[""] * (len(rows[0]) - 2)]
        rows[MOST_VISITS - 5 : -4] = [gap]
    header = ["node", "branch taken", "its value", *(["its share"] if divided else []), "training rows there"]
    sheet.table(header, rows, given=len(header), most=MOST_VISITS)
    if stuck := [visit.node for visit in visits if visit.stops and nodes.feature[visit.node] >= 0]:
        sheet.note(
            f"Node {stuck[0]} asks for {row.names[nodes.feature[stuck[0]]]}, but no training row there had "
            "this row's category. So that node serves as the leaf."
        )
    return visits


def write_probabilities(
    sheet: Worksheet, nodes: Nodes, visits: list[Visit], classes: np.ndarray, m: float = 0.0, prior: Any = 0.0
) -> np.ndarray:
    """(n_classes,) the probabilities where a path ends. Each leaf also holds `m` rows, shared as `prior`."""
    ends = [visit for visit in visits if visit.stops]
    prior = np.broadcast_to(prior, len(classes))
    counts = nodes.counts[:, [one.node for one in ends]]
    shares = np.array([one.share for one in ends])
    in_leaves = leaf_probability(counts, m, prior[:, None])
    order = leading(in_leaves @ shares, MOST_CLASSES)
    about: dict[str, Any] = {"each": class_names(classes[order]), "shown": MOST_CLASSES, "symbol": "p"}
    if len(ends) > 1:
        sheet.note(
            "The row lacks a value, so it takes every branch there, in proportion to the training rows. "
            "Its probability is the mean of the leaves' class shares h, weighted by its own share w in each."
        )
        h = in_leaves[order].T if m else Quotient(counts[order].T, counts.sum(axis=0)[:, None])
        about["terms"] = [f"node {visit.node}" for visit in ends]
        p = sheet.step("probability", mixed_probability, w=shares[:, None], h=h, given=["w"], **about)
    elif m:
        about |= {"n": counts[order, 0], "m": m, "prior": prior[order], "given": ["n", "m"]}
        p = sheet.step("probability", leaf_probability, **about)
    else:
        p = sheet.step("probability", shares_of, a=counts[order, 0], given=["a"], **about)
    return p[np.argsort(order)]


def write_tree_decision(sheet: Worksheet, model: C45Tree, row: Table) -> None:
    """How a `C45Tree` decides one row."""
    sheet.stage("The path")
    write_row(sheet, row)
    nodes = model.tree().nodes
    p = write_probabilities(sheet, nodes, write_path(sheet, nodes, row, model.classes_), model.classes_)
    sheet.verify("probabilities", p, model.predict_proba(row)[0])
    sheet.stage("The decision")
    sheet.note("The likeliest class wins; of equals, the one that is declared first.")
    sheet.finding(
        f"The prediction is class {label(model.predict(row)[0])}, with probability {number(p.max())}."
    )
