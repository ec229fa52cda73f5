import tracemalloc

import numpy as np
import pytest

from scratchforest.core.distance import manhattan, squared_euclidean
from scratchforest.core.inputs import as_table
from scratchforest.core.neighbours import Space, duplicates, search, shortlist
from scratchforest.core.neighbours.estimates import Estimate
from scratchforest.core.neighbours.euclidean import Euclidean
from scratchforest.core.neighbours.manhattan import Manhattan
from scratchforest.core.neighbours.ties import Rounding
from scratchforest.core.scaling import scale_table
from tests import exact_distances

DISTANCES = {"euclidean": squared_euclidean, "manhattan": manhattan}
KINDS = {
    "normal": lambda rng, n, d: rng.normal(size=(n, d)),
    "few values": lambda rng, n, d: rng.integers(4, size=(n, d)),
    "one-hot": lambda rng, n, d: np.eye(d)[rng.integers(d, size=(2, n))].max(axis=0),
    "copies": lambda rng, n, d: rng.normal(size=(7, d))[rng.integers(7, size=n)],
    "near copies": lambda rng, n, d: rng.integers(2, size=(n, d)) + rng.normal(size=(n, d)) * 1e-14,
    "outlier": lambda rng, n, d: np.vstack([rng.normal(size=(n - 1, d)), np.full(d, 1e11)]),
    "far clusters": lambda rng, n, d: rng.normal(size=(n, d)) + 1e6 * rng.integers(3, size=(n, 1)),
    "skewed": lambda rng, n, d: np.exp(3 * rng.normal(size=(n, d))),
}


def nearest_neighbours(table, *arguments, **named):
    return search.nearest_neighbours(Space(table), *arguments, **named)


def make_table(kind, rng, n, d, n_nominal=0, gaps=0.0):
    values = KINDS[kind](rng, n, d).astype(float)
    values[:, :n_nominal] = rng.integers(3, size=values[:, :n_nominal].shape)
    values[rng.random(values.shape) < gaps] = np.nan
    return as_table(values, slice(n_nominal))


def all_distances(table, metric):
    columns = table.values.T
    return DISTANCES[metric](columns[:, :, None], columns[:, None, :], table.n_categories)


def by_sorting(table, k, queries, among, metric):
    distances, answers = all_distances(table, metric), []
    distances = np.sqrt(distances) if metric == "euclidean" else distances
    for query in queries:
        rounding = Rounding.around(table.values[[query]], table.n_categories, offset=0)
        order = among[rounding.nearest_first(distances[query, among], among, np.zeros_like(among))]
        nearest = order[order != query][:k].tolist()
        answers.append(nearest + [-1] * (k - len(nearest)))
    return answers


@pytest.fixture
def tiny_blocks(monkeypatch):
    """So that a few hundred rows need a deep tree, many tiles, many blocks and many cuts of the shortlist."""
    monkeypatch.setattr(search, "LEAF", 16)
    monkeypatch.setattr(search, "MOST_QUERIES", 50)
    monkeypatch.setattr(Euclidean, "tile_size", 600)
    monkeypatch.setattr(Manhattan, "tile_size", 600)
    monkeypatch.setattr(shortlist, "MOST_PAIRS", 200)


def test_ties_go_to_the_lower_row_and_only_a_row_itself_is_left_out():
    table = as_table([[5], [3], [5], [7], [5]])
    assert nearest_neighbours(table, 3).tolist() == [[2, 4, 1], [0, 2, 4], [0, 4, 1], [0, 2, 4], [0, 2, 1]]


def test_rounding_does_not_break_a_tie():
    assert 0.3 - 0.2 < 0.2 - 0.1
    assert nearest_neighbours(as_table([[0.2], [0.1], [0.3]]), 2, [0]).tolist() == [[1, 2]]


def test_distances_that_agree_to_13_digits_are_no_tie():
    assert nearest_neighbours(as_table([[0], [1 + 1e-13], [-1]]), 2, [0]).tolist() == [[2, 1]]


def test_a_long_run_of_small_steps_is_no_tie():
    # Each is within rounding of the next, but the first is 2e-13 further than the last.
    table = as_table(np.append(0, 1 + 1e-15 * np.arange(200, 0, -1))[:, None])
    assert nearest_neighbours(table, 2, [0]).tolist() == [[200, 199]]


@pytest.mark.parametrize("scale", [False, True])
def test_equals_exact_arithmetic_on_tables_full_of_ties(scale, tiny_blocks, monkeypatch):
    monkeypatch.setattr(shortlist, "MOST_PAIRS", 20)
    for seed in [*range(40), 222, 254, 319, 540]:  # the last have a narrow range, or nearly equal distances
        rows, X, _ = exact_distances.tied_table(seed)
        space, k = Space.scaled(as_table(X)) if scale else Space(as_table(X)), 1 + seed % 5
        expected = exact_distances.neighbours(exact_distances.scaled(rows) if scale else rows)
        assert search.nearest_neighbours(space, k).tolist() == [near[:k] for near in expected], seed


def test_queries_and_candidates_are_rows_of_the_table_in_any_order():
    table = as_table([[0], [1], [4], [9]])
    assert nearest_neighbours(table, 3, [3, 0, 3], [2, 0]).tolist() == [[2, 0, -1], [2, -1, -1], [2, 0, -1]]
    assert nearest_neighbours(table, 1, [1], []).tolist() == [[-1]]
    assert nearest_neighbours(table, 2, []).shape == (0, 2)


def test_the_two_metrics_can_disagree():
    # From row 0, row 1 is 0.6 + 0.6 = 1.2 along the axes but 0.85 straight; row 2 is 1 either way.
    table = as_table([[0, 0], [0.6, 0.6], [1, 0]])
    assert nearest_neighbours(table, 1, [0], metric="euclidean").item() == 1
    assert nearest_neighbours(table, 1, [0], metric="manhattan").item() == 2


@pytest.mark.parametrize("metric", DISTANCES)
@pytest.mark.parametrize("kind", KINDS)
def test_equals_sorting_every_distance(kind, metric, tiny_blocks, monkeypatch):
    if kind == "near copies":  # a cut of the shortlist would hide how far a run of distances creeps on
        monkeypatch.setattr(shortlist, "MOST_PAIRS", 10**6)
    rng = np.random.default_rng(len(kind))
    for d, n_nominal, gaps in [
        (1, 0, 0),
        (3, 0, 0),
        (20, 0, 0),
        (4, 2, 0),
        (5, 0, 0.01),
        (5, 2, 0.4),
        (6, 6, 0.1),
    ]:
        table = make_table(kind, rng, 200, d, n_nominal, gaps)
        table = scale_table(table) if metric == "manhattan" or rng.random() < 0.5 else table
        k, queries, among = (
            rng.choice([1, 3, 10]),
            rng.integers(200, size=90),
            np.flatnonzero(rng.random(200) < 0.9),
        )
        found = nearest_neighbours(table, k, queries, among, metric)
        assert found.tolist() == by_sorting(table, k, queries, among, metric), (d, n_nominal, gaps)


@pytest.mark.parametrize("metric", DISTANCES)
def test_distances_that_crowd_within_rounding_give_rows_that_are_as_near(metric, tiny_blocks):
    table = scale_table(make_table("near copies", np.random.default_rng(0), 200, 7, n_nominal=2))
    distances = all_distances(table, metric) + np.diag(np.full(200, np.inf))
    found = np.take_along_axis(distances, nearest_neighbours(table, 10, metric=metric), axis=1)
    assert found == pytest.approx(np.sort(distances)[:, :10], rel=1e-12, abs=0)


@pytest.mark.parametrize("metric", DISTANCES)
@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 5), (40, 39), (1100, 5)])
def test_equals_sorting_with_the_real_block_sizes(n, k, metric):
    table, rows = scale_table(make_table("normal", np.random.default_rng(n), n, 2)), np.arange(n)
    assert nearest_neighbours(table, k, metric=metric).tolist() == by_sorting(table, k, rows, rows, metric)


@pytest.mark.parametrize("estimator", [Euclidean, Manhattan])
@pytest.mark.parametrize("kind", KINDS)
def test_every_estimate_is_within_its_bound(kind, estimator):
    rng, rows = np.random.default_rng(1), np.arange(80)
    for d, n_nominal, gaps in [(2, 0, 0), (70, 0, 0), (12, 5, 0.3)]:
        table = scale_table(make_table(kind, rng, 80, d, n_nominal, gaps))
        exact = all_distances(table, estimator.__name__.lower())
        for precision in estimator.precisions:
            estimate = estimator(table.values, table.n_categories, 1.0, precision)
            assert np.isclose(estimate.tile(rows, rows), exact, estimate.relative, estimate.error).all()


@pytest.mark.parametrize("power", [-1000, -200, -45, 45, 200, 1020])
def test_raw_units_of_any_size_give_the_same_rows(power, tiny_blocks):
    values = np.random.default_rng(2).uniform(-15, 15, size=(100, 3))
    assert (
        nearest_neighbours(as_table(values * 2.0**power), 4) == nearest_neighbours(as_table(values), 4)
    ).all()


def test_a_category_still_counts_as_1_beside_huge_numbers():
    table = as_table(
        [[1e308, 0, "a"], [1e308, 0, "b"], [1e308, 1.5, "a"], [1e308, 0.5, "a"], [-1e308, 0, "a"]]
    )
    assert nearest_neighbours(table, 4, [0]).tolist() == [[3, 1, 2, 4]]


def test_more_categories_than_a_byte_holds():
    codes = np.concatenate([np.arange(300), np.arange(300)])
    assert (nearest_neighbours(as_table(codes[:, None], [0]), 1)[:, 0] == np.roll(np.arange(600), 300)).all()


def test_equal_hashes_do_not_make_rows_copies(monkeypatch):
    monkeypatch.setattr(np, "einsum", lambda _, bits, __: np.zeros(len(bits)))
    assert duplicates.first_copies(np.array([[1.0], [2.0], [1.0], [3.0]])).tolist() == [0, 1, 0, 3]


@pytest.mark.parametrize("metric", DISTANCES)
@pytest.mark.parametrize("kind", ["copies", "one-hot", "outlier", "far clusters", "skewed"])
def test_awkward_rows_need_few_exact_distances(kind, metric, monkeypatch):
    counts, exact = [], Estimate.exact
    monkeypatch.setattr(Estimate, "exact", lambda self, a, b: counts.append(len(a)) or exact(self, a, b))
    nearest_neighbours(scale_table(make_table(kind, np.random.default_rng(3), 1000, 40)), 5, metric=metric)
    assert sum(counts) < 30 * 1000  # of a million pairs


def test_few_columns_leave_most_pairs_unseen(monkeypatch):
    sizes, tile = [], Euclidean.tile
    monkeypatch.setattr(
        Euclidean, "tile", lambda self, a, b: sizes.append(len(a) * len(b)) or tile(self, a, b)
    )
    nearest_neighbours(make_table("normal", np.random.default_rng(4), 20_000, 3), 5)
    assert sum(sizes) < 20_000**2 / 20


def test_memory_is_bounded_when_every_pair_ties(monkeypatch):
    monkeypatch.setattr(Euclidean, "tile_size", 2**12)
    monkeypatch.setattr(shortlist, "MOST_PAIRS", 2**12)
    table = as_table(np.column_stack([np.arange(800), np.full(800, 0.1)]), [0])
    tracemalloc.start()
    found = nearest_neighbours(table, 2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (found[2:] == [0, 1]).all()
    assert peak < 800**2 * 8
