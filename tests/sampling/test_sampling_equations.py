"""Every formula of sampling, worked by hand."""

import numpy as np
import pytest
from numpy import array

from scratchforest.sampling.borderline import in_danger, rival_count
from scratchforest.sampling.cleaning import outvoted, tomek_link
from scratchforest.sampling.hybrid import class_gap, rows_added, rows_removed
from scratchforest.sampling.interpolation import nearer_parent, toward_member, toward_neighbour
from scratchforest.sampling.kmeans_smote import sparsity, usable_cluster
from scratchforest.sampling.lloyd import cluster_mean, cluster_mode, inertia, nearest_centre
from scratchforest.sampling.quotas import fair_share
from scratchforest.sampling.starts import start_chance
from scratchforest.sampling.strategy import cut_size, grown_size
from scratchforest.sampling.units import from_range


def test_toward_neighbour_by_hand():
    # (0, 0) + 1/4 * (2, 0) = (1/2, 0), and (3, 7) + 1/5 * (10, -5) = (5, 6)
    new = toward_neighbour(array([[0, 0], [3, 7]]), array([[2, 0], [13, 2]]), array([[0.25], [0.2]]))
    assert new.tolist() == [[0.5, 0], [5, 6]]


def test_toward_member_by_hand():
    c, x = array([[1, 1], [9, 8], [1, 1]]), array([[1, 3], [10, 7], [0, 0]])
    # (1, 1) + 1/2 * (0, 2);  (9, 8) + 1/4 * (1, -1);  (1, 1) + 3/4 * (-1, -1)
    new = toward_member(c, x, array([[1 / 2], [1 / 4], [3 / 4]]))
    assert new.tolist() == [[1, 2], [37 / 4, 31 / 4], [1 / 4, 1 / 4]]


def test_nearer_parent_by_hand():
    # Short of half way the row's own 3 holds; from half way on, the neighbour's 7.
    assert nearer_parent(3, 7, array([0.0, 0.49, 0.5, 0.9])).tolist() == [3, 3, 7, 7]


def test_class_gap_by_hand():
    assert class_gap(11, 3) == 8


def test_rows_removed_by_hand():
    assert rows_removed(1 / 4, 8) == 2  # floor(2 + 1/2)
    assert rows_removed(1 / 2, 7) == 4  # floor(3.5 + 1/2): a half goes up
    assert rows_removed(0.3, 8) == 2  # floor(2.4 + 1/2)


def test_rows_added_by_hand():
    assert rows_added(7, 4) == 3


def test_grown_size_by_hand():
    assert grown_size(0.7, 11) == 7  # floor(7.7)
    assert grown_size(0.29, 100) == 29  # the float product is 28.999999999999996


def test_cut_size_by_hand():
    assert cut_size(0.4, 7) == 17  # floor(17.5)
    assert cut_size(0.07, 7) == 100  # the float quotient is 99.99999999999999


def test_rival_count_by_hand():
    # The first row is of class 1 among (0, 1, 2): two rivals. The second is of class 0 among (0, 0, 0).
    assert rival_count(array([[0, 0], [1, 0], [2, 0]]), array([1, 0])).tolist() == [2, 0]


def test_in_danger_by_hand():
    # Of 10 neighbours, 4 rivals are safe, 5 to 9 are danger, and 10 are noise.
    assert in_danger(array([4, 5, 9, 10]), 10).tolist() == [False, True, True, False]


def test_fair_share_by_hand():
    # 10 * 1/8, 10 * 2/8 and 10 * 5/8
    assert fair_share(10, array([1, 2, 5]), 8).tolist() == [1.25, 2.5, 6.25]


def test_tomek_link_by_hand():
    # Row 4, of class 1: a rival that points back; a rival that points to row 6; a friend that points back.
    assert tomek_link(4, 1, array([0, 0, 1]), array([4, 6, 4])).tolist() == [True, False, False]


def test_outvoted_by_hand():
    # Class 1 wins (0, 2, 1); class 2 wins (1, 0, 2); the tie (1, 1, 1) goes to class 0.
    votes = array([[0, 2, 1], [1, 0, 2], [1, 1, 1]]).T
    assert outvoted(votes, array([1, 1, 1])).tolist() == [False, True, True]


def test_usable_cluster_by_hand():
    # With t = 1/2 and k = 2: 3/6 is just enough; 3/7 is too small a share; 2/2 is too few rows; 7/9 will do.
    assert usable_cluster(array([3, 3, 2, 7]), array([6, 7, 2, 9]), 0.5, 2).tolist() == [
        True,
        False,
        False,
        True,
    ]


def test_sparsity_by_hand():
    # (2/5)^3 / 4 = 0.064 / 4, and (5/5)^3 / 10
    assert sparsity(array([2, 5]), 5, 3, array([4, 10])) == pytest.approx([0.016, 0.1])


def test_nearest_centre_by_hand():
    # The least of (9, 2, 5) is the second. In (4, 7, 4) the tie goes to the first.
    assert nearest_centre(array([[9, 4], [2, 7], [5, 4]])).tolist() == [1, 0]


def test_cluster_mean_by_hand():
    assert cluster_mean(2 + 8 + 10 + 9, 4) == 29 / 4


def test_cluster_mode_by_hand():
    # The most of (1, 2, 5) is the third. In (0, 3, 3) the tie goes to the second.
    assert cluster_mode(array([[1, 0], [2, 3], [5, 3]])).tolist() == [2, 1]


def test_inertia_by_hand():
    assert inertia(array([2, 2, 4, 0.5])) == 8.5


def test_start_chance_by_hand():
    # Squared distances 0, 1 and 9 sum to 10.
    assert start_chance(array([0, 1, 9]), 10) == pytest.approx([0, 0.1, 0.9])


def test_from_range_by_hand():
    # 3/4 * 3 + 1/4 * 11 = 5
    assert from_range(0.25, 3, 11) == 5
    assert np.isfinite(from_range(0.25, -1e308, 1e308))
