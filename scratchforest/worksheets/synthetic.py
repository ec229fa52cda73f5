"""A synthetic row on a worksheet: its two parents, its draw, and the line between them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scratchforest.core.segments import blocks
from scratchforest.core.table import Table
from scratchforest.sampling.base import OverSampler
from scratchforest.sampling.cluster_smote import ClusterSMOTE
from scratchforest.sampling.interpolation import nearer_parent, toward_member, toward_neighbour
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import label, number
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import value_text

BLOCK = 4096  # rows checked at a time


def mixed_classes(sampler: OverSampler) -> np.ndarray:
    """The positions of the classes that were given synthetic rows, and not mere copies of an only row."""
    return np.flatnonzero((sampler.resampled_counts_ > sampler.counts_) & (sampler.counts_ > 1))


def children_of(sampler: OverSampler) -> np.ndarray:
    """(n_rows,) how many new rows each input row is the source of."""
    return np.bincount(sampler.origin_.source) - 1


def parents_of(sampler: OverSampler, X: Table, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(len(rows), n_columns) each: the source of these synthetic output rows, and their partner or centre."""
    source, partner, _ = sampler.origin_.take(rows)
    if isinstance(sampler, ClusterSMOTE):
        return X.values[source], sampler.cluster_centers_[partner - len(X)]
    return X.values[source], X.values[partner]


def write_new_row(sheet: Worksheet, sampler: OverSampler, X: Table, row: int) -> None:
    """Work out the over-sampler's output `row` from its parents."""
    origin = sampler.origin_.take(np.array([row]))
    (x,), (other,) = parents_of(sampler, X, np.array([row]))
    (new,), u, names = sampler.make_rows(X, origin), origin.u[0], np.array(X.names)
    from_centre = isinstance(sampler, ClusterSMOTE)
    defined = ~X.nominal & ~np.isnan(x) & ~np.isnan(other)
    on_line = defined & (np.abs(x / 2 - other / 2) < 8e307)  # a larger step would overflow as printed
    # Columns in which the parents differ come first, as only a few are written out.
    worked = np.flatnonzero(on_line)[np.argsort((x == other)[on_line], kind="stable")]
    with sheet.headline():
        whose = "its centre" if from_centre else f"row {origin.partner[0]}"
        sheet.finding(
            f"The new row lies between row {origin.source[0]} and {whose}, at the draw u = {number(u)}."
        )
        if on_line.any():
            line, name = (toward_member, "c") if from_centre else (toward_neighbour, "x_nn")
            arguments = {"x": x[worked], name: other[worked], "u": u}
            given = ("x", "x_nn", "u")
            sheet.step(
                "new row", line, each=names[worked], shown=2, given=given, stored=new[worked], **arguments
            )
    if not defined.all():
        giver = "the member x" if from_centre else "the nearer parent: x if u < 0.5, and else x_nn"
        sheet.note(f"A category, or a value that a parent lacks, comes from {giver}.")
    if not on_line.all():
        others = sorted(np.flatnonzero(~on_line), key=lambda j: bool(x[j] == other[j]))
        _write_other_columns(sheet, X, others, {"x": x} if from_centre else {"x": x, "x_nn": other}, new)


def _write_other_columns(
    sheet: Worksheet, X: Table, columns: list[Any], parents: dict[str, np.ndarray], new: np.ndarray
) -> None:
    """A table of the columns for which the line is not written out."""
    rows = [*parents.values(), new]
    lines = [[label(X.names[j]), *(value_text(X.columns[j], row[j]) for row in rows)] for j in columns]
    sheet.table(["column", *parents, "new value"], lines, given=1 + len(parents), most=4)


def every_new_row(sampler: OverSampler, X: Table) -> Iterator[Comparison]:
    """The rows that the sampler makes, against the equations."""
    synthetic = np.flatnonzero(sampler.origin_.synthetic)
    for block in blocks(len(synthetic), BLOCK):
        rows = synthetic[block]
        (x, other), u = parents_of(sampler, X, rows), sampler.origin_.u[rows, None]
        # In halves, as the distance between two floats may be too large for one.
        if isinstance(sampler, ClusterSMOTE):
            line, otherwise = 2 * toward_member(other / 2, x / 2, u), x
        else:
            line = 2 * toward_neighbour(x / 2, other / 2, u)
            otherwise = nearer_parent(x, other, u)
        new = np.where(X.nominal | np.isnan(line), otherwise, line)
        made = sampler.make_rows(X, sampler.origin_.take(rows))
        yield Comparison(f"new rows from {rows[0]} on", new, made, scale=1e-300)
