import math

import numpy as np
import pytest
from pytest import approx

from scratchforest.metrics import counts


def test_share_right_by_hand():
    assert counts.share_right(np.array([7, 2, 4]), 20) == approx(0.65)  # (7 + 2 + 4) / 20


def test_true_positive_rate_by_hand():
    assert counts.true_positive_rate(TP=3, FN=5) == approx(0.375)  # 3 / 8
    assert counts.true_positive_rate(TP=0.1, FN=0.1) == approx(0.5)
    assert counts.true_positive_rate(TP=0, FN=0) == 0


def test_true_negative_rate_by_hand():
    assert counts.true_negative_rate(TN=7, FP=13) == approx(0.35)  # 7 / 20
    assert counts.true_negative_rate(TN=0.1, FP=0.1) == approx(0.5)
    assert counts.true_negative_rate(TN=0, FP=0) == 0


def test_positive_predictive_value_by_hand():
    assert counts.positive_predictive_value(TP=3, FP=7) == approx(0.3)  # 3 / 10
    assert counts.positive_predictive_value(TP=0.1, FP=0.1) == approx(0.5)
    assert counts.positive_predictive_value(TP=0, FP=0) == 0


def test_f_measure_by_hand():
    # Precision 3/10 and recall 3/8: 2 * (9/80) / (27/40) = 1/3, which is 6 / (6 + 7 + 5).
    assert counts.f_measure(TP=3, FP=7, FN=5) == approx(1 / 3)
    assert counts.f_measure(TP=0.5, FP=1, FN=2) == approx(1 / 4)
    assert counts.f_measure(TP=0, FP=0, FN=0) == 0


def test_g_mean_by_hand():
    assert counts.g_mean(0.4, 0.9) == approx(0.6)  # sqrt(0.36)


def test_multiclass_g_mean_by_hand():
    assert counts.multiclass_g_mean(np.array([0.9, 0.3, 0.8])) == approx(0.6)  # 0.216 is 0.6 cubed
    assert counts.multiclass_g_mean(np.array([0.9, 0.0, 0.8])) == 0


def test_matthews_correlation_by_hand():
    # (3 * 13 - 7 * 5) / sqrt(10 * 8 * 20 * 18) = 4 / sqrt(28800)
    assert counts.matthews_correlation(TP=3, FP=7, FN=5, TN=13) == approx(4 / math.sqrt(28800))
    assert counts.matthews_correlation(TP=0, FP=0, FN=5, TN=13) == 0


def test_multiclass_correlation_by_hand():
    # sum(t * p) = 30 + 3 + 6 = 39; sum(t**2) = 38 and sum(p**2) = 46, each taken from 10**2.
    t, p = np.array([5, 3, 2]), np.array([6, 1, 3])
    assert counts.multiclass_correlation(6, 10, t, p) == approx((60 - 39) / math.sqrt(62 * 54))
    assert counts.multiclass_correlation(5, 10, t, np.array([10, 0, 0])) == 0


def test_macro_average_by_hand():
    assert counts.macro_average(np.array([0.9, 0.1, 0.2])) == approx(0.4)  # 1.2 / 3


@pytest.mark.parametrize("scale", [1, 10**8])
def test_equations_work_on_arrays_of_counts_of_any_size(scale):
    tp, fp, fn, tn = np.array([[3, 0], [7, 0], [5, 5], [13, 13]]) * scale
    assert counts.matthews_correlation(tp, fp, fn, tn) == approx([4 / math.sqrt(28800), 0])
    assert counts.f_measure(tp, fp, fn) == approx([1 / 3, 0])


def test_one_against_rest():
    found = counts.one_against_rest(np.array([[5, 1, 0], [2, 3, 4], [0, 0, 6]]))
    assert np.array(found).tolist() == [[5, 3, 6], [2, 1, 4], [1, 6, 0], [13, 11, 11]]
