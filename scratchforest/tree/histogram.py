"""Order a chunk's entries by counting them: the quicker way where values are few and entries many."""

import numpy as np

from scratchforest.core.segments import starts_of
from scratchforest.tree.frontier import Frontier
from scratchforest.tree.items import Items
from scratchforest.tree.packing import Packing


def count_into_bins(
    front: Frontier, ranks: np.ndarray, n_bins: np.ndarray, packing: Packing, sizes: np.ndarray | None
) -> Items:
    """Give every value of every candidate a bin, add each entry to its bin, and keep the bins that fill.

    `ranks` is (n_tried, n_entries), `n_bins` is (n_tried, n_nodes), and `sizes` is (n_entries,).
    """
    labels = front.entries.labels
    weights = front.entries.weights
    total = int(n_bins.sum())
    first_bins = starts_of(n_bins.ravel())
    bins = first_bins.reshape(n_bins.shape).repeat(front.lengths, axis=1)
    bins += ranks
    places = bins if packing.n_words == 1 else bins + (labels // packing.per_word).astype(np.intp) * total
    histogram = _add_up(places, packing.in_lane(labels, weights), packing.n_words * total).reshape(-1, total)

    filled = np.flatnonzero(histogram[0] != 0 if packing.n_words == 1 else histogram.any(axis=0))
    bounds = filled.searchsorted(np.concatenate([first_bins, [total]]))
    lengths = bounds[1:] - bounds[:-1]
    words, mixed = histogram.take(filled, axis=1), np.ones(len(filled), dtype=bool)
    mixed[:-1] = packing.is_mixed(words[:, :-1] | words[:, 1:])
    return Items(
        lengths,
        ranks=filled - first_bins.repeat(lengths),
        differs=np.ones(len(filled), dtype=bool),
        mixed=mixed,
        words=words,
        sizes=None if sizes is None else _add_up(bins, sizes, total).take(filled),
    )


def _add_up(places: np.ndarray, amounts: np.ndarray, n_places: int) -> np.ndarray:
    """(n_places,) the sum at each place, when (n_entries,) `amounts` go to (n_tried, n_entries) `places`."""
    totals = np.zeros(n_places, dtype=amounts.dtype)
    np.add.at(totals, places.ravel(), np.concatenate([amounts] * len(places)))
    return totals
