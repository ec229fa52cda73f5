import numpy as np
import pytest

import scratchforest as sf


def test_each_seed_has_its_own_table_of_whole_numbers():
    tables = [sf.make_imbalanced(random_state=seed).X.values for seed in [*range(30), 0]]
    assert len({table.tobytes() for table in tables}) == 30
    assert all((table == table.round()).all() for table in tables)


def test_sizes_kinds_and_gaps_are_exact():
    data = sf.make_imbalanced(70, 3, ratio=4, n_classes=3, n_nominal=1, missing=0.1, random_state=1)
    assert data.class_counts() == {0: 40, 1: 20, 2: 10}  # 4 : 2 : 1
    assert data.X.nominal.tolist() == [False, False, True]
    assert np.isnan(data.X.values).sum(axis=0).tolist() == [7, 7, 7]


@pytest.mark.parametrize("separation", [0, 1.5])
def test_separation_is_in_standard_deviations(separation):
    data = sf.make_imbalanced(8000, separation=separation, random_state=0)
    x1 = data.X.values[:, 0]
    assert abs(x1[data.y == 1].mean() - x1[data.y == 0].mean()) / 4 == pytest.approx(separation, abs=0.08)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"ratio": 100}, "too few"), ({"n_nominal": 3}, "n_nominal"), ({"n_samples": 10**10}, "Too many cells")],
)
def test_impossible_tables_are_refused(settings, message):
    with pytest.raises(sf.InputError, match=message):
        sf.make_imbalanced(**settings)
