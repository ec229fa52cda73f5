"""The worksheet of a `Forest`: its parts in the order in which they were fitted, and one tree."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, unknown_name
from scratchforest.core.settings import flag, whole_number
from scratchforest.core.table import Table
from scratchforest.ensemble import Forest, HighestScore
from scratchforest.ensemble.assembly import SLOTS, square_root_rule
from scratchforest.selection import RandomFeatures
from scratchforest.worksheets.decisions import write_decision
from scratchforest.worksheets.dispatch import find_writer, name_of, options_of, worksheet_of
from scratchforest.worksheets.explain_forest import write_forest_decision
from scratchforest.worksheets.forest_check import forest_comparisons
from scratchforest.worksheets.regrowth import Regrown, Regrowth
from scratchforest.worksheets.replay import compare_tables
from scratchforest.worksheets.sheet import Worksheet
from scratchforest.worksheets.splits import write_split
from scratchforest.worksheets.trees import training_weights
from scratchforest.worksheets.votes import write_bag, write_weight
from scratchforest.worksheets.wording import counted, some, write_data

Stage = tuple[str, Callable[[], Worksheet]]  # a title, and what writes the stage if it is wanted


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
    """Every stage in brief; or one `part` in full, which gets the `options`; or one `tree`, `node` or `row`."""
    again = Regrowth(forest, X, y, training_weights(forest, sample_weight, len(X)))
    number = whole_number("tree", 0 if tree is None else tree, 0, again.planting.n_trees - 1)
    stages = _stages(again, number, node or 0, part, options)
    shown, whole = _choose(stages, forest, part, tree is not None or node is not None, options)
    sheet.title = f"Forest of {counted(again.planting.n_trees, 'tree')}"
    sheet.stage("The data")
    write_data(sheet, X, y, None if sample_weight is None else again.weights, in_full=len(shown) <= 3)
    for name, (title, write) in stages.items():
        if name in shown:
            sheet.nest(title, write(), whole=name in whole)
        else:
            sheet.verify_later(partial(lambda write: write().comparisons(), write))
    if not shown:
        _write_row(sheet, again, whole_number("row", options["row"], 0, len(X) - 1), tree)
    elif len(shown) > 3:
        sheet.note(
            f"To go deeper, pass tree=, node=, row=, or part= one of {some(name for name in stages if name in SLOTS)}."
        )
    sheet.verify_later(partial(forest_comparisons, again, number, flag("thorough", thorough)))


def _choose(
    stages: dict[str, Stage], forest: Forest, part: str | None, one_tree: bool, options: dict[str, Any]
) -> tuple[list[str], list[str]]:
    """The stages to show, and those of them to show in full."""
    if part is not None:
        if part not in stages or part not in SLOTS:
            raise unknown_name("part in this forest named", part, [name for name in stages if name in SLOTS])
        if options and part not in ("sampler", "features", "cost"):
            raise InputError(f'part="{part}" takes tree=, but not {some(options)}.')
        return [part], [part]
    for name in options.keys() - {"row", "column"}:
        raise unknown_name("option named", name, [*options_of(write_forest), "row", "column"])
    if options.get("row") is not None:
        return [], []
    if one_tree or options.get("column") is not None:
        return ["bagging", "split", "voting"], ["split"]
    features = forest.features_
    all_alike = type(features) is RandomFeatures and len(features.kept_) == len(forest.columns_)
    shown = [name for name in stages if not (name == "features" and all_alike)]
    # A plain forest has room for the working of its split.
    return shown, ["split"] if shown[0] == "bagging" and type(forest.decision_) is HighestScore else []


def _stages(
    again: Regrowth, number: int, node: int, part: str | None, options: dict[str, Any]
) -> dict[str, Stage]:
    forest, training, used = again.forest, again.training, again.weights > 0
    tree = cache(partial(again.tree, number))
    given, resampled = (again.X[used], again.y[used]), (training.X, forest.classes_[training.labels])

    def nested(slot: str, data: tuple[Table, np.ndarray]) -> Worksheet:
        fitted, own = getattr(forest, f"{slot}_"), dict(options) if slot == part else {}
        return worksheet_of(
            fitted, *data, **own | ({"tree": number} if "tree" in options_of(find_writer(fitted)) else {})
        )

    def written(write: Callable[[Worksheet], None], fitted: Any = None) -> Worksheet:
        write(inner := Worksheet(""))
        with inner.headline():
            for step in fitted.steps(*resampled) if hasattr(fitted, "steps") else []:
                inner.add(step)
        return inner

    stages: dict[str, Stage] = {
        slot: (f"The {slot}: {name_of(getattr(forest, f'{slot}_'))}", partial(nested, slot, data))
        for slot, data in {"sampler": given, "features": resampled, "cost": resampled}.items()
        if getattr(forest, f"{slot}_") is not None
    }
    column = options.get("column") if part is None else None
    own_stages = {
        "bagging": (f"The bag of tree {number}", lambda inner: write_bag(inner, again, tree())),
        "split": (
            f"Tree {number}, node {node}",
            lambda inner: _write_node(inner, again, tree(), node, column),
        ),
        "voting": (
            f"The vote of tree {number}: {name_of(forest.voting_)}",
            lambda inner: write_weight(inner, again, tree()),
        ),
        "decision": (
            f"The decision: {name_of(forest.decision_)}",
            lambda inner: write_decision(inner, again),
        ),
    }
    for name, (title, write) in own_stages.items():
        stages[name] = title, partial(written, write, getattr(forest, f"{name}_", None))
    return stages


def _write_node(sheet: Worksheet, again: Regrowth, tree: Regrown, node: int, column: Any) -> None:
    nodes, forest = tree.replay.nodes, again.forest
    node = whole_number("node", node, 0, nodes.n_nodes - 1)
    if any(one.mismatch() for one in compare_tables("", nodes, forest.nodes_.tree(tree.number))):
        with sheet.headline():
            sheet.note(
                "MISMATCH. Grown again from its seed, this tree is not the stored one. check() says where."
            )
    if forest.max_features == "sqrt" and tree.replay.searches_at(node):
        sheet.step("columns to try", square_root_rule, d=len(again.twin.features_.kept_), given=["d"])
    if tree.replay.rules.random_thresholds:
        sheet.note("This tree tries one random threshold on each column, and so gets twice as many columns.")
    write_split(sheet, tree.replay, node, column)
    if nodes.n_children[node]:
        sheet.finding(
            f"Its children are the nodes {some(nodes.children(np.array([node])))}, of {nodes.n_nodes:,}."
        )


def _write_row(sheet: Worksheet, again: Regrowth, row: int, tree: int | None) -> None:
    """A training row's vote: by the trees that never saw it, where there are such."""
    forest, voters = again.forest, np.zeros(again.planting.n_trees, dtype=bool)
    if not forest.oob_refusal_ and again.weights[row] > 0:
        place = np.count_nonzero(again.weights[:row])
        bags = (bag for trees in again.planting.batches for bag in again.bags(trees))
        voters = np.array([place in again.planting.unseen_rows(bag) for bag in bags]) & (
            forest.tree_weights_ > 0
        )
    sheet.stage(f"Row {row} out of bag")
    if not voters.any():
        sheet.note(
            "This row has no out-of-bag vote. Here is the whole forest's, which flatters a training row."
        )
        write_forest_decision(sheet, forest, again.X[row], tree or 0)
        return
    trees = np.flatnonzero(voters)
    sheet.note(f"Only the {counted(len(trees), 'tree')} that never saw it vote: {some(trees, 12)}.")
    write_forest_decision(
        sheet, forest, again.X[row], trees[0] if tree is None else tree, trees, forest.oob_proba_[row]
    )
