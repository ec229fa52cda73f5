"""Read the formula in an `@equation` tag as a syntax tree, and evaluate that tree."""

import ast
import copy
import functools
import inspect
import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.errors import InputError

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
REDUCTIONS: dict[str, Callable[..., Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "min": np.min,
    "max": np.max,
    "argmin": np.argmin,
    "argmax": np.argmax,
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "log2": np.log2,
    "ln": np.log,
    "exp": np.exp,
    "floor": np.floor,
    "ceil": np.ceil,
    "min": lambda *values: functools.reduce(np.minimum, values),
    "max": lambda *values: functools.reduce(np.maximum, values),
}


class Formula(NamedTuple):
    """`symbol = written`. In `plain`, each call of another equation is replaced by that one's formula."""

    symbol: str
    written: ast.expr
    plain: ast.expr


def parse(function: Callable[..., Any]) -> Formula:
    """The formula of a function tagged with `@equation`."""
    if not hasattr(function, "equation"):
        raise InputError(f"{getattr(function, '__name__', function)} has no formula. Tag it with @equation.")
    text = function.equation.formula
    symbol, _, expression = text.partition("=")
    try:
        written = ast.parse(expression.strip(), mode="eval").body
    except SyntaxError:
        raise InputError(f'A formula must read "name = <Python expression>", but one is "{text}".') from None
    return Formula(symbol.strip(), written, _Inliner(function).visit(copy.deepcopy(written)))


def bind(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """The function's arguments by name, defaults included."""
    try:
        bound = inspect.signature(function).bind(*args, **kwargs)
    except TypeError as error:
        names = ", ".join(inspect.signature(function).parameters)
        raise InputError(f"{function.__name__}({names}): {error}.") from None
    bound.apply_defaults()
    return dict(bound.arguments)


def evaluate(node: ast.expr, arguments: Mapping[str, Any]) -> np.ndarray:
    """The value of a plain formula. Where it is undefined, it is not finite.

    >>> print(evaluate(ast.parse("sum(a * (a > 1))", mode="eval").body, {"a": [1, 2, 4]}))
    6.0
    """
    with np.errstate(all="ignore"):
        return np.asarray(_value(node, lambda child: evaluate(child, arguments), arguments), dtype=np.float64)


def _value(node: ast.expr, of: Callable[[ast.expr], np.ndarray], arguments: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.Name(id=name) if name in arguments:
            return arguments[name]
        case ast.Name(id="pi"):
            return np.pi
        case ast.List(elts=items):
            return [of(item) for item in items]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -of(operand)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in OPERATORS:
            return _operate(op, of(left), of(right))
        case ast.IfExp(test, body, orelse):
            holds = of(test)
            return np.where(np.isnan(holds), np.nan, np.where(holds, of(body), of(orelse)))
        case ast.Call(ast.Name(id=name), [inner]) if name in REDUCTIONS:
            return REDUCTIONS[name](np.atleast_1d(of(inner)), axis=0)
        case ast.Call(ast.Name(id=name), inners) if name in FUNCTIONS:
            return FUNCTIONS[name](*map(of, inners))
    raise InputError(
        f'"{ast.unparse(node)}" cannot stand in a formula. Use the arguments of the function, numbers, '
        "+ - * / **, one comparison at a time, if/else, other equations and "
        f"{', '.join(REDUCTIONS | FUNCTIONS)}."
    )


def _operate(op: ast.AST, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    result = OPERATORS[type(op)](a, b)
    # An overflow or a division by zero is undefined. As infinity, it could end in a wrong 0 further on.
    result = np.where(np.isinf(result) & np.isfinite(a) & np.isfinite(b), np.nan, result)
    result = np.where(np.isnan(a) | np.isnan(b), np.nan, result)  # a comparison would hide it
    # But zero wins over the undefined, so that 0 * log2(0) is 0.
    return np.where((a == 0) | (b == 0), 0.0, result) if isinstance(op, ast.Mult) else result


class _Inliner(ast.NodeTransformer):
    """Writes out calls of other equations, so that only calculator keys remain."""

    def __init__(self, caller: Callable[..., Any], arguments: Mapping[str, Any] | None = None) -> None:
        self.caller = caller
        self.arguments = arguments or {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self.arguments.get(node.id, node)
        return copy.deepcopy(value) if isinstance(value, ast.expr) else ast.Constant(value)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        node.args = [self.visit(argument) for argument in node.args]
        name = ast.unparse(node.func)
        if name in REDUCTIONS or name in FUNCTIONS:
            return node
        callee = self._find(name)
        keywords = {str(keyword.arg): self.visit(keyword.value) for keyword in node.keywords}
        return _Inliner(callee, bind(callee, *node.args, **keywords)).visit(parse(callee).plain)

    def _find(self, name: str) -> Callable[..., Any]:
        from scratchforest.worksheets.index import all_equations

        callee = self.caller.__globals__.get(name)
        if hasattr(callee, "equation"):
            return callee  # type: ignore[return-value]
        if name not in (known := all_equations()):
            raise InputError(f"The formula of {self.caller.__name__} calls {name}, which is not an equation.")
        return known[name]
