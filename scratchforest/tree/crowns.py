"""A head start for many rows: the few tests that most rows meet are put to whole columns at once.

A step of `walking.py` fetches each row's own test and value from scattered places. Comparing a whole column
with one threshold is ten times as cheap for each row, so it pays at a node that a tenth of the rows reach.
"""

from typing import NamedTuple

import numpy as np

from scratchforest.tree.nodes import Nodes

N_TESTS = 16
LEAST_TRAFFIC = 0.1
NO_PLACE = 255


class Crowns(NamedTuple):
    """Each tree's busiest numeric tests. The root is place 0; test j leads to places 2j + 1 and 2j + 2."""

    node: np.ndarray  # (n_trees, 2 * n_tests + 1) the node at each place
    place: np.ndarray  # (n_trees, n_tests) where each test stands; NO_PLACE if a tree has run out of tests
    feature: np.ndarray  # (n_trees, n_tests)
    threshold: np.ndarray  # (n_trees, n_tests)

    def pass_through(
        self, trees: slice, columns: np.ndarray, first_column: np.ndarray, gaps: bool
    ) -> np.ndarray:
        """(n_trees, n_rows) the node at which each row leaves the crown, or first lacks a value.

        `columns` is (n_columns, n_rows), and a tree's features count from its `first_column`.
        """
        node, place, feature, threshold = (field[trees] for field in self)
        at = np.zeros((len(node), columns.shape[1]), dtype=np.uint8)
        with np.errstate():  # which also restores the buffer size
            np.setbufsize(256)  # or NumPy copies short rows into a buffer, and takes three times as long
            for test in range(place.shape[1]):
                values = columns.take(first_column + feature[:, test], axis=0, mode="wrap")
                next_place = (values > threshold[:, test, None]).view(np.uint8)
                next_place += 2 * test + 1
                here = at == place[:, test, None]
                next_place *= (here & ~np.isnan(values) if gaps else here).view(np.uint8)
                np.maximum(at, next_place, out=at)  # places only grow on the way down
        return node.take(at + np.arange(0, node.size, node.shape[1])[:, None], mode="wrap")


def find_crowns(nodes: Nodes) -> Crowns:
    """Grow each crown from its root, always by the test that the most training weight reached."""
    trees = np.arange(len(nodes.roots))
    node = np.tile(nodes.roots.astype(np.intp)[:, None], 2 * N_TESTS + 1)
    traffic = np.zeros(node.shape)
    place = np.full((len(trees), N_TESTS), NO_PLACE, dtype=np.uint8)
    new = slice(0, 1)
    for test in range(N_TESTS):
        traffic[:, new] = nodes.counts[:, node[:, new]].sum(axis=0) * ~np.isnan(nodes.threshold[node[:, new]])
        traffic[:, new] *= test == 0 or place[:, test - 1, None] != NO_PLACE
        busiest = np.asarray(traffic.argmax(axis=1))
        if traffic[trees, busiest].sum() < LEAST_TRAFFIC * nodes.counts[:, nodes.roots].sum():
            break
        found = traffic[trees, busiest] > 0
        place[found, test], traffic[trees, busiest] = busiest[found], 0
        new = slice(2 * test + 1, 2 * test + 3)
        node[found, new] = nodes.first_child[node[trees, busiest][found], None] + np.arange(2)
    place = place[:, (place != NO_PLACE).any(axis=0)]
    tested = np.take_along_axis(node, place * (place != NO_PLACE), axis=1)
    return Crowns(node, place, np.maximum(nodes.feature[tested], 0), nodes.threshold[tested])
