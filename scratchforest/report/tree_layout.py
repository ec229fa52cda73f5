"""Where each label of a tree goes, and which branches are left out when there is no room for all.

The tree lies on its side, and each branch that ends has a line to itself, so labels cannot collide
however long they are or however many branches a node has. Widths are in ems: multiples of the font size.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from scratchforest.core.escaping import printable
from scratchforest.tree.printing import Tree

GAP = 1.0  # between a box, the fork after it, an answer and the next box
LONGEST_LABEL = 60  # characters
MOST_BRANCHES = 12  # of one node, in a tree that does not fit


@dataclass
class Box:
    """A test, a leaf, or a note that stands for what is left out."""

    node: int  # -1 for several branches together
    answer: str  # on the line that leads here
    text: str
    width: float
    x: float = 0.0  # of its left edge
    line: float = 0.0
    depth: int = 0
    children: list["Box"] = field(default_factory=list)


class Layout:
    """The boxes of the subtree below a node, opened heaviest first for as long as they fit."""

    def __init__(self, tree: Tree, measure: Callable[[str], float]) -> None:
        self.tree, self.measure = tree, measure
        self.weights = tree.nodes.counts.sum(axis=0)
        self.n_leaves = (tree.nodes.feature < 0).astype(np.intp)
        parents = tree.nodes.parents()
        for level in reversed(tree.nodes.levels()[1:]):
            np.add.at(self.n_leaves, parents[level], self.n_leaves[level])

    def arrange(self, top: int, n_lines: int, width: float, max_depth: float) -> list[Box]:
        """Every box, parents before children, within `n_lines` and `width`. The top node is always opened."""
        root, free_lines = self._closed(top, ""), n_lines - 1
        most_branches = n_lines if self.n_leaves[top] <= n_lines else min(n_lines, MOST_BRANCHES)
        waiting = [(0.0, top, root)]
        while waiting:
            box = heapq.heappop(waiting)[-1]
            n_branches = min(self.tree.nodes.n_children[box.node], most_branches)
            if not 0 < n_branches <= free_lines + 1 or box.depth >= max_depth:
                continue
            text = shortened(self.tree.asks(box.node))
            children = self._branches(box, box.x + self.measure(text), n_branches)
            if box is root or max(child.x + child.width for child in children) <= width:
                box.text, box.width, box.children = text, self.measure(text), children
                free_lines -= n_branches - 1
                for child in (child for child in children if child.node >= 0):
                    heapq.heappush(waiting, (-self.weights[child.node], child.node, child))
        return _on_lines(root)

    def _closed(self, node: int, answer: str) -> Box:
        is_leaf = self.tree.nodes.feature[node] < 0
        text = self.tree.outcome(node) if is_leaf else f"node {node}: {self.n_leaves[node]:,} leaves …"
        return Box(node, shortened(answer), shortened(text), self.measure(shortened(text)))

    def _branches(self, parent: Box, right_edge: float, n_branches: int) -> list[Box]:
        """A box for each branch. If there are too many, the lightest share the last box."""
        nodes = self.tree.nodes.children(np.array([parent.node]))
        by_weight = nodes[np.argsort(-self.weights[nodes], kind="stable")]
        shown, others = np.split(by_weight, [n_branches - (len(nodes) > n_branches)])
        boxes = [self._closed(node, self.tree.answer(node, parent.node)) for node in sorted(shown.tolist())]
        if others.size:
            text = f"{self.n_leaves[others].sum():,} leaves …"
            boxes.append(Box(-1, f"{len(others):,} other values", text, self.measure(text)))
        x = right_edge + max(self.measure(box.answer) for box in boxes) + 2.5 * GAP
        for box in boxes:
            box.x, box.depth = x, parent.depth + 1
        return boxes


def shortened(text: str) -> str:
    """`text` on one line, without its middle if it is very long."""
    text, half = printable(text), LONGEST_LABEL // 2
    return text if len(text) <= LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def _on_lines(root: Box) -> list[Box]:
    """Give each end a line, from the top down, and put each test midway between its branches."""
    boxes, waiting = [], [root]
    while waiting:
        boxes.append(waiting.pop())
        waiting += reversed(boxes[-1].children)
    for line, end in enumerate(box for box in boxes if not box.children):
        end.line = line
    for box in (box for box in reversed(boxes) if box.children):
        box.line = (box.children[0].line + box.children[-1].line) / 2
    return boxes
