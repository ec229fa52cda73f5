"""The sizes past which input is refused at once."""

from scratchforest.core.errors import InputError

MAX_CELLS = 500_000_000  # rows times columns: 4 GB as float64
MAX_CATEGORIES = 100_000  # in one column
MAX_CLASSES = 1_000
MAX_TREES = 100_000
MAX_TOTAL_WEIGHT = 10**15  # of a C4.5 tree's rows; past this, a float cannot count single rows
MAX_FILE_BYTES = 4_000_000_000  # of a data file
MAX_FILE_COLUMNS = 100_000
MAX_LINE_LENGTH = 10_000_000  # characters
MAX_LABEL_LENGTH = 200  # characters in a file's class or group
MAX_MODEL_BYTES = 16_000_000_000  # of a model file
MAX_MODEL_JSON_BYTES = 100_000_000  # its settings, column names and categories
MAX_UNPACKED_BYTES = 100_000_000  # of a model file that someone has compressed


def check_limit(what: str, count: int, limit: int, advice: str = "") -> None:
    """Refuse a `count` of `what` above its `limit`."""
    if count > limit:
        raise InputError(f"Too many {what}: {count:,}, and the limit is {limit:,}. {advice}".strip())
