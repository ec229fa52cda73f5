"""The worksheet of `TieredFeatures`: the ranking, the dropping, the tiers, and what a node draws."""

import math
from typing import Any

import numpy as np

from scratchforest.core.table import Table
from scratchforest.selection.tiers import TieredFeatures, tier_names, tier_share, tiered_draw_size
from scratchforest.worksheets.dispatch import worksheet_of
from scratchforest.worksheets.dropping import ranking, write_share
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import some


def write_tiers(
    sheet: Worksheet, part: TieredFeatures, X: Table, y: np.ndarray, *, row: Any = None, column: Any = None
) -> None:
    """How the columns came to their tiers. `row=` and `column=` open the ranker's own worksheet."""
    options = {name: value for name, value in [("row", row), ("column", column)] if value is not None}
    ranker = worksheet_of(part.ranker_, X, y, **options)
    sheet.nest(f"The ranking, by {type(part.ranker_).__name__}", ranker, whole=bool(options))
    sheet.verify("weights", part.ranker_.feature_importances_, part.feature_importances_)
    kept = _write_survivors(sheet, part, X)
    sheet.verify("kept columns", kept, part.kept_)
    n_tiers = min(part.n_tiers, len(kept))
    tiers, names = np.arange(n_tiers), tier_names(n_tiers)
    sheet.stage("The tiers")
    sheet.note(
        "The kept columns, best first, are cut into tiers of equal size. Higher tiers take the extras."
    )
    sizes = sheet.step("size of a tier", tier_share, n=len(kept), t=tiers, T=n_tiers, each=names).astype(int)
    tier = np.full(X.shape[1], -1)
    tier[kept] = np.repeat(tiers, sizes)
    sheet.verify("tiers", tier, part.tier_)
    _write_members(sheet, X.names, part.feature_importances_, tier, names)
    sheet.stage("What a node tries")
    sheet.note('With a forest\'s default of max_features="sqrt", m_0 is the square root of d, rounded down.')
    m = sheet.step("columns tried", tiered_draw_size, d=len(kept), T=n_tiers, m_0=math.isqrt(len(kept)))
    sheet.step("columns drawn from a tier", tier_share, n=m, t=tiers, T=n_tiers, each=names)


def _write_survivors(sheet: Worksheet, part: TieredFeatures, X: Table) -> list[int]:
    order = ranking(part.feature_importances_)
    if not part.drop:
        sheet.note("But drop is False, so every column stays.")
        return order
    if hasattr(part.ranker_, "get_support"):
        support = part.ranker_.get_support()
        return [j for j in order if support[j]]
    return write_share(sheet, part.feature_importances_, X.names, part.share)


def _write_members(
    sheet: Worksheet, columns: list[str], weights: np.ndarray, tier: np.ndarray, names: list[str]
) -> None:
    order, words = ranking(weights), [*names, "dropped"]  # so that tier -1 is "dropped"
    with sheet.spoiler():
        rows = [[columns[j], weights[j], words[tier[j]]] for j in order]
        sheet.table(["column", "weight", "tier"], rows, most=20, significant=4)
    with sheet.headline():
        sheet.note("The kept columns go into tiers by weight, and every node draws from each tier.")
        for number in [*range(min(len(names), 5)), -1]:
            members = some([columns[j] for j in order if tier[j] == number], most=5)
            sheet.finding(f"{words[number].capitalize()}: {members or 'none'}.")
