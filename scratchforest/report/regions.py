"""`plot_decision_regions`: what a model predicts everywhere on the plane of two columns."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.errors import InputError, listing
from scratchforest.core.inputs import as_table
from scratchforest.core.labels import as_labels
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table, column_positions
from scratchforest.report.style import GREY, add_legend, colour, get_axes, label_plane, marker, tint

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POINTS = 500  # of one class; more would hide the regions
LARGEST = 1e305  # Matplotlib's own sums overflow not far above it
CELLS_AT_ONCE = 2**22


def plot_decision_regions(
    model: Any, X: Any, y: Any, ax: Axes | None = None, *, columns: Any = (0, 1), resolution: int = 200
) -> Axes:
    """Shade the plane of two columns by the predicted class, and draw the rows on it.

    Any other column is held at its median or commonest category, so a row may be predicted otherwise than
    the shade under it. Of a class with over 500 rows, 500 are drawn.

    Parameters
    ----------
    model : anything fitted that has `predict`.
    X, y : the rows to draw. They also set the range.
    columns : the names or positions of the two columns.
    resolution : how many points are predicted along each side.
    """
    table = _rows_for(model, X)
    labels = as_labels(y, len(table))
    resolution = whole_number("resolution", resolution, 2, 2000)
    pair = column_positions(columns, table.names) if table.shape[1] > 1 else []
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"Regions need two different columns of X's {table.shape[1]}, not {columns!r}.")
    across, up = (_steps(table, position, resolution) for position in pair)
    predicted = _predict_grid(model, table, pair, across, up)
    classes = np.unique(model.classes_) if hasattr(model, "classes_") else np.union1d(predicted, labels)
    if strangers := set(labels.tolist()) - set(classes.tolist()):
        raise InputError(
            f"y has the label {listing(sorted(strangers))}, but the model knows {listing(classes)}."
        )

    ax = get_axes(ax)
    _shade(ax, across, up, classes.searchsorted(predicted).reshape(len(up), len(across)), len(classes))
    handles = [_scatter(ax, table.values[labels == label][:, pair], k) for k, label in enumerate(classes)]
    title = "Decision regions" + (", other columns held typical" if table.shape[1] > 2 else "")
    label_plane(ax, title, table.columns[pair[0]], table.columns[pair[1]])
    add_legend(ax, handles, classes.tolist(), outside=True)
    return ax


def _rows_for(model: Any, X: Any) -> Table:
    if not hasattr(model, "predict"):
        raise InputError(f"Regions need a fitted classifier, but a {type(model).__name__} has no predict.")
    return model._match_columns(X) if hasattr(model, "columns_") else as_table(X)


def _steps(table: Table, position: int, resolution: int) -> np.ndarray:
    """(resolution,) even steps across a column's range, and a little beyond."""
    values, column = table.values[:, position], table.columns[position]
    if np.isnan(values).all():
        raise InputError(f'Column "{column.name}" has no known value to draw. Choose others with columns=.')
    if column.categories:
        return np.linspace(-0.49, len(column.categories) - 0.51, resolution)
    low, high = np.nanmin(values), np.nanmax(values)
    if max(-low, high) > LARGEST:
        raise InputError(
            f'Column "{column.name}" has values beyond {LARGEST:g}, which cannot be drawn. Rescale it.'
        )
    margin = (high - low) / 20 or abs(low) / 20 or 1
    return np.linspace(low - margin, high + margin, resolution)


def _typical(values: np.ndarray, is_nominal: bool) -> float:
    known = values[~np.isnan(values)]
    if not known.size:
        return np.nan
    return float(np.bincount(known.astype(np.intp)).argmax() if is_nominal else np.median(known))


def _predict_grid(
    model: Any, table: Table, pair: list[int], across: np.ndarray, up: np.ndarray
) -> np.ndarray:
    """(n_up * n_across,) labels, one line of the picture after another."""
    typical = np.array([_typical(*column) for column in zip(table.values.T, table.nominal, strict=True)])
    points = np.column_stack([side.ravel() for side in np.meshgrid(across, up)])
    points = np.where(table.nominal[pair], np.abs(points.round()), points)
    predicted = []
    for block in np.array_split(points, math.ceil(len(points) * len(typical) / CELLS_AT_ONCE)):
        rows = np.tile(typical, (len(block), 1))
        rows[:, pair] = block
        predicted.append(model.predict(table.with_values(rows) if hasattr(model, "columns_") else rows))
    return np.concatenate(predicted)


def _shade(ax: Axes, across: np.ndarray, up: np.ndarray, winners: np.ndarray, n_classes: int) -> None:
    """Tint each region, and outline it for those who cannot tell the tints apart."""
    tints = np.array([tint(position) for position in range(n_classes)])
    extent = (across[0], across[-1], up[0], up[-1])
    ax.imshow(tints[winners], origin="lower", extent=extent, aspect="auto", interpolation="nearest")
    for winner in np.unique(winners)[1:]:
        ax.contour(across, up, winners == winner, levels=[0.5], colors=GREY, linewidths=0.8)


def _scatter(ax: Axes, points: np.ndarray, position: int) -> Any:
    if len(points) > MOST_POINTS:
        points = np.random.default_rng(0).choice(points, MOST_POINTS, replace=False)
    look: dict[str, Any] = {"color": colour(position), "marker": marker(position), "edgecolors": "white"}
    return ax.scatter(points[:, 0], points[:, 1], s=24, linewidths=0.5, zorder=3, **look)
