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


class Total:
    """An argument that a worksheet prints as a sum of its (n_terms, ...) `terms`.

    >>> float(np.asarray(Total([1, 3])))
    4.0
    """

    def __init__(self, terms: Any) -> None:
        self.terms = np.asarray(terms, float)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.terms.sum(axis=0), dtype=dtype)


class Step(NamedTuple):
    """A part of your own lists these from a method `steps(X, y)`, and `audit` works them out.

    name : what is being found, in words. It is also the key in `Worksheet.values()`.
    equation : a function tagged with `@equation`.
    arguments : the function's arguments by name: numbers, arrays, `Quotient`s or `Total`s.
    stored : what the fit kept, if anything. `Worksheet.check()` compares the result with it.
    terms : a name for each term of the formula's sum, such as the classes or the columns.
    each : a name for each entry of the result, if that is a vector.
    given : arguments that are data, and stay visible without answers even if they equal an answer.
    symbol : what to call the result, if not as the formula does.
    shown : how many entries of a vector result are written out.
    """

    name: str
    equation: Callable[..., Any]
    arguments: Mapping[str, Any]
    stored: Any = None
    terms: Sequence[Any] | np.ndarray | None = None
    each: Sequence[Any] | np.ndarray | None = None
    given: Collection[str] = ()
    symbol: str | None = None
    shown: int = 4
