import numpy as np
import pytest

import scratchforest as sf
from scratchforest.ensemble.recipes import RECIPES
from scratchforest.worksheets.contributions import contribution, score_from_contributions
from scratchforest.worksheets.explain_tree import mixed_probability
from tests.worksheets.as_printed import assert_adds_up

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
WEATHER = sf.load_dataset("weather")
GAPS = sf.make_imbalanced(80, 5, n_nominal=2, missing=0.2, random_state=1)
MANY = sf.make_imbalanced(90, 4, n_classes=5, n_nominal=1, missing=0.1, random_state=2)


def contributions(sheet):
    prefix = "contribution of "
    return {
        name.removeprefix(prefix): value for name, value in sheet.values().items() if name.startswith(prefix)
    }


def test_contribution_by_hand():
    # A quarter of the row moves from a node worth 0.3 to one worth 0.9, in a tree of weight 0.2:
    # 0.2 * 0.25 * (0.9 - 0.3) = 0.03
    assert contribution(0.2, 0.25, 0.9, 0.3) == pytest.approx(0.03)


def test_score_from_contributions_by_hand():
    # 0.1 + 0.5 - 0.2 + 0.05 = 0.45
    assert score_from_contributions(0.1, np.array([0.5, -0.2, 0.05])) == pytest.approx(0.45)


def test_mixed_probability_by_hand():
    # A quarter of the row ends where 0.8 are positive, the rest where 0.4 are: 0.2 + 0.3 = 0.5
    assert mixed_probability(np.array([0.25, 0.75]), np.array([0.8, 0.4])) == pytest.approx(0.5)


def test_the_path_of_a_row_that_lacks_the_root_value():
    # Sunny (5 rows) and humid says no; overcast (4) says yes; rainy (5) and calm says yes: 9/14.
    model = sf.C45Tree().fit(WEATHER.X, WEATHER.y)
    sheet = sf.explain(model, [None, "hot", "high", "false"])
    assert_adds_up(sheet)
    assert sheet.check()
    assert sheet.values()["probability: class yes"] == pytest.approx(9 / 14)
    assert "humidity = high" in str(sheet)
    assert "The prediction is class yes" in str(sheet)


def test_the_contributions_of_one_tree_on_weather():
    # The share of "no" goes from 5/14 at the root to 3/5 when sunny, and to 1 when also humid.
    model = sf.Forest(1, bagging=sf.NoBagging(), max_features=None).fit(WEATHER.X, WEATHER.y)
    sheet = sf.explain(model, WEATHER.X[0])
    assert sheet.values()["baseline"] == pytest.approx(5 / 14)
    assert list(contributions(sheet))[:2] == ["humidity", "outlook"]
    expected = {"humidity": 2 / 5, "outlook": 3 / 5 - 5 / 14, "temperature": 0, "windy": 0}
    assert contributions(sheet) == pytest.approx(expected)
    assert contributions(sf.explain(model, WEATHER.X[0], label="yes"))["humidity"] == pytest.approx(-2 / 5)


@pytest.mark.parametrize("data", [GAPS, MANY], ids=["gaps", "many classes"])
@pytest.mark.parametrize("recipe", RECIPES)
def test_contributions_are_of_the_users_columns_and_add_up(recipe, data):
    model = recipe(n_estimators=12, random_state=0).fit(data.X[:70], data.y[:70])
    rows = data.X.with_values(np.vstack([data.X.values[70:76], np.full(data.X.shape[1], np.nan)]))
    for row, score in enumerate(model.vote_shares(rows)[:, 1]):
        sheet = sf.explain(model, rows[row], tree=row, label=model.classes_[1])
        added = contributions(sheet)
        assert sorted(added) == sorted(data.X.names)
        assert list(np.abs(list(added.values()))) == sorted(np.abs(list(added.values())), reverse=True)
        assert sheet.values()["baseline"] + sum(added.values()) == pytest.approx(score, abs=1e-12)
        assert f"The prediction is class {model.predict(rows[row])[0]}" in str(sheet)
        assert_adds_up(sheet, at_least=3)
        assert sheet.check()


def test_a_telling_gap_is_credited_to_its_column():
    X = np.random.default_rng(0).normal(size=(200, 3))
    X[:50, 1] = np.nan
    model = sf.recommended(n_estimators=30, random_state=0).fit(X, np.isnan(X[:, 1]))
    assert next(iter(contributions(sf.explain(model, X[0])))) == "x1"


def test_the_bayes_risks_of_a_leaf():
    # One leaf with 6 and 2 rows. Saying 0 risks 1/4 * 5; saying 1 risks 3/4 * 1.
    model = sf.Forest(1, bagging=sf.NoBagging(), cost=sf.FixedCost([[0, 1], [5, 0]]))
    sheet = sf.explain(model.fit(np.zeros((8, 1)), [0] * 6 + [1] * 2), [0])
    assert (sheet.values()["risk of saying 0"], sheet.values()["risk of saying 1"]) == (1.25, 0.75)
    assert "The prediction is class 1" in str(sheet)


def test_a_row_in_any_form():
    model = sf.rf(5, random_state=0).fit(WEATHER.X, WEATHER.y)
    (cells,), expected = WEATHER.X[3].to_rows(), str(sf.explain(model, WEATHER.X[3]))
    by_name = dict(zip(["Outlook", *WEATHER.X.names[1:]], cells, strict=True))
    for row in [
        cells,
        [cells],
        tuple(cells),
        np.array(cells),
        WEATHER.X.values[3],
        dict(reversed(by_name.items())),
    ]:
        assert str(sf.explain(model, row)) == expected


def test_a_row_of_a_data_frame():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(GAPS.X.to_rows(), columns=GAPS.X.names)
    model = sf.rf(5, random_state=0).fit(frame, GAPS.y)
    for row in range(4):
        assert str(sf.explain(model, frame.iloc[row][::-1])) == str(sf.explain(model, frame.iloc[[row]]))


def test_a_pipeline_and_a_loaded_model(tmp_path):
    pipeline = sf.make_pipeline(sf.SMOTE(), sf.InformationGain(3), sf.weighted_cost_rf(6), random_state=0)
    sheet = sf.explain(pipeline.fit(GAPS.X, GAPS.y), GAPS.X[2])
    assert len(contributions(sheet)) == 3
    sf.save(pipeline, tmp_path / "model.npz")
    assert str(sf.explain(sf.load(tmp_path / "model.npz"), GAPS.X[2])) == str(sheet)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (WEATHER.X, "one row, but was given 14"),
        (7, "the row itself"),
        (["sunny"], "expecting 4"),
        ({"outlook": "sunny"}, "lacks the column"),
    ],
)
def test_a_bad_row_is_named(row, message):
    with pytest.raises(sf.InputError, match=message):
        sf.explain(sf.C45Tree().fit(WEATHER.X, WEATHER.y), row)


def test_a_bad_model_is_named():
    with pytest.raises(sf.NotFittedError):
        sf.explain(sf.rf(), [1])
    with pytest.raises(sf.InputError, match="not a SMOTE"):
        sf.explain(sf.SMOTE(), [1])
