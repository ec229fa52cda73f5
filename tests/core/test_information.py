from math import log2

import numpy as np
from pytest import approx

from scratchforest.core.information import entropy, information_gain, x_log_x


def test_x_log_x_by_hand():
    # 8 * 3; 0.125 * -3; and 0 by convention.
    assert x_log_x(np.array([8, 0.125, 0])).tolist() == [24, -0.375, 0]


def test_entropy_by_hand():
    # 1/2 * 1 + 1/4 * 2 + 1/8 * 3 + 1/8 * 3, and nothing for the absent class.
    assert entropy(np.array([1 / 2, 1 / 4, 1 / 8, 1 / 8, 0])) == 1.75


def test_information_gain_by_hand():
    # 0.9 - (5 * 0.8 + 3 * 0.4 + 2 * 0.1) / 10 = 0.9 - 0.54
    assert information_gain(0.9, np.array([5, 3, 2]), np.array([0.8, 0.4, 0.1])) == approx(0.36)


def test_entropy_runs_from_zero_to_the_log_of_the_classes():
    shares = np.random.default_rng(0).dirichlet(np.ones(5), size=(3, 20)).T
    assert entropy(shares).shape == (20, 3)
    assert ((entropy(shares) > 0) & (entropy(shares) < log2(5))).all()
    assert str(entropy(np.array([1.0, 0.0]))) == "0.0"  # not -0.0, which would be printed
