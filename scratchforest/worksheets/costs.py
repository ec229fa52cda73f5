"""Worksheets of the cost parts: from centres and gains to the cost matrix."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from scratchforest.core.binning import NO_GAIN
from scratchforest.core.labels import positive_position
from scratchforest.core.scaling import scale_to_range
from scratchforest.core.step import Quotient
from scratchforest.core.table import Table
from scratchforest.cost import FixedCost, WeightedDistanceCost, as_cost_matrix, centres, factors
from scratchforest.cost.gain import per_class_gain
from scratchforest.cost.learned import NO_DISTANCE, CentreCost
from scratchforest.worksheets.confusion import by_true_and_called
from scratchforest.worksheets.digits import label, number
from scratchforest.worksheets.gains import MOST_CLASSES, Bins, chosen_column, plain_bins, write_bins
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import class_names

WORKED = 2  # classes that a step writes out: with more, the sheet would run to a third screen


def write_fixed(sheet: Worksheet, cost: FixedCost, X: Table, y: np.ndarray) -> None:
    """The user's costs, as they were understood."""
    matrix = as_cost_matrix(cost.costs, cost.classes_)
    sheet.verify("cost matrix", matrix, cost.matrix_)
    sheet.note("These costs were given, not learned.")
    _write_matrix(sheet, matrix, cost.classes_, np.unique(y, return_counts=True)[1])


def write_learned(sheet: Worksheet, cost: CentreCost, X: Table, y: np.ndarray, *, column: Any = None) -> None:
    """One column in full, a table of all of them, then the distances, the costs and the guards."""
    labels, shown = np.searchsorted(cost.classes_, y), chosen_column(X, column)
    names, sizes = class_names(cost.classes_), np.bincount(labels)
    # The other columns go the same way, on sheets that are not shown.
    sheets = [sheet if j == shown else sheet.aside() for j in range(X.shape[1])]
    sheet.stage(f"One column: {label(X.names[shown])} (pass column= for another)")
    offsets = np.array([_write_offsets(one, cost, X, j, labels, names) for j, one in enumerate(sheets)])
    sheet.verify("squared offsets", offsets, cost.squared_offsets_, scale=1e-6)
    sheet.verify("class counts", sizes, cost.class_counts_)
    gains = None
    if isinstance(cost, WeightedDistanceCost):
        bins = (plain_bins(X, j, labels, cost.n_bins) for j in range(X.shape[1]))
        gains = np.array(
            [_write_gains(*pair, cost.classes_, len(X)) for pair in zip(sheets, bins, strict=True)]
        )
        sheet.verify("gains", gains, cost.gains_)
    sheet.stage("All columns")
    _write_columns(sheet, X.names, names, sizes, offsets, gains)
    d, e = _write_distances(sheet, cost, X.names, names, offsets, gains)
    sheet.stage("Costs")
    raw = _write_costs(sheet, cost, names, sizes, d, e)
    sheet.verify("costs before the guards", raw, cost.raw_costs_)
    _write_guarded(sheet, cost, names, sizes, raw)


def _write_offsets(
    sheet: Worksheet, cost: CentreCost, X: Table, j: int, labels: np.ndarray, names: list[str]
) -> np.ndarray:
    """(n_classes,) the squared offsets along column `j`."""
    known = ~np.isnan(X.values[:, j])
    cells = X.values[known, j]
    present = np.unique(labels[known])
    offsets = np.zeros(len(names))
    each = [names[k] for k in present]
    if len(present) < len(names):
        sheet.note("A class with no known value in this column has no offset along it.")
    if len(present) and X.nominal[j]:
        bins = plain_bins(X, j, labels, n_bins=0)
        offsets[present] = _write_nominal(sheet, bins.counts[:, present], bins.names, each)
    elif len(present):
        stored = cost.centre_[j], cost.class_centres_[j, present]
        offsets[present] = _write_numeric(sheet, cells, labels[known], each, stored)
    return offsets


def _write_nominal(sheet: Worksheet, counts: np.ndarray, categories: list[str], each: list[str]) -> Any:
    sheet.note("The centre of a nominal column is the share of rows in each category.")
    f_i, f = Quotient(counts, counts.sum(axis=0)), Quotient(counts.sum(axis=1, keepdims=True), counts.sum())
    return sheet.step(
        "squared offset",
        centres.nominal_squared_offset,
        f_i=f_i,
        f=f,
        terms=categories,
        each=each,
        shown=WORKED,
    )


def _write_numeric(
    sheet: Worksheet, cells: np.ndarray, labels: np.ndarray, each: list[str], stored: Any
) -> Any:
    first = {"x": cells[0], "low": cells.min(), "high": cells.max()}
    sheet.step("first value, scaled", scale_to_range, given=first, **first)
    sheet.note("Every known value is scaled so, and a centre is their total over their number.")
    scaled = scale_to_range(cells, cells.min(), cells.max())
    present, sizes = np.unique(labels, return_counts=True)
    totals = np.array([scaled[labels == k].sum() for k in present])
    mu = sheet.step("data centre", centres.mean_centre, total=scaled.sum(), n=len(cells), stored=stored[0])
    by_class: dict[str, Any] = {"each": each, "shown": WORKED}
    mu_i = sheet.step(
        "class centre", centres.mean_centre, total=totals, n=sizes, stored=stored[1], **by_class
    )
    return sheet.step("squared offset", centres.squared_offset, mu_i=mu_i, mu=mu, **by_class)


def _write_gains(sheet: Worksheet, bins: Bins, classes: np.ndarray, n_rows: int) -> np.ndarray:
    """(n_classes,) one column's gains."""
    if not bins.names:
        return np.zeros(len(classes))
    write_bins(sheet, bins, classes)
    n_known = bins.counts.sum()
    gains = sheet.step(
        "gain",
        per_class_gain,
        P_vi=Quotient(bins.counts, n_known),
        P_v=Quotient(bins.counts.sum(axis=1, keepdims=True), n_known),
        p_i=Quotient(bins.counts.sum(axis=0), n_known),
        known=n_known / n_rows,
        given=("known",),
        terms=bins.names,
        each=class_names(classes),
        shown=WORKED,
    )
    return np.where(gains > NO_GAIN, gains, 0.0)


def _write_columns(
    sheet: Worksheet, columns: list[str], names: list[str], sizes: np.ndarray, offsets: np.ndarray, gains: Any
) -> None:
    shown = range(len(names)) if len(names) <= 3 else np.argsort(sizes)[[-1, 0]]  # commonest and rarest
    tables = {"delta2": offsets} if gains is None else {"delta2": offsets, "w": gains}
    found = {f"{symbol}, {names[k]}": values[:, k] for k in shown for symbol, values in tables.items()}
    sheet.table(
        ["column", *found], zip(map(label, columns), *found.values(), strict=True), most=12, significant=4
    )


def _write_distances(
    sheet: Worksheet, cost: Any, columns: list[str], names: list[str], offsets: np.ndarray, gains: Any
) -> tuple[np.ndarray, np.ndarray]:
    """(n_classes,) the weighted and the plain distances, which are the same if there are no gains."""
    about: dict[str, Any] = {"delta2": offsets, "terms": columns, "each": names, "shown": WORKED}
    e = sheet.step("distance", centres.centre_distance, stored=cost.distances_, **about)
    if gains is None:
        return e, e
    if cost.reading == "A":
        sheet.note("In this reading all classes share one weight for a column: the sum of their gains.")
        gains = gains.sum(axis=1, keepdims=True)
    about["stored"] = cost.weighted_distances_
    return sheet.step("weighted distance", centres.weighted_centre_distance, w=gains, **about), e


def _write_costs(
    sheet: Worksheet, cost: CentreCost, names: list[str], sizes: np.ndarray, d: np.ndarray, e: np.ndarray
) -> np.ndarray:
    """(n_classes,) costs by true class, or a matrix of costs by pair."""
    reading = getattr(cost, "reading", None)
    vanishes = min(d.min(), e.min()) < NO_DISTANCE
    if reading is None and not vanishes:
        sheet.note("Missing a class costs its distance.")
        return e
    gamma = sheet.step(
        "cost factor",
        factors.cost_factor,
        N=sizes.sum(),
        N_i=sizes,
        each=names,
        shown=WORKED,
        stored=cost.factors_,
    )
    if vanishes:
        sheet.finding("A class is at no distance from the centre of the data, so the costs are the factors.")
        return gamma
    if reading == "A":
        a, b = np.nonzero(~np.eye(len(names), dtype=bool))
        pairs = [f"{names[true]} called {names[called]}" for true, called in zip(a, b, strict=True)]
        raw = np.diag(gamma)
        raw[a, b] = sheet.step(
            "cost", factors.pair_cost, gamma=gamma[a], d_true=d[a], d_predicted=d[b], each=pairs, shown=WORKED
        )
        return raw
    with sheet.headline():
        return sheet.step("cost", factors.class_cost, gamma=gamma, d=d, e=e, each=names, shown=WORKED)


def _write_guarded(
    sheet: Worksheet, cost: CentreCost, names: list[str], sizes: np.ndarray, raw: np.ndarray
) -> None:
    floors = np.zeros_like(raw)
    for rarer, commoner in np.argwhere(sizes[:, np.newaxis] < sizes):
        place = rarer if raw.ndim == 1 else (rarer, commoner)
        floors[place] = max(floors[place], raw[commoner] if raw.ndim == 1 else raw[commoner, rarer])
    if (low := floors > raw).any():
        with sheet.spoiler():
            sheet.note("A rarer class came out cheaper than a more frequent one, so its cost is raised.")
            each = [names[k] for k in np.nonzero(low)[0]]
            sheet.step(
                "raised cost",
                factors.raised_cost,
                c=raw[low],
                c_commoner=floors[low],
                each=each,
                shown=WORKED,
            )
    matrix = factors.cost_matrix(factors.raised_cost(raw, floors))
    least = matrix[matrix > 0].min()
    if raw.ndim == 1:
        with sheet.headline() if len(names) == 2 else nullcontext():  # the cost ratio is read off it
            costs = matrix.max(axis=1)
            sheet.step(
                "relative cost", factors.relative_cost, c=costs, c_least=least, each=names, shown=WORKED
            )
    matrix = factors.relative_cost(matrix, least)
    sheet.verify("cost matrix", matrix, cost.matrix_)
    _write_matrix(sheet, matrix, cost.classes_, sizes)


def _write_matrix(sheet: Worksheet, matrix: np.ndarray, classes: np.ndarray, sizes: np.ndarray) -> None:
    header, rows = by_true_and_called(classes, matrix)
    if len(classes) > 2:
        with sheet.headline():
            sheet.table(header, rows, most=MOST_CLASSES)
        return
    rare = positive_position(classes, sizes)
    sheet.table(header, rows)
    with sheet.headline():
        rho = sheet.step(
            "cost ratio", factors.cost_ratio, F_miss=matrix[rare, 1 - rare], F_alarm=matrix[1 - rare, rare]
        )
    share = number(1 / (1 + rho))
    sheet.finding(f"A leaf is called {label(classes[rare])} from a share of 1 / (1 + rho) = {share}.")
