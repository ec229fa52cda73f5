import copy
import datetime
import io
import pickle
import zipfile

import numpy as np
import pytest

import scratchforest as sf
from scratchforest import InputError
from scratchforest.ensemble.model_files import archive, layout
from scratchforest.ensemble.recipes import MODELS

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
DATA = sf.make_imbalanced(90, 4, n_nominal=2, missing=0.1, decimals=2, random_state=0)
THREE = sf.make_imbalanced(90, 3, n_classes=3, ratio=2, decimals=2, random_state=0)


def small(name, **settings):
    return (
        MODELS[name](**settings)
        if name == "c45"
        else MODELS[name](n_estimators=12, random_state=0, **settings)
    )


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


def reloaded(model, path):
    sf.save(model, path)
    return sf.load(path)


def assert_same(model, other, X):
    assert other.predict_proba(X).tobytes() == model.predict_proba(X).tobytes()
    assert other.predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("data", [DATA, THREE], ids=["mixed", "three classes"])
@pytest.mark.parametrize("name", [*MODELS, "pipeline"])
def test_every_model_survives_a_file_pickle_and_deepcopy(name, data, path):
    steps = sf.SMOTE(), sf.ReliefF(), small("rf")
    model = (sf.make_pipeline(*steps) if name == "pipeline" else small(name)).fit(data.X, data.y)
    loaded = reloaded(model, path)
    for other in (loaded, pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert_same(model, other, data.X)
        assert repr(other) == repr(model)
    assert str(sf.explain(loaded, data.X[3])) == str(sf.explain(model, data.X[3]))
    assert sf.audit(loaded, data.X, data.y).check()
    first = path.read_bytes()
    sf.save(loaded, path)
    assert path.read_bytes() == first


@pytest.mark.parametrize("pair", [("né", "oui"), (b"a", b"b\xff"), (False, True), (0.5, 2.5), (1, 2**70)])
def test_labels_and_categories_keep_their_types(pair, path):
    X, y = [[pair[0]], [pair[1]]] * 3, [*pair] * 3
    loaded = reloaded(sf.C45Tree(categorical_features=np.array([0])).fit(X, y), path)
    assert repr(loaded.predict(X).tolist()) == repr(y)
    assert repr(loaded.columns_[0].categories) == repr(pair)


def test_intervals_dates_and_pandas_settings(path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {"band": pandas.cut(range(40), 4), "day": [datetime.date(2020, 1, 1 + i % 3) for i in range(40)]}
    )
    y = np.arange(40) % 3 + np.arange(40) // 10 > 3
    cost = sf.FixedCost(pandas.Series({True: 3, False: 1}))
    model = small("rf", cost=cost, categorical_features=frame.columns[1:]).fit(frame, y)
    loaded = reloaded(model, path)
    assert_same(model, loaded, frame[["day", "band"]])
    assert_same(model, sf.clone(loaded).fit(frame, y), frame)


def test_a_generator_is_stored_as_the_seed_that_it_gave(path):
    sampler = sf.SMOTE(random_state=np.random.RandomState(1))
    model = sf.rf(5, sampler=sampler, random_state=np.random.default_rng(0)).fit(DATA.X, DATA.y)
    assert_same(model, sf.clone(reloaded(model, path)).fit(DATA.X, DATA.y), DATA.X)


def test_a_very_deep_tree(path):
    X, y = np.arange(1200.0)[:, None], np.arange(1200) % 2
    model = sf.C45Tree(min_samples_leaf=1, mdl=False, prune=False).fit(X, y)
    assert reloaded(model, path).predict(X).tolist() == y.tolist()


class Halve:
    def fit_resample(self, X, y):
        return X[::2], y[::2]


class Dear:
    def fit(self, X, y):
        self.matrix_ = [[0, 1], [7, 0]]


class Soft(sf.ProbabilityVote):
    pass


class Decision(sf.HighestScore):
    pass


class Rotation(sf.RotatedFeatures):
    pass


class OwnSMOTE(sf.SMOTE):
    pass


class OwnSelector(sf.InformationGain):
    pass


@pytest.mark.parametrize(
    "model",
    [
        small("rf", sampler=Halve(), cost=Dear(), voting=Soft()),
        small("c45", criterion=sf.Criterion(lambda counts: counts.sum(axis=0) - counts.max(axis=0))),
        sf.make_pipeline(Halve(), small("rf")),
        sf.make_pipeline(OwnSMOTE(), small("rf")),
    ],
)
def test_code_that_prediction_does_not_need_is_left_out(model, path):
    loaded = reloaded(model.fit(DATA.X, DATA.y), path)
    assert_same(model, reloaded(loaded, path), DATA.X)
    assert sf.explain(loaded, DATA.X[0]).check()
    with pytest.raises(InputError, match="a model file cannot hold"):
        loaded.fit(DATA.X, DATA.y)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (small("rf", decision=Decision()), "decision part, Decision"),
        (small("rf", features=Rotation()), "features part, Rotation"),
        (sf.make_pipeline(OwnSelector(), small("c45")), "step, OwnSelector"),
        (sf.SMOTE(), "this is a SMOTE"),
    ],
)
def test_code_that_prediction_needs_is_refused_and_the_old_file_stays(model, message, path):
    path.write_text("old", encoding="utf-8")
    with pytest.raises(InputError, match=message):
        sf.save(model.fit(DATA.X, DATA.y), path)
    assert [file.read_text(encoding="utf-8") for file in path.parent.iterdir()] == ["old"]


def test_slips(path):
    with pytest.raises(sf.NotFittedError):
        sf.save(sf.rf(), path)
    with pytest.raises(InputError, match=r"save\(model, path\)"):
        sf.save(path, sf.rf())
    for absent in (path, path.parent):
        with pytest.raises(InputError, match="no such file"):
            sf.load(absent)
    np.savez(path, weights=np.ones(3))
    with pytest.raises(InputError, match="not a scratchforest model"):
        sf.load(path)


@pytest.fixture(scope="module")
def forest():
    return sf.rf(3, random_state=0).fit(DATA.X, DATA.y)


def test_a_file_cut_off_anywhere_is_refused(forest, path):
    sf.save(forest, path)
    whole = path.read_bytes()
    for length in np.linspace(0, len(whole) - 1, 20).astype(int):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="cut off"):
            sf.load(path)


def test_an_edited_number_is_noticed_but_compression_is_not_an_edit(forest, path):
    sf.save(forest, path)
    with np.load(path) as file:
        members = dict(file)
    np.savez_compressed(path, **members)
    assert_same(forest, sf.load(path), DATA.X)
    members[next(name for name in members if name.endswith(".threshold"))] += 1e-9
    np.savez(path, **members)
    with pytest.raises(InputError, match="not those that were saved"):
        sf.load(path)


def test_a_newer_file_says_to_upgrade(path):
    archive.write(path, {"version": archive.VERSION + 1}, {})
    with pytest.raises(InputError, match="newer scratchforest"):
        sf.load(path)


@pytest.mark.parametrize(
    ("header", "n_bytes", "message"),
    [
        ({"descr": "<f8", "shape": (10**11,)}, 8, "does not fit its size"),
        ({"descr": "|O", "shape": (1,)}, 8, "other than numbers or text"),
        ({"descr": "|u1", "shape": (10**6,)}, 10**6, "but declares"),
    ],
)
def test_sizes_and_types_are_checked_before_an_array_is_read(
    header, n_bytes, message, forest, path, monkeypatch
):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 10**5)
    sf.save(forest, path)
    member = io.BytesIO()
    np.lib.format.write_array_header_1_0(member, header | {"fortran_order": False})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("extra.npy", member.getvalue() + bytes(n_bytes))
    with pytest.raises(InputError, match=message):
        sf.load(path)


@pytest.mark.parametrize(
    "description",
    [
        {"estimator": "pathlib.Path", "settings": {}, "fitted": {}},
        {"estimator": "Forest", "settings": {"colour": 1}, "fitted": {}},
        {"estimator": "Forest", "settings": {}, "fitted": {"predict": 1}},
        {"estimator": "Forest", "settings": {}, "fitted": {}},
        {"estimator": "SMOTE", "settings": {}, "fitted": {}},
        {"array": "absent"},
        None,
    ],
)
def test_a_file_can_name_only_what_we_know(description, path):
    archive.write(path, {"model": description}, {})
    with pytest.raises(InputError, match="damaged or was edited"):
        sf.load(path)


@pytest.mark.parametrize(
    ("place", "index", "value", "message"),
    [
        ("first_child", 0, 0, "points back"),
        ("first_child", 0, 2**31 - 1, "outside its tree"),
        ("first_child", 0, 2, "two parents"),
        ("n_children", 0, 2**31 - 1, "outside its tree"),
        ("n_children", 0, 1, "do not add up"),
        ("n_children", -1, 2, "leaf onward"),
        ("roots", 1, 0, "out of order"),
        ("feature", 0, 10**6, "column that is not there"),
        ("threshold", -1, 0.5, "threshold does not fit"),
        ("branch", 1, 99, "category that is not there"),
        ("branch", 2, 0, "branches are out of order"),
        ("counts", (0, 0), np.nan, "not finite"),
        ("counts", (slice(None), -1), 0, "no weight"),
        ("tree_weights_", 0, -1, "tree_weights_"),
        ("classes_", 0, 7, "classes are out of order"),
        ("members_", 0, 10**6, "members_"),
        ("source", 0, -1, "source"),
        ("offsets_", 0, np.inf, "offsets_"),
    ],
)
def test_a_forged_digest_does_not_get_a_broken_model_through(place, index, value, message, path):
    arrays = {}
    description = layout.describe(small("recommended").fit(THREE.X, THREE.y), "model", arrays)
    for name in arrays:
        if name.endswith(f".{place}"):
            arrays[name][index] = value
    archive.write(path, {"model": description}, arrays)
    with pytest.raises(InputError, match=message):
        sf.load(path)
