"""Work out one `Step`: its result, and the lines that lead to it."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.step import Quotient, Step, Total
from scratchforest.worksheets.comparison import Comparison
from scratchforest.worksheets.digits import ROUNDING_NOISE, label, number
from scratchforest.worksheets.formula import bind, evaluate, parse
from scratchforest.worksheets.substitute import Substitution


class Line(NamedTuple):
    """One entry of a result. `numbers` is None where the formula is undefined and a convention decides."""

    entry: str
    numbers: ast.expr | None
    result: str

    @property
    def captions(self) -> list[str]:
        """The names of the terms of its sum, from left to right."""
        return [] if self.numbers is None else list(_captions(self.numbers))


class Working:
    """A step and its result, which comes from calling the equation's own function."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self.formula = parse(step.equation)
        self.symbol = step.symbol or self.formula.symbol
        self.tag = vars(step.equation)["equation"]
        self.arguments = bind(step.equation, **step.arguments)
        self.arrays = {name: _as_floats(step, name, value) for name, value in self.arguments.items()}
        self.by_formula = evaluate(self.formula.plain, self.arrays)
        self.result = np.array(
            step.equation(**{name: _as_argument(value) for name, value in self.arguments.items()})
        )
        self.terms = [] if step.terms is None else [label(term) for term in step.terms]
        self.entries = self._entries()
        self.n_shown = step.shown + (self.result.size == step.shown + 1)  # one more line beats a remark

    def lines(self) -> list[Line]:
        """The first few entries of the result, written out in numbers."""
        spelled = {name: one for name, one in self.arguments.items() if isinstance(one, Quotient | Total)}
        substitution = Substitution(self.formula.plain, self.arrays | spelled, self.terms)
        lines = []
        for entry, index in zip(self.entries[: self.n_shown], np.ndindex(self.result.shape), strict=False):
            result = float(self.result[index])
            numbers = substitution.written_out(index, result)
            lines.append(Line(entry, numbers, number(0.0 if _is_noise(result, numbers) else result)))
        return lines

    def comparisons(self) -> Iterator[Comparison]:
        """The printed formula against its function, and the result against what the fit stored."""
        printed = self.by_formula
        if printed.size == self.result.size:
            printed = np.where(np.isfinite(printed), printed, self.result.reshape(printed.shape))
        what = f"{self.step.name} (the formula of {self.step.equation.__name__} against its function)"
        yield Comparison(what, printed.ravel(), self.result.ravel(), tolerance=1e-7)
        if self.step.stored is not None:
            yield self.against_stored()

    def against_stored(self) -> Comparison:
        """The result, beside what the fit kept."""
        return Comparison(self.step.name, self.result.squeeze(), np.squeeze(self.step.stored))

    def _entries(self) -> list[str]:
        if self.step.each is None:
            indices = np.ndindex(self.result.shape)
            return [", ".join(map(str, index)) if self.result.size > 1 else "" for index in indices]
        if len(self.step.each) != self.result.size:
            raise InputError(
                f'Step "{self.step.name}" has {self.result.size} results, '
                f"but {len(self.step.each)} names in `each`."
            )
        return [label(entry) for entry in self.step.each]


def _as_floats(step: Step, name: str, value: Any) -> np.ndarray:
    try:
        return np.array(value, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f'Step "{step.name}": the argument {name} must hold numbers.') from None


def _as_argument(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, Quotient | Total | list | tuple) else value


def _is_noise(result: float, numbers: ast.expr | None) -> bool:
    """Whether a result is what rounding left over when much larger terms cancelled."""
    if numbers is None or abs(result) > 1e-6:
        return False
    sums = (
        one
        for one in ast.walk(numbers)
        if isinstance(one, ast.BinOp) and isinstance(one.op, ast.Add | ast.Sub)
    )
    return any(abs(result) <= ROUNDING_NOISE * min(1.0, abs(float(evaluate(one.left, {})))) for one in sums)


def _captions(node: ast.AST) -> Iterator[str]:
    if hasattr(node, "caption"):
        yield node.caption
    else:
        for child in ast.iter_child_nodes(node):
            yield from _captions(child)
