"""What each sampler does, on examples small enough to follow, and against plain restatements."""

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.sampling import Origin
from scratchforest.sampling.quotas import whole_quotas
from tests.sampling.tables import KINDS, OVER_SAMPLERS, gaussians, plain_neighbours, seeded, table_of

# Six minority rows, then nine of the majority. Both ranges are 10.
SIX = np.array([[0, 0], [2, 0], [1, 3], [8, 7], [10, 7], [9, 10]] + [[5, 5]] * 9, dtype=float)
SIX_LABELS = [1] * 6 + [0] * 9
SIX_TABLE = sf.Table(SIX, [sf.Column("a"), sf.Column("b")])

# On a line: two safe minority rows, two on the border, and one alone among the majority.
LINE = np.array([[0, 1, 10, 11.5, 31, 12.5, 14.5, 20, 29.5, 32, 34, 40, 41]]).T
LINE_LABELS = np.array([1] * 5 + [0] * 8)


def column(*values):
    return np.array(values, dtype=float)[:, None]


def sizes(sampler, *counts):
    y = np.repeat(list("abc")[: len(counts)], counts)
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    return np.unique(sampler.fit_resample(X, y)[1], return_counts=True)[1].tolist()


def test_cluster_smote_by_hand():
    sampler = sf.ClusterSMOTE(n_clusters=2, init=SIX[:2], random_state=0).fit(SIX, SIX_LABELS)
    # (0 + 2 + 1, 0 + 0 + 3) / 3 and (8 + 10 + 9, 7 + 7 + 10) / 3, found in pass 2 and confirmed by pass 3.
    assert sampler.cluster_centers_ == pytest.approx(np.array([[1, 1], [9, 8]]))
    assert sampler.kmeans_[1].n_iter_ == 3
    # The centres are numbered 15 and 16, after the 15 rows.
    assert sampler.origin_.partner[15:].tolist() == (15 + (sampler.origin_.source[15:] >= 3)).tolist()
    draws = Origin(np.array([2, 4, 0]), np.array([15, 16, 15]), np.array([1 / 2, 1 / 4, 3 / 4]))
    # (1, 1) + (0, 2) / 2;  (9, 8) + (1, -1) / 4;  (1, 1) + (-1, -1) * 3 / 4
    new = np.array([[1, 2], [37 / 4, 31 / 4], [1 / 4, 1 / 4]])
    assert sampler.make_rows(SIX_TABLE, draws) == pytest.approx(new)


def test_smote_by_hand():
    draw = Origin(np.array([0]), np.array([1]), np.array([1 / 4]))
    assert sf.SMOTE().make_rows(SIX_TABLE, draw).tolist() == [[1 / 2, 0]]  # (0, 0) + (2, 0) / 4


def test_cluster_smote_keeps_a_third_of_the_scatter():
    X, y = gaussians(20_000, 200)
    new = sf.ClusterSMOTE(n_clusters=1, random_state=0).fit_resample(X, y)[0][len(X) :]
    assert new.var(axis=0) / X[y == 1].var(axis=0) == pytest.approx([1 / 3, 1 / 3], rel=0.05)  # E[u^2]


@pytest.mark.parametrize(
    ("n_maj", "n_min", "alpha", "removed", "added", "size"),
    [
        (11, 3, 1 / 2, 4, 4, 7),  # a gap of 8, halved
        (11, 3, 1 / 4, 2, 6, 9),
        (10, 3, 1 / 2, 4, 3, 6),  # 3.5 is rounded up
        (11, 3, 0, 0, 8, 11),
        (11, 3, 1, 8, 0, 3),
    ],
)
def test_hybrid_counts_by_hand(n_maj, n_min, alpha, removed, added, size):
    X, y = gaussians(n_maj, n_min)
    sampler = sf.HybridSampler(alpha, sf.ClusterSMOTE(n_clusters=1), random_state=0)
    assert np.bincount(sampler.fit_resample(X, y)[1]).tolist() == [size, size]
    kept = sampler.origin_.source[~sampler.origin_.synthetic]
    assert (len(X) - len(set(kept)), sampler.origin_.synthetic.sum()) == (removed, added)


def test_hybrid_brings_every_class_to_one_size():
    assert sizes(sf.HybridSampler(), 50, 10, 36) == [30, 30, 30]
    assert sizes(sf.HybridSampler(0.1), 50, 10, 36) == [46, 46, 46]


def test_hybrid_takes_another_over_sampler_and_leaves_it_alone():
    X, y = gaussians(40, 10)
    given = sf.SMOTE(k_neighbors=1)
    sampler = sf.HybridSampler(over_sampler=given, scale=False, random_state=3).fit(X, y)
    assert y[sampler.origin_.partner[sampler.origin_.synthetic]].tolist() == [1] * 15
    assert (sampler.over_sampler_.k_, sampler.over_sampler_.scale) == (1, False)
    assert repr(given) == "SMOTE(k_neighbors=1)" and not hasattr(given, "origin_")


def test_borderline_by_hand():
    sampler = sf.BorderlineSMOTE({1: 200}, 0, k_neighbors=1, m_neighbors=3).fit(LINE, LINE_LABELS)
    # 0 and 1 see each other, 10 and 11.5. 10 and 11.5 see each other, 12.5 and 14.5. 31 sees only rivals.
    assert sampler.n_rivals_[:5].tolist() == [0, 0, 2, 2, 3]
    assert sampler.danger_.tolist() == [2, 3]
    assert set(zip(sampler.origin_.source[13:], sampler.origin_.partner[13:], strict=True)) == {
        (2, 3),
        (3, 2),
    }


def test_borderline_2_goes_less_than_half_way_to_a_rival():
    sampler = sf.BorderlineSMOTE({1: 200}, 0, 1, 3, "borderline-2").fit(LINE, LINE_LABELS)
    source, partner, u = sampler.origin_.take(slice(13, None))
    assert set(zip(source, partner, strict=True)) == {(2, 3), (3, 5)}  # 11.5 is nearer to 12.5 than to 10
    assert 0.45 < u[partner == 5].max() < 0.5 < u[partner == 3].max()


def test_adasyn_by_hand():
    sampler = sf.ADASYN({1: 5 + 15}, 0, n_neighbors=3).fit(LINE, LINE_LABELS)
    # Rivals 0, 0, 2, 2, 3 share 15 rows as 0, 0, 4.29, 4.29, 6.43. The largest remainder takes the spare one.
    assert np.bincount(sampler.origin_.source[13:]).tolist() == [0, 0, 4, 4, 7]


def test_quotas_are_exact_and_next_to_the_fair_share():
    rng = np.random.default_rng(0)
    for n_new in range(60):
        weights = rng.integers(4, size=9) + np.eye(9)[0]
        quotas = whole_quotas(n_new, weights, rng)
        assert quotas.sum() == n_new
        assert (np.abs(quotas - n_new * weights / weights.sum()) < 1).all()


def test_kmeans_smote_by_hand():
    X = column(0, 1, 2, 100, 102, 104, 200, *range(201, 210))
    kmeans = sf.KMeans(3, init=[[0], [100], [200]])
    sampler = sf.KMeansSMOTE({1: 7 + 30}, 0, kmeans_estimator=kmeans, scale=False).fit(X, [1] * 7 + [0] * 9)
    # Mean distances 4/3 and 8/3 give the weights (1/2) / 3 and 1 / 3. The third cluster is the majority's.
    assert sampler.cluster_weights_[1] == pytest.approx([1 / 6, 1 / 3, 0])
    source, partner, _ = sampler.origin_.take(slice(16, None))
    assert np.bincount(source // 3).tolist() == [10, 20]
    assert (source // 3 == partner // 3).all()


@pytest.mark.parametrize(
    ("strategy", "removed"), [("auto", [5, 9]), ("all", [3, 4, 5, 9]), ([1], [3, 4]), ([], [])]
)
def test_tomek_links_by_hand(strategy, removed):
    sampler = sf.TomekLinks(strategy, scale=False).fit(LINE, LINE_LABELS)
    assert sampler.links_.tolist() == [[3, 5], [4, 9]]  # 11.5 with 12.5, and 31 with 32
    assert sampler.removed_.tolist() == removed


def test_edited_neighbours_by_hand():
    # Minority rows among the three nearest of 12.5, 14.5, 20, 29.5, 32, 34, 40, 41: 2, 2, 1, 1, 1, 1, 0, 0.
    assert sf.EditedNearestNeighbours().fit(LINE, LINE_LABELS).removed_.tolist() == [5, 6, 7, 8, 9, 10]
    assert sf.EditedNearestNeighbours(kind_sel="mode").fit(LINE, LINE_LABELS).removed_.tolist() == [5, 6]


@pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_neighbourhoods_match_a_plain_search(kind):
    X, y = table_of(kind)
    near, rows = plain_neighbours(X, 10), np.arange(len(y))
    first = near[:, 0]
    assert set(sf.TomekLinks("all").fit(X, y).removed_) == set(rows[(first[first] == rows) & (y[first] != y)])
    disputed = (y[near[:, :3]] != y[:, None]).any(axis=1)
    assert set(sf.EditedNearestNeighbours().fit(X, y).removed_) >= set(rows[disputed & (y == "b")])
    rivals = (y[near] != y[:, None]).sum(axis=1)
    assert set(sf.BorderlineSMOTE().fit(X, y).danger_) == set(
        rows[(y != "b") & (rivals >= 5) & (rivals < 10)]
    )
    origin = sf.SMOTE({"d": 2000}, random_state=0).fit(X, y).origin_.take(slice(len(y), None))
    in_class = plain_neighbours(X, 5, among=y == "d")
    wanted = {(row, other) for row in rows[y == "d"] for other in in_class[row]}
    assert set(zip(origin.source, origin.partner, strict=True)) == wanted


@pytest.mark.parametrize(
    ("both", "cleaner"), [(sf.SMOTETomek, sf.TomekLinks), (sf.SMOTEENN, sf.EditedNearestNeighbours)]
)
def test_a_combined_sampler_is_its_two_stages(both, cleaner):
    X, y = gaussians(80, 20, shift=1)
    wanted = cleaner("all").fit_resample(*sf.SMOTE(0.75, random_state=4).fit_resample(X, y))
    found = both(0.75, random_state=4).fit_resample(X, y)
    assert len(found[0]) < 140
    assert np.array_equal(found[0], wanted[0]) and np.array_equal(found[1], wanted[1])


def test_scale_false_measures_in_raw_units():
    # Row 0 is 1 from row 1 and 10 from row 2; as shares of the ranges, 1 and 1/100.
    X, y = [[0, 0], [1, 0], [0, 10]] + [[1, 1000]] * 40, [1] * 3 + [0] * 40
    for scale, partner in [(False, 1), (True, 2)]:
        origin = sf.SMOTE(k_neighbors=1, scale=scale, random_state=0).fit(X, y).origin_
        assert set(origin.partner[origin.synthetic & (origin.source == 0)]) == {partner}


@pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
@pytest.mark.parametrize("kind", OVER_SAMPLERS)
@pytest.mark.parametrize(
    ("strategy", "wanted"),
    [
        ("auto", [41, 41, 41]),
        ("all", [41, 41, 41]),
        ("not majority", [41, 41, 41]),
        ("minority", [41, 41, 23]),
        ("not minority", [10, 41, 41]),
        (0.5, [20, 41, 23]),
        ({"a": 11, "b": 50}, [11, 50, 23]),
        (lambda y: {"c": len(y)}, [10, 41, 74]),
    ],
)
def test_over_sampling_strategies(kind, strategy, wanted):
    assert sizes(seeded(kind, sampling_strategy=strategy), 10, 41, 23) == wanted


@pytest.mark.parametrize(
    ("strategy", "wanted"),
    [
        ("auto", [10, 10, 10]),
        ("majority", [10, 10, 23]),
        ("not majority", [10, 41, 10]),
        (0.3, [10, 33, 23]),
        ({"a": 1, "B": 40}, [1, 40, 23]),
    ],
)
def test_under_sampling_strategies(strategy, wanted):
    assert sizes(sf.RandomUnderSampler(strategy), 10, 41, 23) == wanted


def test_under_sampling_repeats_rows_only_with_replacement():
    X, y = gaussians(50, 40)
    assert len(set(sf.RandomUnderSampler(random_state=0).fit(X, y).sample_indices_)) == 80
    assert len(set(sf.RandomUnderSampler(random_state=0, replacement=True).fit(X, y).sample_indices_)) < 80


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        (sf.SMOTE("majority"), 'cannot change the "majority"'),
        (sf.SMOTE("minorty"), 'Did you mean "minority"'),
        (sf.SMOTE(1.5), "at most 1"),
        (sf.SMOTE(float("nan")), "at most 1"),
        (sf.SMOTE(0.1), "less balance than there is"),
        (sf.SMOTE({"b": 5}), 'asks for 5 rows of class "b", which has 10'),
        (sf.SMOTE({"z": 50}), 'no class "z"'),
        (sf.SMOTE({"b": 20.5}), "whole number"),
        (sf.SMOTE({"b": 400_000_000}), "Too many cells after over-sampling"),
        (sf.SMOTE(["b"]), "a dict of sizes"),
        (sf.SMOTE(k_neighbors=0), "k_neighbors"),
        (sf.SMOTE(scale="no"), "True or False"),
        (sf.ADASYN(n_neighbors=2.5), "n_neighbors"),
        (sf.BorderlineSMOTE(kind="borderline1"), 'Did you mean "borderline-1"'),
        (sf.ClusterSMOTE(n_clusters=0), "n_clusters"),
        (sf.KMeansSMOTE(kmeans_estimator="many"), "kmeans_estimator"),
        (sf.KMeansSMOTE(cluster_balance_threshold=2), "cluster_balance_threshold"),
        (sf.RandomUnderSampler({"a": 31}), "cannot add rows"),
        (sf.RandomUnderSampler({"a": 0}), "whole number from 1"),
        (sf.RandomUnderSampler(0.1), "less balance than there is"),
        (sf.TomekLinks(0.5), "list of classes"),
        (sf.EditedNearestNeighbours(kind_sel="most"), "kind_sel"),
        (sf.HybridSampler(alpha=1.5), "alpha"),
        (sf.HybridSampler(over_sampler=sf.TomekLinks()), "over_sampler must be"),
        (sf.SMOTEENN(enn=sf.SMOTE()), "enn must be"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_nothing_fitted(sampler, message):
    with pytest.raises(sf.InputError, match=message):
        sizes(sampler, 30, 10)
    assert not hasattr(sampler, "classes_")
