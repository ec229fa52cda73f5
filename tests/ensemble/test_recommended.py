"""`recommended` and its parts: rotation, calibration and the tuned decision."""

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.core.inputs import as_table
from scratchforest.selection.encoding import learn_encoding
from tests.normal_rows import G

TRAIN, TEST = G(900, 100, d=4, shift=0.8), G(4500, 500, d=4, shift=0.8, seed=1)


def fitted(objective="f1", data=TRAIN, **settings):
    return sf.recommended(objective, n_estimators=40, random_state=0, **settings).fit(*data)


def test_probabilities_are_near_the_true_ones():
    # For these normal classes the log odds are ln(1/9) + 0.8 * sum(x) - 4 * 0.8 ** 2 / 2.
    truth = 1 / (1 + 9 * np.exp(1.28 - 0.8 * TEST[0].sum(axis=1)))
    p = fitted().predict_proba(TEST[0])[:, 1]
    assert p.mean() == pytest.approx(0.1, abs=0.015)
    assert np.abs(p - truth).mean() < 0.055


@pytest.mark.parametrize("objective", ["f1", "gmean", "mcc", ("recall", 0.9), [[0, 1], [4, 0]]])
def test_threshold_for_gives_what_a_refit_would_predict(objective):
    forest = fitted()
    called = forest.predict_proba(TEST[0])[:, 1] >= forest.threshold_for(objective)
    assert np.array_equal(called, fitted(objective).predict(TEST[0]))


def test_a_recall_level_is_met_on_new_rows():
    assert sf.metrics.recall(TEST[1], fitted(("recall", 0.8)).predict(TEST[0])) == pytest.approx(
        0.8, abs=0.07
    )


def test_the_threshold_is_about_the_positive_class_whichever_column_it_is():
    forest = fitted(data=(TRAIN[0], np.array(["well", "ill"])[TRAIN[1]]))
    called = forest.predict_proba(TEST[0])[:, 0] >= forest.threshold_for("f1")
    assert np.array_equal(called, forest.predict(TEST[0]) == "ill")
    assert forest.threshold_for({"ill": 4}) == pytest.approx(0.2)
    assert fitted(positive=0).threshold_for({1: 4}) == pytest.approx(0.8)


def test_many_classes_lean_toward_the_rare_ones_and_have_no_single_threshold():
    rng = np.random.default_rng(0)
    y = rng.choice(3, 900, p=[0.85, 0.1, 0.05])
    X = rng.normal(size=(900, 2)) + np.array([[0, 0], [1.5, 0], [0, 1.5]])[y]
    forest = fitted("gmean", (X[:600], y[:600]))
    likeliest = forest.predict_proba(X[600:]).argmax(axis=1)
    assert (forest.predict(X[600:]) > 0).sum() > 1.5 * (likeliest > 0).sum()
    with pytest.raises(sf.InputError, match="there are 3"):
        forest.threshold_for("f1")


def test_a_gap_can_be_the_signal():
    X, y = G(300, 60)
    X[y == 1, 0] = np.nan
    assert fitted(data=(X, y)).predict([[np.nan, 0], [0, 0]]).tolist() == [1, 0]


def test_the_encoding_by_hand():
    table = as_table([[1.0, "a", "x", 7], [None, "b", "y", 7], [9.0, "c", "x", 7], [4.0, "a", "y", 7]])
    encoding = learn_encoding(table)
    names = ["(x0 is missing)", "x0", "(x1 = a)", "(x1 = b)", "(x1 = c)", "(x2 = y)"]
    assert encoding.names(table.columns) == names
    assert encoding.apply(table)[1].tolist() == [1, 4, 0, 1, 0, 1]  # the median of 1, 4 and 9 fills the gap


def test_hundreds_of_categories_make_one_column():
    codes = np.random.default_rng(0).integers(900, size=(4000, 1))
    assert len(learn_encoding(as_table(codes, categorical_features=[0])).source) == 1


@pytest.mark.parametrize("width", [1, 2, 3, 7])
def test_a_rotation_keeps_lengths_and_decorrelates_its_members(width):
    rng = np.random.default_rng(0)
    table = as_table(rng.normal(size=(150, width)) @ rng.normal(size=(width, width)))
    part = sf.RotatedFeatures(hand_size=3, random_state=0).fit(table)
    part.plan_groups(table, 20)
    view = part.view(table, range(1, 2)).values
    scores = (table.values - table.values.mean(axis=0)) / table.values.std(axis=0)
    assert np.array_equal(view[:, :width], table.values)
    np.testing.assert_allclose((view[:, width:] ** 2).sum(axis=1), (scores**2).sum(axis=1))
    first = view[:, width : width + 3]
    np.testing.assert_allclose(np.triu(first.T @ first, 1), 0, atol=1e-9)


def test_columns_that_cancel_leave_a_constant_and_not_noise():
    x = np.random.default_rng(0).normal(size=100)
    table = as_table(np.column_stack([x, 3 * x + 1]))
    part = sf.RotatedFeatures(random_state=0).fit(table)
    part.plan_groups(table, 1)
    assert not part.view(table, range(1)).values[:, 3].any()
