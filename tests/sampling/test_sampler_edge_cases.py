"""Small inputs that break other libraries, through every sampler that they could trouble."""

import numpy as np
import pytest

import scratchforest as sf
from tests.sampling.tables import CLEANERS, OVER_SAMPLERS, SAMPLERS, SYNTHESISERS, gaussians, seeded

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
every_sampler = pytest.mark.parametrize("maker", SAMPLERS)
every_synthesiser = pytest.mark.parametrize("maker", SYNTHESISERS)


def two_rare_rows(low, high, dtype):
    return np.array([0] * 1002 + [low, high], dtype=dtype)[:, None], np.repeat([0, 1], [1002, 2])


def mixing(maker):
    return seeded(maker, n_clusters=1) if maker is sf.ClusterSMOTE else seeded(maker)


@pytest.mark.parametrize("maker", [sf.SMOTE, sf.BorderlineSMOTE, sf.ADASYN, sf.SMOTETomek, sf.SMOTEENN])
def test_a_tiny_class_lowers_k(maker):
    X, y = gaussians(20, 3)
    with pytest.warns(sf.ScratchforestWarning) as caught:
        seeded(maker).fit_resample(X, np.array(["well", "ill"])[y])
    said = [one for one in caught if 'Class "ill" has only 3 rows' in str(one.message)]
    assert "k = 2" in str(said[0].message) and said[0].filename == __file__


@pytest.mark.parametrize("maker", [*SYNTHESISERS, sf.HybridSampler])
def test_a_single_row_is_copied(maker):
    X, y = gaussians(20, 1)
    with pytest.warns(sf.ScratchforestWarning, match='Class "1" has a single row'):
        rows, labels = seeded(maker).fit_resample(X, y)
    assert labels.mean() == 0.5 and (rows[labels == 1] == X[20]).all()


def test_clusters_of_one_row_are_reported():
    with pytest.warns(sf.ScratchforestWarning, match='class "1" .* copies'):
        assert seeded(sf.ClusterSMOTE).fit(*gaussians(20, 3)).resampled_counts_.tolist() == [20, 20]


def test_more_neighbours_than_rows_are_lowered():
    with pytest.warns(sf.ScratchforestWarning, match="m_neighbors is lowered from 10 to 7"):
        assert seeded(sf.BorderlineSMOTE).fit(*gaussians(5, 3)).n_rivals_[5:].tolist() == [5, 5, 5]


@pytest.mark.parametrize("maker", CLEANERS)
def test_cleaning_spares_a_class_that_it_would_empty(maker):
    with pytest.warns(sf.ScratchforestWarning, match='every row of class "b"'):
        _, labels = maker("all").fit_resample([[0], [1], [10], [11], [12], [13]], list("baaaaa"))
    assert labels == list("baaaa")


@every_sampler
def test_a_gap_a_row_of_gaps_and_a_column_of_gaps(maker):
    X, y = gaussians(30, 10, d=3, shift=1)
    X[33, 0] = X[35] = X[:, 2] = np.nan
    sampler = seeded(maker)
    rows, _ = sampler.fit_resample(X, y)
    source, partner, _ = sampler.origin_
    assert np.isfinite(rows[~np.isin(source, [33, 35]) & ~np.isin(partner, [33, 35]), :2]).all()
    assert np.isnan(rows[:, 2]).all()


@every_synthesiser
def test_new_rows_are_not_given_away_by_their_gaps(maker):
    X, y = gaussians(2000, 400, d=4, shift=2)
    X[np.random.default_rng(1).random(len(X)) < 0.3, 0] = np.nan
    assert np.isnan(seeded(maker).fit_resample(X, y)[0][2400:, 0]).mean() == pytest.approx(0.3, abs=0.13)


@every_synthesiser
@pytest.mark.parametrize(
    ("low", "high", "dtype"), [(0, 1, np.int64), (10, 20, np.uint8), (-100, 100, np.int8)]
)
def test_integer_columns_give_floats_between_the_parents(maker, low, high, dtype):
    new = mixing(maker).fit_resample(*two_rare_rows(low, high, dtype))[0][1004:]
    assert new.dtype == np.float64 and len(np.unique(new)) == 1000
    assert low <= new.min() and new.max() <= high


@every_synthesiser
def test_boolean_columns_are_nominal(maker):
    new = seeded(maker).fit_resample(*two_rare_rows(False, True, bool))[0][1004:]
    assert new.dtype == bool and 0.4 < new.mean() < 0.6


def test_a_boolean_column_beside_a_float_column():
    pd = pytest.importorskip("pandas")
    flags, y = two_rare_rows(False, True, bool)
    frame, _ = seeded(sf.SMOTE).fit_resample(pd.DataFrame({"f": flags[:, 0], "x": np.arange(1004.0)}), y)
    assert frame.dtypes.tolist() == [bool, float] and set(frame["f"][1004:]) == {False, True}


@every_sampler
@pytest.mark.parametrize(
    "names",
    [np.array(["no", "yes"]), np.array([b"n", b"y"]), np.array([False, True]), np.array([7, 3], object)],
)
def test_labels_come_back_as_given(maker, names):
    X, y = gaussians(30, 10, shift=1)
    for labels in (names[y], names[y].tolist(), names[y][:, None]):
        sampler = seeded(maker)
        found = sampler.fit_resample(X, labels)[1]
        assert list(found) == list(names[y][sampler.origin_.source])
        assert isinstance(found, type(labels))


@every_sampler
def test_a_frame_keeps_its_columns_and_its_rows_can_be_traced(maker):
    pd = pytest.importorskip("pandas")
    X, y = gaussians(30, 10, shift=1)
    kinds = pd.Categorical(np.where(X[:, 1] > 0, "up", "down"), categories=["up", "down", "unused"])
    frame = pd.DataFrame({"x": X[:, 0], "kind": kinds, "word": list("ab") * 20}, index=range(100, 140))
    sampler = seeded(maker)
    rows, labels = sampler.fit_resample(frame, pd.Series(y, index=frame.index, name="ill", dtype="Int64"))
    assert rows.dtypes.equals(frame.dtypes) and (labels.name, labels.dtype) == ("ill", "Int64")
    assert rows.index.equals(labels.index) and rows.index.is_unique
    old = ~sampler.origin_.synthetic
    assert rows[old].to_numpy().tolist() == frame.iloc[sampler.origin_.source[old]].to_numpy().tolist()


@every_sampler
def test_text_columns_and_marked_columns_keep_their_categories(maker):
    codes, y = np.random.default_rng(0).integers(3, size=(40, 2)), gaussians(30, 10)[1]
    words, _ = seeded(maker).fit_resample(np.array(["a", "b", "c"])[codes], y)
    numbers, _ = seeded(maker, categorical_features=[0, 1]).fit_resample(10 * codes, y)
    assert words.tolist() == np.array(["a", "b", "c"])[(numbers / 10).astype(int)].tolist()
    assert set(numbers.ravel()) == {0, 10, 20}


def test_no_usable_cluster_means_plain_smote():
    with pytest.warns(sf.ScratchforestWarning, match="No cluster .* plain SMOTE"):
        sampler = seeded(sf.KMeansSMOTE).fit(*gaussians(190, 10))
    assert sampler.resampled_counts_.tolist() == [190, 190] and sampler.origin_.synthetic.sum() == 180


@pytest.mark.parametrize("maker", [sf.ADASYN, sf.BorderlineSMOTE])
def test_separated_classes_grow_from_all_their_rows(maker):
    with pytest.warns(sf.ScratchforestWarning, match="plain SMOTE"):
        assert seeded(maker).fit(*gaussians(30, 10, shift=50)).resampled_counts_.tolist() == [30, 30]
        sampler = seeded(maker, sampling_strategy={1: 2010}).fit(*gaussians(30, 10, shift=50))
    assert np.bincount(sampler.origin_.source[40:])[30:] == pytest.approx([200] * 10, rel=0.25)


@pytest.mark.parametrize("maker", OVER_SAMPLERS)
@pytest.mark.parametrize(("a", "b", "shift"), [(52, 50, 0), (100, 30, 1), (30, 30, 0)])
def test_counts_are_exact(maker, a, b, shift):
    assert np.bincount(seeded(maker).fit_resample(*gaussians(a, b, shift=shift))[1]).tolist() == [a, a]


@every_sampler
@pytest.mark.parametrize("factor", [2.0**1022, 2.0**996, 2.0**-1000])
@pytest.mark.parametrize("scale", [True, False])
def test_huge_and_tiny_values_change_nothing(maker, factor, scale):
    X, y = gaussians(30, 10)
    X[30:, 0] = [-3.9, 3.9] * 4 + [-3.8, 3.7]  # two of these are further apart than the largest float
    settings = {"scale": scale} if hasattr(maker(), "scale") else {}
    rows, huge = (seeded(maker, **settings).fit_resample(values, y)[0] for values in (X, X * factor))
    np.testing.assert_allclose(huge / factor, rows, atol=1e-12)


@every_sampler
def test_infinity_one_class_and_wrong_lengths_are_refused(maker):
    X, y = gaussians(30, 10)
    for rows, labels, message in [
        (np.where(np.arange(40)[:, None] == 7, np.inf, X), y, 'Row 7, column "x0" is infinite'),
        (X, 0 * y, "only one class"),
        (X, y[1:], "40 rows but y has 39"),
    ]:
        with pytest.raises(sf.InputError, match=message):
            maker().fit_resample(rows, labels)


@every_synthesiser
def test_a_value_that_a_class_shares_is_kept_to_the_last_digit(maker):
    X, y = gaussians(60, 20, d=3, shift=2)
    X[60:, 0], X[:, 1] = 0.1, 1.7e9 + 0.3
    assert (seeded(maker).fit_resample(X, y)[0][80:, :2] == [0.1, 1.7e9 + 0.3]).all()


@every_sampler
def test_identical_rows(maker):
    rows, labels = seeded(maker).fit_resample(np.ones((12, 2)), [0, 1, 0] * 4)
    assert (rows == 1).all() and set(labels) == {0, 1}


@pytest.mark.parametrize("maker", [sf.SMOTE, sf.ADASYN, sf.HybridSampler, sf.RandomOverSampler, sf.SMOTEENN])
def test_a_sampler_inside_the_bags_does_not_leak(maker):
    X, y = gaussians(475, 25, d=5)
    aucs = []
    for seed in range(8):
        noise = np.random.default_rng(seed).permutation(y)
        forest = sf.rf(n_estimators=15, bagging=sf.Bootstrap(sampler=maker()), random_state=seed).fit(
            X, noise
        )
        scores = forest.oob_decision_function_[:, 1]
        aucs.append(sf.metrics.auc(noise[np.isfinite(scores)], scores[np.isfinite(scores)]))
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.07)  # a leak gives over 0.9


def test_copies_of_a_single_row_may_stand_between_synthetic_rows():
    X, y = gaussians(30, 13)[0], np.repeat([0, 1, 2, 3], [30, 6, 1, 6])
    for sampler in (seeded(sf.SMOTE), seeded(sf.ClusterSMOTE, n_clusters=2)):
        rows, labels = sampler.fit_resample(X, y)
        assert [len(np.unique(rows[labels == label], axis=0)) > 20 for label in (1, 2, 3)] == [
            True,
            False,
            True,
        ]
        assert (rows[labels == 2] == X[36]).all()
