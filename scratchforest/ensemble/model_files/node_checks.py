"""Make sure that a node table is a set of trees, down which every row comes to an end."""

from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.limits import MAX_TREES
from scratchforest.tree.nodes import Nodes


def require(holds: Any, fault: str) -> None:
    """Refuse the model unless every entry of `holds` is true."""
    if not np.all(holds):
        raise InputError(f"{fault}.")


def require_array(name: str, array: Any, kinds: str, *shape: int | None) -> None:
    """Refuse all but an array of one of these dtype `kinds` and this `shape`, in which None is any length."""
    require(
        isinstance(array, np.ndarray) and array.dtype.kind in kinds, f"{name} is not the right kind of array"
    )
    fits = array.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True))
    require(fits and array.size, f"{name} has the wrong shape, {array.shape}")


def check_nodes(nodes: Any, n_categories: np.ndarray, n_classes: int) -> None:
    """Check every promise in the docstring of `Nodes`. `n_categories` is (n_columns,), -1 if numeric."""
    require(isinstance(nodes, Nodes), "it has no node table")
    require_array("feature", nodes.feature, "i", None)
    require_array("roots", nodes.roots, "i", None)
    require_array("threshold", nodes.threshold, "f", nodes.n_nodes)
    require_array("counts", nodes.counts, "f", n_classes, nodes.n_nodes)
    for name in ("first_child", "n_children", "branch"):
        require_array(name, getattr(nodes, name), "i", nodes.n_nodes)
    require((nodes.counts >= 0) & (nodes.counts < 1e300), "a node's class weight is negative or not finite")
    require(nodes.counts.any(axis=0), "a node has no weight")
    require(
        (nodes.feature >= -1) & (nodes.feature < len(n_categories)), "a node tests a column that is not there"
    )
    _check_links(nodes)
    _check_tests(nodes, n_categories)


def _check_links(nodes: Nodes) -> None:
    """Children come after their parent, so there is no cycle; and each has one parent, so none is shared."""
    n, here, leaf = nodes.n_nodes, np.arange(nodes.n_nodes), nodes.feature < 0
    roots, first, widths = (
        one.astype(np.int64) for one in (nodes.roots, nodes.first_child, nodes.n_children)
    )
    require(roots[0] == 0 and len(roots) <= MAX_TREES, "the trees do not start where they should")
    require((roots[1:] > roots[:-1]) & (roots[1:] < n), "the trees are out of order")
    require(
        np.where(leaf, (first == here) & (widths == 0), first > here), "a node points back, or a leaf onward"
    )
    tree_ends = nodes.bounds[1:].repeat(np.diff(nodes.bounds))
    inside = (first < n) & (widths > 0) & (widths < n) & (first + widths <= tree_ends)
    require(leaf | inside, "a node's children lie outside its tree")
    require(widths.sum() == n - len(roots), "the nodes and their children do not add up")
    require(np.bincount(np.append(roots, nodes.children(here)), minlength=n) == 1, "a node has two parents")


def _check_tests(nodes: Nodes, n_categories: np.ndarray) -> None:
    inner = np.flatnonzero(nodes.feature >= 0)
    declared = n_categories[nodes.feature[inner]]
    numeric = np.zeros(nodes.n_nodes, dtype=bool)
    numeric[inner] = declared < 0
    right_kind = np.where(numeric, np.isfinite(nodes.threshold), np.isnan(nodes.threshold))
    require(right_kind, "a threshold does not fit its node")
    require(nodes.n_children[numeric] == 2, "a numeric test does not have two branches")
    widths = nodes.n_children[inner]
    branches = nodes.branch[nodes.children(inner)]
    limits = np.where(declared < 0, 2, declared).repeat(widths)
    require((branches >= 0) & (branches < limits), "a branch is of a category that is not there")
    parents = inner.repeat(widths)
    require(
        (branches[1:] > branches[:-1]) | (parents[1:] != parents[:-1]), "a node's branches are out of order"
    )
