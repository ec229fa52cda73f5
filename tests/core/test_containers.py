import numpy as np
import pytest

from scratchforest.core.containers import labels_like, rows_like
from scratchforest.core.inputs import as_table, match_columns


@pytest.mark.parametrize(
    "X",
    [
        np.array([[1.5, 2], [3, 4]]),
        np.array([["a", "bb"], ["c", "d"]]),
        np.array([[True, False], [False, False]]),
        np.array([[1.5, "a"], [2.5, None]], dtype=object),
    ],
)
def test_an_array_comes_back_as_it_went_in(X):
    back = rows_like(X, as_table(X))
    assert (back.dtype, back.tolist()) == (X.dtype, X.tolist())
    assert rows_like(X.tolist(), as_table(X.tolist())) == X.tolist()


def test_marked_columns_come_back_as_their_values():
    X = np.array([[1, 30], [2, 10]])
    assert rows_like(X, as_table(X, [1])).tolist() == X.tolist()


@pytest.mark.parametrize("dtype", [str, bool])
def test_a_gap_never_turns_into_a_value(dtype):
    columns = as_table(np.array([[1]]).astype(dtype)).columns
    unseen = np.array([[0]]).astype(dtype)
    assert rows_like(unseen, match_columns(unseen, columns, False)).tolist() == [[None]]


def test_a_frame_keeps_its_names_types_and_index():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {
            "age": [1.5, np.nan],
            7: pandas.Categorical(["m", None], ["m", "f"]),
            "member": [True, False],
            "town": pandas.array(["a", None], "string"),
        },
        index=[100, 101],
    )
    pandas.testing.assert_frame_equal(rows_like(frame, as_table(frame), same_rows=True), frame)
    assert rows_like(frame, as_table(frame)[[1, 1, 0]]).index.tolist() == [0, 1, 2]
    unnamed = pandas.DataFrame([[1.0, 2.0]])
    assert rows_like(unnamed, as_table(unnamed)[:, 1]).columns.tolist() == [1]


def test_a_frames_columns_may_be_spelled_otherwise_than_in_fit():
    pandas = pytest.importorskip("pandas")
    columns = as_table(pandas.DataFrame({"sex": ["f", "m"]})).columns
    for new in (pandas.DataFrame({"SEX ": ["m"]}), pandas.DataFrame([["m"]])):
        assert rows_like(new, match_columns(new, columns, True)).to_numpy().tolist() == [["m"]]


def test_labels_come_back_in_their_container():
    labels = np.array(["b", "a", "b"])
    assert labels_like(["a"], labels) == ["b", "a", "b"]
    assert labels_like(labels[:1], labels) is labels
    series = pytest.importorskip("pandas").Series(["a", "b"], name="class", dtype="category")
    back = labels_like(series, labels)
    assert (back.name, back.dtype, back.tolist()) == ("class", series.dtype, ["b", "a", "b"])
    assert labels_like(series.to_frame(), labels).equals(back.to_frame())
