"""Give the gaps in a column of many categories a branch of their own.

C4.5 sends a fraction of such a row down every branch. With 500 categories the row becomes 500 slivers, and at
the next such column each sliver becomes 500 more, so a fully grown tree would soon fill the memory.
"""

from typing import Any

import numpy as np

from scratchforest.core.table import Column, Table

GAP = "(missing)"
MOST_TO_SHARE = 20  # categories among which a row with a gap is still shared out


def with_gap_categories(X: Table) -> Table:
    """The training rows, with the category `GAP` added to each wide column that has gaps."""
    columns = list(X.columns)
    for position, categories in _wide_columns(X):
        if GAP not in categories and np.isnan(X.values[:, position]).any():
            columns[position] = Column(columns[position].name, (*categories, GAP))
    return X if tuple(columns) == X.columns else Table(X.values, columns, X.named)


def fill_gap_categories(X: Table) -> Table:
    """The rows with `GAP` in place of each missing value, in the wide columns that have that category."""
    values = X.values
    for position, categories in _wide_columns(X):
        if GAP in categories:
            values = values.copy() if values is X.values else values
            values[np.isnan(values[:, position]), position] = categories.index(GAP)
    return X if values is X.values else X.with_values(values)


def _wide_columns(X: Table) -> list[tuple[int, tuple[Any, ...]]]:
    return [
        (position, categories)
        for position, (_, categories) in enumerate(X.columns)
        if categories and len(categories) > MOST_TO_SHARE
    ]
