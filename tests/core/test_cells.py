import datetime
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from scratchforest import InputError
from scratchforest.core import cells


def objects(*values):
    return np.fromiter(values, dtype=object)


def test_what_is_missing():
    assert all(
        map(cells.is_missing, [None, np.nan, np.float32("nan"), np.datetime64("NaT", "D"), Decimal("nan")])
    )
    assert not any(map(cells.is_missing, [0, "", "nan", False, np.inf]))


def test_what_looks_nominal():
    assert cells.looks_nominal(objects("a", None), "c")
    assert cells.looks_nominal(objects(True, np.False_), "c")
    assert not cells.looks_nominal(objects(1, 2.5, Decimal(3), None), "c")
    with pytest.raises(InputError, match=r"""Row 2, column "income": '41k' is not a number"""):
        cells.looks_nominal(objects(40, None, "41k"), "income")


def test_categories_are_sorted_with_numbers_by_value():
    assert cells.find_categories(objects("b", 10, None, 9, "a", "b"), "c") == (9, 10, "a", "b")


def test_a_category_is_found_exactly_or_else_loosely_and_an_unseen_one_is_missing():
    found = cells.to_positions(objects("a", "A", " B ", "3", "new", None), ("A", "a", "b", 3), "c")
    assert_array_equal(found, [1, 0, 2, 3, np.nan, np.nan])


def test_numbers_and_dates_become_floats():
    assert_array_equal(
        cells.to_numbers(objects(Decimal("1.5"), Fraction(1, 4), "7", None), "c"), [1.5, 0.25, 7, np.nan]
    )
    assert_array_equal(
        cells.to_numbers(np.array(["1970-01-03T12", "NaT"], "datetime64[ns]"), "c"), [2.5, np.nan]
    )
    moments = objects(
        datetime.date(1970, 1, 3), datetime.datetime(1970, 1, 3, 12), np.datetime64("1970-01-04", "ns")
    )
    assert_array_equal(cells.to_numbers(moments, "c"), [2, 2.5, 3])


def test_durations_become_days_in_any_container():
    spans = [datetime.timedelta(hours=36), np.timedelta64(12 * 3600 * 10**9, "ns")]
    assert not cells.looks_nominal(objects(*spans), "c")
    assert cells.to_numbers(objects(*spans), "c").tolist() == [1.5, 0.5]
    assert cells.to_numbers(np.array([36, 12], "timedelta64[h]"), "c").tolist() == [1.5, 0.5]


@pytest.mark.parametrize("cell", ["many", 10**400, [1]])
def test_a_cell_that_is_no_number_is_refused(cell):
    with pytest.raises(InputError, match='olumn "c"'):
        cells.to_numbers(objects(1, cell), "c")
