import json
import math

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.ensemble.recipes import MODELS
from scratchforest.experiments import make_splits
from tests.experiments.helpers import Broken, FirstColumn, G, scores_of

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")

SAMPLERS = [
    name for name in sf.sampling.__all__ if name in sf.__all__ and hasattr(getattr(sf, name), "fit_resample")
]


def spy():
    """A model that notes what each of its copies is given."""
    seen = []

    class Spy(sf.C45Tree):
        def __init__(self, random_state=None, positive=None, class_order=None):
            super().__init__(class_order=class_order)
            self.random_state, self.positive = random_state, positive

        def fit(self, X, y):
            seen.append((self, X, y))
            return super().fit(X, y)

    return Spy, seen


def test_a_hold_out_by_hand():
    # Positives score 0.9, 0.6, 0.4 and negatives 0.6, 0.5, 0.4, 0.2, 0.1. At a half: TP 2, FN 1, FP 2, TN 3.
    test = np.array([[0.9, 0.6, 0.4, 0.6, 0.5, 0.4, 0.2, 0.1]]).T, [1, 1, 1, 0, 0, 0, 0, 0]
    found = sf.compare({"first": FirstColumn()}, G(20, 5, d=1), test=test)
    expected = {
        "accuracy": 5 / 8,
        "recall": 2 / 3,
        "specificity": 3 / 5,
        "precision": 2 / 4,
        "f1": 4 / 7,
        "gmean": math.sqrt(2 / 5),
        "mcc": (2 * 3 - 2 * 1) / math.sqrt(4 * 3 * 5 * 4),
        "auc": (5 + 4.5 + 2.5) / 15,
        "ap": (1 + 2 / 3 + 3 / 6) / 3,
    }
    (record,) = json.loads(found.render("json"))
    assert {name: record[name] for name in expected} == pytest.approx(expected)
    assert (record["dataset"], record["model"], record["auc_std"]) == ("data", "first", None)
    assert found.result("first").confusion().tolist() == [[3, 2], [1, 2]]


def test_each_fold_can_be_redone_by_hand():
    X, y = G(80, 20, d=4, shift=1)
    found = sf.compare({"hf": sf.hf_rf(5)}, (X, y), folds=3, repeats=2, random_state=7).result("hf")
    aucs = []
    for split in make_splits(y, 3, 2, random_state=7):
        train = split.train(100)
        model = sf.hf_rf(5, random_state=7 + split.repeat).fit(X[train], y[train])
        aucs.append(sf.metrics.auc(y[split.test], model.predict_proba(X[split.test])))
    assert found.values("auc").tolist() == aucs
    assert (found.mean("auc"), found.spread("auc")) == pytest.approx((np.mean(aucs), np.std(aucs, ddof=1)))


def test_a_models_scores_do_not_depend_on_its_company():
    alone = sf.compare({"rf": sf.rf(3)}, "haberman")
    together = sf.compare({"c45": "c45", "rf": sf.rf(3)}, ["glass", "haberman"])
    assert scores_of(alone) == scores_of(together.only(["rf"], ["haberman"]))


def test_no_fit_sees_a_test_row_and_the_users_model_is_left_alone():
    Spy, seen = spy()
    model, y = Spy(), np.arange(30) % 2
    found = sf.compare(model, (np.arange(30.0)[:, None], y), folds=3)
    for (_, X, _), split in zip(seen, found.on()[0].problem.splits, strict=True):
        assert sorted([*X.values[:, 0], *split.test]) == list(range(30))
    assert model.random_state is None and not hasattr(model, "classes_")


def test_open_settings_are_filled_and_given_ones_kept():
    Spy, seen = spy()
    # Half of the training folds have equal classes, where the last would count as the rarer.
    data = sf.Dataset(G(11, 10)[0], np.array(["b"] * 11 + ["a"] * 10), class_order=("b", "a"))
    sf.compare([Spy(), Spy(3, "b")], data, folds=2, repeats=2, random_state=10)
    settings = [(model.random_state, model.positive, model.class_order) for model, _, _ in seen]
    assert settings == [(10, "a", ("b", "a"))] * 2 + [(11, "a", ("b", "a"))] * 2 + [(3, "b", ("b", "a"))] * 4


def test_the_seed_reaches_into_another_librarys_pipeline():
    Spy, seen = spy()

    class Steps(FirstColumn):
        def __init__(self, steps):
            self.steps = steps

        def get_params(self, deep=True):
            return {"steps": self.steps}

        def fit(self, X, y):
            self.steps[0][1].fit(X, y)

        def predict_proba(self, X):
            return self.steps[0][1].predict_proba(X)

        def predict(self, X):
            return self.steps[0][1].predict(X)

    sf.compare(Steps([("spy", Spy())]), G(10, 5), folds=2, random_state=4)
    assert [model.random_state for model, _, _ in seen] == [4, 4]


def test_the_positive_class_is_the_training_sets_even_if_the_hold_out_differs():
    test = np.array([[0.9], [0.8], [0.1], [0.2]]), [1, 1, 1, 0]
    assert sf.compare(FirstColumn(), G(20, 5, d=1), test=test).mean("recall", "FirstColumn") == 2 / 3
    assert sf.compare(FirstColumn(), G(20, 5, d=1), test=test, positive=0).mean("recall", "FirstColumn") == 1


def test_every_form_of_data_gives_the_same_scores(tmp_path):
    data = sf.load_dataset("new_thyroid")
    path = tmp_path / "thyroid.csv"
    table = np.column_stack([data.X.values, data.y])
    np.savetxt(path, table, "%g", ",", header="a,b,c,d,e,class", comments="")
    forms = [data, "new_thyroid", path, (data.X.values, data.y), (data.X.to_rows(), data.y.tolist())]
    found = sf.compare(sf.rf(2), forms, folds=2)
    assert found.datasets == ["new_thyroid", "new_thyroid (2)", "thyroid", "data", "data (2)"]
    assert len({result.mean("auc") for result in found}) == 1
    assert sf.compare("c45", [G(9, 9), G(8, 8)], folds=2).datasets == ["data", "data (2)"]
    assert sf.compare("c45", {"mine": G(9, 9)}, folds=2).datasets == ["mine"]


def test_a_hold_out_file_is_matched_by_name_and_spelling(tmp_path):
    rows = [f"{i},{i % 3},{'yes' if i >= 14 else 'no'}" for i in range(20)]
    (tmp_path / "train.csv").write_text("\n".join(["size,other,class", *(rows * 2)]), encoding="utf-8")
    (tmp_path / "test.csv").write_text(
        "other,size,class\n18,0.5,No\n0,18.5,YES\n17,2.5,no\n", encoding="utf-8"
    )
    assert sf.compare("c45", tmp_path / "train.csv", test=tmp_path / "test.csv").mean("accuracy", "c45") == 1


def test_testing_on_the_training_rows_is_pointed_out():
    with pytest.warns(sf.ScratchforestWarning, match="30 of the 30 test rows are training rows"):
        sf.compare("c45", G(20, 10), test=G(20, 10))


def test_a_strangers_model_gets_the_users_frame():
    pd = pytest.importorskip("pandas")

    class ByName(FirstColumn):
        def predict_proba(self, X):
            return super().predict_proba((X[["colour"]] == "red").to_numpy(float))

        def predict(self, X):
            return (X["colour"] == "red").to_numpy(int)

    frame = pd.DataFrame({"size": np.arange(20.0), "colour": ["red", "blue"] * 10}, index=range(100, 120))
    found = sf.compare([ByName(), "c45"], (frame, pd.Series([1, 0] * 10)), folds=2)
    assert [result.mean("f1") for result in found] == [1, 1]


def test_models_in_a_list_are_named_after_their_recipes():
    models = ["c45", sf.hf_rf(2, random_state=1), sf.rf(2), sf.rf(2), sf.C45Tree(prune=False), FirstColumn()]
    found = sf.compare(models, G(10, 6, shift=1), folds=2)
    forests = ["hf_rf(n_estimators=2)", "rf(n_estimators=2)", "rf(n_estimators=2) (2)"]
    assert found.models == ["c45", *forests, "c45(prune=False)", "FirstColumn"]


def test_groups_are_used_by_default():
    # Each group is ten copies of a random row with a random label: learnable only by a leak.
    X, y = (np.repeat(one, 10, axis=0) for one in G(60, 60))
    data = sf.Dataset(X, y, groups=np.repeat(np.arange(120), 10))
    assert sf.compare({"rf": sf.rf(5)}, (X, y)).mean("auc", "rf") > 0.95
    assert sf.compare({"rf": sf.rf(5)}, data).mean("auc", "rf") < 0.7


def test_many_classes_are_given_one_by_one_and_averaged():
    data = sf.load_dataset("new_thyroid", multiclass=True)
    found = sf.compare("c45", data)
    result = found.result("c45")
    for metric in ("recall", "specificity", "precision", "f1", "auc", "ap"):
        by_class = [scores[metric] for scores in result.per_class.values()]
        assert result.mean(metric) == pytest.approx(np.mean(by_class))
    assert "macro averages over 3 classes" in str(found) and "each class against the rest" in str(found)
    assert list(json.loads(found.render("json"))[0]["per_class"]) == ["1", "2", "3"]
    assert sf.compare("c45", data, positive=3).mean("f1", "c45") == pytest.approx(result.per_class[3]["f1"])


def test_a_class_of_one_row_is_missing_from_one_training_set():
    X, y = G(20, 11, shift=3)
    y[-1] = -1  # sorts first, so the other classes' columns must move
    result = sf.compare("c45", (X, y), folds=2).result("c45")
    assert result.per_class[-1]["recall"] == 0 and result.per_class[0]["auc"] > 0.8


def test_training_scores_show_overfitting():
    found = sf.compare({"rf": sf.rf(15)}, G(40, 40), folds=2, train_scores=True)
    assert found.mean("train_auc", "rf") > 0.95 > 0.7 > found.mean("auc", "rf")


def test_one_failing_model_is_reported_and_the_rest_are_kept():
    with pytest.warns(
        sf.ScratchforestWarning, match=r"bad failed on a and b: ZeroDivisionError.*helpers\.py"
    ):
        found = sf.compare({"bad": Broken(), "c45": "c45", "rf": sf.rf(2)}, {"a": G(20, 10), "b": G(9, 9)})
    bad, good = json.loads(found.render("json"))[:2]
    assert bad["auc"] is None and "division" in bad["error"] and good["auc"] > 0 and good["error"] is None
    for format in ("text", "markdown", "latex", "html", "csv"):
        assert "division by zero" in found.render(format)


def test_a_models_warning_is_given_once_with_its_name():
    with pytest.warns(sf.ScratchforestWarning) as caught:
        sf.compare({"stump": sf.C45Tree(min_samples_leaf=99)}, G(20, 5))
    assert [str(one.message)[:40] for one in caught] == ["stump on data: Precision divides by zero"]


def test_too_many_folds_are_refused_before_any_work():
    Spy, seen = spy()
    with pytest.raises(sf.InputError, match="small: .* 3 rows, too few for 5 folds"):
        sf.compare(Spy(), {"large": G(40, 20), "small": G(47, 3)})
    assert not seen


def test_trees_weighted_by_auc_survive_bags_with_one_class():
    found = sf.compare({"ren": sf.weighted_cost_rf(200)}, G(47, 3), folds=3)
    assert np.isfinite(found.result("ren").values("auc")).all()


def test_on_noise_no_model_or_sampler_finds_anything():
    models = {name: make() if name == "c45" else make(n_estimators=6) for name, make in MODELS.items()}
    models |= {name: sf.rf(6, sampler=getattr(sf, name)()) for name in SAMPLERS}
    models["pipeline"] = sf.make_pipeline(sf.SMOTE(), sf.ReliefF(n_features_to_select=2), sf.rf(6))
    found = sf.compare(models, [G(475, 25, d=5, seed=seed) for seed in range(8)], folds=2)
    assert len(SAMPLERS) >= 12
    for model in models:
        assert 0.42 < np.mean([found.mean("auc", model, name) for name in found.datasets]) < 0.58, model


def test_resampling_before_the_split_is_what_would_leak():
    leaked = sf.SMOTE(random_state=0).fit_resample(*G(475, 25, d=5))
    assert sf.compare({"rf": sf.rf(10)}, leaked, folds=2).mean("auc", "rf") > 0.9


class Scores(FirstColumn):
    def predict(self, X):
        return X[:, 0]


class OneColumn(FirstColumn):
    def predict_proba(self, X):
        return X[:, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"models": "hfrf"}, 'Did you mean "hf_rf"'),
        ({"models": [sf.rf]}, r"Pass a model, rf\(\)"),
        ({"models": sf.SMOTE()}, "has no predict or predict_proba"),
        ({"models": []}, "no models"),
        ({"models": sf.rf(-1)}, "n_estimators"),
        ({"models": Scores()}, "predict must give one of the labels"),
        ({"models": OneColumn()}, "a column for each class"),
        ({"data": []}, "no data"),
        ({"data": np.zeros((4, 2))}, r"pair \(X, y\)"),
        ({"data": (np.zeros((4, 2)), [0, 1])}, "lengths"),
        ({"positive": 7}, 'no class "7"'),
        ({"data": (G(20, 3)[0], [0] * 10 + [1] * 10 + [2] * 3), "positive": 2}, "only 3 rows"),
        ({"metrics": "f2"}, 'no metric "f2"'),
        ({"n_jobs": 0}, "n_jobs"),
        ({"executor": 2}, "get_executor"),
        ({"test": (np.zeros((2, 2)), [0, 5])}, "class that the training rows lack"),
        ({"test": (np.zeros((2, 2)), [0, 0])}, 'only "0"'),
        ({"test": (np.zeros((2, 3)), [0, 1])}, "3 features"),
        ({"test": G(5, 5), "data": ["glass", "ecoli"]}, "one data set"),
    ],
)
def test_mistakes_are_named(arguments, cause):
    with pytest.raises(sf.InputError, match=cause):
        sf.compare(**({"models": "c45", "data": G(20, 10)} | arguments))


def test_a_sweep_is_a_comparison_of_the_same_model():
    data = G(40, 15, shift=1)
    swept = sf.sweep(sf.hsrf(3), data, "sampler__alpha", [0.0, 1.0], folds=2)
    models = {f"sampler__alpha={a}": sf.hsrf(3, sampler=sf.HybridSampler(a)) for a in (0.0, 1.0)}
    assert scores_of(swept) == scores_of(sf.compare(models, data, folds=2))
    with pytest.raises(sf.InputError, match='Did you mean "max_depth"'):
        sf.sweep("rf", data, "maxdepth", [1])
    with pytest.raises(sf.InputError, match="values must list"):
        sf.sweep("rf", data, "max_depth", 3)
