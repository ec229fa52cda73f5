"""The way out: give rows and labels back in the kind of container that the user passed in."""

from typing import Any

import numpy as np

from scratchforest.core.inputs import is_frame
from scratchforest.core.table import Table


def rows_like(original: Any, table: Table, same_rows: bool = False) -> Any:
    """`table` as the kind of thing that `original` is: a `Table`, a data frame, a list of rows or an array.

    Numeric columns come back as float64. With `same_rows`, a frame keeps its index.
    """
    if isinstance(original, Table):
        return table
    if is_frame(original):
        return _frame_like(original, table, original.index if same_rows else None)
    if isinstance(original, list | tuple):
        return table.to_rows()
    if not table.nominal.any():
        return table.values
    cells = np.stack([table.cells(j).astype(object) for j in range(table.shape[1])], axis=1)
    kind = np.asarray(original).dtype
    if kind.kind in "iuf":
        return cells.astype(np.float64)
    # An array of text or booleans cannot hold a gap, which an unseen category leaves.
    return cells if np.isnan(table.values).any() else cells.astype(kind)


def labels_like(original: Any, labels: np.ndarray) -> Any:
    """(n_rows,) `labels` as the kind of thing that `original` is: a series, a frame, a list or an array."""
    if is_frame(original):
        return type(original)({original.columns[0]: labels}).astype(original.dtypes.iloc[0])
    if hasattr(original, "iloc"):
        return type(original)(labels, name=original.name).astype(original.dtype)
    return labels.tolist() if isinstance(original, list | tuple) else labels


def _frame_like(original: Any, table: Table, index: Any) -> Any:
    prefix = "" if table.named else "x"
    own_names = {f"{prefix}{name}": name for name in original.columns}
    names = [own_names.get(name, name) for name in table.names]
    frame = type(original)({name: table.cells(j) for j, name in enumerate(names)}, index=index)
    nominal = [name for name, kind in zip(names, table.nominal, strict=True) if kind and name in original]
    # A plain bool or int column cannot hold a gap, which an unseen category leaves.
    whole = [name for name in nominal if original[name].dtype.kind not in "biu" or frame[name].notna().all()]
    return frame.astype({name: original[name].dtype for name in whole})
