"""Keep work on many short-lived arrays from waiting for the system's memory."""

from functools import cache

import numpy as np


@cache
def keep_freed_memory() -> None:
    """Stop the C library from handing each freed array back to the system, to fetch it again page by page.

    glibc keeps up to twice the largest block that it has seen freed, if that is under 32 MB. This block is
    never written to, so it costs a few microseconds and no memory, and with other allocators it does nothing.
    """
    np.empty(30 * 2**20, dtype=np.uint8)
