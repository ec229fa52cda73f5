"""Turn any table into numbers without gaps, so that its columns can be rotated. No label is used."""

from typing import NamedTuple

import numpy as np

from scratchforest.core.table import Column, Table

VALUE, IS_MISSING, IS_CATEGORY = range(3)
MOST_INDICATORS = 32  # for one nominal column


class Encoding(NamedTuple):
    """How each encoded column is made. Fields are (n_encoded,).

    A numeric column keeps its values, with the median in its gaps. A nominal one gives a 0/1 column for each
    of its common categories. If it has more categories than that, their positions serve as one more numeric
    column: trees can cut it where it matters, and it is no more tempting than any other where it does not.
    A column with gaps also gives a 0/1 column that says where they are.
    """

    source: np.ndarray  # the user's column
    kind: np.ndarray  # VALUE, IS_MISSING or IS_CATEGORY
    value: np.ndarray  # what fills a gap, or the position of the category

    def apply(self, X: Table) -> np.ndarray:
        """(n_rows, n_encoded) the encoded values."""
        cells = X.values.take(self.source, axis=1)
        gaps = np.isnan(cells)
        indicators = np.where(self.kind == IS_MISSING, gaps, cells == self.value)
        return np.where(self.kind == VALUE, np.where(gaps, self.value, cells), indicators)

    def names(self, columns: tuple[Column, ...]) -> list[str]:
        """What each encoded column is called: "age", "(age is missing)" or "(sex = f)"."""
        names = []
        for source, kind, value in zip(self.source, self.kind, self.value, strict=True):
            name, categories = columns[source]
            if kind == IS_CATEGORY and categories:
                names.append(f"({name} = {categories[int(value)]})")
            else:
                names.append(f"({name} is missing)" if kind == IS_MISSING else name)
        return names


def learn_encoding(X: Table) -> Encoding:
    """The encoding of training rows. A column that never varies gives nothing."""
    made: list[tuple[int, int, float]] = []
    for source, column in enumerate(X.columns):
        cells = X.values[:, source]
        known = np.sort(cells[~np.isnan(cells)])
        if 0 < len(known) < len(cells):
            made.append((source, IS_MISSING, 0))
        if not len(known) or known[0] == known[-1]:
            continue
        if column.categories is None:
            made.append((source, VALUE, known[len(known) // 2]))
            continue
        seen, counts = np.unique(known, return_counts=True)
        if len(seen) > MOST_INDICATORS:
            if len(seen) <= len(known) / 2:  # if not, it is nearly an identifier
                made.append((source, VALUE, known[len(known) // 2]))
            seen = seen[counts > max(1, len(known) / MOST_INDICATORS)]
        elif len(seen) == 2:
            seen = seen[1:]
        made += [(source, IS_CATEGORY, category) for category in seen]
    sources, kinds, values = zip(*(made or [(0, IS_MISSING, 0)]), strict=True)
    return Encoding(np.array(sources), np.array(kinds), np.array(values, dtype=float))
