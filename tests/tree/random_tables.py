"""Seeded tables that mix continuous, tied, nominal and missing values, and a way to compare trees."""

import numpy as np
import pytest

from scratchforest.core import Column, Table


def random_table(seed, n_rows=None, gaps=None, n_classes=None):
    rng = np.random.default_rng(seed)
    n_rows = n_rows or int(rng.integers(8, 160))
    n_classes = n_classes or int(rng.choice([2, 2, 3, 5, 11]))
    labels = rng.permutation(np.arange(n_rows) ** 2 * n_classes // n_rows**2)
    columns, values = [], []
    for position in range(int(rng.integers(1, 6))):
        column = rng.normal(size=n_rows) + labels * rng.random()
        kind = rng.choice(["continuous", "tied", "nominal"])
        width = int(rng.choice([2, 3, 6, 40]))
        if kind == "nominal":
            column = np.floor(column * rng.choice([1, 4])) % width
        columns.append(Column(f"x{position}", tuple(range(width)) if kind == "nominal" else None))
        values.append(np.round(column) if kind == "tied" else column)
    values = np.column_stack(values)
    values[rng.random(values.shape) < (rng.choice([0, 0, 0.1, 0.35]) if gaps is None else gaps)] = np.nan
    return Table(values, columns), np.unique(labels, return_inverse=True)[1]


def flag_table(seed):
    """A random table, with many numeric and nominal columns of one or two values among its own."""
    X, labels = random_table(seed)
    rng = np.random.default_rng(seed)
    chances = rng.choice([0, 0.1, 0.4], 16) * (1 + labels[:, None] % 2)
    columns = [Column(f"flag{position}", (0, 1) if rng.random() < 0.3 else None) for position in range(16)]
    values, columns = np.hstack([X.values, rng.random(chances.shape) < chances]), [*X.columns, *columns]
    order = rng.permutation(np.arange(X.shape[1] if seed % 4 == 0 else 0, len(columns)))
    return Table(values[:, order], [columns[position] for position in order]), labels


def assert_same_tree(nodes, root, n_categories):
    """A one-tree node table has the tests and counts of a textbook tree."""
    nodes = nodes.with_every_branch(n_categories)
    waiting = [(0, root)]
    while waiting:
        place, node = waiting.pop()
        assert nodes.counts[:, place] == pytest.approx(node.counts, abs=1e-9)
        assert nodes.feature[place] == node.feature
        assert np.array_equal(nodes.threshold[place], node.threshold, equal_nan=True)
        waiting += zip(nodes.children(np.array([place])), node.children, strict=True)
