import numpy as np
import pytest

from scratchforest import InputError
from scratchforest.core.labels import class_position, encode_labels, positive_position


@pytest.mark.parametrize(
    "pair", [("no", "yes"), (b"a", b"b"), (False, True), (-1, 7), (0.5, 2.5), (1, 2**70)]
)
@pytest.mark.parametrize(
    "container", [list, tuple, np.array, lambda y: np.array(y, dtype=object), lambda y: np.array(y)[:, None]]
)
def test_labels_come_back_as_the_users_own_values(pair, container):
    y = [pair[1], pair[0], pair[1]]
    classes, positions = encode_labels(container(y), 3)
    assert positions.tolist() == [1, 0, 1]
    assert [(type(one), one) for one in classes.tolist()] == [(type(one), one) for one in pair]


@pytest.mark.parametrize(
    ("pair", "dtype"), [((1, 2), "Int64"), ((False, True), "boolean"), ("ab", "string"), ("ab", "category")]
)
def test_pandas_labels(pair, dtype):
    series = pytest.importorskip("pandas").Series
    assert encode_labels(series(list(pair), dtype=dtype))[0].tolist() == list(pair)
    with pytest.raises(InputError, match="row 2 is missing"):
        encode_labels(series([*pair, None], dtype=dtype))


@pytest.mark.parametrize(
    ("y", "n_rows", "message"),
    [
        ([0, 1], 3, "X has 3 rows but y has 2 labels"),
        (["a", "a"], 2, 'only one class, "a"'),
        (None, 2, "y is None"),
        ([0, np.nan], 2, "row 1 is missing"),
        (np.array([0, np.inf]), 2, "row 1 is missing or infinite"),
        (np.ma.masked_equal([0, 1, -9], -9), 3, "row 2 is missing"),
        (["a", 1], 2, "all text or all numbers"),
        (np.eye(2), 2, "one label for each row"),
        ([0.1, 0.25, 0.7], 3, "continuous"),
        (np.arange(100), 100, "continuous"),
        (np.arange(3003) % 1001, 3003, "Too many classes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_labels_are_named(y, n_rows, message):
    with pytest.raises(InputError, match=message):
        encode_labels(y, n_rows)


def test_a_class_is_found_as_it_might_be_typed():
    assert class_position(np.array([0.0, 1.0]), "1") == class_position(np.array(["no", "yes"]), " Yes") == 1
    with pytest.raises(InputError, match='Did you mean "yes"'):
        class_position(np.array(["no", "yes"]), "yess")


def test_the_rarest_class_is_positive_and_of_equals_the_last():
    classes = np.array(["a", "b"])
    assert [positive_position(classes, np.array(counts)) for counts in ([1, 5], [5, 1], [3, 3])] == [0, 1, 1]
    assert positive_position(classes, np.array([1, 5]), "b") == 1
