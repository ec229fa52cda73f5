import copy

import numpy as np
import pytest

import scratchforest as sf
from tests.worksheets.as_printed import assert_adds_up, assert_sound, printed_lines

DATA = {
    "numeric": sf.make_imbalanced(60, 4, decimals=3, random_state=0),
    "nominal": sf.load_dataset("weather"),
    "missing": sf.make_imbalanced(80, 5, n_nominal=2, missing=0.2, random_state=1),
    "many classes": sf.make_imbalanced(120, 12, n_classes=4, n_nominal=3, missing=0.05, random_state=2),
}


def audit(data, settings=(), **options):
    return sf.audit(sf.C45Tree(**dict(settings)).fit(data.X, data.y), data.X, data.y, **options)


def test_the_root_of_weather_can_be_redone_on_a_calculator():
    lines = {result: line.split("  #")[0] for line, result in printed_lines(str(audit(DATA["nominal"])))}
    assert lines["0.940"] == "-(5/14 * log2(5/14) + 9/14 * log2(9/14))"
    assert lines["0.247"] == "0.9403 - (5 * 0.971 + 4 * 0 + 5 * 0.971) / (5 + 4 + 5)"
    assert lines["1.577"] == "-(5/14 * log2(5/14) + 4/14 * log2(4/14) + 5/14 * log2(5/14))"
    assert lines["0.156"] == "0.2467 / 1.577"


def test_every_candidate_of_weather_has_quinlans_figures():
    sheet = audit(DATA["nominal"])
    gains = [sheet.values()[f"gain of {name}"] for name in ("outlook", "temperature", "humidity", "windy")]
    assert gains == pytest.approx([0.247, 0.029, 0.152, 0.048], abs=5e-4)
    assert "sunny: 3/2, overcast: 0/4, rainy: 2/3" in str(sheet)
    assert "The winner is outlook" in str(sheet)


def test_a_lab_does_not_tell_the_winner():
    questions = audit(DATA["nominal"]).to_text(answers=False)
    assert questions.count("outlook") == questions.count("windy") == 2  # in the data and among the candidates
    assert "ratio of windy" in audit(DATA["nominal"], column="windy").to_text(answers=False)


@pytest.mark.parametrize("criterion", ["gain_ratio", "entropy", "gini", "hellinger"])
@pytest.mark.parametrize("name", DATA)
def test_every_criterion_on_every_kind_of_data(name, criterion):
    assert_sound(audit(DATA[name], {"criterion": criterion}), at_least=3, most_lines=125)


def test_every_node_of_a_tree_with_a_raised_branch():
    data = sf.load_dataset("hepatitis")
    model, texts = sf.C45Tree().fit(data.X, data.y), []
    for node in range(model.n_nodes_):
        sheet = sf.audit(model, data.X, data.y, node=node)
        assert_adds_up(sheet, at_least=0)
        texts.append(" ".join(str(sheet).split()))
        if model.tree().nodes.feature[node] >= 0:
            assert f"The winner is {model.tree().asks(node)}" in texts[-1]
            assert "So the subtree stays" in texts[-1]
    for story in ["Pruning has raised this node", "So it is pruned to a leaf", "It is a leaf, because"]:
        assert any(story in text for text in texts)


def test_a_pruning_decision_by_hand():
    # Quinlan's example: leaves of 6, 9 and 1 pure rows against one leaf with 1 error in 16.
    # U = 6 * (1 - 0.25 ** (1/6)) + 9 * (1 - 0.25 ** (1/9)) + 1 * 0.75 = 1.238 + 1.285 + 0.75 = 3.273
    X, y = [["n"]] * 6 + [["y"]] * 9 + [["u"]], ["d"] * 15 + ["r"]
    sheet = sf.audit(sf.C45Tree().fit(X, y), X, y)
    assert sheet.values()["estimate of the subtree"] == pytest.approx(3.273, abs=1e-3)
    assert "So it is pruned to a leaf" in " ".join(str(sheet).split())


def test_the_average_gain_rule_is_named_when_it_decides():
    # x0 gains 0.189 with 1 bit of split information. x1 peels off three rows: 0.079 with 0.384 bits.
    # Its ratio, 0.207, is the higher, but its gain is under the average.
    X = [["a", "p"]] * 15 + [["b", "p"]] * 5 + [["a", "p"]] * 5 + [["b", "p"]] * 12 + [["b", "q"]] * 3
    y = [0] * 20 + [1] * 20
    text = " ".join(str(sf.audit(sf.C45Tree().fit(X, y), X, y)).split())
    assert "The winner is x0" in text
    assert "too little gain: x1" in text


@pytest.mark.parametrize(
    "settings",
    [
        {"prune": False},
        {"subtree_raising": False},
        {"confidence": 0.6},
        {"max_depth": 1},
        {"min_samples_leaf": 60},
        {"mdl": False, "min_gap": 1.5},
    ],
)
def test_every_setting_is_replayed(settings):
    assert_sound(audit(DATA["missing"], settings), at_least=0)


def test_sample_weight_must_be_given_again():
    data, weights = DATA["missing"], np.random.default_rng(0).integers(0, 4, 80) / 2
    model = sf.C45Tree().fit(data.X, data.y, weights)
    assert_sound(sf.audit(model, data.X, data.y, sample_weight=weights))
    with pytest.raises(sf.InputError, match="same sample_weight"):
        sf.audit(model, data.X, data.y)


@pytest.mark.parametrize("field", ["threshold", "counts", "feature"])
def test_a_corrupted_node_is_caught_wherever_it_is(field):
    data = sf.make_imbalanced(150, 3, decimals=2, random_state=0)
    fitted = sf.C45Tree(prune=False).fit(data.X, data.y)
    for node in np.flatnonzero(fitted.nodes_.feature >= 0):
        model = copy.deepcopy(fitted)
        values = getattr(model.nodes_, field)
        values[..., node] = (values[node] + 1) % 3 if field == "feature" else values[..., node] + 1e-4
        with pytest.raises(sf.AuditError, match=field):
            sf.audit(model, data.X, data.y).check()


def test_a_fault_in_the_fast_grower_is_caught_though_a_refit_repeats_it(monkeypatch):
    monkeypatch.setattr(
        "scratchforest.tree.ranks.Ranked.round_down", lambda self, features, thresholds: thresholds
    )
    with pytest.raises(sf.AuditError, match="threshold"):
        audit(DATA["numeric"]).check()


def test_a_very_deep_tree_needs_no_recursion():
    X, y = np.arange(1200.0)[:, None], np.arange(1200) % 2
    model = sf.C45Tree(min_samples_leaf=1, mdl=False, prune=False, criterion="gini").fit(X, y)
    assert_sound(sf.audit(model, X, y, node=model.n_nodes_ - 1), at_least=0)
    assert str(sf.explain(model, X[-1])).count("\n") < 40


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"node": 8}, "from 0 to 7"),
        ({"tree": 1}, "one tree"),
        ({"column": "outlok"}, "outlook"),
        ({"row": -1}, "from 0 to 13"),
        ({"nod": 1}, '"node"'),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(sf.InputError, match=message):
        audit(DATA["nominal"], **options)
