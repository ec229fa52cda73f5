"""The equations of bagging, rotation, voting, calibration and thresholds, by hand."""

from fractions import Fraction
from math import e, log

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.ensemble import calibration, objectives, voting
from scratchforest.ensemble.assembly import square_root_rule
from scratchforest.ensemble.importances import mean_decrease
from scratchforest.sampling.bagging import undrawn_probability
from scratchforest.selection.rotation import along_axis, standard_score

CLASS_1 = np.array([1, 0, 0])  # three trees' votes for class 1 on a new row


def test_undrawn_probability_by_hand():
    assert undrawn_probability(8) == pytest.approx(float(Fraction(5764801, 16777216)))  # 7 ** 8 / 8 ** 8
    assert undrawn_probability(3) == pytest.approx(8 / 27)
    assert undrawn_probability(10**7) == pytest.approx(1 / e)


def test_square_root_rule_by_hand():
    assert [square_root_rule(d) for d in (1, 15, 16, 166)] == [1, 3, 4, 12]


def test_standard_score_by_hand():
    assert standard_score(11.0, 5.0, 4.0) == 1.5


def test_along_axis_by_hand():
    # 2/7 * 7 + 3/7 * -14 + 6/7 * 21 = 2 - 6 + 18
    assert along_axis(np.array([2, 3, 6]) / 7, np.array([7, -14, 21])) == pytest.approx(14)


def test_majority_share_by_hand():
    assert voting.majority_share(np.array([1, 0, 0, 1, 0]), 5) == pytest.approx(2 / 5)
    assert voting.majority_share(CLASS_1, 3) == pytest.approx(1 / 3)


def test_weighted_share_by_hand():
    # Accuracies 1, 2/3, 1/2: 1 / (13/6) = 6/13, and class 0 wins.
    # AUCs 1, 1/2, 3/8: 1 / (15/8) = 8/15, and 1 does.
    assert voting.weighted_share(np.array([1, 2 / 3, 1 / 2]), CLASS_1) == pytest.approx(6 / 13)
    assert voting.weighted_share(np.array([1, 1 / 2, 3 / 8]), CLASS_1) == pytest.approx(8 / 15)
    assert voting.weighted_share(np.array([1, 1 / 2, 1 / 3]), CLASS_1) == pytest.approx(6 / 11)
    assert voting.weighted_share(np.array([1, 1 / 2, 1 / 3]), 1 - CLASS_1) == pytest.approx(5 / 11)


def test_vote_weights_by_hand():
    assert voting.vote_weights(np.array([1, 2 / 3, 1 / 2])) == pytest.approx([6 / 13, 4 / 13, 3 / 13])


def test_the_worked_trees_are_weighed_by_accuracy_and_by_auc():
    truth = np.array([1, 1, 0, 0, 0, 0])
    said = np.array([[1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0], [0, 0, 1, 0, 0, 0]])
    weigh = lambda vote: [vote.weigh(truth, one, np.eye(2)[one]) for one in said]  # noqa: E731
    assert weigh(sf.OOBAccuracyVote()) == pytest.approx([6 / 6, 4 / 6, 3 / 6])
    # The third tree's positives each tie with three negatives and lose to one: 2 * 1.5 / 8.
    assert weigh(sf.AUCVote()) == pytest.approx([1, 1 / 2, 3 / 8])


def test_a_tree_without_a_score_takes_the_mean_and_all_zero_scores_become_equal():
    assert voting.complete_scores(np.array([0.9, np.nan, 0.5])) == pytest.approx([0.9, 0.7, 0.5])
    assert voting.complete_scores(np.array([0, np.nan, 0])).tolist() == [1, 1, 1]


def test_mean_decrease_by_hand():
    assert mean_decrease(np.array([0.9, 0.8]), np.array([0.6, 0.7])) == pytest.approx(0.2)  # (0.3 + 0.1) / 2


def test_log_score_by_hand():
    assert calibration.log_score(0.24, 0.01) == pytest.approx(-log(4))


def test_logistic_curve_by_hand():
    # Scores 3/4 and 1/4, squared by a slope of 2, the second times 3: 9/16 against 3/16.
    p = calibration.logistic_curve(np.log([3 / 4, 1 / 4]), 2, np.log([1, 3]))
    assert p == pytest.approx([0.75, 0.25])
    assert calibration.logistic_curve(np.array([-900.0, 900.0]), 1, np.zeros(2)) == pytest.approx([0, 1])


def test_smoothed_target_by_hand():
    assert calibration.smoothed_target(np.array([3, 8])) == pytest.approx([4 / 5, 9 / 10])


def test_the_fitted_curve_recovers_the_one_that_made_the_labels():
    rng = np.random.default_rng(0)
    x, offsets = np.log(rng.dirichlet([2, 1, 1], 20_000).T), np.array([0, -1, 0.5])
    labels = (1.7 * x + offsets[:, None] + rng.gumbel(size=x.shape)).argmax(axis=0)
    slope, found = calibration.fit_curve(x, labels, np.ones(len(labels)))
    assert slope == pytest.approx(1.7, abs=0.06)
    assert found == pytest.approx(offsets, abs=0.06)


def test_the_curve_stays_finite_on_a_clean_split_and_rising_on_a_reversed_one():
    labels = np.array([0] * 8 + [1] * 3)
    x = calibration.log_score(np.eye(2)[labels].T, calibration.FLOOR)
    slope, offsets = calibration.fit_curve(x, labels, np.ones(11))
    # Two distinct scores can meet both of Platt's targets exactly: 1 - 9/10 and 4/5.
    assert calibration.logistic_curve(x, slope, offsets[:, None])[1, [0, -1]] == pytest.approx([0.1, 0.8])
    assert calibration.fit_curve(x[::-1], labels, np.ones(11))[0] > 0


def test_expected_rows_by_hand():
    assert objectives.expected_rows(5, 0.3) == pytest.approx(1.5)


def test_cost_threshold_by_hand():
    assert objectives.cost_threshold(2, 8) == pytest.approx(0.2)  # there 0.8 * 2 equals 0.2 * 8


def test_tilted_score_by_hand():
    # 0.6 / sqrt(0.64) = 0.75 against 0.4 / sqrt(0.16) = 1: the less likely, rarer class wins.
    assert objectives.tilted_score(np.array([0.6, 0.4]), np.array([0.64, 0.16]), 0.5) == pytest.approx(
        [0.75, 1]
    )


def test_the_best_threshold_from_soft_labels():
    expected = objectives.expected_counts(np.array([0.1, 0.9, 0.4, 0.1, 0.1]), np.ones(5))
    assert pytest.approx([0.9, 1.3, 1.6]) == expected.TP
    # F1 = 2 TP / (called + 1.6): 1.8 / 2.6 = 0.69, 2.6 / 3.6 = 0.72 and 3.2 / 6.6 = 0.48. Recall is TP / 1.6.
    best = lambda goal: objectives.best_threshold(objectives.check_objective(goal, np.arange(2)), expected, 1)  # noqa: E731
    assert best("f1") == pytest.approx((0.4 + 0.1) / 2)
    assert best(("recall", 0.5)) == pytest.approx((0.9 + 0.4) / 2)
    assert best(("recall", 1)) == pytest.approx(0.1 / 2)
    assert best([[0, 1], [9, 0]]) == pytest.approx(0.1)
