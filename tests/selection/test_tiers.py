import numpy as np
import pytest

import scratchforest as sf
from scratchforest.selection.tiers import tier_share, tiered_draw_size

W = np.array([30, -2, 12, 0, 45, 12, 5, 20, 1]) / 100


class Given:
    """The least that a ranker needs."""

    def __init__(self, weights):
        self.weights = weights

    def fit(self, X, y):
        self.feature_importances_ = self.weights


def fitted(weights=W, **settings):
    return sf.TieredFeatures(Given(weights), **settings).fit(np.eye(2, len(weights)), [0, 1])


def tiers(part):
    return [tier.tolist() for tier in part.tiers_]


def signal(n_rows=200):
    X = np.random.default_rng(0).normal(size=(n_rows, 8))
    return X, X[:, 2] + X[:, 5] > 1


def test_tier_share_by_hand():
    # 11 columns in 3 tiers: ceil(11/3) = 4, ceil(10/3) = 4, ceil(9/3) = 3.
    assert tier_share(11, np.arange(3), 3).tolist() == [4, 4, 3]


def test_tiered_draw_size_by_hand():
    assert tiered_draw_size(d=5, T=3, m_0=2) == 3  # one for each tier
    assert tiered_draw_size(d=50, T=3, m_0=7) == 7  # the forest's own number
    assert tiered_draw_size(d=2, T=3, m_0=1) == 2  # all that there are


def test_the_worked_example_by_hand():
    # The positive weight is 125 hundredths, and 45 + 30 + 20 + 12 + 12 = 119 is the first total over 118.75.
    # Five survivors make tiers of 2, 2 and 1. floor(sqrt(5)) = 2 is raised to 3: one from each tier.
    part = fitted()
    assert tiers(part) == [[4, 0], [7, 2], [5]]
    assert part.tier_.tolist() == [0, -1, 1, -1, 0, 2, -1, 1, -1]
    assert (part.tier_[part.draw(50, 2, np.random.default_rng(0))] == [0, 1, 2]).all()
    assert tiers(fitted(share=1)) == [[4, 0, 7], [2, 5], [6, 8]]


def test_selection_without_tiers_and_tiers_without_selection():
    assert tiers(fitted(n_tiers=1)) == [[4, 0, 7, 2, 5]]
    assert fitted(n_tiers=1).draw(4, 2, np.random.default_rng(0)).shape == (4, 2)
    assert tiers(fitted(drop=False)) == [[4, 0, 7], [2, 5, 6], [8, 3, 1]]


def test_every_draw_is_of_different_columns_evenly_from_the_tiers():
    rng = np.random.default_rng(0)
    for d in range(1, 14):
        part = fitted(rng.random(d), drop=False)
        for n_tried in range(1, d + 1):
            drawn, m = part.draw(9, n_tried, rng), min(d, max(3, n_tried))
            assert [len(set(hand)) for hand in drawn.tolist()] == [m] * 9
            assert (part.tier_[drawn] == np.sort(np.arange(m) % 3)).all()


def test_columns_of_a_tier_are_equally_likely():
    drawn = fitted(drop=False).draw(6000, 4, np.random.default_rng(0))
    # Two of the high tier's three, and one of each other tier's three.
    assert np.bincount(drawn.ravel()) / 6000 == pytest.approx(
        np.array([2, 1, 1, 1, 2, 1, 1, 2, 1]) / 3, abs=0.03
    )


def test_the_default_ranker_is_relieff_on_at_most_1000_probes():
    X, y = signal(1500)
    part = sf.TieredFeatures(random_state=3).fit(X, y)
    alone = sf.ReliefF(n_probes=1000, random_state=3).fit(X, y)
    assert part.feature_importances_.tolist() == alone.feature_importances_.tolist()
    assert sorted(part.kept_[:2]) == [2, 5]


def test_a_selector_as_ranker_decides_what_survives_and_is_not_changed():
    ranker = sf.InformationGain(n_features_to_select=2)
    assert sorted(sf.TieredFeatures(ranker).fit(*signal()).kept_) == [2, 5]
    assert not hasattr(ranker, "kept_")


def test_a_forest_never_splits_on_a_dropped_column():
    part = sf.TieredFeatures(sf.ReliefF(n_features_to_select=2))
    forest = sf.Forest(n_estimators=5, features=part, random_state=0).fit(*signal())
    assert np.flatnonzero(forest.feature_importances_).tolist() == [2, 5]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_tiers": 0}, "n_tiers"),
        ({"drop": "no"}, "drop"),
        ({"ranker": "relieff"}, "ranker must be"),
        ({"ranker": sf.ReliefF}, "not the class"),
        ({"ranker": sf.ReliefF(), "share": 0.5}, "share is a setting"),
        ({"ranker": Given(np.ones(8)), "share": 50}, "share must be"),
        ({"ranker": Given([1, 2])}, "each of the 8 columns"),
        ({"ranker": Given(np.full(8, np.nan))}, "finite"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(sf.InputError, match=message):
        sf.TieredFeatures(**settings).fit(*signal())
