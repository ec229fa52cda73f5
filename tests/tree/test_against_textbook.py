"""The fast grower, pruner and descent make the same choices as the plain ones."""

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.core.draws import deal
from scratchforest.cost.criteria import cost_criteria
from scratchforest.tree import flags, growth, lineup, search, textbook, textbook_pruning
from scratchforest.tree.criteria import CRITERIA
from scratchforest.tree.growth import Grower
from scratchforest.tree.ranks import rank_table
from scratchforest.tree.rules import Rules, first_best, first_best_of_each
from scratchforest.tree.textbook import Sample
from tests.tree.random_tables import assert_same_tree, flag_table, random_table


def any_criterion(rng, n_classes):
    matrix = rng.integers(1, 9, (n_classes, n_classes)) * (1.0 - np.eye(n_classes))
    errors = sf.Criterion(lambda counts: counts.sum(axis=0) - counts.max(axis=0))
    criteria = [*CRITERIA.values(), *cost_criteria(matrix).values(), errors]
    return criteria[rng.integers(len(criteria))]


def random_bags(rng, n_rows, n_bags):
    scale = (
        rng.uniform(0.2, 3, n_rows) if rng.random() < 0.3 else np.full(n_rows, rng.choice([1, 1, 40, 300]))
    )
    counts = [np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows) for _ in range(n_bags)]
    return [(np.flatnonzero(drawn), (drawn * scale)[drawn > 0]) for drawn in counts]


def sample_of(bag, labels):
    rows, weights = bag
    return Sample(rows, labels[rows], weights.astype(float), np.ones(len(rows)))


@pytest.mark.parametrize("seed", range(170))
def test_a_batch_of_forest_trees_equals_the_textbook_trees(seed, monkeypatch):
    if seed % 3 == 0:  # tiny blocks, so that nodes and features are worked in many pieces
        monkeypatch.setattr(search, "BLOCK", 32)
        monkeypatch.setattr(growth, "BLOCK", 32)
        monkeypatch.setattr(growth, "LEAST_CHUNK", 24)
        monkeypatch.setattr(growth, "MOST_ENTRIES", 60)
    monkeypatch.setattr(lineup, "BINS_PER_ENTRY", [0, 3, 3, 1000][seed % 4])  # sorted, either way, or binned
    monkeypatch.setattr(flags, "FLAG_CELLS", 0)
    rng = np.random.default_rng(seed)
    X, labels = random_table(seed) if seed < 120 else flag_table(seed)
    n_classes = labels.max() + 1
    rules = Rules(any_criterion(rng, n_classes), rng.choice([1, 1, 2, 5]), rng.choice([3, np.inf, np.inf]))
    bags = random_bags(rng, len(X), 2)
    nodes = Grower(rank_table(X.values, X.n_categories), rules, np.arange(X.shape[1])).grow(
        bags, labels, n_classes
    )
    for number, bag in enumerate(bags):
        assert_same_tree(
            nodes.tree(number), textbook.grow(X, sample_of(bag, labels), n_classes, rules), X.n_categories
        )


@pytest.mark.parametrize("seed", range(40))
def test_drawn_features_and_random_thresholds_replay_in_the_textbook(seed):
    rng = np.random.default_rng(seed)
    X, labels = random_table(seed + 1000)
    n_classes, usable, attempts = labels.max() + 1, np.arange(X.shape[1]), []
    rules = Rules(any_criterion(rng, n_classes), rng.choice([1, 3]), random_thresholds=seed % 2 == 0)
    bags = random_bags(rng, len(X), 1)
    table = rank_table(X.values, X.n_categories)
    grower = Grower(
        table, rules, usable, lambda n, rng: deal(usable, n, min(2, len(usable)), rng), rng, attempts
    )
    nodes = grower.grow(bags, labels, n_classes)
    last = {node: (one, place) for one in attempts for place, node in enumerate(one.nodes)}

    waiting = [(0, sample_of(bags[0], labels))]
    while waiting:
        node, sample = waiting.pop()
        assert nodes.counts[:, node] == pytest.approx(sample.counts(n_classes))
        assert (node in last) == rules.may_split(sample.counts(n_classes), sample.sizes.sum(), 0)
        if node not in last:
            continue
        one, place = last[node]
        u = None if one.u is None else one.u[:, place]
        _, winner = textbook.decide(X, sample, n_classes, one.tried[:, place], rules, u)
        assert nodes.feature[node] == (-1 if winner is None else winner.feature)
        if winner is not None:
            np.testing.assert_equal(nodes.threshold[node], winner.threshold)
            parts = textbook.divide(X, sample, winner.feature, winner.threshold)
            waiting += [(child, parts[nodes.branch[child]]) for child in nodes.children(np.array([node]))]


@pytest.mark.parametrize("seed", range(150))
def test_c45_equals_the_textbook_tree_after_pruning(seed):
    rng = np.random.default_rng(seed)
    X, labels = random_table(seed + 2000, n_rows=300 if seed % 5 == 0 else None)
    weights = [np.ones(len(X)), rng.integers(1, 4, len(X)) * 1.0, rng.uniform(0.3, 2, len(X))][seed % 3]
    tree = sf.C45Tree(
        criterion=["gain_ratio", "gain_ratio", "entropy", "gini"][rng.integers(4)],
        min_samples_leaf=rng.choice([1, 2, 4]),
        mdl=rng.random() < 0.5,
        prune=rng.random() < 0.85,
        confidence=rng.choice([0.1, 0.25, 0.45]),
        subtree_raising=rng.random() < 0.8,
        min_gap=rng.choice([0, 0.05]),
    ).fit(X, labels, weights)

    sample = Sample(np.arange(len(X)), labels, weights, weights)
    root = textbook_pruning.collapse(textbook.grow(X, sample, labels.max() + 1, tree.rules()))
    if tree.prune:
        root = textbook_pruning.prune(X, root, sample, tree.confidence, tree.subtree_raising)
    assert_same_tree(tree.nodes_, root, X.n_categories)

    fresh = X.with_values(rng.permuted(X.values, axis=0)[:40])
    fresh.values[rng.random(fresh.shape) < 0.1] = np.nan
    expected = [textbook.predict_proba(root, row) for row in fresh.values]
    np.testing.assert_allclose(tree.predict_proba(fresh), expected, atol=1e-12)


def test_first_best_of_each_follows_chains_of_near_ties():
    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 9, 500)
    segments = [rng.choice([0, 0.5]) + rng.integers(0, 9, n) * 0.37e-6 for n in lengths]
    winner, found = first_best_of_each(np.concatenate(segments), lengths, 1e-6)
    positions = np.where(found, winner - (lengths.cumsum() - lengths), -1)
    assert positions.tolist() == [first_best(values, 1e-6) for values in segments]
