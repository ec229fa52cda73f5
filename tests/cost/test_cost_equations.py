from math import log2

import numpy as np
from pytest import approx

from scratchforest.cost import bayes_risk, centres, factors, gain, least_risk_class


def test_mean_centre_by_hand():
    assert centres.mean_centre(1.5, 6) == approx(0.25)


def test_squared_offset_by_hand():
    assert centres.squared_offset(np.array([0.9, 0.1]), 0.3) == approx([0.36, 0.04])  # 0.6 and -0.2, squared


def test_nominal_squared_offset_by_hand():
    # (0.5**2 + 0.2**2 + 0.3**2) / 2 = 0.38 / 2
    assert centres.nominal_squared_offset(np.array([0.7, 0.1, 0.2]), np.array([0.2, 0.3, 0.5])) == approx(
        0.19
    )


def test_centre_distance_by_hand():
    assert centres.centre_distance(np.array([0.09, 0.16])) == approx(0.5)


def test_weighted_centre_distance_by_hand():
    # 0.5 * 0.08 + 0.2 * 0.25 = 0.09
    assert centres.weighted_centre_distance(np.array([0.5, 0.2]), np.array([0.08, 0.25])) == approx(0.3)


def test_per_class_gain_by_hand():
    # The class holds 0.4 of the rows. Against that, the bins hold it 0.3 / 0.12 = 2.5 times,
    # 0.1 / 0.2 = half as often, and not at all.
    P_vi, P_v = np.array([0.3, 0.1, 0]), np.array([0.3, 0.5, 0.2])
    assert gain.per_class_gain(P_vi, P_v, 0.4, known=0.8) == approx(0.8 * (0.3 * log2(2.5) - 0.1))


def test_cost_factor_by_hand():
    assert factors.cost_factor(20, np.array([16, 4])) == approx([1.25, 5])


def test_class_cost_by_hand():
    assert factors.class_cost(gamma=5, d=0.3, e=0.4) == approx(3.75)  # 1.5 / 0.4


def test_pair_cost_by_hand():
    assert factors.pair_cost(gamma=5, d_true=0.6, d_predicted=0.15) == approx(20)  # 3 / 0.15


def test_raised_cost_by_hand():
    assert factors.raised_cost(np.array([2, 7]), np.array([3, 3])).tolist() == [3, 7]


def test_relative_cost_by_hand():
    assert factors.relative_cost(np.array([0.4, 3.0]), 0.4) == approx([1, 7.5])


def test_cost_ratio_by_hand():
    assert factors.cost_ratio(F_miss=9, F_alarm=2) == 4.5


def test_bayes_risk_by_hand():
    # 0.5 * 0 + 0.3 * 2 + 0.2 * 7 = 2
    assert bayes_risk(np.array([0.5, 0.3, 0.2]), np.array([0, 2, 7])) == approx(2)


def test_worked_example_of_bayes_risk():
    matrix, root = np.array([[0, 1], [5, 0]]), np.array([3 / 4, 1 / 4])
    assert bayes_risk(root, matrix[:, 0]) == approx(5 / 4)  # a quarter of the rows, missed at 5 each
    assert bayes_risk(root, matrix[:, 1]) == approx(3 / 4)
    assert least_risk_class(root, matrix) == 1
    # Children (4, 0), (2, 2), (5, 1) and (1, 1). The third is a tie, 5 against 5: the costlier class wins.
    assert least_risk_class(np.array([[4, 2, 5, 1], [0, 2, 1, 1]]), matrix).tolist() == [0, 1, 1, 1]


def test_a_tie_survives_rounding_and_then_goes_to_the_first_class():
    assert least_risk_class(np.array([3, 1]), np.array([[0, 0.1], [0.3, 0]])) == 1  # 3 * 0.1 > 0.3 in floats
    assert least_risk_class(np.array([1, 2, 2]), 1 - np.eye(3)) == 1


def test_more_cost_never_gives_fewer_positives():
    counts = np.random.default_rng(0).integers(1, 30, (2, 5, 40))
    called = [least_risk_class(counts, np.array([[0, 1], [rho, 0]])) for rho in (1, 3, 9)]
    assert (np.diff(called, axis=0) >= 0).all()
    assert np.array_equal(called[1], counts[1] / counts.sum(axis=0) >= 1 / (1 + 3))
