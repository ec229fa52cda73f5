"""`C45Tree` as a user meets it."""

import numpy as np
import pytest

import scratchforest as sf
from tests.normal_rows import G
from tests.tree.random_tables import random_table

WEATHER = sf.load_dataset("weather")


def test_quinlans_weather_tree_in_all_three_forms():
    tree = sf.C45Tree(class_order=WEATHER.class_order).fit(WEATHER.X, WEATHER.y)
    lines = tree.to_text().lower().splitlines()
    assert lines[:3] == ["j48 pruned tree", "-" * 18, ""]
    assert sorted(lines[3:10]) == [
        "outlook = overcast: yes (4.0)",
        "outlook = rainy",
        "outlook = sunny",
        "|   humidity = high: no (3.0)",
        "|   humidity = normal: yes (2.0)",
        "|   windy = false: yes (3.0)",
        "|   windy = true: no (2.0)",
    ]
    assert (tree.n_leaves_, tree.n_nodes_) == (5, 8)
    assert "IF outlook = sunny AND humidity = high THEN no (3.0)" in tree.to_rules().splitlines()
    assert tree.to_graphviz().count("->") == 7
    # Outlook removes 14 * 0.2467 bits; humidity and windy each 5 * 0.9710; in all 14 * 0.9403.
    assert tree.feature_importances_ == pytest.approx([0.2624, 0, 0.3688, 0.3688], abs=1e-4)


def test_a_missing_or_unseen_value_mixes_the_branches():
    tree = sf.C45Tree().fit(WEATHER.X, WEATHER.y)
    rows = [[outlook, "hot", "high", "false"] for outlook in (None, "foggy")]
    # Sunny (5 of 14 rows) says no; overcast (4) and rainy (5) say yes.
    assert tree.predict_proba(rows) == pytest.approx(np.array([[5 / 14, 9 / 14]] * 2))


def test_a_declared_category_without_rows_is_a_leaf_with_its_parents_answer():
    X = sf.Table(np.array([[0.0]] * 5 + [[2.0]] * 3), [sf.Column("c", ("a", "b", "c"))])
    tree = sf.C45Tree().fit(X, ["x"] * 5 + ["y"] * 3)
    assert "c = b: x (0.0)" in tree.to_text()
    assert tree.n_leaves_ == 3
    assert tree.predict_proba([["b"]])[0] == pytest.approx([5 / 8, 3 / 8])


def test_the_declared_order_breaks_ties_but_classes_stay_sorted():
    tree = sf.C45Tree(class_order=["yes", "never", "no"]).fit([[0]] * 4, ["no", "yes"] * 2)
    assert tree.classes_.tolist() == ["no", "yes"]
    assert tree.predict([[0]]).tolist() == ["yes"]
    assert tree.rules().n_classes == 3


def test_names_stay_text_in_graphviz():
    X = sf.Table(np.array([[0.0], [0], [1], [1]]), [sf.Column('a"b\\ &lt;')])
    assert r'label="a\"b\\ &amp;lt;"' in sf.C45Tree(prune=False).fit(X, [0, 0, 1, 1]).to_graphviz()


def test_rules_keep_only_the_tighter_bound():
    x = np.arange(90.0)[:, None]
    rules = sf.C45Tree().fit(x, np.repeat(["a", "b", "c"], [50, 25, 15])).to_rules().splitlines()
    assert rules == [
        "IF x0 <= 49 THEN a (50.0)",
        "IF x0 > 49 AND x0 <= 74 THEN b (25.0)",
        "IF x0 > 74 THEN c (15.0)",
    ]


@pytest.mark.parametrize("seed", range(25))
def test_integer_weights_equal_repeated_rows(seed):
    X, y = random_table(seed, n_rows=150, gaps=0.1 * (seed % 2))
    # Two of C4.5's rules count rows, not weight: one on many-valued columns, and one on nodes of a few rows.
    X = X[:, X.n_categories < 40] if (X.n_categories < 40).any() else X.with_values(X.values % 2)
    weights = np.random.default_rng(seed).integers(0, 3, len(X))
    weights[np.unique(y, return_index=True)[1]] = 1
    weighted = sf.C45Tree(max_depth=2).fit(X, y, weights)
    repeated = sf.C45Tree(max_depth=2).fit(X[np.arange(len(X)).repeat(weights)], y.repeat(weights))
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-12)


def test_min_gap_hides_close_values_only_when_asked():
    X, y = np.arange(20.0)[:, None] * 1e-9, np.repeat([0, 1], 10)
    assert sf.C45Tree(min_gap=1e-5).fit(X, y).n_nodes_ == 1
    assert "x0 <= 9.000000000000001e-09: 0 (10.0)" in sf.C45Tree().fit(X, y).to_text()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"criterion": "Gain ratio"}, 'Did you mean "gain_ratio"'),
        ({"min_samples_leaf": 0}, "min_samples_leaf must be a whole number"),
        ({"confidence": 25}, "confidence must be a number"),
        ({"prune": "no"}, "prune must be True or False"),
        ({"class_order": [0, 2]}, 'class "1", which class_order lacks'),
        ({"criterion": np.sum}, "Wrap an impurity"),
        ({"criterion": sf.Criterion(lambda c: c.sum() - c.max())}, "axis=0"),
        (
            {"criterion": sf.Criterion(lambda c: -(c * np.log2(c / c.sum(0))).sum(0))},
            "finite when a class is absent",
        ),
        ({"criterion": sf.Criterion(lambda c: c.min(0) / np.maximum(c.sum(0), 1))}, "whole branch"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(sf.InputError, match=message):
        sf.C45Tree(**settings).fit(*G(20, 10))
