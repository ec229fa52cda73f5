import numpy as np
import pytest

from scratchforest.core.inputs import as_table
from scratchforest.core.scaling import column_ranges, scale_table, scale_to_range

NAN = np.nan


def test_scale_to_range_by_hand():
    # (5 - 3) / (11 - 3) = 1/4;  (-1 - -7) / (3 - -7) = 3/5;  a constant column gives 0 whatever x is.
    z = scale_to_range(np.array([5.0, -1, 9]), np.array([3.0, -7, 4]), np.array([11.0, 3, 4]))
    assert z == pytest.approx([0.25, 0.6, 0])
    # Each range is 1.8e308, which overflows: (-85 - -175) / (5 - -175) = 1/2;  (40 - -5) / (175 - -5) = 1/4.
    assert scale_to_range(np.array([-85e306]), np.array([-175e306]), np.array([5e306])) == pytest.approx(0.5)
    assert scale_to_range(np.array([40e306]), np.array([-5e306]), np.array([175e306])) == pytest.approx(0.25)


def test_gaps_and_categories_stay_and_the_input_is_untouched():
    table = as_table([[2, "c", 7, None], [None, "a", 7, None], [10, None, None, None], [4, "b", 7, None]])
    before = table.values.copy()
    expected = [[0, 2, 0, NAN], [NAN, 0, 0, NAN], [1, NAN, NAN, NAN], [0.25, 1, 0, NAN]]
    np.testing.assert_array_equal(scale_table(table).values, expected)
    np.testing.assert_array_equal(table.values, before)


@pytest.mark.parametrize("size", [1.7e308, 1e300, 1e-300, 1e-323])
def test_no_range_is_too_wide_or_too_narrow(size):
    assert scale_table(as_table([[-size], [0], [size]])).values.ravel().tolist() == [0, 0.5, 1]


def test_new_rows_are_scaled_to_the_training_range():
    ranges = column_ranges(np.array([[2.0], [6.0]]))
    assert scale_table(as_table([[0], [8]]), ranges).values.ravel().tolist() == [-0.5, 1.5]
