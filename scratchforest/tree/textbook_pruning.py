"""C4.5's pruning of a textbook tree, by plain recursion. `pruning.py` does many nodes at once."""

import numpy as np

from scratchforest.core.table import Table
from scratchforest.tree.pessimism import COLLAPSE_SLACK, estimated_errors, training_errors, verdict
from scratchforest.tree.rules import EPSILON
from scratchforest.tree.textbook import Node, Sample, divide


def leaves_of(node: Node) -> list[Node]:
    """The leaves below a node, from left to right. A leaf is its own."""
    return [leaf for child in node.children for leaf in leaves_of(child)] or [node]


def collapse(node: Node) -> Node:
    """The tree without the subtrees that make as many training errors as their root would alone."""
    below = sum(training_errors(leaf.counts) for leaf in leaves_of(node))
    if below >= training_errors(node.counts) - COLLAPSE_SLACK:
        return Node(node.counts)
    return Node(node.counts, node.feature, node.threshold, [collapse(child) for child in node.children])


def prune(X: Table, node: Node, sample: Sample, confidence: float, raising: bool) -> Node:
    """Prune the children. Then keep the node, make it a leaf, or raise its heaviest branch in its place."""
    if not node.children:
        return node
    parts = zip(node.children, divide(X, sample, node.feature, node.threshold), strict=True)
    children = [prune(X, child, part, confidence, raising) for child, part in parts]
    node = Node(node.counts, node.feature, node.threshold, children)
    raised = refill(X, heaviest_child(node), sample)

    as_leaf = estimated_errors(node.counts, confidence)
    as_tree = tree_errors(node, confidence)
    as_branch = tree_errors(raised, confidence) if raising else np.array(np.inf)
    becomes_leaf, is_raised = verdict(as_leaf, as_tree, as_branch)
    if becomes_leaf:
        return Node(node.counts)
    return prune(X, raised, sample, confidence, raising) if is_raised else node


def tree_errors(node: Node, confidence: float) -> np.ndarray:
    """The estimated errors of all the leaves below a node."""
    return np.sum([estimated_errors(leaf.counts, confidence) for leaf in leaves_of(node)])


def heaviest_child(node: Node) -> Node:
    """Of equally heavy children, the last."""
    most = max(child.counts.sum() for child in node.children)
    return [child for child in node.children if most - child.counts.sum() < EPSILON][-1]


def refill(X: Table, node: Node, sample: Sample) -> Node:
    """The same tests, with the counts that other rows give."""
    parts = divide(X, sample, node.feature, node.threshold) if node.children else []
    children = [refill(X, child, part) for child, part in zip(node.children, parts, strict=True)]
    return Node(sample.counts(len(node.counts)), node.feature, node.threshold, children)
