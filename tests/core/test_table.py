import numpy as np
import pytest

from scratchforest import Column, InputError, Table

TABLE = Table(np.array([[1.5, 1], [np.nan, 0], [3, np.nan]]), [Column("age"), Column("sex", ("f", "m"))])


def test_a_table_describes_its_columns():
    assert (TABLE.shape, TABLE.names) == ((3, 2), ["age", "sex"])
    assert [column.kind for column in TABLE.columns] == ["numeric", "nominal"]
    assert (TABLE.nominal.tolist(), TABLE.n_categories.tolist()) == ([False, True], [0, 2])
    assert TABLE.cells(1).tolist() == ["m", "f", None]
    assert repr(TABLE) == 'Table(3 rows; 2 columns: "age", "sex")'


@pytest.mark.parametrize("rows", [2, -1, [2], slice(2, None), np.array([False, False, True]), ([2], ...)])
def test_any_choice_of_rows_is_a_table(rows):
    assert TABLE[rows].to_rows() == [[3, None]]


@pytest.mark.parametrize("columns", ["sex", ["sex"], 1, -1, slice(1, 2), [False, True], np.array([1])])
def test_any_choice_of_columns_is_a_table(columns):
    assert TABLE[:2, columns].to_rows() == [["m"], ["f"]]
    assert TABLE[:2, columns].columns == TABLE["sex"].columns


@pytest.mark.parametrize(
    ("columns", "message"),
    [("Sex", 'Did you mean "sex"'), (2, "from 0 to 1"), (0.5, "0.5"), ([True], "needs 2")],
)
def test_a_column_that_is_not_there_is_named(columns, message):
    with pytest.raises(InputError, match=message):
        TABLE[:, columns]


def test_it_converts_to_an_array():
    assert np.asarray(TABLE) is TABLE.values
    assert not np.shares_memory(np.array(TABLE), TABLE.values)
    with pytest.raises(InputError, match="do not fit 2 columns"):
        TABLE.with_values(np.zeros((3, 3)))
