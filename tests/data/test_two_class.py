import numpy as np
import pytest

import scratchforest as sf

ROWS = np.arange(100.0)
LABELS = np.array(["a"] * 60 + ["b"] * 30 + ["c"] * 10)
DATA = sf.Dataset(sf.Table(ROWS[:, None], [sf.Column("row")]), LABELS, groups=ROWS // 2)


@pytest.mark.parametrize(
    ("positive", "ratio", "counts"),
    [(None, None, (90, 10)), ("B", None, (70, 30)), (["b", "c"], 12, (60, 5)), ("c", 2, (20, 10))],
)
def test_the_ratio_is_reached_with_as_many_rows_as_possible(positive, ratio, counts):
    assert tuple(sf.make_two_class(DATA, positive, ratio).class_counts().values()) == counts


def test_rows_labels_and_groups_stay_together_and_in_order():
    made = sf.make_two_class(DATA, "b", ratio=10, random_state=0)
    rows = made.X.values[:, 0].astype(int)
    assert (np.diff(rows) > 0).all()
    assert made.y.tolist() == (LABELS[rows] == "b").tolist()
    assert made.groups.tolist() == (rows // 2).tolist()


@pytest.mark.parametrize(("positive", "ratio"), [(["a", "b", "c"], None), ("d", None), ("c", 91), ("c", 0.5)])
def test_a_set_without_two_classes_is_refused(positive, ratio):
    with pytest.raises(sf.InputError):
        sf.make_two_class(DATA, positive, ratio)
