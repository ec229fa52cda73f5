"""What every picture shares: colours, markers, an axes to draw on, and users' text kept as text.

Each function imports what it needs of Matplotlib, to keep start-up quick. No global setting is changed.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.legend import Legend

    from scratchforest.core.table import Column

# Okabe and Ito's palette, which the colour-blind can tell apart. Markers and dashes repeat its
# message for a page printed in grey; the three lengths differ so that no look comes round again soon.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
GREY, LIGHT_GREY = "#666666", "#DDDDDD"
MOST_TICKS = 20
SIZE = (6.4, 4.0)  # inches: the width of a page's text
LEGEND_ROWS = 14  # a longer column would not fit beside the axes


def colour(position: int) -> str:
    """The colour of the series or class at `position`."""
    return COLOURS[position % len(COLOURS)]


def tint(position: int) -> tuple[float, ...]:
    """The colour of the class at `position`, pale enough to write on."""
    from matplotlib.colors import to_rgb

    return tuple(0.75 + 0.25 * channel for channel in to_rgb(colour(position)))


def marker(position: int) -> str:
    """The marker of the series or class at `position`."""
    return MARKERS[position % len(MARKERS)]


def line_style(position: int) -> dict[str, Any]:
    """Colour, marker and dashes of a series, for `ax.plot(x, y, **line_style(position))`."""
    return {
        "color": colour(position),
        "marker": marker(position),
        "linestyle": DASHES[position % len(DASHES)],
    }


def get_axes(ax: Axes | None = None, size: tuple[float, float] = SIZE) -> Axes:
    """The user's `ax`, or else one on a new pyplot figure, which a notebook or `plt.show()` displays."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.figure(figsize=size, layout="constrained").add_subplot()


def offscreen_axes(size: tuple[float, float] = SIZE) -> Axes:
    """An axes for a picture that is only saved. Pyplot never sees it, so no window opens and none is left."""
    from matplotlib.figure import Figure

    return Figure(figsize=size, layout="constrained").add_subplot()


def literal(text: object) -> str:
    r"""A user's name or label, made safe to draw: Matplotlib would typeset `$c$` as mathematics.

    >>> print(literal("a_b & $c$"))
    a_b & \$c\$
    """
    return str(text).replace("$", r"\$")


def label_axes(ax: Axes, title: object = "", x: object = "", y: object = "", grid: bool = True) -> None:
    """Give `ax` its title and axis labels, as plain text, with a light grid and no box."""
    ax.set_title(literal(title), loc="left", fontsize="medium", fontweight="bold")
    ax.set_xlabel(literal(x))
    ax.set_ylabel(literal(y))
    ax.spines[["top", "right"]].set_visible(False)
    if grid:
        ax.grid(color=LIGHT_GREY, linewidth=0.6)
        ax.set_axisbelow(True)


def label_plane(ax: Axes, title: object, across: Column, up: Column) -> None:
    """Label the plane of two columns. A nominal one gets its categories as ticks."""
    label_axes(ax, title, across.name, up.name, grid=False)
    for axis, column in ((ax.xaxis, across), (ax.yaxis, up)):
        if categories := column.categories:
            ticks = range(0, len(categories), math.ceil(len(categories) / MOST_TICKS))
            axis.set_ticks(ticks, [literal(categories[tick]) for tick in ticks])


def add_legend(ax: Axes, handles: Sequence[Any], labels: Iterable[object], outside: bool = False) -> Legend:
    """A legend of plain text, in the emptiest corner or `outside` on the right."""
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)} if outside else {"loc": "best"}
    place["ncols"] = max(1, math.ceil(len(handles) / LEGEND_ROWS))
    # Matplotlib hides a label that starts with an underscore, so the words go in afterwards.
    legend = ax.legend(handles, [" "] * len(handles), frameon=not outside, fontsize="small", **place)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(literal(label))
    return legend


def name_ticks(ax: Axes, places: Iterable[float], names: Iterable[object], room: int = 55) -> None:
    """Put names along the x axis, at a slant if they would need more than `room` letters side by side."""
    texts = [literal(name) for name in names]
    crowded = len(texts) * max(map(len, texts), default=0) > room
    slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    ax.set_xticks(list(places), texts, fontsize="small", **slant)
