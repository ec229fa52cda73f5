import numpy as np

from scratchforest.core.binning import binned_columns, count_by_bin, cut_rank, find_cuts
from scratchforest.core.inputs import as_table


def test_cut_rank_by_hand():
    # 1 * 23 / 10 = 2.3 and 9 * 23 / 10 = 20.7, each rounded up; 3 * 20 / 10 is whole already.
    assert cut_rank(np.array([1, 9]), N=23, B=10).tolist() == [3, 21]
    assert cut_rank(np.array([3]), N=20, B=10).tolist() == [6]


def test_few_values_get_a_bin_each_and_more_are_cut_by_rank():
    ten = np.append(np.zeros(90), np.arange(10))
    assert find_cuts(ten, False, 10).tolist() == list(range(9))
    eleven = np.append(np.zeros(89), np.arange(11))  # the 10th, 20th ... 90th smallest are all 0
    assert find_cuts(eleven, False, 10).tolist() == [0]
    assert find_cuts(eleven, True, 10).tolist() == list(range(10))


def test_a_value_on_a_cut_lies_below_it():
    counts = count_by_bin(np.array([1.0, 2, 3, 5]), np.array([0, 1, 1, 1]), 2, np.array([2.0, 5]))
    assert counts.tolist() == [[1, 1], [0, 2], [0, 0]]


def test_gaps_are_left_out():
    table = as_table([[None, "a"], [None, None], [None, "b"]])
    found = [(j, counts.tolist()) for j, counts in binned_columns(table, np.array([0, 0, 1]), 2, 10)]
    assert found == [(1, [[1, 0], [0, 1]])]
