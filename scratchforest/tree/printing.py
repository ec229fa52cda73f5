"""One fitted tree with its names, and how it reads: as J48 prints it, as rules and as Graphviz text."""

import math
from collections.abc import Callable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

import numpy as np

from scratchforest.core.table import Column
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.rules import EPSILON


class Tree(NamedTuple):
    """A tree for reading and drawing."""

    nodes: Nodes  # with a leaf for every declared category, taken or not
    columns: tuple[Column, ...]
    classes: np.ndarray
    labels: np.ndarray  # (n_nodes,) each node's class; an empty leaf has its parent's
    title: str = "Tree"
    j48_digits: bool = False  # whether to print thresholds like 3e-9 and -0.0 as J48 would: 0 and -0

    def walk(self) -> Iterator[tuple[int, int, int]]:
        """(node, parent, depth) for every node below the root, each followed by its subtree."""
        firsts = self.nodes.first_child.tolist()
        widths = self.nodes.n_children.tolist()
        waiting = [(0, -1, 0)]
        while waiting:
            node, parent, depth = waiting.pop()
            if depth:
                yield node, parent, depth
            waiting += [(firsts[node] + branch, node, depth + 1) for branch in reversed(range(widths[node]))]

    def asks(self, node: int) -> str:
        """The name of the column that a node tests."""
        return self.columns[self.nodes.feature[node]].name

    def answer(self, node: int, parent: int) -> str:
        """What leads from `parent` to `node`: "<= 75", "> 75" or "= sunny"."""
        categories = self.columns[self.nodes.feature[parent]].categories
        branch = self.nodes.branch[node]
        if categories is not None:
            return f"= {categories[branch]}"
        return f"{'>' if branch else '<='} {self._threshold(float(self.nodes.threshold[parent]))}"

    def outcome(self, node: int) -> str:
        """A leaf's class, weight and, if it has any, errors: "yes (14.0/5.0)"."""
        weight = self.nodes.counts[:, node].sum()
        errors = weight - self.nodes.counts[self.labels[node], node]
        shown = [weight, errors] if errors > EPSILON else [weight]
        rounded = "/".join(str(math.floor(number * 100 + 0.5) / 100) for number in shown)
        return f"{self.classes[self.labels[node]]} ({rounded})"

    def to_text(self) -> str:
        """The tree as J48 prints one."""
        is_leaf = self.nodes.feature < 0
        lines = [self.title, "-" * 18, f": {self.outcome(0)}" if is_leaf[0] else ""]
        for node, parent, depth in self.walk():
            ending = f": {self.outcome(node)}" if is_leaf[node] else ""
            lines.append(f"{'|   ' * (depth - 1)}{self.asks(parent)} {self.answer(node, parent)}{ending}")
        lines += [
            "",
            f"Number of Leaves  : \t{is_leaf.sum()}",
            "",
            f"Size of the tree : \t{len(is_leaf)}",
            "",
        ]
        return "\n".join(lines)

    def to_rules(self) -> str:
        """One if-then rule for each leaf. A bound that a later one tightens is left out."""
        lines = []
        path: list[dict[tuple[str, str], str]] = [{}]  # the conditions at each depth, by column and sign
        for node, parent, depth in self.walk():
            name, answer = self.asks(parent), self.answer(node, parent)
            path[depth:] = [path[depth - 1] | {(name, answer[0]): f"{name} {answer}"}]
            if self.nodes.feature[node] < 0:
                lines.append(f"IF {' AND '.join(path[depth].values())} THEN {self.outcome(node)}")
        return "\n".join(lines or [f"ALWAYS {self.outcome(0)}"]) + "\n"

    def to_graphviz(self) -> str:
        """The tree in the DOT language: `dot -Tpdf tree.dot -o tree.pdf` draws it."""
        lines = ["digraph tree {"]
        for node, is_leaf in enumerate((self.nodes.feature < 0).tolist()):
            label, shape = (self.outcome(node), "box") if is_leaf else (self.asks(node), "ellipse")
            lines.append(f"  n{node} [label={_quoted(label)}, shape={shape}];")
        for node, parent, _ in self.walk():
            lines.append(f"  n{parent} -> n{node} [label={_quoted(self.answer(node, parent))}];")
        return "\n".join([*lines, "}", ""])

    def _threshold(self, value: float) -> str:
        if abs(value) >= 1e15 or (0 < abs(value) < 1e-4 and not self.j48_digits):
            return repr(value)
        rounded = Decimal(value if self.j48_digits else value + 0.0).quantize(Decimal("1e-6"), ROUND_HALF_UP)
        return f"{rounded.normalize():f}"


def readable(
    nodes: Nodes,
    columns: tuple[Column, ...],
    label_of: Callable[[np.ndarray], np.ndarray],
    classes: np.ndarray,
    title: str,
) -> Tree:
    """A one-tree node table as a `Tree`. `label_of` turns (n_classes, n_nodes) counts into classes."""
    full = nodes.with_every_branch(np.array([len(column.categories or ()) for column in columns]))
    speaker = np.where(full.counts.any(axis=0), np.arange(full.n_nodes), full.parents())
    return Tree(full, columns, classes, label_of(full.counts[:, speaker]), title)


def _quoted(text: str) -> str:
    for special, escaped in (("\\", "\\\\"), ('"', '\\"'), ("&", "&amp;"), ("\n", "\\n")):
        text = text.replace(special, escaped)
    return f'"{text}"'
