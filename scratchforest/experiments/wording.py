"""Measures, p-values and lists of names, as they stand in sentences and tables."""

from collections.abc import Iterable

LABELS = {"f1": "F1", "gmean": "G-mean", "mcc": "MCC", "auc": "AUC", "ap": "average precision"}


def label(measure: str) -> str:
    """A measure's name in a sentence."""
    return LABELS.get(measure, measure.replace("_", " "))


def p_text(p: float) -> str:
    """A p-value for a sentence.

    >>> p_text(0.0312), p_text(1e-9)
    ('p = 0.031', 'p < 0.001')
    """
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def in_words(items: Iterable[str]) -> str:
    """The different items, for a sentence.

    >>> in_words(["a", "b", "a", "c"])
    'a, b and c'
    """
    *first, last = dict.fromkeys(items)
    return f"{', '.join(first)} and {last}" if first else last


def numbered(names: Iterable[str], form: str = "{} ({})") -> list[str]:
    """The names, with a number after any that has come before.

    >>> numbered(["rf", "c45", "rf"])
    ['rf', 'c45', 'rf (2)']
    """
    given: dict[str, None] = {}
    for name in names:
        unique, count = name, 1
        while unique in given:
            count += 1
            unique = form.format(name, count)
        given[unique] = None
    return list(given)
