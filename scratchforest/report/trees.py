"""`plot_tree`: one tree, lying on its side, abridged if it would not be legible whole."""

from __future__ import annotations

import math
from numbers import Integral
from typing import TYPE_CHECKING, Any

from scratchforest.core.errors import InputError
from scratchforest.core.settings import whole_number
from scratchforest.ensemble import Forest, Pipeline
from scratchforest.report.style import GREY, colour, get_axes, label_axes, literal, tint
from scratchforest.report.tree_layout import GAP, Box, Layout
from scratchforest.tree import C45Tree
from scratchforest.tree.printing import Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LINE = 2.0  # ems from one line to the next
FONT, SMALLEST_FONT = 10.0, 7.0  # points
WIDTH = 110  # ems, of a figure of our own
POINTS_PER_INCH = 72
MOST_LINES = 1000  # a picture of more would be too tall to save


def plot_tree(
    model: Any,
    ax: Axes | None = None,
    *,
    tree: int | None = None,
    node: int = 0,
    max_depth: int | None = None,
    max_leaves: int = 40,
) -> Axes:
    """Draw a `C45Tree`, or one tree of a `Forest`, with its root on the left.

    If it does not fit, the branches with most rows are drawn, the others are named, and the title says so.

    Parameters
    ----------
    model : a fitted `C45Tree` or `Forest`, or a pipeline that ends in one.
    ax : where to draw. Without one, the figure is made as large as the tree needs.
    tree : which tree of a forest; the first by default.
    node : where to start, to look inside a part that was left out.
    max_depth : the most tests to draw on a path.
    max_leaves : the most lines to use.
    """
    shown = _tree_of(model, tree)
    if isinstance(ax, Integral):
        raise InputError(f"The second argument is the axes to draw on. To pick a tree, pass tree={ax}.")
    top = whole_number("node", node, 0, shown.nodes.n_nodes - 1)
    n_lines = whole_number("max_leaves", max_leaves, 2, MOST_LINES)
    depth = math.inf if max_depth is None else whole_number("max_depth", max_depth)
    layout = Layout(shown, _ems)
    # A tree with few leaves is worth a wider picture, in which it can be seen whole.
    widest = max(2.0 * n_lines, 2 * WIDTH if layout.n_leaves[top] <= n_lines else WIDTH)
    if ax is not None:
        across, down = (points / SMALLEST_FONT for points in _room(ax))
        n_lines, widest = max(2, min(n_lines, int(down / LINE))), across - 2 * GAP
    boxes = layout.arrange(top, n_lines, widest, depth)
    width, height = (ems * FONT / POINTS_PER_INCH for ems in _extent(boxes))
    ax = get_axes(ax, (max(width + 0.2, 5), height + 0.7))  # with room for the title and the key
    _frame(ax, _title(layout, boxes))
    _draw(ax, shown, boxes)
    return ax


def _tree_of(model: Any, number: int | None) -> Tree:
    model = model[-1] if isinstance(model, Pipeline) else model
    if isinstance(model, Forest):
        return model.tree(0 if number is None else number)
    if not isinstance(model, C45Tree | Tree):
        raise InputError(f"plot_tree draws a C45Tree or a Forest, not a {type(model).__name__}.")
    if number not in (None, 0):
        raise InputError(f"tree={number!r} picks a tree of a Forest, but this model is a single tree.")
    return model if isinstance(model, Tree) else model.tree()._replace(title="C4.5 tree")


def _ems(text: str) -> float:
    """The width of `text`, with a little to spare, since letters are fitted to whole pixels."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    return 1.04 * text_to_path.get_text_width_height_descent(text, FontProperties(size=1), ismath=False)[0]


def _extent(boxes: list[Box]) -> tuple[float, float]:
    return max(box.x + box.width for box in boxes) + 2 * GAP, (max(box.line for box in boxes) + 1) * LINE


def _title(layout: Layout, boxes: list[Box]) -> str:
    top, total = boxes[0].node, layout.n_leaves[boxes[0].node]
    drawn = sum(box.node >= 0 and layout.tree.nodes.feature[box.node] < 0 for box in boxes)
    name = layout.tree.title + (f" from node {top}" if top else "")
    if drawn < total:
        return f"{name}, abridged: {drawn:,} of {total:,} leaves shown"
    return f"{name}: {total:,} {'leaf' if total == 1 else 'leaves'}"


def _frame(ax: Axes, title: str) -> None:
    label_axes(ax, title, grid=False)
    ax.set_xlabel("A leaf reads: class (rows/errors)", loc="left", fontsize="small", color=GREY)
    ax.set(xticks=[], yticks=[], frame_on=False)


def _room(ax: Axes) -> tuple[float, float]:
    """The width and height of `ax` in points."""
    return ax.bbox.width * POINTS_PER_INCH / ax.figure.dpi, ax.bbox.height * POINTS_PER_INCH / ax.figure.dpi


def _draw(ax: Axes, tree: Tree, boxes: list[Box]) -> None:
    from matplotlib.collections import LineCollection

    (width, height), texts, paths = _extent(boxes), [], []
    placed: dict[str, Any] = {"va": "center", "in_layout": False}
    for box in boxes:
        texts.append(ax.text(box.x, box.line, literal(box.text), bbox=_look(tree, box), **placed))
        fork = box.x + box.width + 0.7 * GAP
        for child in box.children:
            paths.append([(box.x, box.line), (fork, box.line), (fork, child.line), (child.x, child.line)])
            plain = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            texts.append(ax.text(fork + 0.7 * GAP, child.line, literal(child.answer), bbox=plain, **placed))

    class Branches(LineCollection):
        def draw(self, renderer: Any) -> None:
            """Size the labels, which are drawn next. Until now, a layout may resize the axes."""
            (across, down) = _room(ax)
            (left, right) = ax.get_xlim()
            (low, high) = ax.get_ylim()
            for text in texts:
                text.set_fontsize(min(FONT, across / abs(right - left), down / abs(high - low) / LINE))
            super().draw(renderer)

    ax.add_collection(Branches(paths, colors=GREY, linewidths=0.9), autolim=False)
    ax.set(xlim=(-GAP, max(width, _room(ax)[0] / FONT) - GAP), ylim=(height / LINE - 0.5, -0.5))


def _look(tree: Tree, box: Box) -> dict[str, Any]:
    """A test is white, a leaf has its class's colour as well as its name, and what is left out is dashed."""
    if box.children:
        return {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": "black"}
    if box.node < 0 or tree.nodes.feature[box.node] >= 0:
        return {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": GREY, "linestyle": "--"}
    label = int(tree.labels[box.node])
    return {"boxstyle": "square,pad=0.3", "facecolor": tint(label), "edgecolor": colour(label)}
