"""Forests on data that once broke them: wide columns with gaps, blank rows, rare classes, wild weights."""

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.core.errors import InputError, ScratchforestWarning
from scratchforest.tree import descent
from tests.normal_rows import G


def postcodes(n_rows, n_categories, as_text=True):
    """Two columns of many categories, a third of them blank. The class is whether the first is blank."""
    rng = np.random.default_rng(0)
    codes = rng.integers(n_categories, size=(n_rows, 2))
    cells = (codes.astype(str) if as_text else codes).astype(object)
    blank = rng.random(codes.shape) < 1 / 3
    cells[blank] = None
    return cells, blank[:, 0].astype(int)


@pytest.mark.parametrize("as_text", [True, False])
@pytest.mark.parametrize("recipe", [sf.rf, sf.hf_rf, sf.weighted_cost_rf])
def test_gaps_in_a_wide_column_take_one_branch_instead_of_all(recipe, as_text, tmp_path):
    X, y = postcodes(600, 40, as_text)
    forest = recipe(3, max_features=None, categorical_features=[0, 1], random_state=0).fit(X, y)
    assert (forest.nodes_.counts % 1 == 0).all()  # no row was cut into slivers
    assert "x0 = (missing): 1" in forest.to_text()
    sf.save(forest, tmp_path / "model.npz")
    loaded = sf.load(tmp_path / "model.npz")
    assert loaded.predict([[None, 3], ["never seen", 3], [X[y == 0][0, 0], 3]]).tolist() == [1, 1, 0]
    sf.audit(loaded, X, y).check()
    sf.explain(loaded, [None, None]).check()


def test_gaps_in_a_narrow_column_are_still_shared_out():
    X, y = postcodes(300, 20)
    forest = sf.rf(2, random_state=0).fit(X, y ^ (X[:, 0] == "3"))
    assert (forest.nodes_.counts % 1 != 0).any()
    assert len(forest.columns_[0].categories) == 20


@pytest.mark.parametrize("model", [sf.C45Tree(prune=False), sf.rf(4, voting=sf.ProbabilityVote())])
def test_pieces_of_rows_are_held_a_few_at_a_time_with_the_same_result(model, monkeypatch):
    X, y = G(200, 100, d=3, shift=1)
    new = np.where(np.random.default_rng(1).random(X.shape) < 0.6, np.nan, X)
    at_once = model.fit(X, y).predict_proba(new)
    share_out, sizes = descent._share_out, []

    def counting(nodes, pieces):
        sizes.append(len((shared := share_out(nodes, pieces)).walker))
        return shared

    monkeypatch.setattr(descent, "MOST_PIECES", 200)
    monkeypatch.setattr(descent, "_share_out", counting)
    assert (model.predict_proba(new) == at_once).all()
    assert max(sizes) <= 200 < sum(sizes)


def test_a_class_of_one_row_does_not_make_every_row_positive():
    X, y = G(200, 1, d=3, shift=5)
    with pytest.warns(ScratchforestWarning, match='class "1" was ever out of bag'):
        forest = sf.recommended(n_estimators=20, random_state=0).fit(X, y)
        sf.audit(forest, X, y).check()
    assert (forest.predict(X) == y).all()


def test_the_few_rare_rows_out_of_bag_stand_for_their_whole_class():
    X, y = G(450, 50, d=3, shift=0.7)
    forest = sf.recommended(n_estimators=100, sampler=sf.RandomOverSampler(), random_state=0).fit(X, y)
    assert 0 < forest.oob_coverage_[1] < 0.5
    assert forest.decision_.level_weights_.sum() == pytest.approx(500)
    proba = forest.oob_decision_function_[:, 1]
    right = (proba >= forest.decision_.threshold_) == y
    recalls = [right[~np.isnan(proba) & (y == label)].mean() for label in (0, 1)]
    assert forest.oob_score_ == pytest.approx(0.9 * recalls[0] + 0.1 * recalls[1])
    sf.audit(forest, X, y).check()


@pytest.mark.parametrize("recipe", [sf.rf, sf.cost_rf, sf.recommended])
def test_weights_of_any_range_do_not_overflow(recipe):
    X, y = G(80, 20, shift=1)
    weights = 10 ** np.random.default_rng(0).uniform(-200, 200, 100)
    with np.errstate(over="raise", invalid="raise"):
        proba = recipe(n_estimators=20, random_state=0).fit(X, y, weights).predict_proba(X)
    assert proba.sum(axis=1) == pytest.approx(1)


def test_c45_finds_its_heaviest_branch_among_huge_weights():
    X, y = G(40, 20, shift=1)
    weights = np.full(60, 1e12)
    tree = sf.C45Tree(min_samples_leaf=1).fit(X, y, weights)
    assert tree.nodes_.counts[:, 0].tolist() == [4e13, 2e13]
    sf.audit(tree, X, y, sample_weight=weights).check()


def test_c45_says_when_the_weights_are_on_the_wrong_scale():
    X, y = G(40, 20, shift=1)
    with pytest.warns(ScratchforestWarning, match="add up to 1, too little"):
        sf.C45Tree().fit(X, y, np.full(60, 1 / 60))
    with pytest.raises(InputError, match="divide sample_weight by its mean"):
        sf.C45Tree().fit(X, y, np.full(60, 1e308))


def test_an_out_of_bag_score_says_when_it_lacks_a_class():
    forest = sf.rf(5, sampler=sf.RandomOverSampler(), random_state=0).fit(*G(200, 4))
    with pytest.warns(ScratchforestWarning, match='leaves out the class "1"'):
        assert forest.oob_score_ > 0.5


@pytest.mark.parametrize("seed", range(4))
def test_rows_that_weigh_next_to_nothing_leave_the_grower_equal_to_the_textbook(seed):
    X, y = G(30, 15, shift=1, seed=seed)
    weights = 10 ** np.random.default_rng(seed).uniform(-7, 7, 45)
    forest = sf.rf(5, random_state=0).fit(X, y, weights)
    assert sf.audit(forest, X, y, sample_weight=weights).check() > 0


@pytest.mark.parametrize("seed", range(6))
def test_light_nodes_are_split_rightly_beside_very_heavy_ones(seed):
    X, y = G(40, 20, shift=1, seed=seed)
    weights = 10 ** np.random.default_rng(seed).uniform(-12, 12, 60)
    forest = sf.rf(5, criterion="entropy", random_state=0).fit(X, y, weights)
    assert sf.audit(forest, X, y, sample_weight=weights).check() > 0


@pytest.mark.parametrize("change", [{"n_estimators": 9}, {"bagging": sf.Bootstrap(balanced=True)}])
def test_permutation_importances_refuse_settings_that_changed_after_the_fit(change):
    X, y = G(60, 20, shift=1)
    forest = sf.rf(5, random_state=0).fit(X, y).set_params(**change)
    with pytest.raises(InputError, match="settings have changed"):
        forest.oob_permutation_importances(X, y)


def test_a_number_in_place_of_the_objective_is_named_as_such():
    with pytest.raises(InputError, match="not 300. The number of trees is n_estimators"):
        sf.recommended(300).fit(*G(20, 10))


@pytest.mark.parametrize("cost", [1e6, 1e9])
def test_extreme_costs_leave_the_grower_equal_to_the_textbook(cost):
    X, y = G(240, 60, d=4, shift=0.7)
    forest = sf.rf(10, cost=sf.FixedCost({1: cost}), random_state=0).fit(X, y)
    assert sf.audit(forest, X, y).check() > 0
