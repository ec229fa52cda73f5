"""A picture of what resampling before the split does to a score."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.experiments.papers.leak import LEAK
from scratchforest.experiments.wording import label
from scratchforest.report import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from scratchforest.experiments import Reproduction

SIZE = (7.2, 3.2)


def plot_leak(reproduction: Reproduction, metric: str = "f1", ax: Axes | None = None) -> Axes:
    """HF_RF's score on each data set: the honest one, and the one that a leak would report."""
    if "wang-liu" not in getattr(reproduction, "studies", ()):
        raise InputError('plot_leak draws the result of reproduce("wang-liu").')
    main, leaked = (reproduction.experiments["wang-liu", name] for name in ("main", "leak"))
    honest = 100 * np.array([main.mean(metric, "hf_rf", name) for name in leaked.datasets])
    flattered = 100 * np.array([leaked.mean(metric, LEAK, name) for name in leaked.datasets])
    ax, rows = style.get_axes(ax, SIZE), np.arange(len(honest))
    ax.hlines(rows, honest, flattered, color=style.GREY, linewidth=1)
    marks = []
    for position, (scores, others) in enumerate([(honest, flattered), (flattered, honest)]):
        marks += ax.plot(scores, rows, style.marker(position), color=style.colour(position), markersize=8)
        for row, score, side in zip(rows, scores, np.where(scores > others, 1, -1), strict=True):
            offset = (21 * side, -3)
            ax.annotate(f"{score:.1f}", (score, row), offset, textcoords="offset points", ha="center")
    ax.set_yticks(rows, [style.literal(name) for name in leaked.datasets])
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.margins(x=0.17)
    ax.set_xticks([tick for tick in ax.get_xticks()[1:-1] if tick <= 100])
    style.label_axes(ax, "HF_RF, measured honestly and with a leak", f"{label(metric)} in %")
    names = ["honest: resampled\ninside each fold", "LEAK: resampled\nbefore the split"]
    style.add_legend(ax, marks, names, outside=True)
    return ax
