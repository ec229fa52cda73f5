import math

import numpy as np
import pytest
from pytest import approx

from scratchforest import InputError, ScratchforestWarning, metrics

Y = np.array([1, 1, 1, 0, 0, 0, 0, 0])
SCORES = np.array([0.9, 0.6, 0.4, 0.6, 0.4, 0.4, 0.2, 0.1])
CALLED = (SCORES >= 0.4).astype(int)
OF_LABELS = [
    getattr(metrics, name)
    for name in ["accuracy", "recall", "specificity", "precision", "f1", "gmean", "mcc"]
]
OF_SCORES = [metrics.auc, metrics.average_precision, metrics.brier]


def test_worked_example_with_ties():
    # The positives beat 5, 4.5 and 3 of the 5 negatives: 12.5 / 15.
    assert metrics.auc(Y, SCORES) == approx(5 / 6)
    # At or above 0.4: TP = 3, FP = 3, FN = 0, TN = 2.
    assert metrics.confusion_matrix(Y, CALLED).tolist() == [[2, 3], [0, 3]]
    expected = [5 / 8, 1, 2 / 5, 1 / 2, 2 / 3, math.sqrt(2 / 5), 6 / math.sqrt(6 * 3 * 5 * 2)]
    assert [measure(Y, CALLED) for measure in OF_LABELS] == approx(expected)
    # Each positive adds a third of the recall, at precisions 1, 2/3 and 3/6.
    assert metrics.average_precision(Y, SCORES) == approx((1 + 2 / 3 + 1 / 2) / 3)
    assert metrics.brier(Y, SCORES) == approx((0.01 + 0.16 + 0.36 + 0.36 + 0.16 + 0.16 + 0.04 + 0.01) / 8)


def test_curves():
    false_alarms, recalls, thresholds = metrics.roc_curve(Y, SCORES)
    assert false_alarms == approx([0, 0, 0.2, 0.6, 0.8, 1])
    assert recalls == approx([0, 1 / 3, 2 / 3, 1, 1, 1])
    assert thresholds.tolist() == [np.inf, 0.9, 0.6, 0.4, 0.2, 0.1]
    precisions, recalls, thresholds = metrics.precision_recall_curve(Y, SCORES)
    assert precisions == approx([3 / 8, 3 / 7, 1 / 2, 2 / 3, 1, 1])
    assert recalls == approx([1, 1, 1, 2 / 3, 1 / 3, 0])
    assert thresholds.tolist() == [0.1, 0.2, 0.4, 0.6, 0.9]


def test_auc_of_labels_is_the_mean_of_the_two_recalls():
    assert metrics.auc(Y, CALLED) == approx((1 + 2 / 5) / 2)


@pytest.mark.parametrize("names", [("well", "ill"), (b"a", b"b"), (True, False), (2.5, 0.5), (-1, 7)])
def test_the_rarer_class_is_positive_whatever_it_is_called(names):
    names = np.array(names)
    columns = np.column_stack([1 - SCORES, SCORES])[:, np.argsort(names)]
    for measure in OF_LABELS:
        assert measure(names[Y], names[CALLED].tolist()) == measure(Y, CALLED)
    for measure in OF_SCORES:
        assert measure(names[Y], columns) == measure(names[Y], SCORES) == measure(Y, SCORES)


def test_positive_names_another_class():
    assert metrics.recall(Y, CALLED, positive=0) == approx(2 / 5)
    assert metrics.confusion_matrix(Y, CALLED, positive=0).tolist() == [[3, 0], [3, 2]]


def test_the_wrong_column_of_probabilities_is_noticed():
    with pytest.warns(ScratchforestWarning, match="both columns"):
        assert metrics.auc(1 - Y, 1 - SCORES) == approx(1 / 6)


def test_many_classes():
    truth, called = list("aaaaabbbcc"), list("aaaacabcac")  # rows: a 4 0 1, b 1 1 1, c 1 0 1
    assert metrics.per_class(metrics.recall, truth, called) == approx({"a": 4 / 5, "b": 1 / 3, "c": 1 / 2})
    assert metrics.recall(truth, called) == approx((4 / 5 + 1 / 3 + 1 / 2) / 3)
    assert metrics.precision(truth, called) == approx((4 / 6 + 1 + 1 / 3) / 3)
    assert metrics.f1(truth, called) == approx((8 / 11 + 2 / 4 + 2 / 5) / 3)
    assert metrics.gmean(truth, called) == approx((4 / 30) ** (1 / 3))
    assert metrics.mcc(truth, called) == approx((60 - 39) / math.sqrt(62 * 54))


def test_test_rows_may_lack_a_class():
    scores = np.array([[0.5, 0.4, 0.1], [0.2, 0.1, 0.7], [0.3, 0.1, 0.6], [0.1, 0.1, 0.8]])
    assert metrics.auc(list("aacc"), scores, classes=list("abc")) == 0.75
    assert metrics.recall(list("aacc"), list("aaac"), classes=list("abc")) == 0.75
    assert metrics.specificity([0, 0], [0, 0], positive=1) == 1


@pytest.mark.parametrize(
    ("measure", "truth"),
    [(metrics.precision, [0, 0, 1]), (metrics.recall, [0, 0, 0]), (metrics.f1, [0, 0, 0])],
)
def test_a_zero_denominator_gives_zero_and_a_warning(measure, truth):
    with pytest.warns(ScratchforestWarning, match='class "1"'):
        assert measure(truth, [0, 0, 0], positive=1) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.f1(Y, CALLED[1:]), "8 rows but y_pred has 7"),
        (lambda: metrics.f1([], []), "empty"),
        (lambda: metrics.f1(Y, SCORES), "holds scores"),
        (lambda: metrics.f1(Y, np.ones((8, 2))), "one label for each row"),
        (lambda: metrics.f1(Y, CALLED.astype(str)), "different types"),
        (lambda: metrics.f1(Y, CALLED, positive=2), 'no class "2"'),
        (lambda: metrics.f1(Y, CALLED, classes=[0, 2]), 'lacks the label "1"'),
        (lambda: metrics.auc([1, 1], [0.2, 0.3]), "only one class"),
        (lambda: metrics.auc([1, 1], [0.2, 0.3], positive=0), "undefined with one class"),
        (lambda: metrics.auc([0, 1], [0.2, np.nan]), "row 1 is missing"),
        (lambda: metrics.auc([0, 1], ["a", "b"]), "must hold numbers"),
        (lambda: metrics.auc([0, 1, 2], [0.1, 0.2, 0.3]), "3 classes"),
        (lambda: metrics.auc([0, 1], np.eye(3)[:2]), "classes=model.classes_"),
        (lambda: metrics.roc_curve([0, 1, 2], np.eye(3)), "positive="),
        (lambda: metrics.brier([0, 1], [0.2, 3]), "needs probabilities"),
        (lambda: metrics.per_class(metrics.auc, Y, SCORES), "all the columns"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
