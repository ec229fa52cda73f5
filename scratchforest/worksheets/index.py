"""The formula index: every function in the package that is tagged with `@equation`."""

import inspect
import pkgutil
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

import scratchforest

# The packages that hold mathematics, in the order in which a reader meets them.
TOPICS = {
    "core": "Entropy, impurity and distance",
    "tree": "Trees",
    "sampling": "Sampling",
    "selection": "Feature selection",
    "cost": "Costs",
    "ensemble": "Forests",
    "metrics": "Metrics and significance tests",
    "experiments": "Experiments",
    "worksheets": "Explanations",
    "data": "Data",
}


class Listing(NamedTuple):
    """One line of the index."""

    topic: str
    formula: str
    source: str
    status: str
    function: str  # with its module
    test: str


def tagged_functions() -> Iterator[Callable[..., Any]]:
    """Every tagged function, module by module in the order of the source."""
    for package in TOPICS:
        folder = import_module(f"{scratchforest.__name__}.{package}")
        for entry in pkgutil.walk_packages(folder.__path__, f"{folder.__name__}."):
            for value in filter(inspect.isfunction, vars(import_module(entry.name)).values()):
                if hasattr(value, "equation") and value.__module__ == entry.name:
                    yield value


def all_equations() -> dict[str, Callable[..., Any]]:
    """The tagged functions by name."""
    return {function.__name__: function for function in tagged_functions()}


def listing_of(function: Callable[..., Any]) -> Listing:
    """What the index says about a tagged function."""
    topic = TOPICS[function.__module__.split(".")[1]]
    name = function.__name__
    (formula, source, status) = vars(function)["equation"]
    return Listing(topic, formula, source, status, f"{function.__module__}.{name}", f"test_{name}_by_hand")
