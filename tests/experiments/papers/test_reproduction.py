import json

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.experiments import LabelNoise
from scratchforest.experiments.papers import imbalance, redundancy
from scratchforest.report import plot_leak, style
from tests.experiments.helpers import Broken, G

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")

QUICK = {"settings": {"n_estimators": 4}, "folds": 2, "repeats": 1}


@pytest.fixture(scope="module")
def found():
    noise = sf.Dataset(*G(475, 25, d=5), name="noise", groups=np.arange(500) // 2)
    extras = {"mine": sf.balanced_rf(4), "rf": sf.rf(2)}
    return sf.reproduce(data=["page_blocks", noise], extra_models=extras, **QUICK)


def test_both_papers_run_with_the_users_models_beside_theirs(found):
    ren, wang_liu = found.experiments["ren", "main"], found.experiments["wang-liu", "main"]
    assert ren.models == ["c45", "rf", "cost_rf", "weighted_cost_rf", "mine", "rf (2)"]
    assert wang_liu.models == ["hsrf", "r_rf", "hf_rf", "mine", "rf (2)"]
    assert ren.datasets == wang_liu.datasets == ["page_blocks", "noise", "noise by group"]
    assert ren.on("noise")[0].problem.data.groups is None
    assert not found.failures and "mine" in str(found)
    assert found.settings["experiments"]["ren: main"]["models"]["rf"] == "Forest(n_estimators=4)"


def test_the_leak_is_marked_wherever_it_stands_and_finds_signal_in_noise(found):
    assert found.experiments["wang-liu", "main"].mean("auc", "hf_rf", "noise") < 0.65
    assert found.experiments["wang-liu", "leak"].mean("auc", "hf_rf (LEAK)", "noise") > 0.8
    for record in found.records() + found.fold_records():
        assert ("LEAK" in record["model"]) == (record["experiment"] == "leak")
    honest, leaked = plot_leak(found, "auc", style.offscreen_axes()).lines
    assert honest.get_xdata()[1] < 65 < 80 < leaked.get_xdata()[1]


def test_claims_are_computed_from_the_results(found):
    ren = found.experiments["ren", "main"]
    gain = ren.mean("recall", "weighted_cost_rf", "page_blocks") - ren.mean("recall", "rf", "page_blocks")
    assert gain > 0 and found.claims[0].gains["page_blocks"].mean == pytest.approx(gain)
    claims = json.loads(found.render("json"))["claims"]
    assert [claim["verdict"] for claim in claims] == [claim.verdict for claim in found.claims]
    assert found.experiments["wang-liu", "imbalance"].datasets == [
        f"page_blocks {r}:1" for r in imbalance.RATIOS
    ]


def test_a_failing_extra_model_loses_nothing_and_reaches_the_report(tmp_path):
    result = sf.reproduce("wang-liu", data=G(40, 20, shift=2), extra_models=[Broken()], **QUICK)
    assert result.claims[0].gains and result.claims[-1].verdict == "not tested"
    page = sf.report.write_report(result, tmp_path).read_text(encoding="utf-8")
    assert "Broken failed" in page and "LEAK" in page
    assert {"wang-liu-recall.png", "wang-liu-leak.pdf"} <= {
        path.name for path in (tmp_path / "figures").iterdir()
    }


def test_planted_columns_are_shuffled_or_exact():
    X = sf.load_dataset("new_thyroid").X
    planted = redundancy._planted(X, np.random.default_rng(0))
    for name in X.names:
        real, shuffled, copy = (
            planted[name + kind].values.ravel() for kind in ("", " (shuffled)", " (copy)")
        )
        assert np.array_equal(real, copy) and not np.array_equal(real, shuffled)
        assert sorted(real) == sorted(shuffled)


def test_label_noise_changes_its_share_of_a_copy():
    X, y = np.zeros((90, 1)), np.arange(90) % 3
    _, noisy = LabelNoise(0.2, random_state=0).fit_resample(X, y)
    assert np.sum(noisy != y) == 18 and np.array_equal(y, np.arange(90) % 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"paper": "wang"}, 'Did you mean "wang-liu"'),
        ({"settings": {"n_estimator": 3}}, 'Did you mean "n_estimators"'),
        ({"settings": {"sampler__alpha": 1}}, "what the papers test"),
        ({"data": (np.zeros((9, 1)), [0, 1, 2] * 3)}, "two classes"),
    ],
)
def test_mistakes_are_named(arguments, cause):
    with pytest.raises(sf.InputError, match=cause):
        sf.reproduce(**arguments)
