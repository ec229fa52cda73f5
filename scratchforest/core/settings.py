"""Checks of the settings that a user passes to a constructor or a function."""

import math
import os
import secrets
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError, unknown_name


def whole_number(name: str, value: Any, low: int = 1, high: float = math.inf) -> int:
    """`value` as an int from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        span = f"of at least {low}" if high == math.inf else f"from {low} to {high:,}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def real_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float from `low` to `high`, both included."""
    try:
        number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    except OverflowError:
        number = math.inf
    if not (math.isfinite(number) and low <= number <= high):
        at_least = f" of at least {low:g}" if low > -math.inf else ""
        span = f" from {low:g} to {high:g}" if high < math.inf else at_least
        raise InputError(f"{name} must be a number{span}, not {value!r}.")
    return number


def flag(name: str, value: Any) -> bool:
    """`value` as a bool. The text "false" would otherwise count as true."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def choice(name: str, value: Any, options: Collection[str]) -> str:
    """`value`, if it is one of `options`."""
    if not isinstance(value, str) or value not in options:
        raise unknown_name(name, value, options)
    return value


def resolve_seed(random_state: Any) -> int:
    """The one integer that fixes a run: given, drawn from the user's generator, or fresh for None."""
    if random_state is None:
        return secrets.randbits(32)
    if isinstance(random_state, np.random.Generator | np.random.RandomState):
        return int.from_bytes(random_state.bytes(4), "little")
    return whole_number("random_state", random_state, low=0)


def resolve_jobs(n_jobs: Any) -> int:
    """How many workers to use: None is one, -1 is every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if isinstance(n_jobs, Integral) and int(n_jobs) < 0:
        return max(1, (os.cpu_count() or 1) + 1 + int(n_jobs))
    return whole_number("n_jobs (or -1 for every core)", n_jobs)
