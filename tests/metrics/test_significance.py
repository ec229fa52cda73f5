import itertools
import math

import numpy as np
import pytest

from scratchforest import InputError
from scratchforest.metrics import distributions
from scratchforest.metrics import significance as sig


def test_sample_variance_by_hand():
    # The mean of 1, 2, 4, 13 is 5. Squares: 16 + 9 + 1 + 64 = 90, over 4 - 1.
    assert sig.sample_variance(np.array([1.0, 2, 4, 13]), 4) == pytest.approx(30)


def test_corrected_t_by_hand():
    # The mean is 5. (1/4 + 20/60) * 30 = 17.5, so t = 5 / sqrt(17.5) = 5 / 4.18330 = 1.19523.
    t = sig.corrected_t(np.array([1.0, 2, 4, 13]), s2=30, J=4, n_test=20, n_train=60)
    assert t == pytest.approx(1.19523, abs=1e-5)


def test_mid_rank_by_hand():
    # Four tied values above seven others share places 8, 9, 10 and 11: 38 / 4.
    assert sig.mid_rank(7, 4) == 9.5


def test_signed_rank_sum_by_hand():
    r = np.array([1.0, 2, 3, 4, 5, 6])
    d = np.array([0, 0.2, -0.3, 0.4, 5, -6])
    # Wins: 2 + 4 + 5 = 11. Losses: 3 + 6 = 9. The draw counts for neither.
    assert sig.signed_rank_sum(d, r) == 9
    assert sig.signed_rank_sum(-d, r) == 9


def test_signed_rank_z_by_hand():
    # The ranks sum to 15 and their squares to 1 + 6.25 + 6.25 + 16 + 25 = 54.5.
    # z = (7.5 - 2.5) / sqrt(13.625) = 5 / 3.69121 = 1.35457.
    assert sig.signed_rank_z(2.5, np.array([1, 2.5, 2.5, 4, 5])) == pytest.approx(1.35457, abs=1e-5)


def test_holm_step_by_hand():
    # The third smallest of seven is multiplied by 7 - 3 + 1 = 5.
    assert sig.holm_step(0.02, i=3, m=7, p_before=0.06) == pytest.approx(0.10)
    assert sig.holm_step(0.02, i=3, m=7, p_before=0.11) == 0.11  # not below the one before
    assert sig.holm_step(0.30, i=3, m=7, p_before=0.11) == 1  # 1.5 is no probability


def test_tie_correction_by_hand():
    # Two sets, five models, groups of 3, 1, 1 and of 4, 1: 1 - (24 + 60) / (2 * 120) = 0.65.
    assert sig.tie_correction(np.array([3, 1, 1, 4, 1]), N=2, k=5) == pytest.approx(0.65)


def test_friedman_chi_square_by_hand():
    # The middle rank of four is 2.5. Squares: 1.69 + 0.09 + 0.25 + 1.21 = 3.24.
    # 12 * 10 / (4 * 5) = 6, and 6 * 3.24 / 0.9 = 21.6.
    assert sig.friedman_chi_square(np.array([1.2, 2.2, 3.0, 3.6]), N=10, k=4, C=0.9) == pytest.approx(21.6)


def test_critical_difference_by_hand():
    # 3.633 * sqrt(4 * 5 / (12 * 15)) = 3.633 * sqrt(1 / 9) = 1.211.
    assert sig.critical_difference(3.633, k=4, N=15) == pytest.approx(1.211)


@pytest.mark.parametrize("t", [0, 0.3, -2, 40])
def test_student_tails_match_the_closed_forms(t):
    assert distributions.student_tails(t, 1) == pytest.approx(1 - 2 * math.atan(abs(t)) / math.pi)
    assert distributions.student_tails(t, 2) == pytest.approx(1 - abs(t) / math.sqrt(2 + t**2))


def test_tails_match_printed_tables():
    assert distributions.student_tails(2.045, 29) == pytest.approx(0.05, abs=1e-4)
    assert distributions.chi_square_tail(3.841, 1) == pytest.approx(0.05, abs=1e-4)
    assert distributions.chi_square_tail(16.812, 6) == pytest.approx(0.01, abs=1e-5)
    # The range of two normal values is sqrt(2) |Z|.
    assert distributions.range_quantile(2, 0.05) == pytest.approx(math.sqrt(2) * 1.959964)


def test_corrected_t_test_on_folds():
    # Differences 0.1, 0.2, 0.3: variance 0.01, t = 0.2 / sqrt((1/3 + 1/2) * 0.01), t ** 2 = 4.8, 2 degrees.
    found = sig.corrected_t_test([0.9, 0.8, 0.9], [0.8, 0.6, 0.6], n_train=200, n_test=100)
    assert found == pytest.approx((math.sqrt(4.8), 1 - math.sqrt(4.8 / 6.8)))
    assert sig.corrected_t_test([1, 1], [1, 1], 9, 1) == (0, 1)
    assert sig.corrected_t_test([1, 1], [2, 2], 9, 1) == (-math.inf, 0)


@pytest.mark.parametrize("seed", range(5))
def test_wilcoxon_equals_trying_every_choice_of_signs(seed):
    d = np.random.default_rng(seed).integers(-3, 6, size=9)
    sizes = np.abs(d[d != 0])
    r = np.array([(sizes < size).sum() + ((sizes == size).sum() + 1) / 2 for size in sizes])
    sums = np.array([r @ signs for signs in itertools.product([0, 1], repeat=len(r))])
    distance = abs(r @ (d[d != 0] > 0) - r.sum() / 2)
    assert sig.wilcoxon_test(d, 0 * d).p_value == pytest.approx(np.mean(abs(sums - r.sum() / 2) >= distance))


def test_wilcoxon_at_its_edges(monkeypatch):
    assert sig.wilcoxon_test([1, 2, 3, 4, 5], [0] * 5) == (0, 2 / 32)
    assert sig.wilcoxon_test([1, 2], [1, 2]).p_value == 1
    d = np.random.default_rng(0).normal(0.1, size=201)
    approximate = sig.wilcoxon_test(d, 0 * d).p_value
    monkeypatch.setattr(sig, "MOST_EXACT_PAIRS", 300)
    assert approximate == pytest.approx(sig.wilcoxon_test(d, 0 * d).p_value, abs=1e-3)


def test_holm_keeps_the_order_of_the_tests():
    # Sorted: 0.005 * 4, 0.01 * 3, 0.03 * 2, and 0.04 * 1 raised to 0.06.
    assert sig.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_friedman_on_a_small_table():
    # Ranks (1, 2, 3), (1, 3, 2), (1.5, 1.5, 3), (1, 2, 3): means 1.125, 2.125, 2.75, squares 1.34375.
    # C = 1 - 6 / (4 * 24) = 0.9375, so chi2 = 4 * 1.34375 / 0.9375, on two degrees.
    found = sig.friedman_test([[9, 8, 7], [9, 5, 6], [4, 4, 1], [3, 2, 1]])
    assert found.mean_ranks == pytest.approx([1.125, 2.125, 2.75])
    assert found.statistic == pytest.approx(5.375 / 0.9375)
    assert found.p_value == pytest.approx(math.exp(-5.375 / 0.9375 / 2))
    assert found.critical_difference == pytest.approx(3.3145 * math.sqrt(12 / 48), abs=1e-4)
    assert sig.friedman_test(np.ones((3, 3))).p_value == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sig.corrected_t_test([1], [2], 9, 1), "2 or more pairs"),
        (lambda: sig.wilcoxon_test([1, 2], [1]), "2 and 1 scores"),
        (lambda: sig.wilcoxon_test([1, np.nan], [1, 2]), "finite"),
        (lambda: sig.holm([1.5]), "between 0 and 1"),
        (lambda: sig.friedman_test([1, 2, 3]), "a row for each data set"),
        (lambda: sig.friedman_test([[1, 2, 3]]), "two or more"),
    ],
)
def test_bad_scores_are_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
