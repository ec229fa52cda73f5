"""The plain `features` part of a forest: each node tries a few columns at random."""

from typing import Any, Self

import numpy as np

from scratchforest.core.draws import deal
from scratchforest.core.estimator import Estimator, all_or_nothing
from scratchforest.core.table import Table

LEAST_ROWS_TO_TELL = 20  # in fewer rows, every value may differ by chance


class RandomFeatures(Estimator):
    """Breiman's draw: every column is as likely to be tried as any other.

    `kept_` holds the columns that trees may use: all but identifiers, which could only be memorised.
    """

    uses_labels = False

    @all_or_nothing
    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the usable columns. The labels are not looked at."""
        table = self._learn_columns(X)
        usable = [not is_identifier(table, position) for position in range(table.shape[1])]
        self.kept_ = np.flatnonzero(usable) if any(usable) else np.arange(table.shape[1])
        return self

    def draw(self, n_nodes: int, n_tried: int, rng: np.random.Generator) -> np.ndarray:
        """(n_nodes, n_tried) different columns for each node to try."""
        return deal(self.kept_, n_nodes, n_tried, rng)


def is_identifier(X: Table, position: int) -> bool:
    """Whether a column is nominal and differs in every row."""
    n_categories = len(X.columns[position].categories or ())
    if not LEAST_ROWS_TO_TELL <= len(X) <= n_categories:
        return False
    return len(np.unique(X.values[:, position])) == len(X)
