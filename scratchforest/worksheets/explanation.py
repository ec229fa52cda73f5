"""`explain`: how a fitted classifier decides one row."""

from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.inputs import find_by_name, is_frame
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table
from scratchforest.ensemble import Forest, Pipeline
from scratchforest.tree import C45Tree
from scratchforest.worksheets.explain_forest import write_forest_decision
from scratchforest.worksheets.explain_tree import write_tree_decision
from scratchforest.worksheets.sheet import Worksheet


def explain(model: Any, row: Any, *, tree: int = 0, label: Any = None) -> Worksheet:
    """A worksheet that follows one row to its prediction. It needs no training data.

    model : a fitted `C45Tree` or `Forest`, or a pipeline that ends in one.
    row : one row of a `Table`, an array, a list or a data frame; or a dict by column name.
    tree : the tree of a forest whose path is shown.
    label : the class whose score is shared among the columns. By default it is the positive one of two
        classes, and the predicted one of more. `values()` has each share as "contribution of <column>".
    """
    if not isinstance(model, C45Tree | Forest | Pipeline):
        raise InputError(
            f"explain needs a C45Tree, a Forest or a pipeline that ends in one, not a {type(model).__name__}."
        )
    model._check_fitted()
    rows = _as_rows(model, row)
    table = model._match_columns(rows)
    if len(table) != 1:
        raise InputError(f"explain takes one row, but was given {len(table):,}. Pass one, such as X[7].")
    if isinstance(model, Pipeline):
        return explain(model[-1], model.final_rows(rows), tree=tree, label=label)
    sheet = Worksheet(f"How the {'tree' if isinstance(model, C45Tree) else 'forest'} decides one row")
    if isinstance(model, C45Tree):
        whole_number("tree (a C45Tree is one tree)", tree, 0, 0)
        write_tree_decision(sheet, model, table)
    else:
        tree = whole_number("tree", tree, 0, len(model.nodes_.roots) - 1)
        write_forest_decision(sheet, model, table, tree, explained=label)
    return sheet


def _as_rows(model: Any, row: Any) -> Any:
    """A row in any form, as a table of one row that the model's own input check takes."""
    if isinstance(row, Table) or is_frame(row):
        return row
    if hasattr(row, "iloc"):  # a pandas series
        return row.to_frame().T.infer_objects()
    if isinstance(row, dict):
        cells = list(row.values())
        names = [column.name for column in model.columns_]
        return [[cells[position] for position in find_by_name(names, list(map(str, row)))]]
    n_axes = np.ndim(np.array(row, dtype=object) if isinstance(row, list | tuple) else row)
    if n_axes == 0:
        raise InputError(f"explain needs the row's values, not {row!r}. Pass the row itself, such as X[7].")
    if n_axes > 1:
        return row
    return row[None] if isinstance(row, np.ndarray) else [row]
