"""Prediction keeps lookup tables between calls. They must never show in a result."""

import copy
import pickle

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.core.errors import InputError
from scratchforest.tree import textbook
from scratchforest.tree.textbook import Sample
from scratchforest.tree.textbook_pruning import collapse
from tests.normal_rows import G

X, Y = G(300, 100, d=4, shift=1)


def used_forest():
    forest = sf.rf(random_state=0).fit(X, Y)
    forest.predict(X)
    return forest


def swap_classes(forest):
    forest.nodes_ = forest.nodes_._replace(counts=forest.nodes_.counts[::-1].copy())


@pytest.mark.parametrize(
    "change",
    [
        lambda forest: forest.fit(X[::-1], Y),
        swap_classes,
        lambda forest: setattr(forest, "smoothing_", 50.0),
        lambda forest: setattr(forest, "tree_weights_", np.arange(100.0)),
    ],
    ids=["a new fit", "other trees", "another voter", "other weights"],
)
def test_a_changed_forest_predicts_as_a_fresh_copy_of_it_does(change):
    forest = used_forest()
    before = forest.predict_proba(X)
    change(forest)
    assert (forest.predict_proba(X) == copy.deepcopy(forest).predict_proba(X)).all()
    assert (forest.predict_proba(X) != before).any()


def test_a_cost_that_is_edited_in_place_takes_effect():
    forest = sf.cost_rf(20, smoothing=3, random_state=0).fit(X, Y)
    n_before = forest.predict(X).sum()
    forest.cost_.matrix_[1, 0] *= 20
    assert forest.predict(X).sum() > n_before


def test_predicting_adds_nothing_to_a_pickle():
    assert pickle.dumps(used_forest()) == pickle.dumps(sf.rf(random_state=0).fit(X, Y))


@pytest.mark.parametrize("n_categories", [2, 63, 64, 65, 300])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_listed_and_searched_categories_lead_where_the_textbook_does(n_categories, gaps):
    rng = np.random.default_rng(n_categories)
    values = np.column_stack([rng.integers([3, n_categories], size=(900, 2)), rng.normal(size=900)])
    labels = (values[:, 0] + values[:, 1] + (values[:, 2] > 1) > 0) * (values.sum(axis=1) % 3 > 1)
    columns = [sf.Column("a", (0, 1, 2)), sf.Column("b", tuple(range(n_categories))), sf.Column("c")]
    values[600:][rng.random((300, 3)) < gaps] = np.nan
    table, labels = sf.Table(values, columns), labels[:600].astype(int)
    tree = sf.C45Tree(prune=False, min_samples_leaf=1).fit(table[:600], labels)
    assert 1 in tree.nodes_.feature

    sample = Sample(np.arange(600), labels, np.ones(600), np.ones(600))
    root = collapse(textbook.grow(table[:600], sample, 2, tree.rules()))
    expected = [textbook.predict_proba(root, row) for row in values[600:]]
    np.testing.assert_allclose(tree.predict_proba(table[600:]), expected, atol=1e-12)


@pytest.mark.parametrize("cell", [2, -1, 0.5])
def test_a_table_whose_cell_is_no_category_is_refused(cell):
    columns = [sf.Column("sex", ("f", "m"))]
    good, bad = (sf.Table(np.array([[0], [1], [last]]), columns) for last in (np.nan, cell))
    for use in (lambda: sf.rf(2).fit(bad, [0, 1, 1]), lambda: sf.rf(2).fit(good, [0, 1, 1]).predict(bad)):
        with pytest.raises(InputError, match='Row 2, column "sex"'):
            use()
