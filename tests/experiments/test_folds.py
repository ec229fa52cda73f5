import numpy as np
import pytest

import scratchforest as sf
from scratchforest.experiments import make_splits


@pytest.mark.parametrize("seed", range(10))
def test_each_row_is_tested_once_and_classes_are_spread_evenly(seed):
    rng = np.random.default_rng(seed)
    folds = int(rng.integers(2, 8))
    y = rng.permutation(np.repeat(list("abc"), rng.integers(folds, 60, size=3)))
    splits = make_splits(y, folds, random_state=seed)

    assert sorted(np.concatenate([split.test for split in splits])) == list(range(len(y)))
    assert np.ptp([len(split.test) for split in splits]) <= 1
    for label in "abc":
        assert np.ptp([np.sum(y[split.test] == label) for split in splits]) <= 1
    assert sorted([*splits[0].train(len(y)), *splits[0].test]) == list(range(len(y)))


def test_the_seed_fixes_the_folds_and_repeats_differ():
    y = np.arange(60) % 2
    first, again, other = ([s.test.tolist() for s in make_splits(y, 3, 2, random_state=n)] for n in (1, 1, 2))
    assert first == again != other
    assert first[:3] != first[3:]


def test_no_molecule_is_split_and_every_fold_has_both_classes():
    musk = sf.load_dataset("musk2")
    splits = make_splits(musk.y, repeats=3, groups=musk.groups)
    for split in splits:
        assert not set(musk.groups[split.test]) & set(musk.groups[split.train(len(musk.y))])
        assert 0.15 < musk.y[split.test].sum() / musk.y.sum() < 0.25
    assert len({split.test.tobytes() for split in splits}) == 15


@pytest.mark.parametrize("seed", range(10))
def test_groups_of_mixed_classes_stay_whole(seed):
    rng = np.random.default_rng(seed)
    groups, y = rng.choice(list("abcdefghijkl"), 120), rng.random(120) < 0.15
    for split in make_splits(y, 4, groups=groups, random_state=seed):
        assert not set(groups[split.test]) & set(groups[split.train(120)])
        assert set(y[split.test]) == {False, True}


def test_a_rare_class_among_many_is_dealt_with_a_warning():
    with pytest.warns(sf.ScratchforestWarning, match='class "c" has fewer rows than the 5 folds'):
        splits = make_splits(["a"] * 10 + ["b"] * 10 + ["c"] * 2)
    assert sum((split.test >= 20).any() for split in splits) == 2


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([0] * 47 + [1] * 3, {}, 'class "1" has only 3 rows, too few for 5 folds.*at most 3 folds'),
        ([0] * 9 + [1], {}, "at least 2 rows"),
        ([0] * 6 + [1] * 6, {"groups": [1, 2, 3, 4, 5, 6] + [7, 8] * 3}, "only 2 groups"),
        ([0, 1] * 6, {"groups": [1, 2]}, "each of the 12 rows"),
        ([0, 1] * 6, {"folds": 1}, "folds must be a whole number of at least 2"),
        ([0, 1] * 6, {"repeats": 0}, "repeats"),
    ],
)
def test_impossible_folds_are_refused(y, options, cause):
    with pytest.raises(sf.InputError, match=cause):
        make_splits(y, **options)
