"""`Worksheet`: stages of steps, tables and notes, which can be printed, exported and checked."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.files import write_text
from scratchforest.core.settings import choice, flag
from scratchforest.core.step import Step
from scratchforest.worksheets import documents, page
from scratchforest.worksheets.blocks import Block, Entry, Grid, Heading, Note, Printed
from scratchforest.worksheets.comparison import AuditError, Comparison
from scratchforest.worksheets.printing import printed
from scratchforest.worksheets.working import Working

FORMATS = ("text", "markdown", "latex", "html")
SUFFIXES = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".htm": "html"}
MOST_MISMATCHES = 5  # that an error lists


class Worksheet:
    """How some numbers came about. `audit` and `explain` make these, and so can you.

    >>> from scratchforest.core.information import entropy
    >>> sheet = Worksheet("A loaded coin")
    >>> H = sheet.step("entropy", entropy, p=[0.25, 0.75], terms=["heads", "tails"])
    >>> print(sheet)
    A loaded coin
    =============
    <BLANKLINE>
    1. entropy  [Shannon entropy; standard]
        H = -sum(p * log2(p))
          = -(0.25 * log2(0.25) + 0.75 * log2(0.75))  # heads, tails
          = 0.811
    """

    def __init__(self, title: str) -> None:
        self.title = title
        self._entries: list[Entry] = []
        self._checks: list[Callable[[], Iterable[Comparison]]] = []
        self._recorded: dict[str, float] = {}
        self._marks = {"headline": False, "spoiler": False}

    # Reading

    def values(self) -> dict[str, Any]:
        """The results by name, unrounded: each step's, and each answer in a table as "<column> of <row>".

        A name that comes again is numbered: "gain", "gain (2)".
        """
        found: dict[str, Any] = {}
        seen: Counter[str] = Counter()
        for name, value in self._named_values():
            seen[name] += 1
            found[name if seen[name] == 1 else f"{name} ({seen[name]})"] = value
        return found

    def check(self) -> int:
        """Compare all that was recomputed, shown or not, with what the fit stored.

        Returns how many numbers agreed. Raises `AuditError` if any does not.
        """
        n_numbers, mismatches = 0, []
        for comparison in self.comparisons():
            n_numbers += np.size(comparison.stored)
            if mismatch := comparison.mismatch():
                mismatches.append(mismatch)
            if len(mismatches) == MOST_MISMATCHES:
                break
        if mismatches:
            raise AuditError("\n  ".join([f"{self.title}: the audit found a mismatch.", *mismatches]))
        return n_numbers

    def comparisons(self) -> Iterator[Comparison]:
        """All that `check` compares."""
        for block, *_ in self._entries:
            if isinstance(block, Working):
                yield from block.comparisons()
        for comparisons in self._checks:
            yield from comparisons()

    def to_text(self, answers: bool = True) -> str:
        """Plain text. Each line of numbers is Python, given the functions of `math`."""
        return documents.as_text(self.title, self._printed(answers))

    def to_markdown(self, answers: bool = True) -> str:
        """Markdown, with formulas between `$$`."""
        return documents.as_markdown(self.title, self._printed(answers))

    def to_latex(self, answers: bool = True, standalone: bool = True) -> str:
        """A LaTeX document; or, without `standalone`, a part of one that loads amsmath."""
        return documents.as_latex(self.title, self._printed(answers), standalone)

    def to_html(self, answers: bool = True) -> str:
        """A web page with typeset formulas. It has no script and needs no network."""
        return page.as_page(self.title, self._printed(answers))

    def render(self, format: str = "text", answers: bool = True) -> str:
        """The worksheet as "text", "markdown", "latex" or "html"."""
        return getattr(self, f"to_{choice('format', format, FORMATS)}")(answers=answers)

    def save(self, path: str | os.PathLike[str], answers: bool = True) -> None:
        """Write a .txt, .md, .tex or .html file."""
        suffix = Path(path).suffix.lower()
        if suffix not in SUFFIXES:
            raise InputError(f"Cannot tell the format of {path}. End its name in .txt, .md, .tex or .html.")
        write_text(path, self.render(SUFFIXES[suffix], answers) + "\n")

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return page.as_fragment(self.title, self._printed(True))

    # Writing

    def stage(self, title: str) -> None:
        """Begin a numbered stage. Its title is always shown, so it must hold no answer."""
        self._add(Heading(title))

    def note(self, text: str) -> None:
        """Add prose that holds no answer."""
        self._add(Note(text))

    def finding(self, text: str) -> None:
        """Add prose that states a result, and is left out without answers."""
        self._add(Note(text, is_answer=True))

    def table(
        self,
        header: Sequence[Any],
        rows: Iterable[Sequence[Any]],
        title: str = "",
        given: int = 1,
        most: int = 8,
        significant: int | None = None,
    ) -> None:
        """Add a table, of which `most` rows are shown. Columns after the first `given` are answers."""
        self._add(Grid(list(header), [list(row) for row in rows], title, given, most, significant))

    def step(
        self,
        name: str,
        equation: Callable[..., Any],
        /,
        *,
        stored: Any = None,
        terms: Sequence[Any] | np.ndarray | None = None,
        each: Sequence[Any] | np.ndarray | None = None,
        given: Collection[str] = (),
        symbol: str | None = None,
        shown: int = 4,
        **arguments: Any,
    ) -> Any:
        """Add a `Step`, with the equation's arguments by name. Returns its result."""
        return self.add(Step(name, equation, arguments, stored, terms, each, given, symbol, shown))

    def add(self, step: Step) -> Any:
        """Add a ready-made `Step`. Returns its result."""
        working = Working(step)
        self._add(working)
        return working.result.copy()[()]

    def verify(
        self, what: str, recomputed: Any, stored: Any, tolerance: float = 1e-9, scale: float = 1.0
    ) -> None:
        """Have `check` compare two things that are not printed. See `Comparison`."""
        self.verify_later(lambda: [Comparison(what, recomputed, stored, tolerance, scale)])

    def verify_later(self, comparisons: Callable[[], Iterable[Comparison]]) -> None:
        """Have `check` call a function that yields `Comparison`s: for work too slow to do unasked."""
        self._checks.append(comparisons)

    def aside(self) -> "Worksheet":
        """A blank worksheet that nobody sees, but that this one's `check` covers."""
        hidden = Worksheet("")
        self.verify_later(hidden.comparisons)
        return hidden

    def headline(self) -> AbstractContextManager[None]:
        """Mark the blocks of a `with` as those that stay when this worksheet is nested in another."""
        return self._marked("headline")

    def spoiler(self) -> AbstractContextManager[None]:
        """Mark the blocks of a `with` as telling an answer, such as who won, by merely being there.

        Without answers they are left out, but for the bare formulas.
        """
        return self._marked("spoiler")

    def nest(self, title: str, inner: "Worksheet", whole: bool = False) -> None:
        """Add another worksheet: its headlines as one stage, or the `whole` of it. All of it is checked."""
        entries = list(inner._entries)
        whole = whole or not any(entry.headline for entry in entries)
        if whole and entries and isinstance(first := entries[0].block, Heading):
            title, entries = f"{title}. {first.text}", entries[1:]
        self.stage(title)
        for entry in entries:
            visible = entry.visible and (whole or (entry.headline and not isinstance(entry.block, Heading)))
            self._entries.append(entry._replace(visible=visible, headline=self._marks["headline"]))
        self._checks += inner._checks
        self._recorded |= inner._recorded if whole else {}

    def record(self, name: str, value: float) -> None:
        """Give `values` a number that only the prose shows."""
        self._recorded[name] = float(value)

    def _add(self, block: Block) -> None:
        self._entries.append(Entry(block, **self._marks))

    @contextmanager
    def _marked(self, mark: str) -> Iterator[None]:
        before, self._marks[mark] = self._marks[mark], True
        try:
            yield
        finally:
            self._marks[mark] = before

    def _printed(self, answers: bool) -> list[Printed]:
        return printed(self._entries, flag("answers", answers))

    def _named_values(self) -> Iterator[tuple[str, Any]]:
        yield from self._recorded.items()
        for block in (entry.block for entry in self._entries if entry.visible):
            if isinstance(block, Grid):
                yield from block.values()
            elif isinstance(block, Working):
                for entry, value in zip(block.entries, block.result.ravel().tolist(), strict=True):
                    yield f"{block.step.name}: {entry}" if entry else block.step.name, value
