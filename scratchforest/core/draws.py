"""Draw a few different items for each of very many nodes at once."""

import numpy as np


def deal(items: np.ndarray, n_hands: int, hand_size: int, rng: np.random.Generator) -> np.ndarray:
    """(n_hands, hand_size) different `items` in each hand, every choice being equally likely.

    The hands are dealt from shuffled packs, as cards are. A shuffle for every hand would cost as much
    for 44 of 2,000 columns as for all of them.
    """
    if hand_size == 0:
        return np.empty((n_hands, 0), dtype=items.dtype)
    hands_per_pack = len(items) // hand_size
    packs = rng.permuted(np.tile(items, (-(-n_hands // hands_per_pack), 1)), axis=1)
    return packs[:, : hands_per_pack * hand_size].reshape(-1, hand_size)[:n_hands]
