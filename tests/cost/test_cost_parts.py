from math import log2

import numpy as np
import pytest
from pytest import approx

from scratchforest import EuclideanCost, FixedCost, InputError, ScratchforestWarning, WeightedDistanceCost

X = np.array([[0, 0, 0, 0, 1, 1, 1, 1], [0, 0, 0, 10, 0, 0, 0, 10]], dtype=float).T
Y = np.array([0, 0, 0, 0, 0, 0, 1, 1])
LEARNED = [WeightedDistanceCost(), WeightedDistanceCost("A"), EuclideanCost()]


def sample(seed, sizes=(60, 12)):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(size=(len(y), 4)) + y[:, np.newaxis] * [1, 0.5, 0, 0], y


def test_worked_example_of_the_cost_pipeline():
    cost = WeightedDistanceCost().fit(X, Y)
    assert cost.centre_ == approx([1 / 2, 1 / 4])
    assert approx(np.array([[2 / 6, 1 / 6], [1, 1 / 2]])) == cost.class_centres_.T
    assert approx(np.array([[1 / 36, 1 / 144], [1 / 4, 1 / 16]])) == cost.squared_offsets_.T
    # Column 0, class 0: 4/8 * log2((4/8) / (1/2 * 3/4)) + 2/8 * log2((2/8) / (1/2 * 3/4)), and so on.
    w00, w01 = 4 / 8 * log2(4 / 3) + 2 / 8 * log2(2 / 3), 5 / 8 * log2(10 / 9) + 1 / 8 * log2(2 / 3)
    w10, w11 = 2 / 8 * log2(2), 1 / 8 * log2(2 / 3) + 1 / 8 * log2(2)
    assert approx(np.array([[w00, w01], [w10, w11]])) == cost.gains_.T
    assert cost.gains_.sum(axis=1) == approx([0.311278, 0.073761], abs=1e-6)
    assert cost.distances_**2 == approx([5 / 144, 5 / 16])
    assert cost.weighted_distances_**2 == approx([w00 / 36 + w01 / 144, w10 / 4 + w11 / 16])
    assert cost.factors_ == approx([8 / 6, 8 / 2])
    # 4/3 * 0.043060 / 0.186339 and 4 * 0.256403 / 0.559017
    assert cost.raw_costs_ == approx([0.308109, 1.834670], abs=1e-6)
    assert cost.matrix_ == approx(np.array([[0, 1], [5.954612, 0]]), abs=1e-6)
    assert cost.guards_ == []


@pytest.mark.parametrize("data", [(X, Y), sample(0, (60, 20))])
def test_shared_weights_leave_a_power_of_the_imbalance(data):
    assert EuclideanCost().fit(*data).matrix_ == approx(np.array([[0, 1], [3, 0]]))
    assert WeightedDistanceCost("A").fit(*data).matrix_ == approx(np.array([[0, 1], [27, 0]]))


@pytest.mark.parametrize("seed", range(10))
def test_a_class_under_a_fifth_costs_at_least_the_imbalance(seed):
    assert WeightedDistanceCost().fit(*sample(seed)).matrix_[1, 0] >= 5


@pytest.mark.parametrize("cost", LEARNED)
def test_units_and_idle_columns_change_nothing(cost):
    rows, y = sample(1, (50, 20, 7))
    expected = cost.fit(rows, y).matrix_
    wider = np.column_stack([rows * [1e307, 1e-300, 1, 8], np.ones(len(y)), np.full(len(y), np.nan)])
    assert cost.fit(wider, y).matrix_ == approx(expected)


@pytest.mark.parametrize("cost", LEARNED)
def test_two_categories_behave_as_zero_and_one(cost):
    rows = [["ab"[int(first)], second] for first, second in X]
    assert cost.fit(rows, Y).matrix_ == approx(cost.fit(X, Y).matrix_)


def test_gaps_discount_the_gain_and_leave_the_centres():
    whole = WeightedDistanceCost().fit(X, Y)
    gappy = WeightedDistanceCost().fit(np.vstack([X, np.full((2, 2), np.nan)]), [*Y, 0, 0])
    assert gappy.gains_ == approx(whole.gains_ * 8 / 10)
    assert gappy.squared_offsets_ == approx(whole.squared_offsets_)


@pytest.mark.parametrize("cells", [[1, 2, 1, 2, 3, 3], list("ababcc")])
def test_a_class_with_no_known_value_has_no_offset(cells):
    rows = [[first, cell] for first, cell in zip(X[:, 0], [*cells, None, None], strict=True)]
    assert WeightedDistanceCost().fit(rows, Y).squared_offsets_[1].tolist() == [0, 0]


@pytest.mark.parametrize("cost", LEARNED)
def test_coinciding_centres_fall_back_on_frequencies(cost):
    with pytest.warns(ScratchforestWarning, match="inverse class frequencies"):
        cost.fit([[0], [1]] * 4, Y)
    assert cost.matrix_ == approx(np.array([[0, 1], [3, 0]]))
    assert len(cost.guards_) == 1


def test_a_rarer_class_is_never_cheaper():
    # Centres 0, 1 and 0.4, about a mean of 3.4 / 8 = 0.425: distances 0.425, 0.575 and 0.025.
    with pytest.warns(ScratchforestWarning, match='"c" came out cheaper'):
        cost = EuclideanCost().fit([[0]] * 4 + [[1]] * 3 + [[0.4]], list("aaaabbbc"))
    assert cost.matrix_.max(axis=1) == approx([1, 0.575 / 0.425, 0.575 / 0.425])


@pytest.mark.parametrize(
    "costs",
    [
        {"ill": 9},
        {" Ill": 9, "well": 1},
        {("ill", "well"): 9},
        {"ill": {"well": 9}},
        [[0, 9], [1, 0]],
        [9, 1],
    ],
)
def test_every_form_of_fixed_costs(costs):
    assert FixedCost(costs).fit(X, np.array(["well", "ill"])[Y]).matrix_.tolist() == [[0, 9], [1, 0]]


def test_a_frame_of_costs_is_read_by_its_labels():
    frame = pytest.importorskip("pandas").DataFrame([[0, 9], [1, 0]], index=[1, 0], columns=[1, 0])
    assert FixedCost(frame).fit(X, Y).matrix_.tolist() == [[0, 1], [9, 0]]


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        (FixedCost(), "2 by 2 matrix"),
        (FixedCost(np.ones((3, 3))), "2 by 2 matrix"),
        (FixedCost({2: 5}), 'no class "2"'),
        (FixedCost({1: -5}), 'missing "1" must be a number'),
        (FixedCost([[0, np.nan], [1, 0]]), "must be a number"),
        (FixedCost([[1, 2], [3, 0]]), "right answer must cost 0"),
        (FixedCost({0: 0}), 'No error on class "0"'),
        (WeightedDistanceCost("B"), 'no reading "B"'),
        (WeightedDistanceCost(n_bins=1), "n_bins"),
    ],
)
def test_bad_settings_are_named(cost, message):
    with pytest.raises(InputError, match=message):
        cost.fit(X, Y)
    assert not hasattr(cost, "classes_")
