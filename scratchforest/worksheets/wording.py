"""Rows, counts and tests, in the user's own terms."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from scratchforest.core.errors import and_more, counted
from scratchforest.core.table import Column, Table
from scratchforest.core.texttable import Cell
from scratchforest.tree.nodes import Nodes
from scratchforest.worksheets.digits import exact, label
from scratchforest.worksheets.replay import path_to
from scratchforest.worksheets.sheet import Worksheet

SMALL_TABLE = (24, 8)  # rows and columns: up to this size, the data goes on the worksheet


def write_data(
    sheet: Worksheet, X: Table, y: np.ndarray, weights: np.ndarray | None = None, in_full: bool = True
) -> None:
    """Say what the data is, and print it if it is small enough to work on by hand."""
    classes, counts = np.unique(y, return_counts=True)
    gaps = int(np.isnan(X.values).sum())
    missing = f", with {counted(gaps, 'missing value')}" if gaps else ""
    size = f"{counted(X.shape[1], 'column')}{missing}, and {counted(len(X), 'row')}"
    sheet.note(f"{size}: {tally(classes, counts)}.")
    if in_full and len(X) <= SMALL_TABLE[0] and X.shape[1] <= SMALL_TABLE[1]:
        extra = {"class": list(map(label, y))} | ({} if weights is None else {"weight": weights.tolist()})
        cells = [
            [datum(column, value) for column, value in zip(X.columns, row, strict=True)] for row in X.values
        ]
        rows = [[row, *cells[row], *(values[row] for values in extra.values())] for row in range(len(X))]
        sheet.table(["row", *X.names, *extra], rows, given=len(rows[0]), most=len(rows))


def datum(column: Column, value: float) -> Any:
    """One cell of the data, for a table: unrounded."""
    return value_text(column, value) if column.categories else Cell(value, exact(value))


def value_text(column: Column, value: float) -> str:
    """A number, a category, or "missing"."""
    if column.categories is None or np.isnan(value):
        return exact(value)
    return label(column.categories[int(value)])


def branch_text(column: Column, threshold: float, branch: int | np.integer) -> str:
    """What a branch asks of a value: "<= 75", "> 75" or "= sunny"."""
    if column.categories is not None:
        return f"= {label(column.categories[branch])}"
    return f"{'>' if branch else '<='} {exact(threshold)}"


def condition(nodes: Nodes, columns: Sequence[Column], parent: int, child: int) -> str:
    """What leads from a node to its child: "humidity <= 75"."""
    column = columns[nodes.feature[parent]]
    return f"{column.name} {branch_text(column, nodes.threshold[parent], nodes.branch[child])}"


def whereabouts(nodes: Nodes, columns: Sequence[Column], node: int) -> str:
    """Where a node is: "the root", or the last few conditions that lead to it."""
    path = path_to(nodes, node)
    conditions = [condition(nodes, columns, *pair) for pair in pairwise(path[-6:])]
    earlier = f", after {counted(len(path) - 6, 'earlier test')}" if len(path) > 6 else ""
    return f"where {' and '.join(conditions)}{earlier}" if conditions else "the root"


def tally(classes: np.ndarray, counts: np.ndarray, most: int = 8) -> str:
    """Class weights in words, without the absent classes.

    >>> tally(np.array(["no", "yes"]), np.array([5, 9])), tally(np.array([0, 1]), np.array([0, 2.5]))
    ('5 no, 9 yes', '2.5 of class 1')
    """
    names = [label(one) for one in classes]
    link = " " if all(name[:1].isalpha() for name in names) else " of class "
    texts = [weight_text(count) + link + name for name, count in zip(names, counts, strict=True) if count > 0]
    return some(texts, most) or "none"


def class_names(classes: np.ndarray) -> list[str]:
    """Names for the entries of a step."""
    return [f"class {label(one)}" for one in classes]


def leading(scores: np.ndarray, most: int) -> np.ndarray:
    """All positions, the `most` highest scores first. Those keep their own order, which tells no winner.

    >>> leading(np.array([0.1, 0.3, 0.2, 0.4]), 2)
    array([1, 3, 0, 2])
    """
    ranked = np.argsort(-scores, kind="stable")
    return np.append(np.sort(ranked[:most]), np.sort(ranked[most:]))


def weight_text(weight: Any) -> str:
    """A count, or a weight that missing values have made fractional."""
    return exact(round(float(weight), 3) if weight >= 1 else float(f"{weight:.3g}"))


def some(items: Iterable[Any], most: int = 8) -> str:
    """The first few items, and how many more there are."""
    texts = [label(item) for item in items]
    return and_more(texts[:most], len(texts))
