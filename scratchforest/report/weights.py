"""A picture of the columns' weights, by tier."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.settings import whole_number
from scratchforest.report.style import GREY, add_legend, colour, get_axes, label_axes, literal
from scratchforest.selection.selector import Selector, best_first
from scratchforest.selection.tiers import TieredFeatures, tier_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HATCHES = ("", "///", "...", "xxx", "\\\\\\")  # they repeat the colours' message for a page printed in grey
LONGEST_NAME = 32


def plot_tiers(fitted: object, ax: Axes | None = None, most_names: int = 40) -> Axes:
    """One bar for each column's weight, best at the top, coloured and hatched by tier.

    `fitted` is a `TieredFeatures`, a forest that has one, or a selector such as `ReliefF`, whose columns
    are simply kept or dropped. Past `most_names` columns, the bars are numbered by rank instead of named.
    """
    part, tier, names = _tiers_of(fitted)
    weights = part.feature_importances_
    order = best_first(part.feature_importances_)
    order = np.concatenate([part.kept_, order[tier[order] < 0]])
    named = len(order) <= whole_number("most_names", most_names, low=0)
    ax = get_axes(ax, (6.4, max(2.4, 1.2 + 0.2 * len(order)) if named else 4.8))
    ranks, bars, labels = np.arange(1, len(order) + 1), [], []
    for number, name in [*enumerate(names), (-1, "dropped")]:
        inside = tier[order] == number
        if inside.any():
            bars.append(ax.barh(ranks[inside], weights[order][inside], 0.8 if named else 1, **_look(number)))
            labels.append(f"{name} ({inside.sum():,})")
    if named:
        ax.set_yticks(ranks, [literal(_short(part.columns_[j].name)) for j in order], fontsize="small")
    ax.set_ylim(len(order) + 0.6, 0.4)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ranker = type(getattr(part, "ranker_", part)).__name__
    title = f"{ranker} weights by tier" if isinstance(part, TieredFeatures) else f"{ranker} weights"
    label_axes(ax, title, "weight", "" if named else "rank of the column")
    ax.grid(False, axis="y")
    add_legend(ax, bars, labels).set_loc("lower right")
    return ax


def _tiers_of(fitted: object) -> tuple[Selector | TieredFeatures, np.ndarray, list[str]]:
    """The part that has the weights, (n_columns,) each column's tier or -1, and the names of the tiers."""
    if hasattr(fitted, "_check_fitted"):
        fitted._check_fitted()
    part = getattr(fitted, "features_", fitted)
    if isinstance(part, TieredFeatures):
        return part, part.tier_, tier_names(len(part.tiers_))
    if isinstance(part, Selector):
        return part, np.where(part.get_support(), 0, -1), ["kept"]
    raise InputError(
        f"This {type(fitted).__name__} has no tiers. Pass a fitted ReliefF or TieredFeatures, "
        "or a forest that uses one, such as hf_rf()."
    )


def _look(tier: int) -> dict[str, Any]:
    if tier < 0:
        return {"color": "#AAAAAA", "linewidth": 0}
    return {
        "color": colour(tier),
        "hatch": HATCHES[tier % len(HATCHES)],
        "edgecolor": "white",
        "linewidth": 0,
    }


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
