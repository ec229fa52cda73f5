import numpy as np
import pytest
from pytest import approx

from scratchforest import InformationGain, InputError, WeightedDistanceCost, load_dataset
from scratchforest.selection.information_gain import gain_over_all_rows


def test_gain_over_all_rows_by_hand():
    assert gain_over_all_rows(0.5, n_known=6, N=20) == approx(0.15)  # 0.5 * 0.3


def test_quinlans_gain_for_outlook():
    # 0.940 - (5 * 0.971 + 4 * 0 + 5 * 0.971) / 14
    data = load_dataset("weather")
    assert InformationGain().fit(data.X, data.y).feature_importances_[0] == approx(0.247, abs=5e-4)


def test_gaps_discount_and_idle_columns_weigh_exactly_nothing():
    rows = [[0, "a", 7, None], [0, None, 7, None], [1, None, 7, None], [1, "b", 7, None]]
    selector = InformationGain().fit(rows, [0, 0, 1, 1])
    assert selector.feature_importances_.tolist() == [1, 0.5, 0, 0]
    assert selector.transform(rows)[0] == [0, "a"]


@pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
def test_the_classes_gains_add_up_to_it():
    rng = np.random.default_rng(0)
    y = rng.integers(0, 4, 200)
    X = np.where(rng.random((200, 5)) < 0.1, np.nan, rng.normal(size=(200, 5)) + np.outer(y, np.arange(5)))
    by_class = WeightedDistanceCost(n_bins=6).fit(X, y).gains_
    assert InformationGain(n_bins=6).fit(X, y).feature_importances_ == approx(by_class.sum(axis=1))


def test_one_bin_is_refused():
    with pytest.raises(InputError, match="n_bins"):
        InformationGain(n_bins=1).fit([[0], [1]], [0, 1])
