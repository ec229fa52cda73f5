"""The impurity of a whole branch, from its class weights `n`: (n_classes, ...) gives (...)."""

from collections.abc import Callable
from functools import cache

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.information import x_log_x

MOST_TABLE_BITS = 22  # the table of x_log_x then takes 32 MB


@equation("I = x_log_x(sum(n)) - sum(x_log_x(n))", source="Quinlan, C4.5", status="standard")
def information(n: np.ndarray) -> np.ndarray:
    """Bits needed to name the class of every row in a branch: its weight times its entropy.

    >>> print(information(np.array([2, 1, 1])))
    6.0
    """
    total = _add_up(n)
    phi = x_log_x_up_to(total)
    return phi(total) - _add_up(phi(n))


@equation("WG = sum(n) - sum(n ** 2) / sum(n)", source="Breiman et al., CART", status="standard")
def gini_impurity(n: np.ndarray) -> np.ndarray:
    """A branch's weight times its Gini index, 1 - sum(p ** 2).

    >>> print(gini_impurity(np.array([3, 1])))
    1.5
    """
    total = _add_up(n)
    return total - _add_up(n**2) / np.maximum(total, 1e-300)


def x_log_x_up_to(largest: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """`x_log_x` for counts no greater than `largest`. Whole counts are looked up, which is faster."""
    largest = np.asarray(largest)
    if largest.dtype.kind == "i" and (bits := int(largest.max(initial=0)).bit_length()) <= MOST_TABLE_BITS:
        return _table(bits).take
    return x_log_x


def _add_up(n: np.ndarray) -> np.ndarray:
    """The sum over the classes. For two, one addition is far quicker than `sum`."""
    return n[0] + n[1] if len(n) == 2 else np.sum(n, axis=0)


@cache
def _table(bits: int) -> np.ndarray:
    return x_log_x(np.arange(1 << bits))
