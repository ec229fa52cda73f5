import numpy as np
import pytest
from numpy.testing import assert_array_equal

from scratchforest import Column, InputError
from scratchforest.core.inputs import as_table, as_weights, match_columns

ROWS = [[1.5, "m", True], [None, "f", False], [3, None, True]]
VALUES = [[1.5, 1, 1], [np.nan, 0, 0], [3, np.nan, 1]]


@pytest.fixture
def frame():
    return pytest.importorskip("pandas").DataFrame(
        ROWS, columns=["age", "sex", "member"], index=[100, 101, 102]
    )


@pytest.mark.parametrize("container", [list, tuple, lambda rows: np.array(rows, dtype=object), as_table])
def test_text_and_booleans_are_nominal(container):
    table = as_table(container(ROWS))
    assert table.columns == (Column("x0"), Column("x1", ("f", "m")), Column("x2", (False, True)))
    assert_array_equal(table.values, VALUES)
    assert not table.named


@pytest.mark.parametrize("dtype", ["int8", "uint64", "float16", "float32"])
def test_numbers_of_any_width_become_float64(dtype):
    table = as_table(np.array([[1, 100]], dtype))
    assert (table.values.dtype, table.values.tolist()) == (np.float64, [[1, 100]])


def test_a_mask_marks_gaps():
    assert_array_equal(as_table(np.ma.masked_equal([[1, -9]], -9)).values, [[1, np.nan]])


@pytest.mark.parametrize("marked", [[1], 1, "x1", [False, True]])
def test_marked_columns_are_nominal(marked):
    table = as_table(np.array([[0.5, 30], [0.7, 10]]), marked)
    assert (table.columns[1].categories, table.values[:, 1].tolist()) == ((10, 30), [1, 0])
    assert_array_equal(
        match_columns(np.array([[0, 30], [0, 20]]), table.columns, False).values[:, 1], [1, np.nan]
    )


@pytest.mark.parametrize("convert", [lambda frame: frame, lambda frame: frame.convert_dtypes()])
def test_a_frame_brings_its_names(frame, convert):
    table = as_table(convert(frame))
    assert (table.names, table.named, table.nominal.tolist()) == (
        ["age", "sex", "member"],
        True,
        [False, True, True],
    )
    assert_array_equal(table.values, VALUES)


def test_a_categorical_column_keeps_its_declared_order(frame):
    frame["sex"] = frame["sex"].astype("category").cat.set_categories(["m", "x", "f"])
    assert as_table(frame).columns[1].categories == ("m", "x", "f")


def test_new_rows_are_matched_by_name(frame):
    columns = as_table(frame).columns
    shuffled = frame[["member", "sex", "age"]].rename(columns={"age": " AGE"}).assign(extra=0)
    assert_array_equal(match_columns(shuffled, columns, named=True).values, VALUES)
    with pytest.raises(InputError, match='lacks the column "sex"'):
        match_columns(frame.drop(columns="sex"), columns, named=True)
    with pytest.raises(InputError, match='More than one column is named "age"'):
        as_table(frame[["age", "age"]])


def test_new_rows_take_the_training_categories():
    table = as_table(ROWS)
    assert_array_equal(match_columns(as_table([[2, "m", True]]), table.columns, False).values, [[2, 1, 1]])
    assert_array_equal(
        match_columns([[2, "unseen", None]], table.columns, False).values, [[2, np.nan, np.nan]]
    )
    assert_array_equal(match_columns(np.asarray(table), table.columns, False).values, VALUES)
    assert_array_equal(match_columns([table[0], table[2]], table.columns, False).values, VALUES[::2])
    with pytest.raises(InputError, match="not the position of one of the categories"):
        match_columns(np.array([[2, 7, 1]]), table.columns, False)
    with pytest.raises(InputError, match="X has 2 features, but the model is expecting 3"):
        match_columns([[1, "m"]], table.columns, False)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([], "no rows"),
        (np.empty((0, 3)), "no rows"),
        (np.empty((3, 0)), "0 feature"),
        ([1, 2, 3], "2-D table"),
        (np.zeros((2, 2, 2)), "2-D table"),
        ("loans.csv", "is a str"),
        (None, "is a NoneType"),
        ([[1, 2], [3]], "Row 1 of X has 1 values, but row 0 has 2"),
        ([np.zeros((2, 2)), np.zeros((2, 3))], "2-D table"),
        ([[1, 2], [3, -np.inf]], 'Row 1, column "x1" is infinite'),
        (np.array([[1j]]), "Complex"),
        ([[1j]], "1j is not a number"),
        ([[{}]], "string or a number"),
        (np.broadcast_to(0.0, (10**6, 10**3)), "Too many cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_rows_are_named(X, message):
    with pytest.raises(InputError, match=message):
        as_table(X)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1], "X has 2 rows"),
        ([1, -1], "row 1"),
        ([np.nan, 1], "row 0"),
        ([0, 0], "zero"),
        ("ab", "one number"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(InputError, match=message):
        as_weights(weights, 2)
