"""Draw a few different items for each of very many nodes at once."""

import math

import numpy as np


def deal(items: np.ndarray, n_hands: int, hand_size: int, rng: np.random.Generator) -> np.ndarray:
    """(n_hands, hand_size) different `items` in each hand, every choice being equally likely.

    The hands are dealt from shuffled packs, as cards are. A shuffle for every hand would cost as much
    for 44 of 2,000 columns as for all of them.
    """
    if hand_size == 0:
        return np.empty((n_hands, 0), dtype=items.dtype)
    hands_per_pack = len(items) // hand_size
    packs = shuffles(math.ceil(n_hands / hands_per_pack), len(items), rng)
    return items.take(packs[:, : hands_per_pack * hand_size].reshape(-1, hand_size)[:n_hands])


def shuffles(
    n_rows: int, n_items: int, rng: np.random.Generator, first: np.ndarray | None = None
) -> np.ndarray:
    """(n_rows, n_items) each row a random order of `range(n_items)`, led by the items that `first` marks.

    Sorting random integers that carry the item in their low bits is three times as fast as shuffling.
    """
    low_bits = (1 << n_items.bit_length()) - 1
    keys = rng.integers(2**62, size=(n_rows, n_items)) & ~low_bits | np.arange(n_items)
    if first is not None:
        keys -= first * np.int64(2**62)
    keys.sort()
    return keys & low_bits
