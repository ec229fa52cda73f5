"""Turn a column's cells into numbers, categories or labels, once it is settled which they are."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from scratchforest.core.cells import to_numbers
from scratchforest.core.errors import InputError, counted, listing
from scratchforest.core.limits import MAX_CATEGORIES, MAX_LABEL_LENGTH, check_limit
from scratchforest.data.reading.sheet import Cells, quoted
from scratchforest.data.reading.spelling import (
    PLAIN_NUMBER,
    is_date,
    is_missing,
    is_missing_number,
    key,
    parse_number,
    tidy,
    unit,
)


def numbers(cells: Cells, advice: str = "Correct it, or leave it empty.") -> np.ndarray:
    """(n_rows,) a numeric column, with NaN for its gaps. Anything else is refused, with `advice`."""
    if cells.texts is None:
        return cells.values
    values = cells.mapped(_numbers_by_text(cells, advice))
    infinite = np.isinf(values)
    if infinite.any():
        raise cells.fault(int(np.argmax(infinite)), "the number is infinite. Correct it, or leave it empty.")
    return values


def _numbers_by_text(cells: Cells, advice: str) -> dict[str, float]:
    counts = cells.counts()
    gaps = {text for text in counts if is_missing_number(text)}
    texts = [text for text in counts if text not in gaps]
    if texts and all(map(is_date, texts)):
        return _days(cells, texts)
    found = _under_best_mark(cells, texts)
    if strays := [text for text in texts if text not in found]:
        n_numbers = sum(counts[text] for text in found)
        others = f", unlike {n_numbers:,} other values" if n_numbers > 1 else ""
        if not cells.layout.named and cells.text(0) in strays:
            advice = f"If that line is a header, pass --header. {advice}"
        raise cells.fault_at(strays, f"is not a number{others}.\n{advice}")
    if unit("".join(texts)):
        _check_units(cells, found)
    if words := sorted({tidy(text) for text in gaps if not is_missing(text)}):
        cells.layout.notes.append(f'In column "{cells.name}", {listing(words)} counts as missing.')
    return found


def _under_best_mark(cells: Cells, texts: list[str]) -> dict[str, float]:
    """The texts that are numbers, under the file's decimal mark unless the other one fits better."""

    def under(mark: str) -> dict[str, float]:
        return {text: number for text in texts if (number := parse_number(text, mark)) is not None}

    usual = under(cells.layout.decimal)
    if len(usual) == len(texts) and cells.layout.sure:
        return usual
    other = under("," if cells.layout.decimal == "." else ".")
    if len(usual) == len(other) == len(texts) and usual != other:
        text = next(text for text in texts if usual[text] != other[text])
        low, high = sorted([usual[text], other[text]], key=abs)
        raise cells.fault_at(
            [text], f"may mean {low:g} or {high:g}. Pass --decimal point or --decimal comma."
        )
    return max(usual, other, key=len)


def _check_units(cells: Cells, numbers: dict[str, float]) -> None:
    """Refuse euros among dollars, and 12% among bare numbers, where 15 may mean 15% or 1500%."""
    units = {text: unit(text) for text, number in numbers.items() if number != 0}
    counts = Counter(units.values())
    if len(counts.keys() - {""}) > 1 or ("%" in counts and "" in counts):
        rarest = min(counts, key=counts.__getitem__)
        odd = [text for text in units if units[text] == rarest]
        raise cells.fault_at(odd, "is not in the unit of the other values. Write them all alike.")


def _days(cells: Cells, texts: list[str]) -> dict[str, float]:
    """Days since 1970. Only ISO dates are taken, since 01/02/2024 may lie in January or in February."""
    moments = []
    for text in texts:
        try:
            moments.append(datetime.datetime.fromisoformat(tidy(text)))
        except ValueError:
            raise cells.fault_at([text], "is neither a number nor a date written as 2024-01-31.") from None
    return dict(zip(texts, to_numbers(np.array(moments), cells.name).tolist(), strict=True))


def categories(cells: Cells) -> tuple[str, ...]:
    """A column's categories, sorted. Of spellings that differ only by case or padding, the commonest."""
    spellings: dict[str, Counter[str]] = {}
    for text, count in cells.counts().items():
        if not is_missing(text):
            spellings.setdefault(key(text), Counter())[tidy(text)] += count
            check_limit(f'categories in column "{cells.name}"', len(spellings), MAX_CATEGORIES, "Use --drop.")
    if merged := next((list(group) for group in spellings.values() if len(group) > 1), None):
        cells.layout.notes.append(
            f'In column "{cells.name}", spellings such as {listing(merged)} count as one.'
        )
    order = sorted(
        spellings, key=lambda one: (0, float(one), one) if PLAIN_NUMBER.fullmatch(one) else (1, 0, one)
    )
    return tuple(spellings[one].most_common(1)[0][0] for one in order)


def positions(cells: Cells, known: Sequence[Any]) -> tuple[np.ndarray, list[str]]:
    """(n_rows,) each cell's position among the `known` categories or NaN, and the texts that are new."""
    exact = {category: position for position, category in enumerate(known)}
    loose = {key(category): position for category, position in exact.items()}
    by_value = {parse_number(text): position for text, position in loose.items()}
    by_value.pop(None, None)
    found, unknown = {}, []
    for text in cells.counts():
        position = exact.get(text, exact.get(text.strip()))
        if position is None and not is_missing(text):
            position = loose.get(key(text))
            if position is None:  # a spreadsheet turns the code 007 into 7
                position = by_value.get(parse_number(text, cells.layout.decimal))
            if position is None:
                unknown.append(text)
        if position is not None:
            found[text] = float(position)
    return cells.mapped(found), unknown


def declared_positions(cells: Cells, declared: Sequence[str]) -> np.ndarray:
    """(n_rows,) as `positions`, for a column whose file lists its values."""
    values, unknown = positions(cells, declared)
    if unknown:
        raise cells.fault_at(unknown, f"is not among the declared values, {listing(declared)}.")
    return values


def labels(cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """A column's different values, as numbers if they all are, and (n_rows,) each row's position or NaN."""
    found = categories(cells)
    if any(len(text) > MAX_LABEL_LENGTH for text in found):
        raise InputError(f'Column "{cells.name}" has text of over {MAX_LABEL_LENGTH} characters for a label.')
    spelled_out = tuple(text for text in found if text.strip("-–—."))
    if len(spelled_out) > 1 and "+" not in found:  # beside yes and no a dash is a gap; beside + it is a class
        found = spelled_out
    parsed = [_numeral(text, cells.layout.decimal) for text in found]
    values = np.array(found, dtype=str) if None in parsed else np.array(parsed, dtype=np.float64)
    whole = values.dtype.kind == "f" and not (values % 1).any()
    return values.astype(np.int64) if whole else values, positions(cells, found)[0]


def _numeral(text: str, decimal: str) -> float | None:
    """A label as a number, unless it would lose by it, as the code 007 or the grade 1- would."""
    number = parse_number(text, decimal)
    plain = re.fullmatch(r"[-+−]?(?!0\d)[\d.,]+([eE][-+]?\d+)?", text)
    return number if plain and number is not None and abs(number) < 2**53 else None


def note_unseen(cells: Cells, unknown: list[str]) -> None:
    """Say which values of new rows a model has not met."""
    if unknown:
        counts = cells.counts()
        where = counted(sum(counts[text] for text in unknown), "row")
        shown = ", ".join(map(quoted, unknown[:3])) + (" and others" if len(unknown) > 3 else "")
        cells.layout.notes.append(
            f'In column "{cells.name}", {shown} ({where}) is new, and counts as missing.'
        )
