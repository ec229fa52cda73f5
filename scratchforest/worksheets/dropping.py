"""The stage of a worksheet in which weights decide which columns are kept."""

from collections.abc import Sequence

import numpy as np

from scratchforest.selection.selector import ROUNDING, Selector, best_first, weight_held
from scratchforest.worksheets.digits import exact, label
from scratchforest.worksheets.sheet import Worksheet


def ranking(weights: np.ndarray) -> list[int]:
    """Columns by falling weight, and then by position. Those without a weight (NaN) are left out."""
    weighed = np.flatnonzero(~np.isnan(weights))
    return weighed[best_first(weights[weighed])].tolist()


def write_selection(sheet: Worksheet, selector: Selector, names: Sequence[str]) -> None:
    """The first pass in full, and the outcome of any later ones.

    It starts from the stored weights, which the caller verifies.
    """
    sheet.stage("Which columns are kept")
    kept, latest, sizes = list(range(len(names))), np.zeros(len(names)), []
    for number, weights in enumerate(selector.pass_weights_, start=1):
        sheet.verify(f"columns of pass {number}", sorted(kept), np.flatnonzero(~np.isnan(weights)))
        page = sheet if number == 1 else Worksheet("")  # later passes go the same way, unseen
        if selector.n_features_to_select is None and selector.threshold is None:
            kept = write_share(page, weights, names, selector.share)
        else:
            kept = _write_limits(page, weights, names, selector)
        latest = np.where(np.isnan(weights), latest, weights)
        sizes.append([f"pass {number}", len(ranking(weights)), len(kept)])
    if selector.recursive:
        with sheet.spoiler():
            sheet.table(["pass", "columns", "survivors"], sizes, "The survivors are weighed again")
        sheet.verify("survivors of the last pass", len(kept), sizes[-1][1])
    with sheet.headline():
        later = f"That was the first of {len(sizes)} passes. " if len(sizes) > 1 else ""
        sheet.finding(f"{later}Columns kept: {len(kept):,} of {len(names):,}.")
    sheet.verify("kept columns", kept, selector.kept_)
    sheet.verify("feature_importances_", latest, selector.feature_importances_)


def write_share(sheet: Worksheet, weights: np.ndarray, names: Sequence[str], share: float) -> list[int]:
    """Keep the fewest columns that hold `share` of the positive weight. Returns them, best first."""
    order = ranking(weights)
    running = np.cumsum(np.maximum(weights[order], 0))
    sheet.note(f"The best columns are kept until they hold {100 * share:g}% of all positive weight.")
    if running[-1] == 0:
        _write_ranking(sheet, names, order, len(order), {"weight": weights[order]})
        sheet.finding("No weight is positive, so no column is dropped.")
        return order
    held = weight_held(running, running[-1])
    n_kept = int(np.sum(weights > 0) if share == 1 else np.sum(held < share - ROUNDING) + 1)
    _write_ranking(sheet, names, order, n_kept, {"weight": weights[order], "share so far": held})
    with sheet.headline():
        sheet.step("share held by the kept", weight_held, W_kept=running[n_kept - 1], W_positive=running[-1])
    return order[:n_kept]


def _write_limits(
    sheet: Worksheet, weights: np.ndarray, names: Sequence[str], selector: Selector
) -> list[int]:
    kept = order = ranking(weights)
    if selector.threshold is not None:
        sheet.note(f"A column must weigh more than {exact(selector.threshold)}, unless none does.")
        kept = [j for j in order if weights[j] > selector.threshold] or order[:1]
    if (most := selector.n_features_to_select) is not None:
        halving = " Each pass drops half of the surplus." if selector.recursive else ""
        sheet.note(f"At most the best {most:,} are kept.{halving}")
        kept = kept[: max(most, (len(order) + most) // 2) if selector.recursive else most]
    _write_ranking(sheet, names, order, len(kept), {"weight": weights[order]})
    return kept


def _write_ranking(
    sheet: Worksheet, names: Sequence[str], order: list[int], n_kept: int, numbers: dict[str, np.ndarray]
) -> None:
    rows = [
        [label(names[j]), *(values[rank] for values in numbers.values()), "yes" if rank < n_kept else "no"]
        for rank, j in enumerate(order)
    ]
    with sheet.spoiler():
        sheet.table(["column", *numbers, "kept"], rows, most=10, significant=4)
