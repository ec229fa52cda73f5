"""What must hold for the tree and for every recipe alike: awkward inputs, and things that must not matter."""

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.ensemble.recipes import MODELS
from tests.normal_rows import G
from tests.tree.random_tables import random_table

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")


@pytest.fixture(params=MODELS)
def make(request):
    settings = {} if request.param == "c45" else {"n_estimators": 12, "random_state": 0}
    return lambda: MODELS[request.param](**settings)


def one_tree(**settings):
    return sf.Forest(1, bagging=sf.NoBagging(), random_state=0, **settings)


def test_bad_input_names_its_cause(make):
    X, y = G(30, 10, shift=1)
    infinite = np.where(np.arange(80).reshape(40, 2) == 7, np.inf, X)
    for rows, labels, cause in [
        (X, y[:-1], "40 rows but y has 39"),
        (X[:0], y[:0], "empty"),
        (X, 0 * y, "only one class"),
        (infinite, y, 'Row 3, column "x1" is infinite'),
        (X, X[:, 0], "continuous"),
    ]:
        with pytest.raises(sf.InputError, match=cause):
            make().fit(rows, labels)
    with pytest.raises(sf.NotFittedError, match="not fitted"):
        make().predict(X)
    with pytest.raises(sf.InputError, match="expecting 2 features"):
        make().fit(X, y).predict(X[:, :1])


def test_missing_values_work_even_in_a_whole_row_or_column(make):
    X, y = G(30, 10, d=3, shift=4)
    X[3, 0] = X[5] = X[:, 2] = np.nan
    model = make().fit(X, y)
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(np.ones(40))
    assert model.score(X, y) >= 0.9


@pytest.mark.parametrize(
    "classes", [["no", "yes"], [b"n", b"y"], [False, True], np.array([3, 8], dtype=object)]
)
def test_predictions_are_the_users_own_labels(make, classes):
    X, y = G(30, 10, shift=9)
    labels = np.asarray(classes)[y]
    assert make().fit(X, labels[:, None]).predict(X[[0, -1]]).tolist() == list(classes)


def test_an_unseen_category_counts_as_missing(make):
    rng = np.random.default_rng(0)
    rows = [[rng.choice(["a", "b"]) if i < 30 else "c", rng.choice(["u", "v"])] for i in range(40)]
    model = make().fit(rows, [0] * 30 + [1] * 10)
    assert model.predict([["c", "u"], ["a", "u"]]).tolist() == [1, 0]
    assert np.array_equal(model.predict_proba([["new", "u"]]), model.predict_proba([[None, "u"]]))


def test_a_frames_columns_are_matched_by_name(make):
    pd = pytest.importorskip("pandas")
    X, y = G(30, 10, shift=1)
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1] * 100, "c": X[:, 0] > 1}, index=range(100, 140))
    model = make().fit(frame, pd.Series(y, index=frame.index, dtype="Int64"))
    assert np.array_equal(model.predict_proba(frame[["c", "b", "a"]]), model.predict_proba(frame))


@pytest.mark.parametrize("seed", range(4))
def test_units_and_label_names_change_nothing(make, seed):
    X, y = random_table(seed, n_rows=90)
    factors = np.where(X.nominal, 1, 2.0 ** np.random.default_rng(seed).integers(-300, 300, X.shape[1]))
    names = np.array([f"class {k:02}" for k in range(y.max() + 1)])
    plain, other = make().fit(X, y), make().fit(X.with_values(X.values * factors), names[y])
    fresh = np.random.default_rng(1).permuted(X.values, axis=0)
    assert np.array_equal(
        plain.predict_proba(X.with_values(fresh)), other.predict_proba(X.with_values(fresh * factors))
    )
    assert np.array_equal(names[plain.predict(X)], other.predict(X.with_values(X.values * factors)))


def test_huge_values_overflow_nothing(make):
    X = np.column_stack([np.linspace(-1, 1, 40) * 1.7e308, np.arange(40) * 1e300])
    model = make().fit(X, np.arange(40) >= 28)
    assert model.predict(X[[0, -1]]).tolist() == [False, True]
    assert np.isfinite(make().fit(*G(30, 10)).predict_proba(X)).all()


def test_fitting_changes_no_input(make):
    X, y = random_table(3, n_rows=60, gaps=0.1)
    before = X.values.copy(), y.copy()
    make().fit(X, y).predict(X)
    np.testing.assert_equal((X.values, y), before)


@pytest.mark.parametrize("model", [sf.C45Tree(), one_tree(), one_tree(random_thresholds=1)])
@pytest.mark.parametrize(
    "x",
    [
        np.arange(20) * 1e-9,
        1.7e9 + np.arange(20),
        np.repeat([1 + 2.0**-52, 1 + 2.0**-51], 10),
        np.arange(20) * 5e-324,
    ],
)
def test_close_values_are_split_perfectly(model, x):
    y = np.repeat([0, 1], 10)
    nodes = model.fit(x[:, None], y).nodes_
    assert model.score(x[:, None], y) == 1
    assert ((x[9] <= nodes.threshold) & (nodes.threshold < x[10])).sum() == 1


@pytest.mark.parametrize("model", [sf.C45Tree(), one_tree(voting=sf.ProbabilityVote())])
def test_identical_rows_make_one_leaf(model):
    assert model.fit([[1, 2]] * 4, [0, 1, 0, 1]).nodes_.n_nodes == 1
    assert model.predict_proba([[1, 2]]).tolist() == [[0.5, 0.5]]


def test_a_tree_2400_deep_needs_no_recursion(tmp_path):
    X, y = np.arange(2400.0)[:, None], np.arange(2400) % 2
    forest = one_tree().fit(X, y)
    assert len(forest.nodes_.levels()) == 2400
    assert forest.tree().to_graphviz().count("->") == 4798
    assert "Number of Leaves  : \t2400" in forest.to_text()
    sf.save(forest, tmp_path / "deep.npz")
    assert sf.load(tmp_path / "deep.npz").score(X, y) == 1
