import warnings

import numpy as np
import pytest

from scratchforest import Estimator, InputError, NotFittedError, clone
from scratchforest.core.classifier import Classifier
from scratchforest.core.errors import warn
from scratchforest.core.estimator import all_or_nothing, data_hash, seeded_clone

X, Y = [[0], [1], [2]], ["a", "b", "b"]


class Part(Estimator):
    def __init__(self, alpha=0.5, random_state=None):
        self.alpha = alpha
        self.random_state = random_state


class Commonest(Classifier):
    def __init__(self, part=None):
        self.part = part

    @all_or_nothing
    def fit(self, X, y):
        _, labels = self._learn_data(X, y)
        self.best_ = np.bincount(labels).argmax()
        return self

    def predict(self, X):
        n_rows = len(self._match_columns(X))
        return self.classes_[np.full(n_rows, self.best_)]


def test_settings_reach_into_parts():
    model = Commonest().set_params(part__alpha=0.2, part=Part())
    assert model.get_params() == {"part": model.part, "part__alpha": 0.2, "part__random_state": None}
    assert repr(model) == "Commonest(part=Part(alpha=0.2))"
    with pytest.raises(InputError, match='Did you mean "alpha"'):
        model.set_params(part__alfa=1)
    with pytest.raises(InputError, match='no Commonest setting "part__alpha"'):
        Commonest().set_params(part__alpha=1)


def test_a_clone_is_unfitted_and_shares_nothing():
    model = Commonest(Part([1])).fit(X, Y)
    copy = clone(model)
    copy.part.alpha.append(2)
    assert (model.part.alpha, hasattr(copy, "classes_")) == ([1], False)


def test_a_seed_goes_only_where_there_is_none():
    assert [seeded_clone(Part(random_state=own), 7).random_state for own in (None, 0)] == [7, 0]
    with pytest.raises(InputError, match=r"Part\(\), not the class"):
        seeded_clone(Part, 7)


def test_an_unfitted_model_says_so():
    with pytest.raises(NotFittedError, match="Commonest is not fitted"):
        Commonest().predict(X)


def test_a_failed_fit_leaves_the_model_as_it_was():
    model = Commonest().fit(X, Y)
    with pytest.raises(InputError, match="one class"):
        model.fit([[0, 0]], ["c"])
    assert model.predict(X).tolist() == ["b", "b", "b"]


def test_a_new_fit_forgets_the_old_names():
    model = Commonest().fit(pytest.importorskip("pandas").DataFrame(X, columns=["age"]), Y)
    assert model.feature_names_in_.tolist() == ["age"]
    assert not hasattr(model.fit(X, Y), "feature_names_in_")


def test_score_is_weighted_accuracy():
    assert Commonest().fit(X, Y).score(X, Y, sample_weight=[5, 2, 1]) == 3 / 8


def test_the_hash_sees_values_and_shape_but_not_storage():
    values = np.arange(6.0).reshape(2, 3)
    assert data_hash(values) == data_hash(np.asfortranarray(values)) == data_hash(values.astype(int))
    assert len({data_hash(values), data_hash(values.reshape(3, 2)), data_hash(values + 1e-15)}) == 3


def test_a_warning_points_at_the_users_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warn("Mind the gap.")
    assert caught[0].filename == __file__
