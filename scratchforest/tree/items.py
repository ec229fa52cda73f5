"""`Items`: what sorting and the histogram both make of a chunk's entries."""

from typing import NamedTuple

import numpy as np


class Items(NamedTuple):
    """Each candidate's items in ascending order, gaps first, one candidate after another.

    A *candidate* is one feature at one node. An *item* is one entry, or all the entries of one value.
    """

    lengths: np.ndarray  # (n_candidates,) how many items each has
    ranks: np.ndarray  # (n_items,)
    differs: np.ndarray  # (n_items,) whether the next item has another rank
    mixed: np.ndarray  # (n_items,) False where this value and the next surely hold one class between them
    words: np.ndarray  # (n_words, n_items) packed class weights
    sizes: np.ndarray | None  # (n_items,)
