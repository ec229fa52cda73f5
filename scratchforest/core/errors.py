"""The errors and warnings that a user can cause, and the phrases that their messages share."""

import difflib
import sys
import warnings
from collections.abc import Iterable, Sequence
from types import FrameType
from typing import SupportsIndex


class InputError(ValueError):
    """Data or a setting that cannot be used. The message names the cause and a way forward."""


class NotFittedError(InputError, AttributeError):
    """A model was used before `fit`."""


class ScratchforestWarning(UserWarning):
    """A result was produced, but not quite in the way that was asked for."""


def warn(message: str) -> None:
    """Warn, pointing at the first caller outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("scratchforest."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ScratchforestWarning, stacklevel=level)


def counted(count: SupportsIndex, noun: str) -> str:
    """A count with its noun.

    >>> counted(1, "row"), counted(5472, "row")
    ('1 row', '5,472 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def and_more(first: Sequence[str], n_all: int) -> str:
    """The `first` few of `n_all` texts, and how many are left out.

    >>> and_more(["a", "b"], 5)
    'a, b and 3 more'
    """
    n_left = n_all - len(first)
    return ", ".join(first) + (f" and {n_left:,} more" if n_left > 0 else "")


def listing(items: Iterable[object], most: int = 12) -> str:
    """The first few items, quoted, for a message.

    >>> print(listing("abc", most=2))
    "a", "b" and 1 more
    """
    quoted = [f'"{item}"' for item in items]
    return and_more(quoted[:most], len(quoted))


def unknown_name(kind: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a name that is not among the known ones, with the nearest as a suggestion.

    >>> print(unknown_name("criterion", "Gin", ["gini", "entropy"]))
    There is no criterion "Gin". Did you mean "gini"?
    """
    spelled = {str(option).casefold(): option for option in known}
    near = difflib.get_close_matches(str(name).casefold(), spelled, n=1)
    advice = f'Did you mean "{spelled[near[0]]}"?' if near else f"Choose from {listing(spelled.values())}."
    return InputError(f'There is no {kind} "{name}". {advice if spelled else ""}'.strip())
