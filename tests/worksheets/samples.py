"""Random arguments for any equation, shaped as its formula asks."""

import ast
import inspect

import numpy as np

from scratchforest.worksheets.formula import REDUCTIONS, evaluate, parse


def summed_names(function):
    """The arguments that stand only under a sum or its like, and so are vectors."""

    def names(node, summed):
        if isinstance(node, ast.Name):
            yield node.id, summed
        reduces = isinstance(node, ast.Call) and node.func.id in REDUCTIONS and len(node.args) == 1
        for child in ast.iter_child_nodes(node):
            yield from names(child, summed or reduces)

    found = list(names(parse(function).plain, False))
    return {name for name, summed in found if summed and (name, False) not in found}


def in_order(arguments):
    """The arguments with `low` no greater than `high`."""
    if {"low", "high"} <= arguments.keys():
        arguments["low"], arguments["high"] = np.sort([arguments["low"], arguments["high"]], axis=0)
    return arguments


def samples(function, n_samples=30):
    """Shares, counts, and small counts with zeros and ties, in turn; only where the result is defined."""
    rng = np.random.default_rng(0)
    vectors, formula = summed_names(function), parse(function).plain
    draws = [
        lambda shape: rng.uniform(0.05, 0.95, shape),
        lambda shape: rng.integers(2, 30, shape),
        lambda shape: rng.integers(0, 3, shape),
    ]
    for sample in range(n_samples):
        draw = draws[sample % len(draws)]
        arguments = {
            name: np.asarray(draw(4 if name in vectors else ()), dtype=float)
            for name in inspect.signature(function).parameters
        }
        whole = [name for name, kind in function.__annotations__.items() if kind is int and name in arguments]
        arguments |= {name: np.int64(np.ceil(arguments[name])) for name in whole}
        arguments = in_order(arguments)
        if "u" in arguments:
            arguments["u"] = rng.random(arguments["u"].shape)
        with np.errstate(all="ignore"):
            defined = np.isfinite([function(**arguments), evaluate(formula, arguments)]).all()
        if defined:
            yield arguments
