"""The worksheet of one pruning decision, and the textbook's pruning of a whole tree."""

import numpy as np

from scratchforest.core.segments import starts_of
from scratchforest.core.step import Quotient
from scratchforest.tree import C45Tree, pessimism, textbook_pruning
from scratchforest.tree.nodes import Nodes, leaves
from scratchforest.tree.pessimism import PRUNING_SLACK, estimated_errors, training_errors, verdict
from scratchforest.tree.textbook import Node, Sample
from scratchforest.worksheets.digits import number
from scratchforest.worksheets.replay import Replay
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.wording import some, weight_text

DEEPEST = 100  # the textbook prunes by recursion, which would not get through a much deeper tree


def write_pruning_decision(sheet: Worksheet, model: C45Tree, tree: Replay, node: int, sample: Sample) -> None:
    """Judge an inner node of `tree`, whose children have been pruned already."""
    counts = sample.counts(len(tree.classes))
    confidence = float(model.confidence)
    sheet.note(
        f"As a leaf it would get E = {weight_text(training_errors(counts))} of its "
        f"W = {weight_text(counts.sum())} rows wrong. C4.5 expects more errors than that on new rows: "
        f"it takes U, an upper limit at confidence {confidence:g}."
    )
    _write_estimate(sheet, counts, confidence)
    children = [child for child, _ in tree.children(node, sample)]
    heaviest = max(reversed(children), key=lambda child: round(tree.nodes.counts[:, child].sum(), 6))
    choices = {"a leaf": counts[:, None], "the subtree": _leaf_counts(tree, node, sample)}
    if model.subtree_raising and tree.nodes.feature[heaviest] >= 0:  # a raised leaf is just a leaf
        choices["the heaviest branch"] = _leaf_counts(tree, heaviest, sample)
    estimates = [estimated_errors(one, confidence) for one in choices.values()]
    rows = [
        [name, _leaves_text(one), _abridged(list(map(number, each))), each.sum()]
        for (name, one), each in zip(choices.items(), estimates, strict=True)
    ]
    title = f"The smaller tree wins, unless its estimate is worse by more than {PRUNING_SLACK}"
    sheet.table(["choice", "W/E of each leaf", "U of each leaf", "estimate"], rows, title, given=2)
    as_leaf, as_tree, *as_branch = (each.sum() for each in estimates)
    becomes_leaf, is_raised = verdict(as_leaf, as_tree, as_branch[0] if as_branch else np.array(np.inf))
    fate = "the branch is raised" if is_raised else "the subtree stays"
    sheet.finding(f"So {'it is pruned to a leaf' if becomes_leaf else fate}.")


def _leaves_text(counts: np.ndarray) -> str:
    pairs = zip(counts.sum(axis=0).round(1), training_errors(counts).round(1), strict=True)
    return _abridged([f"{weight_text(W)}/{weight_text(E)}" for W, E in pairs])


def _abridged(texts: list[str]) -> str:
    return some(texts, 5 if len(texts) <= 5 and len(some(texts)) < 35 else 2)


def _write_estimate(sheet: Worksheet, counts: np.ndarray, confidence: float) -> None:
    """The steps to one leaf's estimate."""
    W = counts.sum()
    E = float(training_errors(counts))
    title = "estimate as a leaf"
    if confidence > 0.5:
        sheet.note("Above a confidence of 0.5 there is no such limit, and U is simply E.")
        return
    if max(E, 1) + 0.5 >= W:
        sheet.note("With so few rows the limit is near W itself.")
        return
    z = pessimism.normal_quantile(confidence)
    sheet.note(
        f"The error rate is f = (E + 0.5) / W, and z = {z:.4f} is the normal quantile at {1 - confidence:g}."
    )
    rate = Quotient(max(E, 1) + 0.5, W)
    name = title if E >= 1 else "estimate for one error"
    U = sheet.step(name, pessimism.errors_at_upper_limit, W=W, f=rate, z=z, given=["W", "f"])
    if E < 1:
        U_0 = sheet.step("estimate for no error", pessimism.errors_if_none_seen, W=W, CF=confidence)
        U = sheet.step(title, pessimism.errors_between, E=E, U_0=U_0, U_1=U)
    sheet.verify(title, U, estimated_errors(counts, confidence), tolerance=1e-6)


def _leaf_counts(tree: Replay, node: int, sample: Sample) -> np.ndarray:
    """(n_classes, n_leaves) the class weights of the leaves that `sample` reaches from `node`."""
    ends = sorted((at, part) for at, part, _ in tree.visit(node, sample) if tree.nodes.feature[at] < 0)
    return np.transpose([part.counts(len(tree.classes)) for _, part in ends if len(part.rows)])


def with_children_pruned(model: C45Tree, tree: Replay, node: int, sample: Sample) -> Replay:
    """The subtree at `node` as a tree of its own, as it stands when pruning comes to judge its root."""
    top = textbook_pruning.refill(tree.X, as_linked(tree.nodes, node), sample)
    parts = [part for _, part in tree.children(node, sample)]
    top.children = [
        textbook_pruning.prune(tree.X, child, part, model.confidence, model.subtree_raising)
        for child, part in zip(top.children, parts, strict=True)
    ]
    return tree._replace(nodes=as_nodes(top), sample=sample)


def textbook_pruned(model: C45Tree, grown: Replay) -> Nodes:
    """What the textbook's collapse and pruning make of a grown tree."""
    root = textbook_pruning.collapse(as_linked(grown.nodes, 0))
    if model.prune:
        root = textbook_pruning.prune(grown.X, root, grown.sample, model.confidence, model.subtree_raising)
    return as_nodes(root)


def as_linked(nodes: Nodes, node: int) -> Node:
    """A subtree of a node table that has every branch, as the textbook's linked nodes."""
    children = [as_linked(nodes, child) for child in nodes.children(np.array([node]))]
    return Node(nodes.counts[:, node], int(nodes.feature[node]), float(nodes.threshold[node]), children)


def as_nodes(root: Node) -> Nodes:
    """The textbook's linked nodes as a node table, level by level."""
    order, branch = [root], [0]
    for node in order:
        order += node.children
        branch += range(len(node.children))
    table = leaves(
        np.transpose([node.counts for node in order]), np.array(branch), np.zeros(1, dtype=np.int32)
    )
    table.feature[:] = [node.feature for node in order]
    table.threshold[:] = [node.threshold for node in order]
    table.n_children[:] = widths = np.array([len(node.children) for node in order])
    table.first_child[widths > 0] = 1 + starts_of(widths)[widths > 0]
    return table
