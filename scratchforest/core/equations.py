"""`@equation`: tag a pure function with its formula, its source and its status."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar, get_args

Status = Literal["standard", "reconstructed", "ours"]
Function = TypeVar("Function", bound=Callable[..., Any])


class Equation(NamedTuple):
    """The tag of one function.

    formula : `name = <Python expression>`, in the names of the arguments. A worksheet evaluates it,
        puts numbers in it and typesets it. `sum`, `mean`, `min` and `max` of one argument
        run along the first axis, a comparison counts as 1 or 0, and other equations are called by name.
    source : where the formula, or the prose behind it, comes from.
    status : "standard" (textbook), "reconstructed" (by us, from a paper's prose) or "ours".
    """

    formula: str
    source: str
    status: Status


def equation(formula: str, *, source: str, status: Status) -> Callable[[Function], Function]:
    """Store an `Equation` as the function's `equation` attribute. Calling the function costs no more."""
    if status not in get_args(Status):
        raise ValueError(f"status must be one of {get_args(Status)}, not {status!r}.")

    def tag(function: Function) -> Function:
        function.__dict__["equation"] = Equation(formula, source, status)
        return function

    return tag
