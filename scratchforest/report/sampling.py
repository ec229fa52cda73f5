"""Pictures of sampling: synthetic rows with lines to their parents, and the passes of k-means."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table, column_positions
from scratchforest.report.style import GREY, add_legend, colour, get_axes, label_plane, marker
from scratchforest.sampling.base import Sampler
from scratchforest.sampling.kmeans import KMeans
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.dispatch import training_data

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POINTS = 500  # of one class or cluster
MOST_LISTED = 10  # classes or clusters in a legend
Legend = list[tuple[Any, str]]


def plot_synthetic(
    sampler: Sampler, X: Any, y: Any, ax: Axes | None = None, *, columns: Any = None, most: int = 40
) -> Axes:
    """Draw what a sampler did: new rows, hollow, on lines between their parents; removed rows crossed.

    Parameters
    ----------
    sampler, X, y : any of our samplers, and the rows that it was fitted on.
    columns : the names or positions of two columns; by default the first two, numeric ones first.
    most : how many of the new rows to draw. Of a class with over 500 rows, 500 are drawn.
    """
    if not isinstance(sampler, Sampler):
        raise InputError(
            f"This picture needs a fitted sampler such as SMOTE, not a {type(sampler).__name__}."
        )
    table, given = training_data(sampler, X, y)
    labels = sampler.classes_.searchsorted(np.asarray(given))
    pair = _two_columns(table, columns)
    added = np.flatnonzero(sampler.origin_.synthetic | _is_repeat(sampler.origin_.source))
    shown = _thinned(added, whole_number("most", most, low=0))

    ax, points = get_axes(ax), table.values[:, pair]
    groups = [_thinned(np.flatnonzero(labels == i), MOST_POINTS) for i in range(len(sampler.classes_))]
    legend = [
        (_scatter(ax, points[rows], i), f"class {label(sampler.classes_[i])}")
        for i, rows in enumerate(groups)
    ]
    legend = legend[:MOST_LISTED] + _draw_new_rows(ax, sampler, table, labels, shown, pair)
    removed = np.setdiff1d(np.arange(len(table)), sampler.origin_.source[~sampler.origin_.synthetic])
    if removed.size:
        crossed = points[np.intersect1d(removed, np.concatenate(groups))]
        legend.append((_draw_crosses(ax, crossed), "removed"))
    title = f"{type(sampler).__name__}: {_changes(len(added), len(shown), len(removed))}"
    return _finish(ax, title, table, pair, legend)


def plot_kmeans(kmeans: KMeans, X: Any, ax: Axes | None = None, *, columns: Any = None) -> Axes:
    """Draw the rows by their last cluster, and each centre's path from its start, with a dot for each pass.

    `X` holds the rows that `kmeans` was fitted on, and `columns` is as for `plot_synthetic`.
    """
    if not isinstance(kmeans, KMeans):
        raise InputError(f"This picture needs a fitted KMeans, not a {type(kmeans).__name__}.")
    table, _ = training_data(kmeans, X, None)
    pair = _two_columns(table, columns)
    paths = np.array([kmeans.starts_, *(one.centres for one in kmeans.passes(table))])[..., pair]

    ax, legend = get_axes(ax), []
    for i in range(paths.shape[1]):
        rows = _thinned(np.flatnonzero(kmeans.labels_ == i), MOST_POINTS)
        legend.append((_scatter(ax, table.values[rows][:, pair], i), f"cluster {i}"))
        (path,) = ax.plot(*paths[:, i].T, color="black", linewidth=1, marker=".", markersize=5, zorder=4)
    starts = ax.scatter(
        paths[0, :, 0], paths[0, :, 1], s=70, facecolors="white", edgecolors="black", zorder=5
    )
    marks = [(starts, "start"), (path, "after each pass"), (_draw_centres(ax, paths[-1]), "last centre")]
    title = f"k-means: {kmeans.n_iter_} {'passes' if kmeans.n_iter_ > 1 else 'pass'}"
    return _finish(ax, title, table, pair, legend[:MOST_LISTED] + marks)


def _draw_new_rows(
    ax: Axes, sampler: Sampler, table: Table, labels: np.ndarray, shown: np.ndarray, pair: list[int]
) -> Legend:
    if not shown.size:
        return []
    origin, legend = sampler.origin_.take(shown), []
    new = sampler.make_rows(table, origin)[:, pair]
    for i in np.unique(labels[origin.source]):
        own = labels[origin.source] == i
        handle = _scatter(ax, new[own], i, hollow=True)
        handle.set_sizes(np.where(origin.synthetic[own], 20, 80))  # a copy shows as a ring round its original
        legend.append((handle, f"new in class {label(sampler.classes_[i])}"))
    legend = legend[:MOST_LISTED]
    (source, partner, _) = origin.take(origin.synthetic)
    new = new[origin.synthetic]
    if source.size:
        # Centres are numbered as if they stood below the rows.
        maker = getattr(sampler, "over_sampler_", getattr(sampler, "smote_", sampler))
        centres = getattr(maker, "cluster_centers_", table.values[:0])[:, pair]
        points = np.vstack([table.values[:, pair], centres])
        lines = np.stack([points[source], new, points[partner]]).T  # (2 columns, n_new, 3 points)
        legend.append(
            (ax.plot(lines[0].T, lines[1].T, color=GREY, linewidth=0.7, zorder=1)[0], "to the parents")
        )
        if centres.size:
            legend.append((_draw_centres(ax, centres), "cluster centre"))
    return legend


def _changes(n_added: int, n_shown: int, n_removed: int) -> str:
    """What a sampler did, for the title."""
    parts = []
    if n_added:
        parts.append(f"{n_added:,} added" + (f" ({n_shown:,} shown)" if n_shown < n_added else ""))
    if n_removed:
        parts.append(f"{n_removed:,} removed")
    return ", ".join(parts) or "no change"


def _is_repeat(source: np.ndarray) -> np.ndarray:
    """(n_out,) False for the first output row that each source has, which is the kept one."""
    repeat = np.ones(len(source), dtype=bool)
    repeat[np.unique(source, return_index=True)[1]] = False
    return repeat


def _two_columns(table: Table, columns: Any) -> list[int]:
    if columns is None:
        columns = np.argsort(table.nominal + 2 * np.isnan(table.values).all(axis=0), kind="stable")[:2]
    pair = column_positions(columns, table.names)
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"This picture needs two different columns of the {table.shape[1]} in X.")
    return pair


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(np.intp)]


def _scatter(ax: Axes, points: np.ndarray, position: int, hollow: bool = False) -> Any:
    face, edge = ("white", colour(position)) if hollow else (colour(position), "white")
    look: dict[str, Any] = {
        "marker": marker(position),
        "linewidths": 1.1 if hollow else 0.5,
        "zorder": 2 if hollow else 3,
    }
    return ax.scatter(points[:, 0], points[:, 1], s=28, facecolors=face, edgecolors=edge, **look)


def _draw_crosses(ax: Axes, points: np.ndarray) -> Any:
    return ax.scatter(points[:, 0], points[:, 1], s=36, c="black", marker="x", linewidths=0.8, zorder=4)


def _draw_centres(ax: Axes, centres: np.ndarray) -> Any:
    return ax.scatter(
        centres[:, 0], centres[:, 1], s=170, c="black", marker="*", edgecolors="white", zorder=6
    )


def _finish(ax: Axes, title: str, table: Table, pair: list[int], legend: Legend) -> Axes:
    label_plane(ax, title, table.columns[pair[0]], table.columns[pair[1]])
    add_legend(ax, [handle for handle, _ in legend], [text for _, text in legend], outside=True)
    return ax
