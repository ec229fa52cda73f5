"""The worksheet of `ReliefF`: one probe's hits and misses in full, then the weights of all columns."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core import distance
from scratchforest.core.neighbours import Space
from scratchforest.core.neighbours.ties import Rounding
from scratchforest.core.scaling import column_ranges, scale_to_range
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table
from scratchforest.selection.relieff import (
    ReliefF,
    difference_totals,
    mean_difference,
    miss_factor,
    relieff_weight,
    weighted_misses,
)
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.dropping import write_selection
from scratchforest.worksheets.gains import chosen_column
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import class_names


class Probe(NamedTuple):
    """One row and its neighbours, found by sorting its distances to all rows: no tree and no estimate."""

    row: int
    diff: np.ndarray  # (n_columns, n_rows) to every row
    distances: np.ndarray  # (n_rows,)
    rounding: Rounding
    neighbours: list[np.ndarray]  # in each class, nearest first

    def means(self) -> np.ndarray:
        """(n_classes, n_columns) mean differences to each class's neighbours; 0 where there is none."""
        return np.array(
            [mean_difference(self.diff[:, rows].T, max(1, len(rows))) for rows in self.neighbours]
        )


def plain_probes(X: Table, labels: np.ndarray, rows: Any, k: int) -> Iterator[Probe]:
    """A `Probe` for each of `rows`."""
    space = Space.scaled(X)
    columns = np.ascontiguousarray(space.measured.values.T)
    classes = [np.flatnonzero(labels == one) for one in range(labels.max() + 1)]
    for row in rows:
        diff = distance.relief_differences(columns[:, [row]], columns, space.n_categories)
        distances = distance.manhattan_distance(diff)
        rounding = Rounding.around(space.measured.values[[row]], space.n_categories, space.offset)
        neighbours = [_by_distance(members, distances, rounding) for members in classes]
        yield Probe(row, diff, distances, rounding, [near[near != row][:k] for near in neighbours])


def _by_distance(rows: np.ndarray, distances: np.ndarray, rounding: Rounding) -> np.ndarray:
    """`rows` in the order of one probe's (n_rows,) `distances`, with ties to the lower row."""
    return rows[rounding.nearest_first(distances[rows], rows, np.zeros_like(rows))]


def plain_weights(X: Table, labels: np.ndarray, probes: np.ndarray, k: int) -> np.ndarray:
    """(n_columns,) ReliefF's weights, one probe at a time."""
    counts = np.bincount(labels)
    to_misses, to_hits = np.zeros((2, X.shape[1]))
    for probe in plain_probes(X, labels, probes, k):
        means, own = probe.means(), np.arange(len(counts)) == labels[probe.row]
        to_misses += weighted_misses(miss_factor(counts[~own], counts[own], len(X))[:, None], means[~own])
        to_hits += means[own][0]
    return relieff_weight(to_misses, to_hits, len(probes))


def write_relieff(
    sheet: Worksheet, selector: ReliefF, X: Table, y: np.ndarray, *, row: Any = None, column: Any = None
) -> None:
    """What one probe adds to one column's weight, then every weight, and which columns are kept."""
    labels = np.searchsorted(selector.classes_, y)
    probes = selector.probes(len(X))
    shown, k = chosen_column(X, column), selector.n_neighbors
    at = probes[0] if row is None else whole_number("row", row, low=0, high=len(X) - 1)
    probe, name = next(plain_probes(X, labels, [at], k)), label(X.names[shown])
    sheet.stage(f"The neighbours of row {at}, of class {label(y[at])}")
    sheet.note(
        f"A probe takes its {k} nearest rows in its own class (hits) and in each other class (misses). "
        "Ties go to the lower row. Pass row= for a probe with all its neighbours, or column= to choose one."
    )
    if at not in probes:
        sheet.note("This row was not drawn as a probe. Here is what it would have added.")
    _write_nearest(sheet, X, y, probe, shown)
    _write_neighbours(sheet, probe, y, shown, name, every=row is not None)
    sheet.stage(f"What this probe adds to the weight of {name}")
    _write_contribution(sheet, probe, labels, selector.classes_, shown)
    sheet.stage(f"The weights, from all {len(probes):,} probes")
    to_misses, to_hits = difference_totals(Space.scaled(X), labels, probes, k)
    with sheet.headline():
        sheet.note("M and H are a column's mean differences to misses and to hits, added over the probes.")
        sheet.step(f"weight of {name}", relieff_weight, M=to_misses[shown], H=to_hits[shown], n_s=len(probes))
    sheet.verify("weights", relieff_weight(to_misses, to_hits, len(probes)), selector.pass_weights_[0])
    sheet.verify_later(lambda: _every_pass(selector, X, labels))
    write_selection(sheet, selector, X.names)


def _write_nearest(sheet: Worksheet, X: Table, y: np.ndarray, probe: Probe, column: int) -> None:
    """The probe's difference from its nearest miss in one column, and their whole distance."""
    misses = [row for row in np.concatenate(probe.neighbours) if y[row] != y[probe.row]]
    other = _by_distance(np.array(misses), probe.distances, probe.rounding)[0]
    sheet.finding(f"The nearest miss is row {other}.")
    values, name = X.values[[probe.row, other], column], label(X.names[column])
    known, categories = ~np.isnan(values), X.columns[column].categories
    title = f"difference from the nearest miss in {name}"
    if categories is not None and known.all():
        a, b = (label(categories[int(value)]) for value in values)
        sheet.finding(f'Their categories are "{a}" and "{b}". The formula compares their positions.')
        sheet.step(title, distance.nominal_difference, a=values[0], b=values[1])
    elif categories is not None:
        sheet.step(title, distance.missing_nominal_difference, V=max(1, len(categories)))
    elif known.any():
        (low,), (high,) = column_ranges(X.values[:, [column]])
        whose = np.array(["probe", "nearest miss"])[known]
        z = sheet.step(f"scaled {name}", scale_to_range, x=values[known], low=low, high=high, each=whose)
        if known.all():
            sheet.step(title, distance.numeric_difference, z_a=z[0], z_b=z[1])
        else:
            sheet.step(title, distance.missing_numeric_difference, z=z[0])
    else:
        sheet.finding(f"{name} is missing in both rows, which counts as a difference of 1.")
    sheet.step(
        "distance to the nearest miss", distance.manhattan_distance, diff=probe.diff[:, other], terms=X.names
    )


def _write_neighbours(
    sheet: Worksheet, probe: Probe, y: np.ndarray, column: int, name: str, every: bool
) -> None:
    own = y[probe.row]
    groups = [rows if every else rows[:3] for rows in probe.neighbours]
    rows = sorted(np.concatenate(groups), key=lambda row: y[row] != own)
    lines = [
        [
            f"row {row}",
            label(y[row]),
            "hit" if y[row] == own else "miss",
            probe.distances[row],
            probe.diff[column, row],
        ]
        for row in rows
    ]
    title = "" if len(rows) == sum(map(len, probe.neighbours)) else "The three nearest in each class"
    with sheet.spoiler():
        header = ["neighbour", "class", "kind", "distance", f"difference in {name}"]
        sheet.table(header, lines, title, given=3, most=len(lines) if every else 9, significant=4)


def _write_contribution(
    sheet: Worksheet, probe: Probe, labels: np.ndarray, classes: np.ndarray, column: int
) -> None:
    counts = np.bincount(labels)
    own = labels[probe.row]
    means = probe.means()[:, column]
    others = np.flatnonzero(np.arange(len(counts)) != own)
    if counts[own] == 1:
        sheet.note("The probe is alone in its class. With no hit, the mean difference to hits is 0.")
    for one in [own, *others[:2]]:
        if len(rows := probe.neighbours[one]):
            whom = "hits" if one == own else f"misses of class {label(classes[one])}"
            sheet.step(
                f"mean difference to {whom}", mean_difference, diff=probe.diff[column, rows], k=len(rows)
            )
    names = class_names(classes[others])
    f = sheet.step("miss factor", miss_factor, N_C=counts[others], N_R=counts[own], N=len(labels), each=names)
    M = sheet.step("difference to all misses", weighted_misses, f=f, m=means[others], terms=names)
    sheet.step("weight from this probe alone", relieff_weight, M=M, H=means[own], n_s=1)


def _every_pass(selector: ReliefF, X: Table, labels: np.ndarray) -> Iterator[Comparison]:
    for number, stored in enumerate(selector.pass_weights_, start=1):
        columns = np.flatnonzero(~np.isnan(stored))
        weights = plain_weights(X[:, columns], labels, selector.probes(len(X)), selector.n_neighbors)
        yield Comparison(f"weights of pass {number}, probe by probe", weights, stored[columns])
