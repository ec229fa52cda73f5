import re

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.selection import relieff
from scratchforest.worksheets import AuditError
from tests.worksheets.as_printed import assert_adds_up, assert_sound

ROWS = [[0, 0, "u"], [1, 4, "u"], [3, 1, "v"], [6, 3, "v"], [7, 0, "u"], [9, 2, "v"], [10, 4, "v"]]
LABELS = list("AAABBCC")
SHAPES = [{}, {"n_nominal": 3}, {"n_nominal": 2, "missing": 0.3}, {"n_classes": 5}, {"n_features": 60}]
pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")


def generated(**shape):
    data = sf.make_imbalanced(90, **{"n_features": 6, "ratio": 2, "decimals": 2, "random_state": 1} | shape)
    return data.X, data.y


def audited(thing, X, y, **options):
    return sf.audit(thing.fit(X, y), X, y, **options)


class Spread:
    def fit(self, X, y):
        self.feature_importances_ = np.nanstd(X.values, axis=0)


def test_the_first_probe_of_the_worked_example():
    # Row 0 has the hit 1 and the misses 4 and 5. In x0: 1/2 * 7/10 + 1/2 * 9/10 - 1/10 = 7/10.
    values = audited(sf.ReliefF(n_neighbors=1), ROWS, LABELS).values()
    assert [values[f"distance of row {row}"] for row in (1, 4, 5)] == pytest.approx([1.1, 0.7, 2.4])
    assert values["miss factor: class B"] == 0.5
    assert values["weight from this probe alone"] == pytest.approx(0.7)
    assert values["weight of x0"] == pytest.approx(74 / 175)


def test_the_probes_average_to_the_weight():
    model = sf.ReliefF(n_neighbors=1).fit(ROWS, LABELS)
    sheets = [sf.audit(model, ROWS, LABELS, row=row, column="x2") for row in range(7)]
    assert np.mean([one.values()["weight from this probe alone"] for one in sheets]) == pytest.approx(-8 / 35)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", [sf.ReliefF, sf.TieredFeatures])
def test_every_kind_of_data_is_sound(kind, shape):
    assert_sound(audited(kind(), *generated(**shape)), at_least=6)


@pytest.mark.parametrize(
    "thing",
    [
        sf.ReliefF(n_probes=20),
        sf.ReliefF(threshold=0.01),
        sf.ReliefF(threshold=5),
        sf.ReliefF(share=1),
        sf.ReliefF(share=0.8, recursive=True),
        sf.ReliefF(n_features_to_select=1, recursive=True),
        sf.TieredFeatures(drop=False),
        sf.TieredFeatures(n_tiers=1),
        sf.TieredFeatures(n_tiers=50),
        sf.TieredFeatures(sf.InformationGain()),
        sf.TieredFeatures(Spread()),
    ],
    ids=repr,
)
def test_every_setting_is_sound(thing):
    assert_sound(audited(sf.clone(thing), *generated()), at_least=3)


def test_every_kind_of_gap_and_a_class_of_one_add_up():
    rows = [[None, None, None], [None, "a", None], [2, "b", None], [7, None, None], [3, "b", None]]
    labels = [0, 1, 1, 1, 2]
    model = sf.ReliefF().fit(rows, labels)
    for row in range(5):
        for column in range(3):
            sheet = sf.audit(model, rows, labels, row=row, column=column)
            assert_adds_up(sheet, at_least=4)
            assert sheet.check()


def test_row_lists_every_neighbour_through_the_tiers_too():
    X, y = generated()
    text = str(audited(sf.TieredFeatures(), X, y, row=4))
    assert re.findall(r"row \d+ +\d +(hit|miss)", text) == ["hit"] * 10 + ["miss"] * 10
    with pytest.raises(sf.InputError, match="row must be"):
        audited(sf.ReliefF(), X, y, row=90)


@pytest.mark.parametrize(
    "path",
    ["feature_importances_", "kept_", "tier_", "ranker_.feature_importances_", "ranker_.pass_weights_"],
)
def test_check_catches_a_corrupted_attribute(path):
    X, y = generated()
    part = sf.TieredFeatures(recursive=True, share=0.8).fit(X, y)
    stored = getattr(part.ranker_ if "." in path else part, path.split(".")[-1]).reshape(-1)
    stored[np.flatnonzero(stored == stored)[-1]] += 1 if stored.dtype.kind == "i" else 1e-6
    with pytest.raises(AuditError):
        sf.audit(part, X, y).check()


def test_check_does_not_trust_the_fast_search(monkeypatch):
    search = relieff.nearest_neighbours
    monkeypatch.setattr(
        relieff, "nearest_neighbours", lambda table, k, *rows, metric: search(table, k, *rows, "euclidean")
    )
    with pytest.raises(AuditError, match="probe by probe"):
        audited(sf.ReliefF(), *generated()).check()
