"""Judge what a column holds: numbers, categories, or something that no tree may split on."""

import re

import numpy as np

from scratchforest.data.reading.layout import Declared, default_name
from scratchforest.data.reading.sheet import Cells
from scratchforest.data.reading.spelling import is_date, is_missing, is_missing_number, is_number, key

# The kinds that are left out, and how a note describes each.
UNUSED = {
    "identifier": "an identifier",
    "row number": "a row number or an ID (--numeric keeps it)",
    "date": "dates or times (--numeric keeps ISO dates, as days)",
    "empty": "empty in every row",
    "ignored": "not an input, as the file declares",
}
MOST_TEXTS = 2_000  # judged in one column; converting it looks at them all
FEW_LEVELS = 10
ID_NAME = (
    r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_])|[a-z]I[dD]$"
    r"|(?i:^(unnamed: \d+|index|idx|row[\W_]?(number|no)?|no\.?|nr\.?|#)$)"
)
NUMBERED = r"(?i:[\W_](no|nr|number)\.?$)|[a-z](No|Nr|Number)$"  # customer_no, but also smoker_no
MEASURE = r"[-<>~]? ?0 ?[^\d_-]{0,8}"  # the shape of "12 kg" or "<0.5"


def judge(cells: Cells, declared: Declared | None) -> str:
    """The kind: "numeric", "nominal" or one of `UNUSED`. A numeric column may yet prove to hold a stray."""
    if declared is not None and declared.kind in ("numeric", "date", "ignored"):
        return declared.kind
    if cells.texts is None:
        return "numeric"
    counts = {text: count for text, count in cells.counts(MOST_TEXTS).items() if not is_missing(text)}
    n_known = sum(counts.values())
    if declared is not None and declared.kind == "nominal":
        return "identifier" if len(counts) == n_known == len(cells.values) >= 20 else "nominal"
    if declared is None and not counts and not "".join(cells.counts()).strip():
        return "empty"
    dates = [count for text, count in counts.items() if is_date(text)]
    if len(dates) > 0.7 * len(counts) or sum(dates) > 0.7 * n_known:
        return "date"
    if declared is None and _holds_numbers(cells, counts):
        return "numeric"
    return "identifier" if _is_identifier(cells, len(set(map(key, counts))), n_known) else "nominal"


def _holds_numbers(cells: Cells, counts: dict[str, int]) -> bool:
    """Whether the column is meant to be numeric, so that any word in it is a slip."""
    numbers = {text: count for text, count in counts.items() if is_number(text)}
    words = {text: n for text, n in counts.items() if text not in numbers and not is_missing_number(text)}
    if not words:
        return bool(numbers) or not counts
    if named_like_id(cells.name) and len(counts) > FEW_LEVELS:
        return False
    # With each number in it written as 0, "12 kg" and "7 kg" have one shape. Ticket codes have many.
    shapes = {re.sub(r"\d[\d.,]*", "0", key(text)) for text in words}
    if len(words) > FEW_LEVELS and len(shapes) <= 2 and all(re.fullmatch(MEASURE, one) for one in shapes):
        return True
    n_numbers, n_words = sum(numbers.values()), sum(words.values())
    if n_numbers < n_words and len(numbers) <= max(FEW_LEVELS, len(words)):
        return False
    if len(counts) <= FEW_LEVELS and min(words.values()) >= max(3, (n_numbers + n_words) / 20):  # 1, 2, 3+
        cells.layout.notes.append(f'Column "{cells.name}" mixes numbers and words, and is taken as nominal.')
        return False
    whole = all(text.strip().isdecimal() for text in numbers)
    return not (whole and len(shapes) >= 5 and n_words >= n_numbers / 5)


def _is_identifier(cells: Cells, n_distinct: int, n_known: int) -> bool:
    """Whether a column of text differs in every row, or in a long file nearly so."""
    if n_distinct == n_known and n_known >= max(5, min(20, len(cells.values) / 2)):
        return True
    return _id_by_name(cells.name, n_distinct, n_known) or (n_known >= 20 and n_distinct >= 0.9 * n_known)


def _id_by_name(name: str, n_distinct: int, n_known: int) -> bool:
    """A shop_id with a dozen values describes a row. One that seldom repeats only names it."""
    seldom_repeats = n_distinct == n_known or (n_known >= 20 and n_distinct >= n_known / 2)
    return key(name) == "id" or (named_like_id(name) and seldom_repeats)


def named_like_id(name: str) -> bool:
    """Whether a column's name says that it identifies something.

    >>> [named_like_id(name) for name in ["ID", "loan_id", "PassengerId", "Unnamed: 0", "paid", "lipid"]]
    [True, True, True, True, False, False]
    """
    return re.search(ID_NAME, name) is not None


def judge_numbers(cells: Cells, values: np.ndarray, declared: bool) -> str:
    """Whether a column's (n_rows,) `values` are "numeric", or after all a "row number" or a "date".

    A file is often sorted by class, and then its row number predicts perfectly and means nothing.
    """
    first = cells.name == cells.layout.names[0]
    # Data frames write their index first, without a name.
    name = "index" if cells.layout.named and cells.name == default_name(0) else cells.name
    start = values[:200][~np.isnan(values[:200])]  # enough to clear nearly every column at once
    dated = not declared and re.search(r"(^|[\W_])date($|[\W_])", name, re.IGNORECASE)
    if dated and len(start) and start.min() > 15_000 and start.max() < 60_000:
        return "date"  # a spreadsheet's count of days since 1900
    if (start % 1).any() or (len(set(start.tolist())) < 0.9 * len(start) and not named_like_id(name)):
        return "numeric"
    known = values[~np.isnan(values)]
    if len(known) < 2 or (known % 1).any() or np.abs(known).max() > 1e30:
        return "numeric"
    n_distinct = len(np.unique(known))
    numbered = n_distinct == len(known) >= 20 and re.search(NUMBERED, name)
    by_name = numbered or _id_by_name(name, n_distinct, len(known))
    return "row number" if by_name or _counts_rows(known, n_distinct, declared, first) else "numeric"


def _counts_rows(known: np.ndarray, n_distinct: int, declared: bool, first: bool) -> bool:
    """Whether whole numbers count up or down, or repeat too seldom for measurements that lie so close."""
    n, span, steps = len(known), np.ptp(known) + 1, np.diff(known)
    in_order = bool((steps > 0).all() or (steps < 0).all())
    if in_order and span == n and n >= (5 if known.min() in (0, 1) or first else 10):
        return True
    if declared or n < 10 or n_distinct < 0.95 * n:
        return False
    # Among n measurements spread over `span` values, about n * n / (2 * span) pairs would be equal.
    ties, expected_ties = n - n_distinct, n * n / (2 * span)
    return expected_ties >= 10 * (ties + 1) or span == n_distinct or (in_order and span <= 1.25 * n)
