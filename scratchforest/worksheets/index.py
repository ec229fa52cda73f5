"""The formula index: every function in the package that is tagged with `@equation`."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from typing import Any

import scratchforest


def all_equations() -> dict[str, Callable[..., Any]]:
    """The tagged functions by name, module by module in the order of their source."""
    found = {}
    for entry in pkgutil.walk_packages(scratchforest.__path__, "scratchforest."):
        if entry.name.split(".")[1] not in ("__main__", "cli", "report"):
            for name, value in vars(import_module(entry.name)).items():
                if callable(value) and hasattr(value, "equation") and value.__module__ == entry.name:
                    found[name] = value
    return found
