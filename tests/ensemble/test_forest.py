"""`Forest`: its votes, its out-of-bag scores and its parts."""

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.ensemble import planting
from scratchforest.ensemble.assembly import replant
from tests.normal_rows import G
from tests.tree.random_tables import random_table

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")


def walk(nodes, node, row):
    """One tree's probabilities for one row, the slow way."""
    counts, children = nodes.counts[:, node], nodes.children(np.array([node]))
    value = row[nodes.feature[node]]
    if children.size and np.isnan(value):
        weights = nodes.counts[:, children].sum(axis=0)
        return np.average([walk(nodes, child, row) for child in children], axis=0, weights=weights)
    branch = value if np.isnan(nodes.threshold[node]) else value > nodes.threshold[node]
    taken = children[nodes.branch[children] == branch]
    return walk(nodes, taken[0], row) if taken.size else counts / counts.sum()


def ballots(forest, values):
    """(n_trees, n_rows, n_classes)"""
    proba = np.array([[walk(forest.nodes_, root, row) for row in values] for root in forest.nodes_.roots])
    return proba if forest.voting_.soft else np.eye(proba.shape[2])[proba.round(10).argmax(axis=2)]


@pytest.mark.parametrize("seed", range(12))
def test_scores_in_and_out_of_bag_equal_a_plain_count_of_the_ballots(seed):
    X, y = random_table(seed, n_rows=50)
    voting = [sf.MajorityVote(), sf.ProbabilityVote(), sf.AUCVote(), sf.OOBAccuracyVote()][seed % 4]
    forest = sf.Forest(7, voting=voting, min_samples_leaf=2, random_state=seed).fit(X, y)
    cast = ballots(forest, forest._match_columns(X).values) * forest.tree_weights_[:, None, None]
    np.testing.assert_allclose(forest.predict_proba(X), cast.sum(axis=0), atol=1e-12)

    plan = replant(forest, X, y)
    unseen = np.array([bag.drawn == 0 for trees in plan.batches for bag in plan.bags(trees)])
    totals = (cast * unseen[:, :, None]).sum(axis=0)
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(forest.oob_decision_function_, totals / totals.sum(axis=1, keepdims=True))
    if isinstance(voting, sf.OOBAccuracyVote):
        right = cast.argmax(axis=2) == y
        assert forest.tree_scores_ == pytest.approx((right * unseen).sum(axis=1) / unseen.sum(axis=1))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("recipe", [sf.weighted_cost_rf, sf.recommended])
def test_a_row_gets_the_same_bits_alone_and_among_thousands(recipe, seed):
    X, y = random_table(seed, n_rows=120)
    forest = recipe(n_estimators=20, random_state=0).fit(X, y)
    many = X.with_values(np.random.default_rng(seed).permuted(np.tile(X.values, (40, 1)), axis=0))
    together = forest.vote_shares(many)
    assert np.array_equal(together[-100:], forest.vote_shares(many[-100:]))
    assert np.array_equal(together[:100], forest.vote_shares(many[:100]))
    assert np.array_equal(together[7:8], forest.vote_shares(many[7]))


@pytest.mark.parametrize("recipe", [sf.rf, sf.hf_rf, sf.recommended])
def test_the_number_of_jobs_changes_no_bit(recipe, monkeypatch):
    monkeypatch.setattr(planting, "BATCH", 2**15)
    X, y = G(1500, 500, d=5)
    one, two = (
        recipe(n_estimators=60, min_samples_leaf=7, random_state=0, n_jobs=n).fit(X, y) for n in (1, 2)
    )
    np.testing.assert_equal(tuple(one.nodes_), tuple(two.nodes_))
    fresh = G(9000, 0, d=5, seed=1)[0]
    assert np.array_equal(one.predict_proba(fresh), two.predict_proba(fresh))


def test_the_stored_seed_repeats_an_unseeded_fit():
    X, y = G(60, 20, shift=1)
    first = sf.hf_rf(5).fit(X, y)
    np.testing.assert_equal(
        tuple(sf.hf_rf(5, random_state=first.seed_).fit(X, y).nodes_), tuple(first.nodes_)
    )


@pytest.mark.parametrize(
    "parts",
    [
        {"bagging": sf.Bootstrap(balanced=True)},
        {"bagging": sf.Bootstrap(sampler=sf.SMOTE())},
        {"bagging": sf.Bootstrap(sampler=sf.RandomUnderSampler())},
        {"sampler": sf.RandomOverSampler(sampling_strategy=0.1)},
        {"sampler": sf.RandomUnderSampler()},
        {"features": sf.RotatedFeatures(), "voting": sf.ProbabilityVote(), "decision": sf.TunedThreshold()},
    ],
)
def test_out_of_bag_auc_is_near_a_half_on_noise(parts):
    aucs = []
    for seed in range(8):
        X, y = G(475, 25, d=5, seed=seed)
        scores = sf.Forest(30, random_state=seed, **parts).fit(X, y).oob_decision_function_[:, 1]
        aucs.append(sf.metrics.auc(y[~np.isnan(scores)], scores[~np.isnan(scores)]))
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize(
    ("forest", "reason"),
    [
        (sf.hsrf(3), "HybridSampler"),
        (sf.r_rf(3), "TieredFeatures"),
        (sf.Forest(3, sampler=sf.TomekLinks()), "TomekLinks"),
        (sf.Forest(3, bagging=sf.NoBagging()), "every tree's bag"),
    ],
)
def test_out_of_bag_scores_are_refused_where_no_row_is_unseen(forest, reason):
    X, y = G(60, 20, shift=1)
    for name in ("oob_score_", "oob_decision_function_", "oob_coverage_"):
        with pytest.raises(AttributeError, match=f"{reason}.*compare"):
            getattr(forest.fit(X, y), name)
    with pytest.raises(sf.InputError, match=reason):
        sf.clone(forest).set_params(decision=sf.TunedThreshold()).fit(X, y)


def test_a_row_is_out_of_bag_only_if_all_its_copies_are():
    forest = sf.Forest(20, sampler=sf.RandomOverSampler(), random_state=0).fit(*G(400, 10))
    # Each minority row has 40 copies, so a bag misses them all with probability e ** -40.
    assert forest.oob_coverage_ == pytest.approx([1, 0], abs=0.01)


def test_bags_have_the_promised_class_sizes():
    X, y = G(90, 10)
    table, rng = sf.Table(X, [sf.Column("a"), sf.Column("b")]), np.random.default_rng(0)
    draw = lambda bagging: bagging.draw(table, y, np.arange(2), 5, rng)  # noqa: E731
    assert all(np.bincount(y, bag.counts).tolist() == [90, 10] for bag in draw(sf.Bootstrap(stratified=True)))
    assert all(np.bincount(y, bag.counts).tolist() == [10, 10] for bag in draw(sf.Bootstrap(balanced=True)))
    for bag in draw(sf.Bootstrap(sampler=sf.SMOTE())):
        drawn = X[(bag.drawn > 0) & (y == 1)]
        assert bag.new_labels.tolist() == [1] * 80
        assert ((drawn.min(axis=0) <= bag.new_rows) & (bag.new_rows <= drawn.max(axis=0))).all()


def test_every_tree_has_a_weight_even_with_one_class_out_of_bag():
    forest = sf.Forest(200, voting=sf.AUCVote(), random_state=0).fit(*G(47, 3))
    assert (forest.tree_scores_ == 0.5).any()
    assert forest.tree_weights_.sum() == pytest.approx(1)


@pytest.mark.parametrize("voting", [sf.MajorityVote(), sf.ProbabilityVote()])
def test_more_cost_gives_more_minority_predictions(voting):
    (X, y), (fresh, _) = G(900, 100, d=5, shift=0.7), G(900, 100, d=5, shift=0.7, seed=1)
    forests = [
        sf.Forest(30, cost=sf.FixedCost({1: c}), voting=voting, random_state=0).fit(X, y)
        for c in (1, 9, 1000)
    ]
    calls = [forest.predict(fresh).sum() for forest in forests]
    assert calls[0] < calls[1] < calls[2]
    # With the criterion fixed, so are the trees, and no row is ever called back.
    cheap, dear = (forest.set_params(criterion="gini").fit(X, y).predict(fresh) for forest in forests[:2])
    assert (cheap <= dear).all()


def test_leaves_hold_enough_distinct_rows():
    X, y = G(300, 100, d=3, shift=0.5)
    nodes = sf.Forest(1, bagging=sf.NoBagging(), cost=sf.EuclideanCost(), random_state=0).fit(X, y).nodes_
    assert nodes.counts.sum(axis=0).min() == 5


def test_a_node_draws_on_until_a_column_can_split_it():
    X = np.zeros((40, 300))
    X[:, 123] = np.arange(40)
    assert (
        sf.rf(5, bagging=sf.NoBagging(), random_state=0).fit(X, np.arange(40) % 2).score(X, np.arange(40) % 2)
        == 1
    )


def test_only_the_ratios_of_weights_matter_and_zero_drops_a_row():
    X, y = G(80, 30, shift=1)
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    fit = lambda *data: sf.rf(8, random_state=0).fit(*data).predict_proba(X)  # noqa: E731
    assert np.array_equal(fit(X, y, weights), fit(X, y, weights * 2.0**-40))
    assert np.array_equal(fit(X, y, weights), fit(X[weights > 0], y[weights > 0], weights[weights > 0]))


@pytest.mark.parametrize(
    "forest", [sf.rf(30, random_state=0), sf.recommended(n_estimators=30, random_state=0)]
)
def test_importances_find_the_column_that_matters(forest):
    X, y = G(200, 60, d=4)
    X[:, 2] += 3 * y
    forest.fit(X, y)
    assert forest.feature_importances_.sum() == pytest.approx(1)
    assert forest.feature_importances_.argmax() == 2
    by_shuffling = forest.oob_permutation_importances(X, y)
    assert by_shuffling[2] > 0.2
    assert np.abs(np.delete(by_shuffling, 2)).max() < 0.05
    with pytest.raises(sf.InputError, match="not the data"):
        forest.oob_permutation_importances(X + 1, y)


def test_an_identifier_is_never_split_on():
    X, y = G(40, 20, d=1, shift=1)
    rows = [[f"id{i}", x] for i, x in enumerate(X[:, 0])]
    for recipe in (sf.rf, sf.recommended):
        assert recipe(n_estimators=10, random_state=0).fit(rows, y).feature_importances_.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_estimators": 0}, "n_estimators must be a whole number"),
        ({"criterion": "risk"}, "needs costs"),
        ({"max_features": 1.5}, "max_features"),
        ({"voting": sf.AUCVote}, r"AUCVote\(\)"),
        ({"sampler": "smote"}, "sampler must be a part"),
        ({"decision": sf.TunedThreshold("F-1")}, 'Did you mean "f1"'),
        ({"positive": 7}, 'no class "7"'),
    ],
)
def test_a_bad_setting_is_named_and_leaves_the_forest_unfitted(settings, message):
    forest = sf.Forest(**settings)
    with pytest.raises(sf.InputError, match=message):
        forest.fit(*G(20, 10))
    assert not hasattr(forest, "classes_")


def test_weights_are_refused_with_a_sampler_that_makes_rows():
    X, y = G(30, 10)
    for forest in (sf.hsrf(2), sf.Forest(2, bagging=sf.Bootstrap(sampler=sf.SMOTE()))):
        with pytest.raises(sf.InputError, match="synthetic row"):
            forest.fit(X, y, np.ones(40))
    assert len(sf.Forest(2, sampler=sf.TomekLinks()).fit(X, y, np.ones(40)).tree_weights_) == 2
