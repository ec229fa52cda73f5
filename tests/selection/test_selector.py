import numpy as np
import pytest

from scratchforest import InputError, NotFittedError, ReliefF, ScratchforestWarning
from scratchforest.core.inputs import as_table
from scratchforest.selection.selector import Selector, best_first, holding_share, weight_held

W = np.array([30, -2, 12, 0, 45, 12, 5, 20, 1]) / 100


class FirstRow(Selector):
    """Each column weighs what its first row says."""

    def __init__(self, n_features_to_select=None, threshold=None, share=0.95, recursive=False):
        self.n_features_to_select, self.threshold = n_features_to_select, threshold
        self.share, self.recursive = share, recursive

    def _weigh(self, table, labels):
        return table.values[0]


def fitted(weights=W, **settings):
    return FirstRow(**settings).fit([list(weights), list(weights)], [0, 1])


def test_weight_held_by_hand():
    # 45 + 30 + 20 + 12 + 12 = 119 of 125 hundredths.
    assert weight_held(np.array(1.19), np.array(1.25)) == pytest.approx(0.952)


def test_the_95_percent_rule():
    # Running totals 45, 75, 95, 107, 119, and 95% of 125 is 118.75. Columns 2 and 5 tie, so 2 comes first.
    assert fitted().kept_.tolist() == [4, 0, 7, 2, 5]
    assert fitted(share=1).kept_.tolist() == [4, 0, 7, 2, 5, 6, 8]


def test_rounding_neither_adds_a_column_nor_loses_one():
    assert len(holding_share(np.full(20, 0.1), 0.95)) == 19
    assert len(holding_share(np.full(20, 0.7), 0.95)) == 19
    assert len(holding_share(np.array([1, 1e-20]), 1)) == 2


def test_weights_that_only_rounding_parts_keep_their_order():
    for weight in np.random.default_rng(0).uniform(0, 0.1, 5000):
        assert best_first(np.array([weight, weight + 2e-16, 0.1])).tolist() == [2, 0, 1]


def test_a_count_and_a_threshold():
    assert fitted(n_features_to_select=8).kept_.tolist() == [4, 0, 7, 2, 5, 6, 8, 3]
    assert fitted(threshold=0.12).kept_.tolist() == [4, 0, 7]
    assert fitted(threshold=0.12, n_features_to_select=2).kept_.tolist() == [4, 0]
    assert fitted(threshold=0.25, n_features_to_select=5).kept_.tolist() == [4, 0]


def test_something_is_always_kept_and_the_user_is_told():
    with pytest.warns(ScratchforestWarning, match="No column has a positive weight"):
        assert fitted([-1, 0, -3]).kept_.tolist() == [1, 0, 2]
    with pytest.warns(ScratchforestWarning, match="greatest is 0.45"):
        assert fitted(threshold=0.5).kept_.tolist() == [4]
    with pytest.warns(ScratchforestWarning, match="only 9 columns"):
        assert fitted(n_features_to_select=10).get_support().all()


def test_recursion_ends_when_nothing_more_is_dropped():
    # 80% of 125 takes 45 + 30 + 20 + 12 = 107; 80% of 107 takes 95; 80% of 95 is 76, and needs all three.
    selector = fitted(share=0.8, recursive=True)
    assert (~np.isnan(selector.pass_weights_)).sum(axis=1).tolist() == [9, 4, 3]
    assert selector.kept_.tolist() == [4, 0, 7]
    assert selector.feature_importances_.tolist() == W.tolist()


def test_recursion_to_a_count_halves_the_surplus():
    selector = fitted(n_features_to_select=2, recursive=True)
    assert (~np.isnan(selector.pass_weights_)).sum(axis=1).tolist() == [9, 5, 3, 2]


def test_the_last_pass_weighs_the_survivors_alone():
    X = np.random.default_rng(0).normal(size=(200, 12))
    y = X[:, 3] * X[:, 8] > 0
    selector = ReliefF(n_features_to_select=2, recursive=True).fit(X, y)
    assert selector.get_support(indices=True).tolist() == [3, 8]
    alone = ReliefF().fit(X[:, [3, 8]], y).feature_importances_
    assert selector.feature_importances_[[3, 8]].tolist() == alone.tolist()


def test_transform_keeps_the_column_order_and_the_container():
    selector, row = fitted(n_features_to_select=3), list(range(10, 19))
    assert selector.transform([row]) == [[10, 14, 17]]
    assert selector.transform(np.array([row])).tolist() == [[10, 14, 17]]
    assert selector.transform(as_table([row])).names == ["x0", "x4", "x7"]
    assert selector.get_feature_names_out().tolist() == ["x0", "x4", "x7"]
    assert selector.get_feature_names_out(list("abcdefghi")).tolist() == ["a", "e", "h"]
    with pytest.raises(InputError, match="expecting 9"):
        selector.transform([row[1:]])
    with pytest.raises(InputError, match="input_features"):
        selector.get_feature_names_out(["a"])
    with pytest.raises(NotFittedError):
        FirstRow().transform([row])


def test_a_frame_is_matched_by_name_and_keeps_its_index():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {"noise": [1, 2, 1, 2], "kind": list("aabb"), "size": [0, 1, 8, 9]}, index=[7, 5, 3, 1]
    )
    selector = ReliefF(n_neighbors=1, n_features_to_select=2)
    assert selector.fit_transform(frame, [0, 0, 1, 1]).to_dict() == frame[["kind", "size"]].to_dict()
    assert list(selector.transform(frame[["size", "noise", "kind"]])) == ["kind", "size"]
