import numpy as np
import pytest
from pytest import approx

from scratchforest.metrics import ranking


def test_area_under_roc_by_hand():
    # Positives 0.9, 0.6, 0.4 against negatives 0.6, 0.4, 0.4, 0.2, 0.1 earn 5, 4 + 1/2 and 2 + 2/2.
    below, tied = np.array([5, 4, 2]), np.array([0, 1, 2])
    assert ranking.area_under_roc(below, tied, N_pos=3, N_neg=5) == approx(12.5 / 15)


def test_area_under_precision_by_hand():
    # (0.2 - 0) * 1 + (0.7 - 0.2) * 0.6 + (1 - 0.7) * 0.3 = 0.2 + 0.3 + 0.09
    P, R, R_before = np.array([[1, 0.6, 0.3], [0.2, 0.7, 1], [0, 0.2, 0.7]])
    assert ranking.area_under_precision(P, R, R_before) == approx(0.59)


def test_squared_error_by_hand():
    # (0.01 + 0.09 + 0.64) / 3
    assert ranking.squared_error(np.array([0.9, 0.3, 0.2]), np.array([1, 0, 1])) == approx(0.74 / 3)


@pytest.mark.parametrize("seed", range(10))
def test_auc_counts_every_pair(seed):
    rng = np.random.default_rng(seed)
    is_positive, scores = np.arange(40) < 9, rng.integers(0, 8, 40) / 7
    margins = scores[is_positive, np.newaxis] - scores[~is_positive]
    assert ranking.binary_auc(is_positive, scores) == approx(np.mean((margins > 0) + (margins == 0) / 2))


def test_macro_auc_averages_the_classes_present():
    scores = np.array([[0.5, 0.4, 0.1], [0.2, 0.1, 0.7], [0.3, 0.1, 0.6], [0.1, 0.1, 0.8]])
    # Class 0 wins 3 of 4 pairs. So does class 2. Class 1 is absent.
    assert ranking.macro_auc(np.array([0, 0, 2, 2]), scores) == 0.75
    assert ranking.macro_auc(np.array([2, 2, 2, 2]), scores) == 0.5
    assert ranking.macro_auc(np.empty(0, dtype=int), scores[:0]) == 0.5


def test_threshold_counts():
    found = ranking.threshold_counts(np.array([1, 0, 1, 0, 0]) == 1, np.array([3.0, 3, 2, 1, 4]))
    assert np.array(found).tolist() == [[4, 3, 2, 1], [0, 1, 2, 2], [1, 2, 2, 3]]
