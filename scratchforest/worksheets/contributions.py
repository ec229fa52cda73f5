"""Share a forest's score for one row among the columns.

A node's value is the mean ballot of the training rows that reach it. Each test on the row's path moves that
value, and the move is credited to the column tested. The moves add up to the ballot less the root's value.
"""

from typing import NamedTuple

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.segments import starts_of
from scratchforest.core.table import Table
from scratchforest.ensemble import Forest
from scratchforest.ensemble.ballots import group_size, seen_by
from scratchforest.ensemble.harvest import credit_columns
from scratchforest.tree.descent import leaf_probability
from scratchforest.tree.nodes import Nodes
from scratchforest.worksheets.explain_tree import follow


@equation("c = w * s * (v_child - v_parent)", source="Saabas, path contributions", status="standard")
def contribution(w: np.ndarray, s: np.ndarray, v_child: np.ndarray, v_parent: np.ndarray) -> np.ndarray:
    """What a test adds to the score, in a tree of weight `w`, if a share `s` of the row takes the branch."""
    return w * s * (v_child - v_parent)


@equation("V = baseline + sum(c)", source="Saabas, path contributions", status="standard")
def score_from_contributions(baseline: float, c: np.ndarray) -> np.ndarray:
    """A row's score: that of an average training row, plus the (n_columns,) contributions `c`."""
    return baseline + np.sum(c, axis=0)


class Walks(NamedTuple):
    """Every `Visit` of one row to some trees. Fields are (n_visits,)."""

    place: np.ndarray  # of the tree among those walked
    node: np.ndarray
    parent: np.ndarray
    share: np.ndarray
    stops: np.ndarray
    lacks: np.ndarray


def walk_trees(forest: Forest, row: Table, trees: np.ndarray) -> Walks:
    """Follow a row down each of the `trees`."""
    nodes, n_trees = forest.nodes_, len(forest.nodes_.roots)
    views = seen_by(forest.features_, row, range(n_trees))[0].values  # one row for each group of trees
    size = group_size(forest.features_, n_trees)
    visits = [
        (place, *visit)
        for place, tree in enumerate(trees)
        for visit in follow(nodes, nodes.roots[tree], views[tree // size])
    ]
    return Walks(*map(np.array, zip(*visits, strict=True)))


def tree_probabilities(forest: Forest, walks: Walks) -> np.ndarray:
    """(n_classes, n_trees) what each tree walked says of the row."""
    ends = walks.stops
    found = leaf_probability(
        forest.nodes_.counts[:, walks.node[ends]], forest.smoothing_, forest.prior_[:, None]
    )
    return np.array([np.bincount(walks.place[ends], one_class * walks.share[ends]) for one_class in found])


def column_contributions(
    forest: Forest, trees: np.ndarray, walks: Walks, ballots: np.ndarray, position: int
) -> tuple[float, np.ndarray]:
    """The baseline and the (n_columns,) contributions to a class's score, from its (n_trees,) `ballots`."""
    nodes = forest.nodes_
    weights = forest.tree_weights_[trees] / forest.tree_weights_[trees].sum()
    voter, values = forest.voter(), np.zeros(nodes.n_nodes)
    leaves = np.flatnonzero(nodes.feature < 0)
    values[leaves] = voter.ballots(voter.proba(nodes, leaves))[position]
    _average_upward(nodes, values)
    place, node, parent, share, stops, lacks = walks
    moves = contribution(weights[place], share, values[node], values[parent]) * (parent >= 0)
    # A row that was divided, or stopped short, casts a ballot that no leaf holds.
    # The tests that it could not answer share the difference.
    rest = weights * (ballots - np.bincount(place, share * stops * values[node]))
    blame = share * (lacks | (stops & (nodes.feature[node] >= 0)))
    blame = blame / np.where(blame > 0, np.bincount(place, blame)[place], 1)
    tested = np.concatenate([nodes.feature[parent], nodes.feature[node]]).clip(0)
    columns, shares = credit_columns(forest.features_, np.tile(trees[place], 2), tested)
    amounts = shares * np.concatenate([moves, rest[place] * blame])
    baseline = float(weights @ values[nodes.roots[trees]])
    return baseline, np.bincount(columns.ravel(), amounts.ravel(), len(forest.columns_))


def _average_upward(nodes: Nodes, values: np.ndarray) -> None:
    """Give each inner node, in place, the mean of its children's (n_nodes,) `values` by training weight."""
    weights = nodes.counts.sum(axis=0)
    for level in reversed(nodes.levels()[:-1]):
        inner = level[nodes.feature[level] >= 0]
        children = nodes.children(inner)
        firsts = starts_of(nodes.n_children[inner])
        totals = np.add.reduceat(weights[children] * values[children], firsts)
        values[inner] = totals / np.add.reduceat(weights[children], firsts)
