"""The worksheet of a `C45Tree`: a split, a pruning decision, and the tree that came of them."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, counted
from scratchforest.core.estimator import data_hash
from scratchforest.core.inputs import as_weights
from scratchforest.core.settings import whole_number
from scratchforest.core.table import Table
from scratchforest.tree import C45Tree
from scratchforest.tree.importance import impurity_decrease, shares_of
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.pessimism import training_errors
from scratchforest.tree.pruning import Pruner, collapse
from scratchforest.tree.textbook import Sample
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import label
from scratchforest.worksheets.explain_tree import write_tree_decision
from scratchforest.worksheets.pruning import (
    DEEPEST,
    textbook_pruned,
    with_children_pruned,
    write_pruning_decision,
)
from scratchforest.worksheets.replay import Replay, compare_tables, compare_with_textbook, path_to
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.splits import write_split
from scratchforest.worksheets.wording import condition, tally, weight_text, write_data

MOST_NODES = 9  # listed of the finished tree


def write_c45(
    sheet: Worksheet,
    model: C45Tree,
    X: Table,
    y: np.ndarray,
    *,
    tree: int = 0,
    node: int = 0,
    column: Any = None,
    row: int | None = None,
    sample_weight: Any = None,
) -> None:
    """`node` is a node of the finished tree, `column` the candidate to work, and `row` a row to follow."""
    whole_number("tree (a C45Tree is one tree)", tree, 0, 0)
    weights = training_weights(model, sample_weight, len(X))
    grown, twin = _fit_again(model, X, y, weights)
    final = grown._replace(nodes=twin.tree().nodes)
    node = whole_number("node", node, 0, final.nodes.n_nodes - 1)
    sheet.verify_later(lambda: _comparisons(model, twin, grown))
    sheet.title = "C4.5 tree"
    sheet.stage("The data")
    write_data(sheet, X, y, None if sample_weight is None else weights)
    if any(one.mismatch() for one in compare_tables("", twin.nodes_, model.nodes_)):
        sheet.note("MISMATCH. Grown again from the data, this tree differs from the stored one.")
    if row is None:
        _write_node(sheet, twin, grown, final, node, column)
    else:
        write_tree_decision(sheet, twin, X[whole_number("row", row, 0, len(X) - 1)])


def _fit_again(model: C45Tree, X: Table, y: np.ndarray, weights: np.ndarray) -> tuple[Replay, C45Tree]:
    """The tree as it grew, and a copy of the model that holds it pruned, whatever the model stored."""
    used, twin = weights > 0, copy.copy(model)
    X = X[used]
    labels = np.searchsorted(model.classes_, y[used])
    weights = weights[used]
    nodes = model.grow(X, labels, weights)
    twin.nodes_ = collapse(nodes)
    if model.prune:
        twin.nodes_ = Pruner(X, labels, weights, model.confidence, model.subtree_raising).prune(twin.nodes_)
    sample = Sample(np.arange(len(X)), labels, weights, weights)
    return Replay(nodes.with_every_branch(X.n_categories), X, model.classes_, sample, model.rules()), twin


def _write_node(
    sheet: Worksheet, model: C45Tree, grown: Replay, final: Replay, node: int, column: Any
) -> None:
    origin = _origin(final.nodes, node, grown.nodes)
    sheet.stage(f"The split at node {node}")
    if len(path_to(grown.nodes, origin)) > len(path_to(final.nodes, node)):
        sheet.note("Pruning has raised this node. Here is how it was made, lower down in the grown tree.")
    write_split(sheet, grown, origin, column)
    if grown.nodes.feature[origin] >= 0:
        sheet.stage(f"Pruning at node {node}")
        _write_pruning(sheet, model, final, node, grown, origin)
    sheet.stage("The finished tree")
    with sheet.spoiler():
        _write_nodes(sheet, model, final, node, grown.nodes.n_nodes)


def training_weights(model: Any, sample_weight: Any, n_rows: int) -> np.ndarray:
    """(n_rows,) the weights of the fit. Any others are refused."""
    weights = as_weights(sample_weight, n_rows)
    if data_hash(weights) != model.weights_hash_:
        how = "with a sample_weight" if sample_weight is None else "with other weights, or with none"
        raise InputError(f"This {type(model).__name__} was fitted {how}. Give audit the same sample_weight.")
    return weights


def _origin(final: Nodes, node: int, grown: Nodes) -> int:
    """The node of the grown tree that became `node`. Where a branch was raised, its test stood lower down."""
    origin = 0
    for at in path_to(final, node):
        if at:
            last_branch = max(grown.n_children[origin] - 1, 0)
            origin = int(grown.first_child[origin] + min(final.branch[at], last_branch))
        level = np.array([origin])
        while final.feature[at] >= 0 and level.size:
            same_cut = np.isclose(grown.threshold[level], final.threshold[at], rtol=0, atol=0, equal_nan=True)
            if (same := level[same_cut & (grown.feature[level] == final.feature[at])]).size:
                origin = int(same[np.argmax(grown.counts[:, same].sum(axis=0))])
                break
            level = grown.children(level)
    return origin


def _write_pruning(
    sheet: Worksheet, model: C45Tree, final: Replay, node: int, grown: Replay, origin: int
) -> None:
    """The decision that kept a node, or the one that made it a leaf."""
    sample = final.sample_at(node)
    if final.nodes.feature[node] >= 0:
        if model.prune:
            write_pruning_decision(sheet, model, final, node, sample)
        else:
            sheet.note("Pruning is off. A subtree stays if it makes fewer training errors than a leaf would.")
        return
    top = np.array([origin])
    subtree = grown.nodes.select(np.concatenate(grown.nodes._replace(roots=top).levels()), top)
    collapsed = collapse(subtree).with_every_branch(grown.X.n_categories)
    if collapsed.n_nodes == 1:
        errors = weight_text(training_errors(subtree.counts[:, subtree.feature < 0]).sum())
        sheet.finding(
            f"The subtree made {errors} training errors, no fewer than a leaf, so it was collapsed."
        )
    elif len(collapsed.levels()) > DEEPEST or not len(sample.rows):
        sheet.finding(f"Its subtree of {counted(collapsed.n_nodes, 'node')} was pruned to a leaf.")
    else:
        judged = with_children_pruned(model, grown._replace(nodes=collapsed), 0, sample)
        write_pruning_decision(sheet, model, judged, 0, sample)


def _write_nodes(sheet: Worksheet, model: C45Tree, final: Replay, node: int, n_grown: int) -> None:
    nodes, parents, names = final.nodes, final.nodes.parents(), final.X.names
    labels = final.classes[model.tree().labels]
    sheet.note(f"Nodes grown: {n_grown:,}. Left in the end: {nodes.n_nodes:,}. Any of them can be audited.")
    level, shown = np.array([node]), list[int]()
    while level.size and len(shown) < MOST_NODES:
        shown, level = shown + level.tolist(), nodes.children(level)
    rows = [
        [
            at,
            f"{parents[at]}, if {condition(nodes, final.X.columns, parents[at], at)}" if at else "",
            tally(final.classes, nodes.counts[:, at], most=3),
            f"asks {names[nodes.feature[at]]}" if nodes.n_children[at] else f"says {label(labels[at])}",
        ]
        for at in shown[:MOST_NODES]
    ]
    sheet.table(["node", "comes from node", "rows", "it"], rows, given=4, most=MOST_NODES)


def _comparisons(model: C45Tree, twin: C45Tree, grown: Replay) -> Iterator[Comparison]:
    """The grown tree against the textbook's search, and the stored one against the textbook's pruning."""
    yield from compare_with_textbook("the grown tree", grown, searched=lambda node: True)
    too_deep = len(grown.nodes.levels()) > DEEPEST
    pruned = twin.nodes_ if too_deep else textbook_pruned(model, grown).compacted()
    yield from compare_tables("the finished tree", pruned, model.nodes_)
    inner = pruned.feature >= 0
    decrease = np.bincount(
        pruned.feature[inner], impurity_decrease(pruned, grown.rules.criterion)[inner], grown.X.shape[1]
    )
    yield Comparison("feature_importances_", shares_of(decrease), model.feature_importances_)
