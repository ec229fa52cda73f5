import numpy as np
import pytest

import scratchforest as sf
from scratchforest import InputError, make_pipeline
from scratchforest.worksheets import AuditError
from tests.worksheets.as_printed import assert_sound

DATA = sf.make_imbalanced(120, 5, n_nominal=2, missing=0.05, decimals=2, random_state=0)
X, Y = DATA.X, DATA.y


class Centre:
    """As another library would write a transformer: on arrays, and in place."""

    def fit(self, X, y):
        self.mean = np.nanmean(X, axis=0)

    def transform(self, X):
        X -= self.mean
        return X


class Recorder:
    def fit(self, X, y, sample_weight=None):
        self.X, self.y, self.weights, self.oob_score_ = X, y, sample_weight, 1.0

    def predict(self, X):
        self.X = X
        return np.zeros(len(X))


def test_it_equals_its_steps_run_by_hand_and_leaves_them_unfitted():
    steps = sf.SMOTE(random_state=1), sf.InformationGain(3), sf.rf(10, random_state=2)
    proba = make_pipeline(*steps).fit(X, Y).predict_proba(X)
    assert not any(hasattr(step, "classes_") for step in steps)
    rows, labels = steps[0].fit_resample(X, Y)
    steps[2].fit(steps[1].fit_transform(rows, labels), labels)
    assert np.array_equal(proba, steps[2].predict_proba(steps[1].transform(X)))


def test_only_training_rows_are_resampled_and_no_step_can_change_the_input():
    before = X.values.copy()
    pipeline = make_pipeline(Centre(), sf.RandomOverSampler(), Recorder()).fit(X, Y)
    assert np.bincount(pipeline[-1].y).tolist() == [90, 90]
    assert len(pipeline.predict(X[:7])) == 7
    np.testing.assert_array_equal(pipeline["recorder"].X, before[:7] - np.nanmean(before, axis=0))
    np.testing.assert_array_equal(X.values, before)


def test_one_seed_reaches_every_step():
    pipeline = make_pipeline(sf.SMOTE(), sf.rf(5))
    first, again, other = (
        pipeline.set_params(random_state=seed).fit(X, Y).predict_proba(X) for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_positive_class_is_settled_before_resampling():
    assert make_pipeline(sf.SMOTE(), sf.rf(2)).fit(X, 1 - Y)[-1].positive_ == 0


def test_settings_reach_into_steps_and_replace_them():
    pipeline = make_pipeline(sf.SMOTE(), sf.SMOTE(), sf.hf_rf())
    pipeline.set_params(forest__sampler__alpha=0.2, **{"smote-2": sf.ADASYN(), "smote-2__random_state": 4})
    settings = sf.clone(pipeline).get_params()
    assert (settings["forest__sampler__alpha"], repr(settings["smote-2"])) == (0.2, "ADASYN(random_state=4)")
    with pytest.raises(InputError, match='Did you mean "forest__max_depth"'):
        pipeline.set_params(forrest__max_depth=3)


@pytest.mark.parametrize("step", [sf.SMOTE(), sf.RandomOverSampler(), sf.ReliefF()])
def test_out_of_bag_scores_that_would_leak_are_withheld(step):
    for forest in (
        make_pipeline(step, sf.rf(5)).fit(X, Y)[-1],
        make_pipeline(step, make_pipeline(sf.rf(5))).fit(X, Y)[-1][-1],
    ):
        with pytest.raises(AttributeError, match="pipeline's step"):
            _ = forest.oob_score_
        assert not hasattr(forest, "oob_proba_")
    assert not hasattr(make_pipeline(step, Recorder()).fit(X, Y)[-1], "oob_score_")
    assert make_pipeline(sf.rf(5)).fit(X, Y)[-1].oob_score_ > 0.5


def test_a_threshold_tuned_on_resampled_rows_is_refused():
    with pytest.raises(sf.InputError, match="calibrate itself on resampled rows"):
        make_pipeline(sf.SMOTE(), sf.recommended(n_estimators=5)).fit(X, Y)


def test_weights_follow_copies_but_not_synthetic_rows():
    weights = np.arange(len(Y)) + 1.0
    pipeline = make_pipeline(sf.RandomUnderSampler(), Recorder()).fit(X, Y, weights)
    np.testing.assert_array_equal(X.values[pipeline[-1].weights.astype(int) - 1], pipeline[-1].X)
    with pytest.raises(InputError, match="sample_weight cannot follow"):
        make_pipeline(sf.SMOTE(), sf.rf(2)).fit(X, Y, weights)


def test_frames_are_matched_by_name_and_reach_foreign_steps_as_frames():
    frame = pytest.importorskip("pandas").DataFrame(X.to_rows(), columns=X.names)
    ours = make_pipeline(sf.SMOTE(), sf.ReliefF(), sf.rf(5)).fit(frame, Y)
    assert np.array_equal(ours.predict_proba(frame[X.names[::-1]]), ours.predict_proba(X))
    mixed = make_pipeline(sf.SMOTE(), Recorder()).fit(frame, Y)
    assert mixed[-1].X.columns.tolist() == X.names
    mixed.predict(frame[X.names[::-1]].assign(extra=0))
    assert mixed[-1].X.columns.tolist() == X.names
    with pytest.raises(InputError, match="Pass it a frame"):
        mixed.predict(X)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ((), "steps must be"),
        ((sf.SMOTE, sf.rf()), r"SMOTE\(\), with the brackets"),
        ((sf.SMOTE(), sf.rf), r"rf\(\), with the brackets"),
        ((sf.rf(), sf.SMOTE()), "neither a sampler"),
        ((sf.SMOTE(),), "end in a classifier"),
    ],
)
def test_bad_steps_are_named(steps, message):
    with pytest.raises(InputError, match=message):
        make_pipeline(*steps)


def test_an_unfitted_pipeline_says_so():
    with pytest.raises(sf.NotFittedError, match="Pipeline is not fitted"):
        make_pipeline(sf.rf()).predict(X)


def test_an_audit_follows_the_rows_through_every_step():
    pipeline = make_pipeline(sf.SMOTE(), sf.InformationGain(3), sf.rf(4), random_state=0).fit(X, Y)
    assert_sound(sf.audit(pipeline, X, Y))
    assert "entropy of a bin" in str(sf.audit(pipeline, X, Y, step="informationgain"))
    assert sf.audit(pipeline, X, Y, tree=2, node=0).check()
    pipeline[1].feature_importances_[0] += 0.01
    with pytest.raises(AuditError):
        sf.audit(pipeline, X, Y, tree=2).check()


def test_an_audit_blames_a_step_that_no_longer_repeats_and_not_the_data():
    pipeline = make_pipeline(sf.SMOTE(), sf.rf(2), random_state=0).fit(X, Y)
    pipeline[-1].data_hash_ = "that of other synthetic rows"
    with pytest.raises(InputError, match="The data is right, but the steps before Forest"):
        sf.audit(pipeline, X, Y)
    with pytest.raises(InputError, match="Pipeline was fitted on other data"):
        sf.audit(pipeline, X[::-1], Y)
