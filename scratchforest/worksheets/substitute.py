"""Put numbers into a formula: sums are written out, and operands keep just enough digits."""

import ast
import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scratchforest.core.step import Quotient, Total
from scratchforest.worksheets.digits import last_digit
from scratchforest.worksheets.formula import REDUCTIONS, evaluate

MOST_TERMS = 6  # a longer sum shows its first terms, and one number for all the others
FIRST_TERMS = 3
Index = tuple[int, ...]


class Substitution:
    """One formula with its arguments, from which each entry of the result can be written out.

    The written-out form is again a syntax tree, so the same code evaluates it and typesets it.
    A term of a sum carries its name as the attribute `caption`.
    """

    def __init__(self, formula: ast.expr, arguments: Mapping[str, Any], terms: Sequence[str] = ()) -> None:
        self.formula, self.arguments, self.terms = formula, arguments, terms
        self.values: dict[ast.expr, np.ndarray] = {}
        self.operands: list[tuple[ast.Constant, float]] = []
        self.captioned = False

    def written_out(self, index: Index, result: float) -> ast.expr | None:
        """Entry `index` in numbers that give `result` as printed. None if the formula is undefined there."""
        self.operands, self.captioned = [], False
        line = self._expand(self.formula, index)
        numbers = [result, _entry(self._value(self.formula), index), *(value for _, value in self.operands)]
        if not np.isfinite(numbers).all():
            return None
        for digits in range(4, 18):
            for node, value in self.operands:
                node.value = _rounded(value, digits)
            # A tenth of a unit, so that a calculator nearly always shows the very digits that we print.
            if abs(evaluate(line, {}) - result) <= last_digit(result) / 10:
                break
        return line

    def _expand(self, node: ast.expr, index: Index) -> ast.expr:
        match node:
            case ast.Name(id=name) if isinstance(quotient := self.arguments.get(name), Quotient):
                top, bottom = _entry(quotient.top, index), _entry(quotient.bottom, index)
                return self._quotient(top, bottom)
            case ast.Name(id=name) if isinstance(total := self.arguments.get(name), Total):
                terms = ast.Constant(None)  # a stand-in, whose value is the terms
                self.values[terms] = total.terms
                return self._reduction("sum", terms, index)
            case ast.Name() | ast.Constant():
                return self._number(node, index)
            case ast.UnaryOp(op, operand):
                return ast.UnaryOp(op, self._expand(operand, index))
            case ast.BinOp(left, ast.Mult(), right) if self._zero_beats_undefined(node, index):
                return self._operand(0)
            case ast.BinOp(left, op, right):
                return ast.BinOp(self._expand(left, index), op, self._expand(right, index))
            case ast.Compare(left, ops, [right]):
                return ast.Compare(self._expand(left, index), ops, [self._expand(right, index)])
            case ast.IfExp(test, body, orelse):
                # Only the case that applies: the other may well be undefined.
                return self._expand(body if _entry(self._value(test), index) else orelse, index)
            case ast.Call(ast.Name(id=name), [inner]) if name in REDUCTIONS:
                return self._reduction(name, inner, index)
        assert isinstance(node, ast.Call)
        if any(np.isinf(_entry(self._value(inner), index)) for inner in node.args):
            return self._number(node, index)
        return ast.Call(node.func, [self._expand(inner, index) for inner in node.args], [])

    def _quotient(self, top: float, bottom: float) -> ast.expr:
        return ast.BinOp(self._operand(top), ast.Div(), self._operand(bottom)) if top else self._operand(0)

    def _reduction(self, name: str, inner: ast.expr, index: Index) -> ast.expr:
        values = np.atleast_1d(self._value(inner))
        index = _fitted(index, values.shape[1:])
        n_terms = len(values)
        n_shown = n_terms if n_terms <= MOST_TERMS or name.startswith("arg") else FIRST_TERMS
        captions = [] if self.captioned or len(self.terms) != n_terms else list(self.terms[:n_shown])
        if n_shown < n_terms and (captions or not self.captioned):
            captions = [*(captions or [""] * n_shown), f"the other {n_terms - n_shown:,}"]
        self.captioned |= bool(captions)
        terms = [self._expand(inner, (term, *index)) for term in range(n_shown)]
        if n_shown < n_terms:
            combine = REDUCTIONS["sum" if name == "mean" else name]
            terms.append(self._operand(combine(np.moveaxis(values, 0, -1)[index][n_shown:])))
        for term, caption in zip(terms, captions, strict=False):
            if caption:
                vars(term)["caption"] = caption
        if name not in ("sum", "mean"):
            return ast.Call(ast.Name(name), [ast.List(terms)], [])
        total = functools.reduce(lambda a, b: ast.BinOp(a, ast.Add(), b), terms or [self._operand(0)])
        return total if name == "sum" else ast.BinOp(total, ast.Div(), self._operand(n_terms))

    def _zero_beats_undefined(self, product: ast.BinOp, index: Index) -> bool:
        factors = [_entry(self._value(factor), index) for factor in (product.left, product.right)]
        return 0 in factors and not np.isfinite(factors).all()

    def _value(self, node: ast.expr) -> np.ndarray:
        if node not in self.values:
            self.values[node] = evaluate(node, self.arguments)
        return self.values[node]

    def _number(self, node: ast.expr, index: Index) -> ast.Constant:
        return self._operand(_entry(self._value(node), index))

    def _operand(self, value: float) -> ast.Constant:
        node = ast.Constant(float(value))
        self.operands.append((node, float(value)))
        return node


def _rounded(value: float, digits: int) -> float:
    """`value` to so many significant digits, but never coarser than a whole number."""
    return float(round(value)) if 10.0**digits <= abs(value) < 1e15 else float(f"{value:.{digits}g}")


def _fitted(index: Index, shape: tuple[int, ...]) -> Index:
    """The entry of an array of this `shape` that broadcasting would place at `index`."""
    padded = ((0,) * len(shape) + index)[len(index) :]
    return tuple(position if size > 1 else 0 for position, size in zip(padded, shape, strict=True))


def _entry(array: np.ndarray, index: Index) -> float:
    return float(array[_fitted(index, array.shape)])
