"""Judge what a column holds: numbers, categories, or something that no tree may split on."""

import re

import numpy as np

from scratchforest.data.reading.layout import Declared
from scratchforest.data.reading.sheet import Cells
from scratchforest.data.reading.spelling import is_date, is_missing, is_missing_number, is_number, key

# The kinds that are left out, and how a note describes each.
UNUSED = {
    "identifier": "an identifier",
    "row number": "a row number or an ID (--numeric keeps it)",
    "date": "dates or times (--numeric keeps ISO dates, as days)",
    "ignored": "not an input, as the file declares",
}
MOST_TEXTS = 2_000  # judged in one column; converting it looks at them all
FEW_LEVELS = 10
ID_NAME = r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(unnamed: \d+|index|idx|row[\W_]?(number|no)?|no\.?|nr\.?|#)$)|[a-z]I[dD]$"


def judge(cells: Cells, declared: Declared | None) -> str:
    """ "numeric", "nominal", or one of `UNUSED`. A numeric column may still prove to hold stray text."""
    if declared is not None and declared.kind in ("numeric", "date", "ignored"):
        return declared.kind
    if cells.texts is None:
        return "numeric"
    counts = {text: count for text, count in cells.counts(MOST_TEXTS).items() if not is_missing(text)}
    n_known = sum(counts.values())
    if declared is not None and declared.kind == "nominal":
        return "identifier" if len(counts) == n_known == len(cells.values) >= 20 else "nominal"
    if sum(count for text, count in counts.items() if is_date(text)) > 0.7 * n_known:
        return "date"
    if declared is None and _holds_numbers(cells, counts):
        return "numeric"
    return "identifier" if _is_identifier(cells, len(set(map(key, counts))), n_known) else "nominal"


def _holds_numbers(cells: Cells, counts: dict[str, int]) -> bool:
    """Whether the column is meant to be numeric, so that any word in it is a slip."""
    numbers = {text: count for text, count in counts.items() if is_number(text)}
    words = {text: n for text, n in counts.items() if text not in numbers and not is_missing_number(text)}
    n_numbers, n_words = sum(numbers.values()), sum(words.values())
    if not words:
        return bool(numbers) or not counts
    # What is left of the words without their digits: one shape for "12 kg" and "7 kg", many for codes.
    shapes = {re.sub(r"\d[\d.,]*", "0", key(text)) for text in words}
    if (
        len(words) > FEW_LEVELS
        and len(shapes) <= 2
        and all(re.fullmatch(r"[-<>~]? ?0 ?[^\d_-]{0,8}", one) for one in shapes)
        and not named_like_id(cells.name)
    ):
        return True
    if n_numbers < n_words and len(numbers) <= max(FEW_LEVELS, len(words)):
        return False
    levels = len(counts) <= FEW_LEVELS and min(words.values()) >= max(3, (n_numbers + n_words) / 20)
    codes = (
        len(shapes) >= 5 and n_words >= n_numbers / 5 and all(text.strip().isdecimal() for text in numbers)
    )
    if levels:
        cells.layout.notes.append(f'Column "{cells.name}" mixes numbers and words, and is taken as nominal.')
    return not (levels or codes or named_like_id(cells.name))


def _is_identifier(cells: Cells, n_distinct: int, n_known: int) -> bool:
    if n_distinct == n_known:
        return n_known >= 5 and n_known >= min(20, len(cells.values) / 2) or named_like_id(cells.name)
    nearly = n_distinct >= (0.5 if named_like_id(cells.name) else 0.9) * n_known
    return (nearly and n_known >= 20) or key(cells.name) == "id"


def named_like_id(name: str) -> bool:
    """
    >>> [named_like_id(name) for name in ["ID", "loan_id", "PassengerId", "Unnamed: 0", "paid", "lipid"]]
    [True, True, True, True, False, False]
    """
    return re.search(ID_NAME, name) is not None


def judge_numbers(name: str, values: np.ndarray, declared: bool, first: bool) -> str:
    """ "numeric", "row number" or "date", for (n_rows,) `values`.

    A file is often sorted by class, and then its row number predicts perfectly and means nothing.
    """
    by_name, start = named_like_id(name), values[:200][~np.isnan(values[:200])]
    dated = not declared and re.search(r"(^|[\W_])date($|[\W_])", name, re.IGNORECASE)
    if dated and len(start) and start.min() > 15_000 and start.max() < 60_000:
        return "date"  # a spreadsheet's count of days since 1900
    if (start != np.round(start)).any() or not (by_name or len(np.unique(start)) == len(start)):
        return "numeric"
    known = values[~np.isnan(values)]
    if len(known) < 2 or (known != np.round(known)).any() or np.abs(known).max() > 1e30:
        return "numeric"
    n_distinct = len(np.unique(known))
    if by_name and (
        n_distinct >= max(3, 0.5 * len(known))
        and (n_distinct == len(known) or len(known) >= 20)
        or key(name) == "id"
        and not declared
    ):
        return "row number"
    return "row number" if n_distinct == len(known) and _counts_rows(known, declared, first) else "numeric"


def _counts_rows(known: np.ndarray, declared: bool, first: bool) -> bool:
    """Whether whole numbers that never repeat lie too close together to be measurements."""
    n, span, steps = len(known), np.ptp(known) + 1, np.diff(known)
    in_order = bool((steps > 0).all() or (steps < 0).all())
    if in_order and span == n and n >= (5 if known.min() in (0, 1) or first else 10):
        return True
    if declared:
        return False
    # Among n measurements spread over `span` values, about n * n / (2 * span) pairs would be equal.
    expected_ties = n * n / (2 * span)
    return expected_ties >= 10 or (n >= 10 and span <= 1.25 * n and (in_order or span == n))
