from collections import Counter

import numpy as np
import pytest

from scratchforest.core.draws import deal


@pytest.mark.parametrize(("n_hands", "size"), [(0, 2), (5, 0), (1, 7), (50, 3), (50, 4)])
def test_a_hand_holds_different_items(n_hands, size):
    items = np.arange(7) * 10
    hands = deal(items, n_hands, size, np.random.default_rng(0))
    assert hands.shape == (n_hands, size)
    assert all(len(set(hand) & set(items)) == size for hand in hands)


def test_every_hand_is_equally_likely():
    hands = Counter(map(tuple, deal(np.arange(5), 20_000, 2, np.random.default_rng(0)).tolist()))
    # 20 ordered pairs, each expected 1,000 times with a standard deviation of about 31.
    assert len(hands) == 20
    assert all(abs(count - 1000) < 130 for count in hands.values())
