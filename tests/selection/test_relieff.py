import tracemalloc

import numpy as np
import pytest

from scratchforest import InputError, NotFittedError, ReliefF
from scratchforest.selection.relieff import mean_difference, miss_factor, relieff_weight, weighted_misses
from tests.exact_distances import relieff_weights, tied_table

ROWS = [[0, 0, "u"], [1, 4, "u"], [3, 1, "v"], [6, 3, "v"], [7, 0, "u"], [9, 2, "v"], [10, 4, "v"]]
LABELS = list("AAABBCC")
pytestmark = pytest.mark.filterwarnings("ignore:No column has a positive weight")


def weights(X, y, **settings):
    return ReliefF(**settings).fit(X, y).feature_importances_


def blobs(n_majority=30, n_minority=10, d=3):
    y = np.repeat([0, 1], [n_majority, n_minority])
    return np.random.default_rng(0).normal(size=(len(y), d)) + y[:, None], y


def test_mean_difference_by_hand():
    # (0.1 + 0.4 + 1) / 3 = 0.5
    assert mean_difference(np.array([0.1, 0.4, 1]), 3) == pytest.approx(0.5)


def test_miss_factor_by_hand():
    # Of 20 rows, 5 share the probe's class. A class of 3 has 3 of the other 15.
    assert miss_factor(np.array(3), np.array(5), 20) == pytest.approx(0.2)


def test_weighted_misses_by_hand():
    # 0.2 * 0.5 + 0.8 * 0.25 = 0.3
    assert weighted_misses(np.array([0.2, 0.8]), np.array([0.5, 0.25])) == pytest.approx(0.3)


def test_relieff_weight_by_hand():
    # (4.5 - 1.7) / 7 = 0.4
    assert relieff_weight(np.array(4.5), np.array(1.7), 7) == pytest.approx(0.4)


def test_the_worked_example_by_hand():
    # x0 is divided by 10 and x1 by 4. With k = 1, each probe has one hit and a miss in each other class.
    # An A weighs the classes B and C by 2/4 each; a B or a C weighs A by 3/5 and the third class by 2/5.
    def adds(hit, miss, other_miss, factor):
        return factor * np.array(miss) + (1 - factor) * np.array(other_miss) - np.array(hit)

    probes = [
        adds([0.1, 1, 0], [0.7, 0, 0], [0.9, 0.5, 1], 1 / 2),  # row 0: hit 1; misses 4 and 5
        adds([0.1, 1, 0], [0.6, 1, 0], [0.9, 0, 1], 1 / 2),  # row 1: hit 0; misses 4 and 6
        adds([0.3, 0.25, 1], [0.3, 0.5, 0], [0.6, 0.25, 0], 1 / 2),  # row 2: hit 0; misses 3 and 5
        adds([0.1, 0.75, 1], [0.3, 0.5, 0], [0.3, 0.25, 0], 3 / 5),  # row 3: hit 4; misses 2 and 5
        adds([0.1, 0.75, 1], [0.7, 0, 0], [0.2, 0.5, 1], 3 / 5),  # row 4: hit 3; misses 0 and 5
        adds([0.1, 0.5, 0], [0.6, 0.25, 0], [0.3, 0.25, 0], 3 / 5),  # row 5: hit 6; misses 2 and 3
        adds([0.1, 0.5, 0], [0.7, 0.75, 0], [0.4, 0.25, 0], 3 / 5),  # row 6: hit 5; misses 2 and 3
    ]
    assert probes[0] == pytest.approx([7 / 10, -3 / 4, 1 / 2])
    assert sum(probes) / 7 == pytest.approx([74 / 175, -89 / 280, -8 / 35])
    assert weights(ROWS, LABELS, n_neighbors=1) == pytest.approx(sum(probes) / 7)


def test_the_worked_example_with_more_neighbours_than_a_class_has():
    assert weights(ROWS, LABELS, n_neighbors=2) == pytest.approx([43 / 100, -103 / 560, -11 / 140])
    assert weights(ROWS, LABELS, n_neighbors=10) == pytest.approx([11 / 25, -89 / 560, -1 / 140])
    assert weights(ROWS, LABELS, n_neighbors=10**12) == pytest.approx([11 / 25, -89 / 560, -1 / 140])


@pytest.mark.parametrize("seed", range(6))
def test_equals_exact_arithmetic_with_ties_gaps_and_a_class_of_one(seed):
    # Ranges of 8 and 4, and 4 categories, make every distance exact in floats, so that ties stay ties.
    rng = np.random.default_rng(seed)
    rows = [[int(rng.integers(9)), int(rng.integers(5)), "abcd"[rng.integers(4)]] for _ in range(26)]
    rows = [[None if rng.random() < 0.15 * (seed % 3) else value for value in row] for row in rows]
    rows += [[0, 0, "a"], [8, 4, "b"], [3, 1, "c"], [3, 1, "d"]]
    labels = [*rng.choice(3, size=29, p=[0.6, 0.3, 0.1]).tolist(), 3]
    model = ReliefF(seed + 1, n_probes=12 if seed % 2 else None, random_state=seed).fit(rows, labels)
    expected = relieff_weights(rows, labels, seed + 1, model.probes(30))
    assert model.feature_importances_ == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(40))
def test_equals_exact_arithmetic_where_equal_distances_round_differently(seed):
    (rows, X, y), k = tied_table(seed), 1 + seed % 5
    assert weights(X, y, n_neighbors=k) == pytest.approx(relieff_weights(rows, y, k, range(len(y))), abs=1e-9)


def test_finds_columns_that_matter_only_together():
    X = np.random.default_rng(0).normal(size=(300, 6))
    assert ReliefF(threshold=0.02).fit(X, X[:, 1] * X[:, 4] > 0).get_support(True).tolist() == [1, 4]


@pytest.mark.parametrize("n_classes", [2, 12])
def test_a_constant_column_weighs_exactly_0(n_classes):
    X, y = blobs()
    X[:, 1] = 7
    model = ReliefF().fit(X, y if n_classes == 2 else np.arange(40) % 12)
    assert model.feature_importances_[1] == 0
    assert len(model.classes_) == n_classes


def test_a_column_that_is_all_gaps_changes_nothing():
    X, y = blobs()
    assert weights(np.column_stack([X, np.full(40, np.nan)]), y) == pytest.approx([*weights(X, y), 0])


def test_identical_rows_weigh_nothing():
    assert weights(np.ones((4, 2)), [0, 1, 0, 1]).tolist() == [0, 0]


@pytest.mark.parametrize("power", [-900, -30, 3, 1022])
def test_no_weight_depends_on_a_unit(power):
    X, y = blobs()
    X[3, 1] = np.nan
    assert weights(X * [1, 2.0**power, 1], y).tolist() == weights(X, y).tolist()


def test_close_values_and_small_integer_types():
    y = np.repeat([0, 1], 10)
    expected = weights(np.arange(20.0)[:, None], y)
    for column in (1.7e9 + np.arange(20), np.arange(20) * 1e-9, np.arange(-100, 100, 10, dtype=np.int8)):
        assert weights(column[:, None], y) == pytest.approx(expected)


def test_label_names_and_the_order_of_rows_and_columns_do_not_matter():
    X, y = blobs()
    expected, order = weights(X, y), np.random.default_rng(1).permutation(40)
    for names in (["no", "yes"], [b"a", b"b"], [False, True]):
        assert weights(X, np.array(names)[y][:, None]).tolist() == expected.tolist()
    assert weights(X[order, ::-1], y[order]) == pytest.approx(expected[::-1])


def test_the_seed_fixes_the_probes_and_enough_probes_need_no_seed():
    X, y = blobs()
    first = ReliefF(n_probes=10).fit(X, y)
    assert (
        weights(X, y, n_probes=10, random_state=first.seed_).tolist() == first.feature_importances_.tolist()
    )
    assert weights(X, y, n_probes=10, random_state=1)[0] != weights(X, y, n_probes=10, random_state=2)[0]
    assert weights(X, y, n_probes=40).tolist() == weights(X, y).tolist()


def test_50000_rows_need_no_square_array():
    X, y = blobs(45_000, 5_000, d=2)
    tracemalloc.start()
    found = weights(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 150 * 2**20
    assert np.abs(found).max() <= 1


@pytest.mark.parametrize(
    "setting",
    [
        {"n_neighbors": 0},
        {"n_probes": 2.5},
        {"share": 95},
        {"share": 0},
        {"threshold": "high"},
        {"recursive": "no"},
    ],
)
def test_a_bad_setting_is_named_and_leaves_the_selector_unfitted(setting):
    model = ReliefF(**setting)
    with pytest.raises(InputError, match=next(iter(setting))):
        model.fit(*blobs())
    with pytest.raises(NotFittedError):
        model.get_support()


def test_bad_data_is_refused_by_its_cause():
    X, y = blobs()
    with pytest.raises(InputError, match="one class"):
        weights(X, y * 0)
    X[5, 2] = np.inf
    with pytest.raises(InputError, match='Row 5, column "x2"'):
        weights(X, y)
