import numpy as np
import pytest
from pytest import approx

from scratchforest import audit, metrics
from scratchforest.metrics import of_labels, ranking
from scratchforest.worksheets import AuditError
from tests.worksheets.as_printed import assert_sound

OF_LABELS = ["accuracy", "recall", "specificity", "precision", "f1", "gmean", "mcc"]
OF_SCORES = ["auc", "average_precision", "brier"]
Y, SCORES = [1, 1, 1, 0, 0, 0, 0, 0], np.array([0.9, 0.6, 0.4, 0.6, 0.4, 0.4, 0.2, 0.1])


def sample(n_classes):
    rng = np.random.default_rng(n_classes)
    truth = np.minimum(*rng.integers(n_classes, size=(2, 900)))
    votes = rng.integers(1, 9, (900, n_classes)) + 4 * np.eye(n_classes)[truth]
    names = np.array([f"<b>{k:02} & $c$" for k in range(n_classes)])
    return names[truth], names[votes.argmax(axis=1)], np.round(votes / votes.sum(axis=1, keepdims=True), 2)


@pytest.mark.parametrize("n_classes", [2, 3, 12])
@pytest.mark.parametrize("name", OF_LABELS + OF_SCORES)
def test_every_measure_can_be_redone_as_printed(name, n_classes):
    truth, called, shares = sample(n_classes)
    metric, output = getattr(metrics, name), called if name in OF_LABELS else shares
    sheet = audit(metric, truth, output)
    assert_sound(sheet)
    assert list(sheet.values().values())[-1] == approx(metric(truth, output))


@pytest.mark.parametrize("metric", [metrics.roc_curve, metrics.precision_recall_curve])
def test_curves(metric):
    truth, _, shares = sample(3)
    assert_sound(audit(metric, truth, shares, positive=truth[0]), at_least=9)


def test_worked_example():
    assert "(5 + 4 + 2 + 0 + 0 + (0 + 1 + 2 + 0 + 0) / 2) / (3 * 5)" in str(audit(metrics.auc, Y, SCORES))
    for positive in (None, 1):
        sheet = audit(metrics.confusion_matrix, Y, SCORES >= 0.4, positive=positive)
        assert [sheet.values()[f"{count} of 1"] for count in ("TP", "FP", "FN", "TN")] == [3, 3, 0, 2]
        assert sheet.check()


def test_a_fault_in_the_fast_path_is_caught(monkeypatch):
    monkeypatch.setattr(ranking, "binary_auc", lambda *_: 0.8)
    monkeypatch.setattr(of_labels, "_judged_counts", lambda _: np.ones((4, 1)))
    for sheet in (audit(metrics.auc, Y, SCORES), audit(metrics.f1, Y, SCORES >= 0.4)):
        with pytest.raises(AuditError):
            sheet.check()
