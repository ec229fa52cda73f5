import copy

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.ensemble.recipes import RECIPES
from tests.worksheets.as_printed import assert_adds_up, assert_sound

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
NUMERIC = sf.make_imbalanced(60, 4, decimals=3, random_state=0)
MIXED = sf.make_imbalanced(70, 6, n_classes=3, n_nominal=2, missing=0.1, random_state=2)
WEATHER = sf.load_dataset("weather")


def audit(model, data, **options):
    return sf.audit(model, data.X, data.y, **options)


def fit(recipe, data, n_estimators=6, **settings):
    return recipe(n_estimators=n_estimators, random_state=0, **settings).fit(data.X, data.y)


@pytest.mark.parametrize("data", [NUMERIC, MIXED, WEATHER], ids=["numeric", "mixed", "nominal"])
@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe(recipe, data):
    model = fit(recipe, data)
    assert_sound(audit(model, data))
    for options in [{"tree": 5}, {"row": 3}, {"part": "voting"}, {"part": "decision"}, {"part": "features"}]:
        assert_adds_up(audit(model, data, **options), at_least=0)


@pytest.mark.parametrize(
    "settings",
    [
        {"criterion": "hellinger", "max_features": None},
        {"criterion": "risk", "cost": sf.EuclideanCost(), "voting": sf.ProbabilityVote()},
        {"bagging": sf.Bootstrap(sampler=sf.SMOTE()), "features": sf.RotatedFeatures(group_size=2)},
        {"sampler": sf.RandomOverSampler(), "voting": sf.OOBAccuracyVote()},
        {"bagging": sf.NoBagging(), "voting": sf.OOBAccuracyVote(), "max_depth": 2},
        {"random_thresholds": 1.0, "smoothing": 2.0, "min_samples_leaf": 3},
        {"decision": sf.TunedThreshold(("recall", 0.9))},
    ],
    ids=str,
)
def test_every_kind_of_part(settings):
    assert_sound(audit(fit(sf.rf, MIXED, 4, **settings), MIXED), most_lines=125)


@pytest.mark.parametrize("objective", ["f1", "gmean", "mcc", [[0, 1], [7, 0]]], ids=str)
def test_the_threshold_of_every_objective(objective):
    model = fit(sf.recommended, NUMERIC, 10, objective=objective)
    sheet = audit(model, NUMERIC, part="decision")
    assert_sound(sheet, at_least=3)
    assert sheet.values()["threshold"] == pytest.approx(model.threshold_for(objective))


def test_the_bag_is_the_one_that_grew_the_tree():
    model = fit(sf.rf, NUMERIC)
    values = audit(model, NUMERIC, tree=4).values()
    assert [values["draws of 0"], values["draws of 1"]] == model.nodes_.tree(4).counts[:, 0].tolist()
    assert values["different rows drawn of 1"] + values["out of bag of 1"] == 15
    assert values["chance of being out of bag"] == pytest.approx((59 / 60) ** 60)


def test_a_trees_auc_and_weight_are_the_stored_ones():
    model = fit(sf.weighted_cost_rf, NUMERIC)
    values = audit(model, NUMERIC, tree=3).values()
    assert values["AUC"] == pytest.approx(model.tree_scores_[3])
    assert values["weight: tree 3"] == pytest.approx(model.tree_weights_[3])


def test_a_row_gets_its_out_of_bag_vote():
    model = fit(sf.weighted_cost_rf, NUMERIC, 12)
    for row in np.flatnonzero(~np.isnan(model.oob_decision_function_[:8, 0])):
        values = audit(model, NUMERIC, row=row).values()
        assert values["score: class 1"] == pytest.approx(model.oob_decision_function_[row, 1])
    assert "no out-of-bag vote" in str(audit(fit(sf.hsrf, NUMERIC), NUMERIC, row=0))


def test_every_node_of_a_tree():
    model = fit(sf.rf, MIXED, 2, max_features=1)
    nodes, texts = model.nodes_.tree(1), []
    for node in range(nodes.n_nodes):
        texts.append(" ".join(str(audit(model, MIXED, tree=1, node=node)).split()))
        verdict = (
            f"The winner is {MIXED.X.names[nodes.feature[node]]}" if nodes.feature[node] >= 0 else "is a leaf"
        )
        assert verdict in texts[-1]
    assert any("so more were drawn" in text for text in texts)


def test_weights_with_zeros_and_a_fresh_seed():
    weights = np.random.default_rng(0).integers(0, 4, 70) / 2
    model = sf.recommended(n_estimators=8).fit(MIXED.X, MIXED.y, weights)
    for options in [{}, {"row": 69}]:
        assert audit(model, MIXED, sample_weight=weights, **options).check()
    with pytest.raises(sf.InputError, match="same sample_weight"):
        audit(model, MIXED, sample_weight=weights + 1)


def last_test(model):
    return np.flatnonzero(~np.isnan(model.nodes_.threshold))[-1]


@pytest.mark.parametrize(
    ("recipe", "array", "place", "named"),
    [
        (sf.rf, lambda model: model.nodes_.threshold, last_test, "tree 5, threshold"),
        (sf.rf, lambda model: model.nodes_.counts, lambda model: (1, -1), "tree 5, counts"),
        (sf.rf, lambda model: model.tree_weights_, lambda model: 4, "tree_weights_"),
        (sf.hf_rf, lambda model: model.tree_weights_, lambda model: 4, "weight"),
        (sf.hf_rf, lambda model: model.features_.feature_importances_, lambda model: 2, "importances|weight"),
        (sf.weighted_cost_rf, lambda model: model.cost_.matrix_, lambda model: (1, 0), "matrix"),
        (sf.weighted_cost_rf, lambda model: model.tree_scores_, lambda model: 5, "tree_scores_"),
        (sf.recommended, lambda model: model.features_.axes_, lambda model: (0, 0, 1), "axes_"),
        (sf.recommended, lambda model: model.decision_.offsets_, lambda model: 1, "offsets_"),
    ],
)
def test_a_corruption_is_caught_whatever_is_shown(recipe, array, place, named):
    model = fit(recipe, NUMERIC)
    array(model)[place(model)] += 1e-5
    for options in [{}, {"part": "bagging"}]:
        with pytest.raises(sf.AuditError, match=named):
            audit(model, NUMERIC, **options).check()


def test_a_corrupted_decision_threshold_is_caught():
    model = fit(sf.recommended, NUMERIC)
    model.decision_.threshold_ += 1e-4
    with pytest.raises(sf.AuditError, match="threshold_"):
        audit(model, NUMERIC).check()


def test_a_fault_that_a_refit_would_repeat_is_caught(monkeypatch):
    monkeypatch.setattr("scratchforest.ensemble.voting.macro_auc", lambda labels, proba: 0.75)
    with pytest.raises(sf.AuditError, match="tree_scores_"):
        audit(fit(sf.weighted_cost_rf, NUMERIC), NUMERIC).check()


def test_a_large_forest_has_its_thresholds_recomputed_where_it_is_not_searched(monkeypatch):
    monkeypatch.setattr("scratchforest.worksheets.forest_check.SEARCHES", 1)
    assert audit(fit(sf.rf, MIXED, 3), MIXED).check()


def test_an_audit_leaves_the_model_as_it_was():
    model = fit(sf.hf_rf, NUMERIC)
    before, proba = copy.copy(vars(model)), model.predict_proba(NUMERIC.X)
    audit(model, NUMERIC).check()
    assert all(vars(model)[name] is value for name, value in before.items())
    assert (model.predict_proba(NUMERIC.X) == proba).all()


def test_a_loaded_model_can_be_audited(tmp_path):
    sf.save(fit(sf.hf_rf, MIXED), tmp_path / "model.npz")
    assert audit(sf.load(tmp_path / "model.npz"), MIXED).check()


def test_settings_that_changed_after_the_fit_are_noticed():
    with pytest.raises(sf.InputError, match="Fit it again"):
        audit(fit(sf.rf, NUMERIC).set_params(n_estimators=9), NUMERIC)
    assert "MISMATCH" in str(audit(fit(sf.rf, NUMERIC).set_params(max_depth=1), NUMERIC))


def test_the_length_does_not_grow_with_the_data():
    data = sf.make_imbalanced(1500, 120, n_classes=12, n_nominal=10, missing=0.02, ratio=2, random_state=0)
    for recipe in (sf.rf, sf.weighted_cost_rf, sf.recommended):
        model = fit(recipe, data, 2, max_depth=3)
        assert str(audit(model, data)).count("\n") < 120
        assert str(sf.explain(model, data.X[0])).count("\n") < 120


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tree": 6}, "from 0 to 5"),
        ({"node": 999}, "node must"),
        ({"part": "cost"}, "no part"),
        ({"row": 60}, "from 0 to 59"),
        ({"tre": 1}, '"tree"'),
        ({"part": "voting", "row": 1}, "no row"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(sf.InputError, match=message):
        audit(fit(sf.rf, NUMERIC), NUMERIC, **options)


@pytest.mark.parametrize("recipe", [sf.rf, sf.weighted_cost_rf])
def test_a_branch_too_light_for_a_part_of_the_gaps_is_no_mismatch(recipe):
    data = sf.make_imbalanced(60, 4, missing=0.1, random_state=6)
    weights = 10 ** np.random.default_rng(6).uniform(-6, 6, 60)
    model = recipe(n_estimators=4, random_state=0).fit(data.X, data.y, sample_weight=weights)
    audit(model, data, sample_weight=weights).check()
