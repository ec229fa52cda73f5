"""The equations of growth and pruning, by hand."""

from math import log2, sqrt

import numpy as np
import pytest

from scratchforest.core.impurity import gini_impurity, information
from scratchforest.tree import criteria, pessimism, rules
from scratchforest.tree.descent import leaf_probability
from scratchforest.tree.importance import shares_of


def test_information_by_hand():
    # 8 rows as 4, 2, 2: 8 * 3 - (4 * 2 + 2 * 1 + 2 * 1) = 12, which is 8 rows at 1.5 bits each.
    assert information(np.array([4, 2, 2])) == pytest.approx(12)
    # Fractions take the other route, without the table: 4 * 2 - (3 * log2(3) + 1 * 0) = 3.245
    assert information(np.array([3.0, 1.0])) == pytest.approx(8 - 3 * log2(3))


def test_gini_impurity_by_hand():
    # 10 rows as 5, 3, 2: 10 - (25 + 9 + 4) / 10 = 6.2. An empty branch has none.
    assert gini_impurity(np.array([[5, 0], [3, 0], [2, 0]])) == pytest.approx([6.2, 0])


def test_split_gain_by_hand():
    # The known rows need 13 bits before the split and 9 after, at a node of weight 16: (13 - 9) / 16.
    assert criteria.split_gain(13.0, 9.0, 16.0) == pytest.approx(0.25)


def test_split_information_by_hand():
    # 16 rows: branches of 8, 4 and 1, and 3 unknown. phi_b = 8 * 3 + 4 * 2 + 0 = 32.
    assert criteria.split_information(16.0, 13.0, 32.0) == pytest.approx((16 * 4 - 32 - 3 * log2(3)) / 16)


def test_gain_ratio_by_hand():
    # 0.3 / 1.5 = 0.2 and 0.1 / 0.4 = 0.25. With no split information there is no split.
    ratios = criteria.gain_ratio(np.array([0.3, 0.1, 0.2]), np.array([1.5, 0.4, 0]))
    assert ratios == pytest.approx([0.2, 0.25, 0])


def test_average_gain_bar_by_hand():
    # The 0.9 is not counted: (0.5 + 0.2) / 2 - 0.001. With one feature counted, its own gain less 0.001.
    gains, counted = np.array([[0.5, 0.4], [0.9, 0.7], [0.2, 0.1]]), np.array([[1, 1], [0, 0], [1, 0]])
    assert criteria.average_gain_bar(gains, counted) == pytest.approx([0.349, 0.399])


def test_hellinger_overlap_by_hand():
    # 0.64 of one class and 0.09 of the other: (0.8 + 0.3) ** 2 - 0.73 = 0.48 = 2 * 0.8 * 0.3.
    assert criteria.hellinger_overlap(np.array([0.64, 0.09])) == pytest.approx(0.48)


def test_a_hellinger_split_gains_the_squared_distance_between_the_classes():
    left, right = np.array([0.64, 0.09]), np.array([0.36, 0.91])
    overlap = criteria.hellinger_overlap
    distance = (0.8 - 0.3) ** 2 + (0.6 - sqrt(0.91)) ** 2
    assert overlap(left + right) - overlap(left) - overlap(right) == pytest.approx(distance)


def test_least_side_by_hand():
    # A tenth of the weight for each of 3 classes: 1 is under the leaf of 2; 7 stands; 40 is capped at 25.
    assert rules.least_side(np.array([30, 210, 1200]), 3, 2) == pytest.approx([2, 7, 25])
    # 2.5 is just over the leaf. A leaf of 30 stands, above the cap, until the tenth passes it.
    assert rules.least_side(np.array([75]), 3, 2) == pytest.approx([2.5])
    assert rules.least_side(np.array([870, 900, 930]), 3, 30) == pytest.approx([30, 30, 25])


def test_mdl_correction_by_hand():
    # Naming one of 8 cuts takes 3 bits, shared by 20 rows: 0.4 - 0.15.
    assert rules.mdl_correction(0.4, 8, 20) == pytest.approx(0.25)


def test_threshold_between_by_hand():
    assert rules.threshold_between(3.0, 11.0, 0.25) == 5  # 0.75 * 3 + 0.25 * 11
    assert rules.threshold_between(-1.5e308, 1.7e308, 0.5) == pytest.approx(1e307)
    odd = np.nextafter(1.0, 2)  # halfway to the next float rounds up to it, so the lower value serves
    assert rules.threshold_between(odd, np.nextafter(odd, 2), 0.5) == odd


def test_branch_fraction_by_hand():
    assert rules.branch_fraction(np.array([3, 9]), 12) == pytest.approx([0.25, 0.75])


def test_leaf_probability_by_hand():
    # Counts 1 and 5, with 2 imaginary rows at 0.9 and 0.1: (1 + 1.8) / 8 and (5 + 0.2) / 8.
    assert leaf_probability(np.array([1, 5]), 2, np.array([0.9, 0.1])) == pytest.approx([0.35, 0.65])


def test_shares_of_by_hand():
    # 0.1 and 0.3 are a quarter and three quarters of 0.4. Nothing gives shares of nothing.
    assert shares_of(np.array([[0.1, 0], [0.3, 0]])) == pytest.approx(np.array([[0.25, 0], [0.75, 0]]))


def test_errors_if_none_seen_by_hand():
    # Three rows are all right with probability 0.125 if each is right half the time: 3 * (1 - 0.5).
    assert pessimism.errors_if_none_seen(3, 0.125) == pytest.approx(1.5)


def test_errors_at_upper_limit_by_hand():
    # W = 16, f = 1/4, z = 3: the root is sqrt(4/256 - 1/256 + 9/1024) = sqrt(21) / 32,
    # so U = 16 * (8/32 + 9/32 + 3 * sqrt(21) / 32) / (25/16) = 9.84.
    assert pessimism.errors_at_upper_limit(16, 0.25, 3) == pytest.approx((17 + 3 * sqrt(21)) * 8 / 25)


def test_corrected_error_rate_by_hand():
    assert pessimism.corrected_error_rate(3, 14) == pytest.approx(0.25)  # 3.5 / 14


def test_errors_between_by_hand():
    assert pessimism.errors_between(0.25, 1.2, 2.0) == pytest.approx(1.4)  # a quarter of the way up 0.8


def test_estimated_errors_takes_the_right_case():
    counts = np.array([[6, 0, 0.75, 15], [0, 0, 0.25, 1]])
    # No error in 6: 6 * (1 - 0.25 ** (1 / 6)). An empty leaf: 0.
    # A quarter of an error in 1 row: between 1 * (1 - 0.25) and the whole row, so 0.75 + 0.25 * 0.25.
    # One in 16: f = 1.5 / 16 and z = 0.6745 give 16 * (0.09375 + 0.01422 + 0.05117) / 1.02843.
    expected = [6 * (1 - 0.25 ** (1 / 6)), 0, 0.8125, 2.4757]
    assert pessimism.estimated_errors(counts, 0.25) == pytest.approx(expected, abs=1e-4)
    assert pessimism.estimated_errors(counts, 0.6) == pytest.approx([0, 0, 0.25, 1])
