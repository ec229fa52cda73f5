import numpy as np
import pytest

import scratchforest as sf
from scratchforest.core.information import entropy
from scratchforest.worksheets.dispatch import find_writer
from tests.worksheets.as_printed import assert_sound

DATA = sf.make_imbalanced(60, 4, decimals=2, random_state=0)
X, y = DATA.X.values, DATA.y


@sf.equation("c = sqrt(N / N_i)", source="My coursework", status="ours")
def root_cost(N, N_i):
    return np.sqrt(N / N_i)


class RootCost(sf.Estimator):
    def fit(self, X, y):
        sizes = np.unique(y, return_counts=True)[1]
        self.matrix_ = root_cost(len(y), sizes)[:, None] * (1 - np.eye(len(sizes)))
        return self

    def steps(self, X, y):
        classes, sizes = np.unique(y, return_counts=True)
        return [
            sf.Step("my cost", root_cost, {"N": len(y), "N_i": sizes}, self.matrix_.max(axis=1), each=classes)
        ]


class Doubler:
    def fit_resample(self, X, y):
        rows = np.append(np.arange(len(y)), np.flatnonzero(y == 1))
        return X[rows], y[rows]


class FirstTwo(sf.RandomFeatures):
    def draw(self, n_nodes, n_tried, rng):
        return np.tile([0, 1], (n_nodes, 1))


class RecallVote(sf.MajorityVote):
    def weigh(self, labels, predicted, proba):
        return 0.1 + np.sum((labels == 1) & (predicted == 1))


def errors(counts):
    return counts.sum(axis=0) - counts.max(axis=0)


def test_a_forest_of_a_students_own_parts():
    criterion = sf.Criterion(errors, merit=lambda splits: splits.gain**2)
    parts = {"sampler": Doubler(), "features": FirstTwo(), "cost": RootCost(), "voting": RecallVote()}
    model = sf.Forest(5, criterion=criterion, random_state=0, **parts).fit(X, y)
    sheet = sf.audit(model, X, y)
    assert_sound(sheet)
    assert sheet.values()["my cost: 1"] == pytest.approx(np.sqrt(75 / 30))
    assert "all equally likely" not in str(sheet)
    assert "RecallVote.weigh gives tree 0" in str(sheet)
    assert_sound(sf.audit(model, X, y, tree=2))
    assert sf.explain(model, X[0]).check()
    assert "mine" in str(sf.compare({"mine": model}, DATA, folds=2, random_state=0))

    model.cost_.matrix_[1, 0] *= 2
    with pytest.raises(sf.AuditError, match="my cost"):
        sf.audit(model, X, y).check()


def test_a_students_part_alone():
    assert_sound(sf.audit(RootCost().fit(X, y), X, y))


def test_any_equation_on_any_numbers():
    assert sf.audit(entropy, p=[0.25, 0.25, 0.5]).values() == {"entropy": 1.5}
    assert sf.audit(root_cost, 36, 4).values() == {"root cost": 3}
    with pytest.raises(sf.InputError, match=r"root_cost\(N, N_i\): missing"):
        sf.audit(root_cost, N=3)


def test_every_estimator_and_metric_has_a_worksheet():
    kinds = [one for one in (getattr(sf, name) for name in sf.__all__) if isinstance(one, type)]
    alone = [kind for kind in kinds if issubclass(kind, sf.Estimator) and hasattr(kind, "fit")]
    without = [kind.__name__ for kind in alone if not find_writer(kind.__new__(kind))]
    assert without == ["HighestScore", "TunedThreshold"]  # only a forest can fit these
    measures = (
        "accuracy recall specificity precision f1 gmean mcc auc average_precision brier confusion_matrix"
    )
    assert all(find_writer(getattr(sf.metrics, name)) for name in measures.split())


@pytest.mark.parametrize("model", [sf.C45Tree(), sf.rf(2), sf.SMOTE()], ids=repr)
def test_other_data_is_refused(model):
    model.fit(X, y)
    nudged = X.copy()
    nudged[7, 2] += 1e-9
    for other in [(nudged, y), (X[::-1], y[::-1]), (X[1:], y[1:]), (X, 1 - y), (X, y + 1)]:
        with pytest.raises(sf.InputError, match="fitted on other data"):
            sf.audit(model, *other)
    assert sf.audit(model, X.tolist(), y=y.tolist()).check()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((sf.rf(), X, y), "not fitted"),
        ((sf.SMOTE, X, y), "the class SMOTE"),
        ((sf.rf, X, y), "rf has no formula"),
        (("rf", X, y), "no worksheet for a str"),
        ((sf.C45Tree().fit(X, y),), "keeps no copy"),
        ((sf.C45Tree().fit(X, y), X), "y is None"),
        ((sf.metrics.auc, y), "Pass the true labels"),
    ],
)
def test_a_wrong_call_is_named(arguments, message):
    with pytest.raises(sf.InputError, match=message):
        sf.audit(*arguments)
