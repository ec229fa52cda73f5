"""Write a formula's syntax tree in a notation, with only the brackets that it needs."""

import ast
from enum import IntEnum

from scratchforest.worksheets.notation import BREAK, Notation

SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
# No line can break over a fraction bar or under a root, so they hold at most so many numbers and symbols.
MOST_UNBROKEN = 9
MOST_UNDER_ROOT = 12


class Binding(IntEnum):
    """How tightly an expression holds together."""

    CHOICE = 0
    SUM = 1
    SIGNED = 2  # a leading minus, or a big sigma
    PRODUCT = 3
    POWER = 4
    ATOM = 5


def typeset(node: ast.expr, notation: Notation) -> list[str]:
    """The expression in pieces, between which a line may break.

    >>> "".join(typeset(ast.parse("(a*b) - (c - d)", mode="eval").body, Notation()))
    'a * b - (c - d)'
    """
    return _write(node, notation, Binding.CHOICE).split(BREAK)


def typeset_result(text: str, notation: Notation) -> str:
    """A result that is already rounded, with its trailing zeros; or a word, such as "missing"."""
    if not text[-1].isdigit():
        return notation.text(text)
    return notation.minus(notation.digits(text[1:])) if text.startswith("-") else notation.digits(text)


def _write(node: ast.expr, notation: Notation, at_least: int) -> str:
    text, binding = _unbracketed(node, notation)
    if hasattr(node, "caption"):
        text = notation.captioned(text if binding > Binding.SUM else notation.brackets(text), node.caption)
        binding = max(binding, Binding.SIGNED)
    return text if binding >= at_least else notation.brackets(text)


def _unbracketed(node: ast.expr, notation: Notation) -> tuple[str, Binding]:
    match node:
        case ast.Constant(value=int() | float() as value):
            text, binding = notation.number(abs(value)), Binding.ATOM
            if notation.stacks and "e" in repr(abs(value)):
                binding = Binding.PRODUCT
            return (notation.minus(text), Binding.SIGNED) if value < 0 else (text, binding)
        case ast.Name(id=name):
            return notation.symbol(name), Binding.ATOM
        case ast.UnaryOp(operand=operand):
            at_least = Binding.SIGNED if _is_sigma(operand) else Binding.PRODUCT
            return notation.minus(_write(operand, notation, at_least)), Binding.SIGNED
        case ast.BinOp():
            return _arithmetic(node, notation)
        case ast.Compare():
            return notation.indicator(_condition(node, notation)), Binding.ATOM
        case ast.IfExp(test, body, orelse):
            yes, no = (_write(part, notation, Binding.SUM) for part in (body, orelse))
            condition = _condition(test, notation)
            return yes + notation.word("if") + condition + notation.word("else") + no, Binding.CHOICE
    assert isinstance(node, ast.Call)
    return _call(ast.unparse(node.func), [*node.args, *(one.value for one in node.keywords)], notation)


def _condition(node: ast.expr, notation: Notation) -> str:
    if not isinstance(node, ast.Compare):
        return _write(node, notation, Binding.SUM)
    sides = [_write(side, notation, Binding.SUM) for side in (node.left, *node.comparators)]
    return notation.sign(SIGNS[type(node.ops[0])]).join(sides)


def _arithmetic(node: ast.BinOp, notation: Notation) -> tuple[str, Binding]:
    left, right = node.left, node.right
    if isinstance(node.op, ast.Pow):
        exponent = _write(right, notation, Binding.CHOICE if notation.stacks else Binding.ATOM)
        return notation.power(_write(left, notation, Binding.ATOM), exponent), Binding.POWER
    if isinstance(node.op, ast.Div) and notation.stacks and max(_size(left), _size(right)) <= MOST_UNBROKEN:
        top, bottom = (_write(side, notation, Binding.CHOICE) for side in (left, right))
        return notation.fraction(top, bottom), Binding.POWER
    sign = notation.sign(SIGNS[type(node.op)])
    if isinstance(node.op, ast.Add | ast.Sub):
        # Without brackets, a big sigma would seem to reach over the plain term that follows it.
        reaches = _is_sigma(left) and not _is_sigma(right) and notation.stacks
        before = _write(left, notation, Binding.PRODUCT if reaches else Binding.SUM)
        after = _write(right, notation, Binding.SIGNED if _is_sigma(right) else Binding.PRODUCT)
        return before + BREAK + sign + after, Binding.SUM
    if _is_fraction(node):
        sign = sign.strip()  # 9/14 reads as one number
    divides = isinstance(node.op, ast.Div)
    before = _write(left, notation, Binding.POWER if divides and _is_fraction(left) else Binding.PRODUCT)
    after = _write(right, notation, Binding.PRODUCT if not divides and _is_fraction(right) else Binding.POWER)
    return before + (BREAK if _size(node) > MOST_UNBROKEN else "") + sign + after, Binding.PRODUCT


def _call(name: str, inners: list[ast.expr], notation: Notation) -> tuple[str, Binding]:
    if notation.stacks and name == "sum":
        return notation.sigma() + _write(inners[0], notation, Binding.PRODUCT), Binding.SIGNED
    listed = isinstance(inners[0], ast.List)
    items = inners[0].elts if isinstance(inners[0], ast.List) else inners
    text = (notation.comma() + BREAK).join(_write(item, notation, Binding.CHOICE) for item in items)
    if name == "sqrt" and notation.stacks and _size(items[0]) > MOST_UNDER_ROOT:
        half = notation.number(1) + notation.sign("/") + notation.number(2)
        return notation.power(notation.brackets(text), half), Binding.POWER
    return notation.call(name, f"[{text}]" if listed and not notation.stacks else text), Binding.ATOM


def _is_sigma(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "sum"


def _is_fraction(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(
            ast.Constant(value=int() | float() as a), ast.Div(), ast.Constant(value=int() | float() as b)
        ):
            return a >= 0 and (2 * a) % 1 == 0 and b % 1 == 0
    return False


def _size(node: ast.expr) -> int:
    nodes = list(ast.walk(node))
    leaves = sum(isinstance(one, ast.Constant | ast.Name) for one in nodes)
    return leaves - sum(isinstance(one, ast.Call) for one in nodes)
