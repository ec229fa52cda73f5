"""Pictures of a whole forest: what each tree's vote weighs, and how the error falls as trees are added."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.ensemble import Forest, Pipeline
from scratchforest.ensemble.assembly import replant
from scratchforest.ensemble.planting import Planting
from scratchforest.report.style import add_legend, colour, get_axes, label_axes, line_style, tint
from scratchforest.tree.importance import shares_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_SIZES = 100  # at which the error is measured
MOST_CLASSES = 6  # with a line of their own


def plot_tree_weights(forest: Any, ax: Axes | None = None) -> Axes:
    """Draw each tree's share of the vote, beside the equal share that a majority vote would give it."""
    forest = fitted_forest(forest, "plot_tree_weights")
    weights, ax = forest.tree_weights_, get_axes(ax)
    bars = ax.stairs(weights, np.arange(len(weights) + 1) - 0.5, fill=True, facecolor=tint(0))
    bars.set(edgecolor=colour(0), linewidth=1)
    equal = ax.axhline(1 / len(weights), color="black", linestyle="--", linewidth=1)
    ax.set(xlim=(-0.5, len(weights) - 0.5), ylim=(0, 1.3 * weights.max()))
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    title = f"Tree weights, from {weights.min():.3g} to {weights.max():.3g}"
    label_axes(ax, title, "tree", "share of the vote")
    add_legend(ax, [bars, equal], [type(forest.voting_).__name__, "equal weights"])
    return ax


def plot_oob_error(forest: Any, X: Any, y: Any, ax: Axes | None = None, *, sample_weight: Any = None) -> Axes:
    """Draw the out-of-bag error of the first 1, 2, 3, ... trees, over all rows and in the six rarest classes.

    A model keeps no rows, so pass the training data again. Every size uses the whole forest's decision.
    """
    forest = fitted_forest(forest, "plot_oob_error")
    forest._check_out_of_bag()
    planting = replant(forest, X, y, sample_weight)
    sizes, wrong, judged = _count_errors(forest, planting)
    rarest = np.sort(np.argsort(np.bincount(planting.training.scored_labels), kind="stable")[:MOST_CLASSES])
    if planting.training.origin is not None:  # as in `oob_score_`, a class's judged rows stand for all of it
        stands_for = np.bincount(planting.training.scored_labels)[:, None] / np.maximum(judged, 1)
        wrong, judged = wrong * stands_for, judged * stands_for
    ax = get_axes(ax)
    with np.errstate(invalid="ignore"):  # the first trees may have left out no row of a rare class
        lines = ax.plot(sizes, wrong.sum(axis=0) / judged.sum(axis=0), color="black", linewidth=2)
        for place, k in enumerate(rarest):
            look: dict[str, Any] = line_style(place) | {
                "markevery": max(1, len(sizes) // 10),
                "markersize": 5,
            }
            lines += ax.plot(sizes, wrong[k] / judged[k], **look)
    ax.set_ylim(bottom=0)
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    label_axes(ax, "Out-of-bag error", "trees", "share of rows predicted wrongly")
    add_legend(
        ax, lines, ["all rows", *(f"class {label}" for label in forest.classes_[rarest])], outside=True
    )
    return ax


def fitted_forest(model: Any, user: str) -> Forest:
    """The fitted forest that `model` is, or that a pipeline ends in."""
    model = model[-1] if isinstance(model, Pipeline) else model
    if not isinstance(model, Forest):
        raise InputError(f"{user} needs a Forest, not a {type(model).__name__}.")
    model._check_fitted()
    return model


def _count_errors(forest: Forest, planting: Planting) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(n_sizes,) numbers of trees; and (n_classes, n_sizes) rows that they get wrong, and that they judge."""
    labels, n_classes = planting.training.scored_labels, len(forest.classes_)
    sizes = np.unique(np.linspace(1, planting.n_trees, MOST_SIZES).round().astype(int))
    totals, wrong, judged = np.zeros((n_classes, len(labels))), [], []
    for size, (rows, ballots) in enumerate(_unseen_ballots(forest, planting), start=1):
        totals[:, rows] += ballots
        if size in sizes:
            covered = totals.any(axis=0)
            proba = forest.decision_.probabilities(shares_of(totals[:, covered]).T)
            wrong.append(
                np.bincount(labels[covered], forest.decision_.choose(proba) != labels[covered], n_classes)
            )
            judged.append(np.bincount(labels[covered], minlength=n_classes))
    return sizes, np.transpose(wrong), np.transpose(judged)


def _unseen_ballots(forest: Forest, planting: Planting) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Tree by tree: (n_unseen,) its out-of-bag rows, and (n_classes, n_unseen) its weighted ballots."""
    nodes, voter = forest.nodes_, forest.voter()
    for trees in planting.batches:
        unseen = planting.out_of_bag(trees, planting.bags(trees), nodes.trees(trees), voter)
        ballots = voter.ballots(unseen.proba) * forest.tree_scores_[trees].repeat(unseen.lengths)
        ends = unseen.lengths.cumsum()[:-1]
        yield from zip(np.split(unseen.rows, ends), np.split(ballots, ends, axis=1), strict=True)
