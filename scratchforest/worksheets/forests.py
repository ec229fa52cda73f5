"""The worksheet of a `Forest`: its parts in the order in which they were fitted, and one tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, counted, unknown_name
from scratchforest.core.settings import flag, whole_number
from scratchforest.core.table import Table
from scratchforest.ensemble import Forest, HighestScore
from scratchforest.ensemble.assembly import square_root_rule
from scratchforest.selection import RandomFeatures
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.decisions import write_decision
from scratchforest.worksheets.dispatch import find_writer, name_of, options_of, worksheet_of, write_own_steps
from scratchforest.worksheets.explain_forest import write_forest_decision
from scratchforest.worksheets.forest_check import forest_comparisons
from scratchforest.worksheets.regrowth import Regrown, Regrowth, write_legend
from scratchforest.worksheets.replay import compare_tables, path_to
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.splits import MOST_CANDIDATES, write_split
from scratchforest.worksheets.trees import training_weights
from scratchforest.worksheets.votes import write_bag, write_weight
from scratchforest.worksheets.wording import some, write_data

FITTED_ALONE = ("sampler", "features", "cost")  # these parts have worksheets of their own
ONE_TREE = ("bagging", "split", "voting")


def write_forest(
    sheet: Worksheet,
    forest: Forest,
    X: Table,
    y: np.ndarray,
    *,
    part: str | None = None,
    tree: int | None = None,
    node: int | None = None,
    sample_weight: Any = None,
    thorough: bool = False,
    **options: Any,
) -> None:
    """Every stage in brief; or one `tree`, `node` or `row`; or one `part`, which gets the `options`."""
    again = Regrowth(forest, X, y, training_weights(forest, sample_weight, len(X)))
    number = whole_number("tree", 0 if tree is None else tree, 0, again.planting.n_trees - 1)
    stages = Stages(again, number, node or 0, part, options)
    shown = stages.to_show(one_tree=tree is not None or node is not None)
    is_overview = len(shown) > len(ONE_TREE)
    # In an overview, only a plain forest has room for the working of its split.
    has_room = not is_overview or (shown[0] == "bagging" and type(forest.decision_) is HighestScore)
    sheet.title = f"Forest of {counted(again.planting.n_trees, 'tree')}"
    sheet.stage("The data")
    write_data(sheet, X, y, None if sample_weight is None else again.weights, in_full=not is_overview)
    for name in stages.names:
        if name in shown:
            whole = name == part or (name == "split" and has_room)
            sheet.nest(stages.title(name), stages.write(name), whole)
        else:
            sheet.verify_later(partial(stages.comparisons, name))
    if is_overview:
        sheet.note(f"To go deeper, choose a tree, a node, a row, or a part: {some(stages.parts)}.")
    if not shown:
        _write_row(sheet, again, whole_number("row", options["row"], 0, len(X) - 1), tree)
    sheet.verify_later(partial(forest_comparisons, again, number, flag("thorough", thorough)))


@dataclass
class Stages:
    """The stages of a forest's fit. Each is written only when it is shown or checked."""

    again: Regrowth
    number: int  # of the tree
    node: int
    part: str | None
    options: dict[str, Any]

    @property
    def names(self) -> list[str]:
        """Every stage that this forest has, in order."""
        present = [slot for slot in FITTED_ALONE if getattr(self.again.forest, f"{slot}_") is not None]
        return [*present, *ONE_TREE, "decision"]

    @property
    def parts(self) -> list[str]:
        """The stages that `part=` can name."""
        return [name for name in self.names if name != "split"]

    @cached_property
    def tree(self) -> Regrown:
        """The tree that is shown, grown again."""
        return self.again.tree(self.number)

    def to_show(self, one_tree: bool) -> list[str]:
        """The stages that the options ask for; none if they ask for a row."""
        if self.part is not None:
            if self.part not in self.parts:
                raise unknown_name("part in this forest named", self.part, self.parts)
            if self.options and self.part not in FITTED_ALONE:
                raise InputError(f'The part "{self.part}" takes a tree, but no {some(self.options)}.')
            return [self.part]
        if strange := self.options.keys() - {"row", "column"}:
            raise unknown_name("option named", min(strange), [*options_of(write_forest), "row", "column"])
        if self.options.get("row") is not None:
            return []
        if one_tree or self.options.get("column") is not None:
            return list(ONE_TREE)
        features = self.again.forest.features_
        all_alike = type(features) is RandomFeatures and len(features.kept_) == self.again.X.shape[1]
        return [name for name in self.names if not (name == "features" and all_alike)]

    def title(self, name: str) -> str:
        """A stage's heading."""
        if name == "split":
            return f"Tree {self.number}, node {self.node}"
        subject = {"bagging": f"bag of tree {self.number}", "voting": f"vote of tree {self.number}"}
        part = getattr(self.again.forest, name) or getattr(self.again.forest, f"{name}_")
        return f"The {subject.get(name, name)}: {name_of(part)}"

    def write(self, name: str) -> Worksheet:
        """One stage, as a worksheet of its own."""
        again, sheet = self.again, Worksheet("")
        fitted, used = getattr(again.forest, f"{name}_", None), again.weights > 0
        X, y = again.training.X, again.forest.classes_[again.training.labels]
        if name in FITTED_ALONE:
            options = dict(self.options) if name == self.part else {}
            options |= {"tree": self.number} if "tree" in options_of(find_writer(fitted)) else {}
            X, y = (again.X[used], again.y[used]) if name == "sampler" else (X, y)
            return worksheet_of(fitted, X, y, **options)
        if name == "split":
            self._write_node(sheet)
        elif name == "decision":
            write_decision(sheet, again)
        elif name == "bagging":
            write_bag(sheet, again, self.tree)
        else:
            write_weight(sheet, again, self.tree)
        write_own_steps(sheet, fitted, X, y)
        return sheet

    def comparisons(self, name: str) -> Iterator[Comparison]:
        """All that a stage checks, for one that is not shown."""
        return self.write(name).comparisons()

    def _write_node(self, sheet: Worksheet) -> None:
        replay, forest = self.tree.replay, self.again.forest
        nodes = replay.nodes
        node = whole_number("node", self.node, 0, replay.nodes.n_nodes - 1)
        if any(one.mismatch() for one in compare_tables("", nodes, forest.nodes_.tree(self.number))):
            with sheet.headline():
                sheet.note("MISMATCH. Grown again from its seed, this tree differs from the stored one.")
        tried = replay.searches_at(node)[-1].tried if replay.searches_at(node) else []
        if forest.max_features == "sqrt" and tried:
            sheet.step("columns to try", square_root_rule, d=len(forest.features_.kept_), given=["d"])
        if replay.rules.random_thresholds:
            sheet.note("This tree tries one random threshold on each column, and so gets twice as many.")
        write_split(sheet, replay, node, self.options.get("column") if self.part is None else None)
        if nodes.n_children[node]:
            sheet.finding(f"Its children are the nodes {some(nodes.children(np.array([node])))}.")
        chosen_first = [*nodes.feature[path_to(nodes, node)[::-1][:6]], *tried[:MOST_CANDIDATES]]
        with sheet.headline():
            write_legend(sheet, forest, self.number, chosen_first)


def _write_row(sheet: Worksheet, again: Regrowth, row: int, tree: int | None) -> None:
    """A training row's vote: by the trees that never saw it, where there are such."""
    forest, trees = again.forest, np.zeros(0, dtype=int)
    if not forest.oob_refusal_ and again.weights[row] > 0:
        place = np.count_nonzero(again.weights[:row])
        bags = (bag for batch in again.planting.batches for bag in again.bags(batch))
        unseen = np.array([place in again.planting.unseen_rows(bag) for bag in bags])
        trees = np.flatnonzero(unseen & (forest.tree_weights_ > 0))
    sheet.stage(f"Row {row} out of bag")
    if trees.size:
        sheet.note(f"The vote is left to the {counted(len(trees), 'tree')} that never saw it: {some(trees)}.")
        shown = trees[0] if tree is None else tree
        write_forest_decision(sheet, forest, again.X[row], shown, trees, forest.oob_proba_[row])
    else:
        sheet.note("It has no out-of-bag vote. Here is the whole forest's, which flatters a training row.")
        write_forest_decision(sheet, forest, again.X[row], tree or 0)
