import numpy as np
import pytest

import scratchforest as sf
from tests.exact_distances import scaled, squared_distance, tied_table
from tests.sampling.tables import KINDS, gaussians, plain_distances, table_of

SIX = np.array([[0, 0], [2, 0], [1, 3], [8, 7], [10, 7], [9, 10]])


@pytest.mark.parametrize("scale", [False, True])
def test_passes_by_hand(scale):
    model = sf.KMeans(2, init=SIX[:2], scale=scale).fit(SIX)
    first, second, third = model.passes(SIX)
    # (1, 3) is sqrt(10) from both starts, so it goes to the lower. Means: (1, 3) / 2 and (29, 24) / 4.
    assert first.labels.tolist() == [0, 1, 0, 1, 1, 1]
    assert first.centres == pytest.approx(np.array([[1 / 2, 3 / 2], [29 / 4, 6]]))
    # (2, 0) changes sides. Means: (3, 3) / 3 and (27, 24) / 3.
    assert second.labels.tolist() == third.labels.tolist() == model.labels_.tolist() == [0, 0, 0, 1, 1, 1]
    assert model.cluster_centers_ == pytest.approx(np.array([[1, 1], [9, 8]]))
    assert model.n_iter_ == 3
    # Squared distances 2, 2, 4 in each cluster; both ranges are 10.
    assert model.inertia_ == pytest.approx(16 / 100 if scale else 16)


def test_categories_and_gaps_by_hand():
    X = [[0, "a"], [2, "b"], [None, "b"], [10, "c"], [14, None], [12, "c"]]
    model = sf.KMeans(2, init=[[0, "b"], [9, "c"]]).fit(X)
    # (0 + 2) / 2 with the mode b, and (10 + 14 + 12) / 3 with the mode c.
    assert model.cluster_centers_.tolist() == [[1, 1], [12, 2]]
    # 1 + 1, 1, 0, 4, then 4 doubled because one of two columns is known, and 0.
    assert model.inertia_ == 15
    assert model.predict([[None, "c"], [3, "never seen"], [None, None]]).tolist() == [1, 0, 0]


def test_a_tie_goes_to_the_lower_centre_however_it_rounds():
    assert 0.3 - 0.2 < 0.2 - 0.1
    assert sf.KMeans(2, init=[[0.1], [0.3]]).fit([[0.1], [0.3]]).predict([[0.2]]).tolist() == [0]
    for seed in range(300):
        rows, X, _ = tied_table(seed)
        z, model = scaled(rows), sf.KMeans(2, max_iter=1, init=X[:2], scale=True).fit(X)
        expected = [squared_distance(row, z[1]) < squared_distance(row, z[0]) for row in z]
        assert next(model.passes(X)).labels.tolist() == expected, seed


def test_an_empty_cluster_keeps_its_centre():
    model = sf.KMeans(2, init=[[1], [100]]).fit([[0], [1], [5]])
    assert model.cluster_centers_.tolist() == [[2], [100]]


def test_a_run_cut_short_labels_rows_by_its_last_centres():
    model = sf.KMeans(2, max_iter=1, init=SIX[:2]).fit(SIX)
    assert model.cluster_centers_.tolist() == [[0.5, 1.5], [7.25, 6]]
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("init", ["random", "k-means++"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_pass_follows_the_definition(kind, init):
    for seed in range(4):
        X, _ = table_of(kind, seed)
        model = sf.KMeans(4, init=init, random_state=seed).fit(X)
        centres = model.starts_
        for labels, moved in model.passes(X):
            assert labels.tolist() == plain_distances(X.values, centres, X.nominal).argmin(axis=1).tolist()
            for (cluster, column), value in np.ndenumerate(moved):
                known = X.values[(labels == cluster) & ~np.isnan(X.values[:, column]), column]
                if known.size:
                    wanted = np.bincount(known.astype(int)).argmax() if X.nominal[column] else known.mean()
                assert value == pytest.approx(wanted if known.size else centres[cluster, column])
            centres = moved
        assert model.predict(X).tolist() == model.fit_predict(X).tolist() == labels.tolist()


def test_many_blocks_of_tied_rows_follow_the_definition():
    X = np.random.default_rng(0).integers(5, size=(20_000, 3)).astype(float)
    first = next(sf.KMeans(6, init=X[:6], max_iter=1).fit(X).passes(X))
    assert np.array_equal(first.labels, plain_distances(X, X[:6], np.zeros(3, bool)).argmin(axis=1))
    assert first.centres == pytest.approx(np.array([X[first.labels == i].mean(axis=0) for i in range(6)]))


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_starts_all_differ(init):
    X = [[0.0]] * 200 + [[-0.0], [1.0], [2.0]]
    assert sorted(sf.KMeans(3, init=init, random_state=0).fit(X).starts_.ravel()) == [0, 1, 2]
    with pytest.warns(sf.ScratchforestWarning, match="too few different rows for 5 clusters.* made 3"):
        assert len(sf.KMeans(5, init=init, random_state=0).fit(X).cluster_centers_) == 3


def test_spread_starts_favour_far_rows():
    pairs = [set(sf.KMeans(2, random_state=seed).fit([[0], [1], [3]]).starts_.ravel()) for seed in range(400)]
    # {0, 1} needs 0 then 1 (1/10) or 1 then 0 (1/5), each first row having the chance 1/3.
    assert pairs.count({0, 1}) / 400 == pytest.approx(0.1, abs=0.04)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(
    ("factor", "offset"), [(1e300, 0), (2.5e307, 0), (1e-300, 0), (1e-9, 0), (1, 1.7e15)]
)
def test_huge_tiny_and_close_values(factor, offset, scale):
    X = (SIX - 5) * factor + offset
    model = sf.KMeans(2, init=X[[0, 3]], scale=scale).fit(X)
    assert model.labels_.tolist() == model.predict(X).tolist() == [0, 0, 0, 1, 1, 1]
    assert (model.cluster_centers_ - offset) / factor == pytest.approx(np.array([[-4, -4], [4, 3]]), rel=0.07)


def test_a_column_without_values_changes_no_cluster():
    X, _ = gaussians(30, 10, shift=3)
    wider = np.column_stack([X, np.full(40, np.nan)])
    fits = [sf.KMeans(3, random_state=0).fit(rows) for rows in (X, wider)]
    assert fits[0].labels_.tolist() == fits[1].labels_.tolist()


def test_scaled_clusters_do_not_depend_on_units():
    X, _ = gaussians(60, 20, d=3)
    fits = [sf.KMeans(4, scale=True, random_state=1).fit(rows) for rows in (X, X * [1024, 1, 1 / 64])]
    assert fits[0].labels_.tolist() == fits[1].labels_.tolist()


def test_frames_are_matched_by_name():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(SIX * [1, 50], columns=["a", "b"])
    model = sf.KMeans(2, init=frame.iloc[[0, 3]]).fit(frame)
    assert model.predict(frame[["b", "a"]]).tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_clusters": 0}, "n_clusters"),
        ({"max_iter": 0}, "max_iter"),
        ({"init": "kmeans++"}, 'Did you mean "k-means'),
        ({"init": SIX[:2]}, "init has 2 rows, but n_clusters is 8"),
        ({"n_clusters": 2, "init": [[1], [2]]}, "one row for each cluster"),
        ({"n_clusters": 1, "init": [[1e300, 0]]}, "Row 0 of init"),
        ({"scale": "no"}, "True or False"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(sf.InputError, match=message):
        sf.KMeans(**settings).fit(SIX)


def test_predict_needs_a_fit():
    with pytest.raises(sf.NotFittedError):
        sf.KMeans().predict(SIX)


def test_a_giant_that_passes_through_a_cluster_leaves_no_trace():
    # Pass 1 puts 4e17 with the small rows. In pass 2 it goes to the centre that has come in to 5.5e17.
    X = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 4e17, 5.5e17])[:, None]
    assert sf.KMeans(2, init=[[0], [1e18]]).fit(X).cluster_centers_.ravel() == pytest.approx([0.3, 4.75e17])


def test_more_clusters_than_a_byte_can_number():
    X = np.arange(300.0)[:, None]
    assert sf.KMeans(300, init=X).fit(X).labels_.tolist() == list(range(300))
