import numpy as np
import pytest

from scratchforest.core import distance

NAN = np.nan


def test_numeric_difference_by_hand():
    # |0.2 - 0.9| = 0.7 and |0.8 - 0.3| = 0.5
    assert distance.numeric_difference(np.array([0.2, 0.8]), np.array([0.9, 0.3])) == pytest.approx(
        [0.7, 0.5]
    )


def test_nominal_difference_by_hand():
    # Categories three positions apart differ no more than those next to each other.
    assert distance.nominal_difference(np.array([2, 0, 4]), np.array([2, 3, 3])).tolist() == [0, 1, 1]


def test_missing_numeric_difference_by_hand():
    # 0.2 is farthest from 1, by 0.8; 0.7 is farthest from 0, by 0.7.
    assert distance.missing_numeric_difference(np.array([0.2, 0.7])) == pytest.approx([0.8, 0.7])


def test_missing_nominal_difference_by_hand():
    # Four of five equally likely categories differ from any given one.
    assert distance.missing_nominal_difference(np.array(5)) == pytest.approx(0.8)


def test_manhattan_distance_by_hand():
    # 0.1 + 0.7 + 1 = 1.8
    assert distance.manhattan_distance(np.array([0.1, 0.7, 1])) == pytest.approx(1.8)


def test_squared_distance_by_hand():
    # Three of five columns are known: (9 + 16 + 1) * 5 / 3 = 130/3.
    assert distance.squared_distance(np.array([3.0, 0, 4, 1, 0]), 5, 3) == pytest.approx(130 / 3)


def test_relief_guesses_every_kind_of_gap():
    a = np.array([0.25, NAN, 0.1, NAN, 0, NAN, NAN, 1])
    b = np.array([1.00, 0.6, NAN, NAN, 3, 1.0, NAN, 1])
    n_categories = np.array([0, 0, 0, 0, 4, 4, 5, 2])
    expected = [0.75, 0.6, 0.9, 1, 1, 0.75, 0.8, 0]
    assert distance.relief_differences(a, b, n_categories) == pytest.approx(expected)
    assert distance.manhattan(b, a, n_categories) == pytest.approx(5.8)


def test_the_samplers_skip_gaps_and_scale_up_the_rest():
    rows = np.array([[1, 0, 5], [4, 2, NAN], [NAN, NAN, 7]]).T
    found = distance.squared_euclidean(rows[:, :, None], rows[:, None, :], np.array([0, 3, 0]))
    # Rows 0 and 1: (9 + 1) * 3/2. Rows 0 and 2: 4 * 3/1. Rows 1 and 2 have nothing in common.
    assert found.tolist() == [[0, 15, 12], [15, 0, np.inf], [12, np.inf, 0]]


def test_a_distance_has_the_same_bits_in_any_block():
    diff = np.random.default_rng(0).random((50, 40))
    in_order = sum(diff[1:], start=diff[0]).tolist()
    assert distance.manhattan_distance(diff).tolist() == in_order
    assert distance.manhattan_distance(np.asfortranarray(diff)).tolist() == in_order
    assert [distance.manhattan_distance(diff[:, [j]])[0] for j in range(40)] == in_order
