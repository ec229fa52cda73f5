"""`Dataset`: rows, their labels, and what else is known about them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from scratchforest.core.errors import counted, listing
from scratchforest.core.labels import class_position, positive_position
from scratchforest.core.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Labelled rows, as `read_table`, `load_dataset` and `make_imbalanced` give them.

    X : the columns to learn from.
    y : (n_rows,) the labels.
    name : the bundled set's name, or the file's stem.
    groups : (n_rows,) or None. Rows of one group stay in one fold.
    class_order : the classes as a file declares them, or None. It may list a class that no row has.
    positive : the class of interest, or None for the rarest.
    target : the name of the column that held the labels.
    notes : sentences on what was left out, merged or assumed in making the set.
    """

    X: Table
    y: np.ndarray
    name: str = "data"
    groups: np.ndarray | None = None
    class_order: tuple[Any, ...] | None = None
    positive: Any = None
    target: str = "class"
    notes: tuple[str, ...] = ()

    def class_counts(self) -> dict[Any, int]:
        """How many rows each class has, in sorted order."""
        classes, counts = np.unique(self.y, return_counts=True)
        return dict(zip(classes.tolist(), counts.tolist(), strict=True))

    def take(self, rows: Any) -> "Dataset":
        """The same set with only these rows."""
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, X=self.X[rows], y=self.y[rows], groups=groups)

    def with_positive(self, label: Any) -> "Dataset":
        """The same set with `label`, in any letter case, as its positive class. None changes nothing."""
        if label is None:
            return self
        classes = np.unique(self.y)
        if classes.dtype.kind != "U" and isinstance(label, str):
            label = label.removeprefix("+")
        return replace(self, positive=classes.tolist()[class_position(classes, label)])

    def summary(self) -> str:
        """A few lines that say what the set holds, followed by its notes."""
        columns = f"{self.name}: {counted(len(self.X), 'row')}; {self._kinds()}."
        if self.groups is not None:
            columns += f" {counted(len(np.unique(self.groups)), 'group')}."
        return "\n".join([columns, self._classes(), *self.notes])

    def _kinds(self) -> str:
        nominal = [column.name for column in self.X.columns if column.categories is not None]
        n_numeric = self.X.shape[1] - len(nominal)
        kinds = [counted(n_numeric, "numeric column")] if n_numeric else []
        if nominal:
            kinds.append(f"{counted(len(nominal), 'nominal column')} ({listing(nominal, most=4)})")
        text = " and ".join(kinds)
        gaps = int(np.isnan(self.X.values).sum())
        return f"{text}; {counted(gaps, 'missing value')}" if gaps else text

    def _classes(self, most: int = 8) -> str:
        counts = self.class_counts()
        shown = [f'"{label}" {count:,}' for label, count in list(counts.items())[:most]]
        if len(counts) > most:
            shown.append(f"and {len(counts) - most:,} more")
        text = f'Target "{self.target}": {", ".join(shown)}.'
        if len(counts) != 2 and self.positive is None:
            return text
        position = positive_position(np.array(list(counts)), np.array(list(counts.values())), self.positive)
        return f'{text} The positive class is "{list(counts)[position]}".'

    def __repr__(self) -> str:
        return self.summary()
