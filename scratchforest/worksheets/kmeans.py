"""The worksheet of `KMeans`: the starts, one pass in full, every pass in brief, and the result."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scratchforest.core.distance import differences
from scratchforest.core.errors import counted
from scratchforest.core.neighbours import Space
from scratchforest.core.settings import whole_number
from scratchforest.core.step import Total
from scratchforest.core.table import Table
from scratchforest.sampling.kmeans import KMeans
from scratchforest.sampling.lloyd import (
    Points,
    centre_distances,
    cluster_mean,
    cluster_mode,
    inertia,
    nearest_centre,
)
from scratchforest.sampling.starts import start_chance
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.neighbourhoods import write_distances, write_units
from scratchforest.worksheets.refit import refitted
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import some, value_text

MOST_COLUMNS = 5  # of a table of centres
STARTS = {
    "random": "The starts are different rows, drawn at random.",
    "k-means++": "After a random row, each start is drawn by its squared distance to the nearest so far.",
}


def write_kmeans(
    sheet: Worksheet, fitted: KMeans, X: Table, y: Any, *, row: Any = None, iteration: Any = None
) -> None:
    """`row` is followed through the pass numbered `iteration`, from 1."""
    kmeans = refitted(
        sheet, fitted, lambda new: new.cluster(X, fitted.ranges_ if fitted.ranges_lent_ else None)
    )
    row = whole_number("row", 0 if row is None else row, low=0, high=len(X) - 1)
    number = whole_number("iteration", 1 if iteration is None else iteration, high=kmeans.n_iter_)
    space = Space(X, kmeans.ranges_)
    sheet.stage("The starts")
    _write_starts(sheet, kmeans, X, space)
    sheet.stage(f"Pass {number}, for row {row}")
    sheet.note("Pass row= for another row, and iteration= for another pass.")
    write_units(sheet, X, kmeans.ranges_, kmeans.scale, row)
    _write_pass(sheet, kmeans, X, space, row, number)
    sheet.stage("All passes")
    write_passes(sheet, kmeans, X)
    with sheet.headline():
        write_centres(sheet, X, kmeans.cluster_centers_, "The last centres", np.bincount(kmeans.labels_))
    D2 = Points(space).distances(kmeans.measured_centers_, kmeans.labels_)
    same_units = kmeans.scale or space.ranges is None
    sheet.step("inertia", inertia, D2=D2, stored=kmeans.inertia_ if same_units else None)


def write_passes(sheet: Worksheet, kmeans: KMeans, X: Table, most: int = 6) -> None:
    """A line for each pass of a fitted k-means over its rows `X`. `check` will redo them all plainly."""
    space = Space(X, kmeans.ranges_)
    before = np.full(len(X), -1)
    lines = []
    for number, (labels, centres) in enumerate(kmeans.passes(X), start=1):
        sizes = some(np.bincount(labels, minlength=len(centres)))
        lines.append([f"pass {number}", np.count_nonzero(labels != before), sizes])
        before = labels
    with sheet.spoiler():
        sheet.table(["pass", "rows moved", "cluster sizes"], lines, most=most)
    ending = "moved no row" if lines[-1][1] == 0 else "is the last that max_iter allows"
    sheet.finding(f"Pass {len(lines)} {ending}, so k-means stops.")
    sheet.verify_later(lambda: _every_pass(kmeans, space))


def write_centres(
    sheet: Worksheet, X: Table, centres: np.ndarray, title: str, sizes: np.ndarray | None = None
) -> None:
    """A table of centres in the user's terms. With their clusters' `sizes` they are answers; else, data."""
    columns, lines = X.columns[:MOST_COLUMNS], []
    for i, centre in enumerate(centres):
        cells = [value_text(one, x) if one.categories else x for one, x in zip(columns, centre, strict=False)]
        size = [] if sizes is None else [sizes[i] if i < len(sizes) else 0]
        lines.append([f"centre {i}", *size, *cells])
    header = ["centre", *([] if sizes is None else ["rows"]), *X.names[:MOST_COLUMNS]]
    if X.shape[1] > MOST_COLUMNS:
        title += f" (the first {MOST_COLUMNS} of {counted(X.shape[1], 'column')})"
    sheet.table(header, lines, title, given=len(header) if sizes is None else 1)


def write_centre(sheet: Worksheet, members: Table, with_mode: bool = True) -> None:
    """How the centre of these rows is found in one numeric column, and in one nominal column."""
    workable = np.fmax.reduce(np.abs(members.values)) < 1e300  # not all gaps, nor too large to add up
    worked = np.flatnonzero(workable & ~members.nominal)[:1].tolist()
    if with_mode:
        worked += np.flatnonzero(workable & members.nominal)[:1].tolist()
    with sheet.spoiler():
        for j in worked:
            cells, (name, categories) = members.values[:, j], members.columns[j]
            known, title = cells[~np.isnan(cells)], f"{label(name)} of the centre"
            if categories:
                sheet.finding(f"The categories of {label(name)} count from 0: {some(categories)}.")
                sheet.step(title, cluster_mode, n_v=np.bincount(known.astype(int), minlength=len(categories)))
            else:
                S = Total(known) if len(known) <= 12 else known.sum()
                sheet.step(title, cluster_mean, S=S, n=len(known))


def plain_centre(members: Table, before: np.ndarray) -> np.ndarray:
    """(n_columns,) the mean or mode of each column's known values; as `before` where there are none."""
    centre = before.copy()
    for j, (cells, nominal) in enumerate(zip(members.values.T, members.nominal, strict=True)):
        if (known := cells[~np.isnan(cells)]).size:
            centre[j] = (
                cluster_mode(np.bincount(known.astype(int)))
                if nominal
                else cluster_mean(known.sum(), known.size)
            )
    return centre


def _write_starts(sheet: Worksheet, kmeans: KMeans, X: Table, space: Space) -> None:
    way = kmeans.init if isinstance(kmeans.init, str) else ""
    gaps = " A gap in one takes its column's mean or mode." if np.isnan(X.values).any() else ""
    sheet.note(STARTS.get(way, "The starts were given.") + gaps)
    write_centres(sheet, X, kmeans.starts_, "The first centres")
    if way == "k-means++" and len(kmeans.starts_) > 1:
        (D2,) = centre_distances(space, np.arange(len(X)), kmeans.measured_starts_[:1])
        D2 = np.nan_to_num(D2, posinf=0.0)
        with sheet.spoiler():
            sheet.finding(
                f"Row {D2.argmax()} is the farthest from the first start. J adds up every row's D2."
            )
            sheet.step("its chance to be the second start", start_chance, D2=D2.max(), J=D2.sum())


def _write_pass(sheet: Worksheet, kmeans: KMeans, X: Table, space: Space, row: int, number: int) -> None:
    """Where one row goes, and how its centre then moves in one numeric and one nominal column."""
    points, centres = Points(space), kmeans.measured_starts_
    for earlier in points.passes(kmeans.measured_starts_, number - 1):
        centres = earlier.centres
    names = [f"centre {i}" for i in range(len(centres))]
    diff = differences(space.measured.values[row, :, None], centres.T, space.n_categories)
    write_distances(sheet, "squared distance", diff, X.names, each=names)
    D2 = centre_distances(space, np.array([row]), centres)[:, 0]
    labels = points.nearest(centres)
    if np.isfinite(D2).all():
        sheet.step("cluster", nearest_centre, D2=D2, stored=labels[row])
    members = X[labels == labels[row]]
    sheet.finding(
        f"Cluster {labels[row]} takes {counted(len(members), 'row')}, and its centre moves to them."
    )
    write_centre(sheet, members)


def _every_pass(kmeans: KMeans, space: Space) -> Iterator[Comparison]:
    """Each pass from the centres before it, so that a last digit cannot send two runs different ways."""
    before, rows, table = kmeans.measured_starts_, np.arange(len(space)), space.measured
    sizes = np.fmax(np.fmax.reduce(np.abs(table.values)), 1e-300)  # a mean is as exact as its column is large
    for number, (labels, centres) in enumerate(Points(space).passes(before, kmeans.n_iter_), start=1):
        nearest = nearest_centre(centre_distances(space, rows, before))
        yield Comparison(f"clusters of pass {number}", nearest, labels)
        moved = np.array([plain_centre(table[labels == i], old) for i, old in enumerate(before)])
        yield Comparison(f"centres of pass {number}", moved / sizes, centres / sizes)
        before = centres
    yield Comparison("last centres", before, kmeans.measured_centers_, scale=0)
    yield Comparison("labels_", nearest_centre(centre_distances(space, rows, before)), kmeans.labels_)
