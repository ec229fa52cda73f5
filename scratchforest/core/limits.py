"""The sizes past which input is refused at once."""

from scratchforest.core.errors import InputError

MAX_CELLS = 500_000_000  # rows times columns: 4 GB as float64
MAX_CATEGORIES = 100_000  # in one column
MAX_CLASSES = 1_000
MAX_TREES = 100_000


def check_limit(what: str, count: int, limit: int, advice: str = "") -> None:
    """Refuse a `count` of `what` above its `limit`."""
    if count > limit:
        raise InputError(f"Too many {what}: {count:,}, and the limit is {limit:,}. {advice}".strip())
