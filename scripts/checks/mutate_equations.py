"""Break each equation in one way at a time, and show that its hand-computed test notices.

    python scripts/checks/mutate_equations.py [NAME ...]

A mutant drops a sign, changes an operator or a comparison, or swaps two operands or two arguments. Its code
takes the place of the function's own inside one pytest session, so no file changes and no process starts.
A mutant that passes is excused only if it also gives the same results on hundreds of random arguments, as
when the arguments of a sum are swapped.
"""

import ast
import copy
import inspect
import itertools
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from scratchforest.worksheets.index import all_equations  # noqa: E402
from scripts.formula_index import hand_tests  # noqa: E402
from tests.worksheets.samples import in_order, samples  # noqa: E402

OTHER_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.Sub],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.Gt],
    ast.LtE: [ast.GtE],
    ast.Gt: [ast.Lt],
    ast.GtE: [ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
OPPOSITES = [("min", "max"), ("minimum", "maximum"), ("argmin", "argmax"), ("floor", "ceil"), ("sum", "mean")]
OTHER_FUNCTIONS = (
    dict(OPPOSITES) | {b: a for a, b in OPPOSITES} | {"log2": "log", "log": "log2", "abs": "positive"}
)
Equation = Callable[..., Any]


def variants(node: ast.AST) -> Iterator[ast.expr]:
    """The wrong things that could stand in one node's place."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in OTHER_OPERATORS.get(type(op), []))
            if isinstance(op, ast.Sub | ast.Div | ast.Pow):
                yield ast.BinOp(right, op, left)
        case ast.Compare(left, [op], right):
            yield from (ast.Compare(left, [other()], right) for other in OTHER_OPERATORS.get(type(op), []))
        case ast.UnaryOp(ast.USub(), operand):
            yield operand
        case ast.Call(ast.Attribute(owner, name), args, keywords) if name in OTHER_FUNCTIONS:
            yield ast.Call(ast.Attribute(owner, OTHER_FUNCTIONS[name], ast.Load()), args, keywords)
        case ast.Call(ast.Name("min" | "max" as name), args, keywords):
            yield ast.Call(ast.Name(OTHER_FUNCTIONS[name], ast.Load()), args, keywords)


def mutants(function: Equation) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Each change in words, with the function so changed."""
    (definition,) = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    definition.decorator_list = []
    for statement in definition.body:
        for node in ast.walk(statement):
            for variant in variants(node):
                # A copy in which the node counts as already copied, to its variant.
                mutant = copy.deepcopy(definition, {id(node): variant})
                yield f"{ast.unparse(node)}  ->  {ast.unparse(variant)}", mutant
            if isinstance(node, ast.Return) and node.value:
                negated = ast.BinOp(ast.Constant(-1), ast.Mult(), node.value)
                yield "the result negated", copy.deepcopy(definition, {id(node.value): negated})
    for a, b in itertools.combinations(inspect.signature(function).parameters, 2):
        mutant = copy.deepcopy(definition)
        mutant.body.insert(0, ast.parse(f"{a}, {b} = {b}, {a}").body[0])
        yield f"{a} and {b} swapped", mutant


@contextmanager
def replaced(function: Equation, mutant: ast.FunctionDef) -> Iterator[None]:
    """Give the function the mutant's code, for everyone who has already imported it."""
    namespace = dict(function.__globals__)
    exec(ast.unparse(ast.fix_missing_locations(mutant)), namespace)
    original, function.__code__ = function.__code__, namespace[function.__name__].__code__
    try:
        yield
    finally:
        function.__code__ = original


def is_equivalent(function: Equation, mutant: ast.FunctionDef) -> bool:
    """Whether the mutant gives the function's results, wherever those are finite."""
    cases = list(samples(function, 300))
    if any(isinstance(one, float) and one > 1e100 for one in function.__code__.co_consts):
        rng = np.random.default_rng(0)  # it guards against overflow, so the guard must be tried too
        cases += [in_order({name: rng.uniform(-1, 1, 1) ** 3 * 1.79e308 for name in one}) for one in cases]

    def results() -> np.ndarray:
        return np.concatenate([np.ravel(function(**arguments)) for arguments in cases])

    with warnings.catch_warnings(action="ignore"):
        expected = results()
        try:
            with replaced(function, mutant):
                same = np.isclose(results(), expected, rtol=1e-12, atol=1e-15)
        except (ArithmeticError, TypeError, ValueError):
            return False
    return bool(same[np.isfinite(expected)].all())


class Mutator:
    """A pytest plugin that runs each hand-computed test once for every mutant of its equation."""

    def __init__(self, equations: dict[str, Equation]) -> None:
        self.equations = equations
        self.counts: Counter[str] = Counter()
        self.excused: list[str] = []
        self.failures: list[str] = []

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for name, function in self.equations.items():
            items = [
                one for one in session.items if getattr(one, "originalname", "") == f"test_{name}_by_hand"
            ]
            if not items or not self.passes(items):
                self.failures.append(f"{name}: its test is missing, or fails as it stands")
                continue
            for change, mutant in mutants(function):
                with replaced(function, mutant):
                    killed = not self.passes(items)
                fate = "killed" if killed else "equivalent" if is_equivalent(function, mutant) else "survived"
                self.counts[fate] += 1
                if fate == "equivalent":
                    self.excused.append(f"{name}: changes no result: {change}")
                if fate == "survived":
                    self.failures.append(f"{name}: survived: {change}")
        return True

    @staticmethod
    def passes(items: list[pytest.Item]) -> bool:
        return all(report.passed for item in items for report in runtestprotocol(item, log=False))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo) -> pytest.TestReport:
        """A bare verdict, since formatting tracebacks would take most of the time."""
        return pytest.TestReport(
            item.nodeid, item.location, {}, "failed" if call.excinfo else "passed", None, call.when
        )


def main(names: list[str]) -> int:
    everything = all_equations()
    mutator = Mutator({name: everything[name] for name in names or everything})
    os.chdir(ROOT)
    files = sorted({str(path) for path in hand_tests().values()})
    status = pytest.main([*files, "-qq", "--assert=plain", "-p", "no:cacheprovider"], plugins=[mutator])
    if status:
        print("pytest stopped early, so there is no score.")
        return 1
    killed, survived, equivalent = (mutator.counts[fate] for fate in ("killed", "survived", "equivalent"))
    print(*mutator.excused, *mutator.failures, sep="\n")
    print(
        f"{len(mutator.equations)} equations: {killed} of {killed + survived} mutants killed; "
        f"{equivalent} more changed no result."
    )
    return int(bool(mutator.failures or not killed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
