"""What the text of one cell means: nothing, a number, a date or a word."""

import math
import re
import unicodedata
from typing import Any

from scratchforest.core.cells import fold

MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "<null>", r"\n"})
# Among words these are words: "none" is a kind of contact lens, and "-" is a test result.
MISSING_NUMBER = frozenset({"-", "--", "–", "—", ".", "..", "none", "nil", "missing", "unknown"})

PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([, '’])(?:\d{2,3}\1)*\d{3}(?:\.\d*)?")
_CURRENCY = "$€£¥₹₩"
_UNIT = re.compile(f"[%{_CURRENCY}]")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th|\.)?", r"(?:19|20)\d\d"
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt)?(?:[-+]\d\d:?(?:\d\d)?)?"
_DATE = "|".join(
    [
        r"\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?[.日]?",
        r"\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})",
        rf"{_DAY}[-/ ]?{_MONTH}[-/ ,]*\d{{2,4}}",
        rf"{_MONTH}[-/ ](?:{_DAY}[-/ ,]+)?\d{{2,4}}",
        rf"{_YEAR}[-/](?:0\d|1[012])|\d\d?/{_YEAR}",
    ]
)
_MOMENT = rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:{_DATE})(?:(?:t|,? ){_TIME})?|{_TIME}"


def tidy(text: str) -> str:
    """`text` without padding or invisible characters, and with each accent joined to its letter."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", re.sub("[\0\x1a\u200b\u200e\u200f\ufeff]", "", text))
    return " ".join(text.split())


def key(value: Any) -> str:
    """The spelling under which two labels or categories in a file count as the same.

    >>> key(" New\xa0York"), key("2.0"), key(">50K."), key("ｙｅｓ"), key(True)
    ('new york', '2', '>50k', 'yes', 'true')
    """
    text = fold(_narrow(tidy(value)) if isinstance(value, str) else value)
    if text.endswith("0") and re.fullmatch(r"-?\d+\.0+", text):
        return text.partition(".")[0]
    return text[:-1] if text.endswith(".") and text[-2:-1].isalnum() else text


def name_key(name: str) -> str:
    """The spelling under which two names of columns count as the same.

    >>> name_key("Loan Amount") == name_key("loan_amount") == name_key("LoanAmount")
    True
    """
    return re.sub(r"[ _]|[.-](?!\d)", "", fold(_narrow(tidy(name))))


def is_missing(text: str) -> bool:
    """Whether a cell marks a missing value in a column of any kind. "Na" is sodium, and "Nan" a name."""
    text = tidy(text)
    return text.lower() in MISSING and text not in ("Na", "Nan")


def is_missing_number(text: str) -> bool:
    """Whether a cell marks a missing value among numbers."""
    text = tidy(text).lower()
    return text in MISSING or text in MISSING_NUMBER


def is_date(text: str) -> bool:
    """Whether a cell is a date or a time of day, in any common order."""
    return len(text) < 60 and re.fullmatch(_MOMENT, tidy(text).lower()) is not None


def parse_number(text: str, decimal: str = ".") -> float | None:
    """The number that a person would read in a cell, given the decimal mark; None if there is none.

    >>> [parse_number(text) for text in ["1,234.5", "($20)", "7-", "12%", "1,5", "41k"]]
    [1234.5, -20.0, -7.0, 0.12, None, None]
    >>> parse_number("1.234,5", decimal=",")
    1234.5
    """
    if decimal == ",":
        text = text.translate({ord("."): ",", ord(","): "."})
    if (number := _bare_number(text)) is not None:
        return number
    text = _narrow(tidy(text)).replace("−", "-").replace("–", "-")
    sign, digits = _split_sign(text.strip(_CURRENCY + " "))
    digits = digits.strip(_CURRENCY + " ")
    number = _bare_number(digits.removesuffix("%").rstrip())
    if number is None or (sign < 0 and digits.startswith(("-", "+"))):
        return None
    return sign * number / (100 if digits.endswith("%") else 1)


def is_number(text: str) -> bool:
    """Whether a cell is a number under either decimal mark."""
    return parse_number(text) is not None or parse_number(text, ",") is not None


def unit(text: str) -> str:
    """The currency or percent sign of a number, or ""."""
    found = _UNIT.search(_narrow(text))
    return found[0] if found else ""


def spell(number: float) -> str:
    """A number as the text that a file would hold; empty for NaN."""
    return "" if math.isnan(number) else repr(number).removesuffix(".0")


def _narrow(text: str) -> str:
    """`text` with full-width letters and digits as ordinary ones. Full NFKC would turn 10² into 102."""
    if text.isascii():
        return text
    return re.sub("[！-～]", lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _bare_number(text: str) -> float | None:
    if grouped := _GROUPED.fullmatch(text):
        return float(text.replace(grouped[1], ""))
    return float(text) if PLAIN_NUMBER.fullmatch(text) else None


def _split_sign(text: str) -> tuple[int, str]:
    if text.startswith("(") and text.endswith(")"):
        return -1, text[1:-1]
    if text.startswith(("-", "+")):
        return -1 if text[0] == "-" else 1, text[1:]
    return (-1, text[:-1]) if text.endswith("-") else (1, text)
