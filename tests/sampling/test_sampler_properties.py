"""What holds for every sampler, on every kind of table."""

import pickle

import numpy as np
import pytest

import scratchforest as sf
from tests.sampling.tables import CLEANERS, KINDS, SAMPLERS, seeded, table_of

pytestmark = [
    pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning"),
    pytest.mark.parametrize("kind", KINDS),
    pytest.mark.parametrize("maker", SAMPLERS),
]


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first.origin_, second.origin_, strict=True))


def test_every_row_is_what_its_origin_says(maker, kind):
    for seed in range(3):
        X, y = table_of(kind, seed)
        sampler = seeded(maker, seed)
        rows, labels = sampler.fit_resample(X, y)
        (source, partner, u), new = sampler.origin_, sampler.origin_.synthetic
        assert labels.tolist() == y[source].tolist()
        assert np.array_equal(rows.values[~new], X.values[source[~new]], equal_nan=True)
        assert not u[~new].any() and ((u >= 0) & (u < 1)).all()
        assert new.tolist() == sorted(new)

        x, u = X.values[source[new]], u[new, None]
        centres = getattr(getattr(sampler, "over_sampler_", sampler), "cluster_centers_", None)
        if centres is None:
            other = X.values[partner[new]]
            assert (y[partner[new]] == labels[new]).all() and (partner != source).all()
            line, otherwise = (1 - u) * x + u * other, np.where(u < 0.5, x, other)
        else:
            line, otherwise = (1 - u) * centres[partner[new] - len(X)] + u * x, x
        wanted = np.where(np.isnan(line) | X.nominal, otherwise, line)
        np.testing.assert_allclose(rows.values[new], wanted, atol=1e-12)


def test_the_input_is_untouched_and_no_class_is_emptied(maker, kind):
    for seed, sizes in enumerate([(60, 18), (5, 2), (2, 1), (1, 1), (7, 7)]):
        X, y = table_of(kind, seed, sizes)
        X.values.flags.writeable = y.flags.writeable = False
        sampler = seeded(maker, seed, **({"sampling_strategy": "all"} if maker in CLEANERS else {}))
        rows, labels = sampler.fit_resample(X, y)
        classes, counts = np.unique(labels, return_counts=True)
        assert set(classes) == set(y) and counts.tolist() == sampler.resampled_counts_.tolist()
        assert len(set(counts)) == 1 or maker in [*CLEANERS, sf.SMOTETomek, sf.SMOTEENN]
        assert not np.shares_memory(rows.values, X.values)


def test_units_and_label_names_do_not_matter(maker, kind):
    X, y = table_of(kind)
    factors = np.where(X.nominal, 1, [2.0**-30, 8, 2.0**40, 0.5])
    first, second = seeded(maker), seeded(maker)
    rows, _ = first.fit_resample(X, y)
    scaled, _ = second.fit_resample(
        X.with_values(X.values * factors), np.unique(y, return_inverse=True)[1] * 3
    )
    assert same(first, second)
    assert np.array_equal(rows.values * factors, scaled.values, equal_nan=True)


def test_the_stored_seed_repeats_a_run(maker, kind):
    X, y = table_of(kind)
    first = pickle.loads(pickle.dumps(maker().fit(X, y)))
    assert same(first, seeded(maker, getattr(first, "seed_", 0)).fit(X, y))
    assert same(seeded(maker, 1).fit(X, y), seeded(maker, 2).fit(X, y)) == (maker in CLEANERS)
