"""Compare what an audit recomputed with what a fit stored."""

from typing import Any, NamedTuple

import numpy as np


class AuditError(AssertionError):
    """A stored number is not what the plain equations give on the data."""


class Comparison(NamedTuple):
    """Two numbers, labels or arrays of them that must agree. NaN agrees with NaN.

    `tolerance` is relative. Numbers near zero are measured against `scale`, so pass 0 for values in the
    data's own units, which may all be tiny.
    """

    what: str
    recomputed: Any
    stored: Any
    tolerance: float = 1e-9
    scale: float = 1.0

    def mismatch(self) -> str | None:
        """What differs, in words; None if nothing does."""
        ours, theirs = np.asarray(self.recomputed), np.asarray(self.stored)
        if ours.shape != theirs.shape:
            return f"{self.what}: recomputed with shape {ours.shape}, but stored with shape {theirs.shape}"
        if ours.dtype.kind == "f" or theirs.dtype.kind == "f":
            floor = self.tolerance * self.scale
            same = np.isclose(ours, theirs, rtol=self.tolerance, atol=floor, equal_nan=True)
        else:
            same = np.asarray(ours == theirs)
        if same.all():
            return None
        first = tuple(np.argwhere(~same)[0].tolist())
        place = f", entry {list(first)}" if first else ""
        others = f" ({np.count_nonzero(~same):,} entries differ)" if np.count_nonzero(~same) > 1 else ""
        recomputed, stored = (str(values[first]).removesuffix(".0") for values in (ours, theirs))
        return f"{self.what}{place}: recomputed {recomputed}, but stored {stored}{others}"
