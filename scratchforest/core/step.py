"""`Step`: one use of an equation on particular numbers, which a worksheet can print and check."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np


class Quotient:
    """An argument that a worksheet prints as a division: 9/14 says more than 0.642857.

    >>> np.asarray(Quotient([1, 3], 4))
    array([0.25, 0.75])
    """

    def __init__(self, top: Any, bottom: Any) -> None:
        self.top, self.bottom = np.broadcast_arrays(np.asarray(top, float), np.asarray(bottom, float))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.top / self.bottom, dtype=dtype)


class Step(NamedTuple):
    """A part of your own lists these from a method `steps(X, y)`, and `audit` works them out.

    name : what is being found, in words. It is also the key in `Worksheet.values()`.
    equation : a function tagged with `@equation`.
    arguments : the function's arguments by name: numbers, arrays or `Quotient`s.
    stored : what the fit kept, if anything. `Worksheet.check()` compares the result with it.
    terms : a name for each term of the formula's sum, such as the classes or the columns.
    each : a name for each entry of the result, if that is a vector.
    given : arguments that are data, and stay visible without answers even if they equal an answer.
    """

    name: str
    equation: Callable[..., Any]
    arguments: Mapping[str, Any]
    stored: Any = None
    terms: Sequence[Any] | np.ndarray | None = None
    each: Sequence[Any] | np.ndarray | None = None
    given: Collection[str] = ()
