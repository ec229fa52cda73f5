"""Turn a worksheet's blocks into what goes on the page: with their answers, or as questions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from scratchforest.core.errors import and_more
from scratchforest.core.step import Quotient, Total
from scratchforest.worksheets.blocks import BLANK, Block, Entry, Exercise, Grid, Heading, Note, Printed
from scratchforest.worksheets.digits import exact
from scratchforest.worksheets.substitute import MOST_TERMS
from scratchforest.worksheets.working import Line, Working

MOST_COMPARED = 200  # entries of one array, when operands are matched with answers


def printed(entries: Sequence[Entry], answers: bool) -> list[Printed]:
    """The blocks as they go on the page. Stages and steps are numbered alike with and without answers."""
    visible = [entry for entry in entries if entry.visible]
    secrets = None if answers else Secrets([entry.block for entry in visible])
    page: list[Printed] = []
    stage = step = 0
    for block, _, spoiler, _ in visible:
        if isinstance(block, Heading):
            stage, step = stage + 1, 0
            page = [*_without_empty_stage(page), Heading(f"{stage}. {block.text}")]
        elif isinstance(block, Working):
            step += 1
            position = f"{stage}.{step}" if stage else f"{step}."
            if secrets is None:
                page.append(_worked(block, position))
            else:
                page.append(_question(block, position, secrets, spoiler))
        elif answers or not (spoiler or (isinstance(block, Note) and block.is_answer)):
            page.append(block.shown(answers) if isinstance(block, Grid) else block)
    return _without_empty_stage(page)


class Secrets:
    """The answers on a page, by which an operand that repeats one is recognised."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        grids = [one._replace(rows=one.rows[: one.most]) for one in blocks if isinstance(one, Grid)]
        results = [one.result.ravel()[:MOST_COMPARED] for one in blocks if isinstance(one, Working)]
        self.found = [value for grid in grids for _, value in grid.values()]  # and the results so far
        self.results = [value for result in results for value in result.tolist() if value % 1]

    def hold(self, argument: Any) -> bool:
        """Whether an argument tells an answer. Whole numbers may match by chance, so all of them must."""
        if isinstance(argument, Quotient) and self.hold(argument.top):
            return True
        if isinstance(argument, Total) and self.hold(argument.terms):
            return True
        values = np.abs(np.asarray(argument, dtype=np.float64)).reshape(-1, 1)[:MOST_COMPARED]
        found, to_come = (
            np.isclose(values, np.abs(ones), rtol=1e-9, atol=0).any(axis=1)
            for ones in (self.found, self.results)
        )
        return bool((found | to_come).all() or (found & (values[:, 0] % 1 > 0)).any())


def _without_empty_stage(page: list[Printed]) -> list[Printed]:
    """A stage may have nothing left to show, and then loses its heading too."""
    return page[:-1] if page and isinstance(page[-1], Heading) else page


def _bare(working: Working, title: str) -> Exercise:
    credit = f"{working.tag.source}; {working.tag.status}"
    return Exercise(title, credit, working.symbol, working.formula.written, [], [])


def _worked(working: Working, position: str) -> Exercise:
    lines, remarks = working.lines(), []
    if working.result.size > len(lines):
        remarks.append(f"And so on for the other {working.result.size - len(lines):,}.")
    if any(line.numbers is None and line.result != "missing" for line in lines):
        remarks.append(
            "Where no numbers are shown, the formula is undefined and a convention gives the result."
        )
    if working.step.stored is not None and (mismatch := working.against_stored().mismatch()):
        remarks.append(f"MISMATCH. {mismatch}.")
    return _bare(working, f"{position} {working.step.name}")._replace(lines=lines, remarks=remarks)


def _question(working: Working, position: str, secrets: Secrets, spoiler: bool) -> Exercise:
    known = [
        f"{name} = {_listed(value)}"
        for name, value in working.arguments.items()
        if name in working.step.given or not secrets.hold(value)
    ]
    secrets.found += working.result.ravel()[:MOST_COMPARED].tolist()
    if spoiler:
        meaning = working.step.equation.__name__.replace("_", " ")
        return _bare(working, f"{position} the formula for {working.symbol} ({meaning})")
    remarks = [f"Given: {'; '.join(known)}."] if known else []
    if known and working.terms:
        remarks.append(f"In the order: {and_more(working.terms[:MOST_TERMS], len(working.terms))}.")
    lines = [Line(entry, None, BLANK) for entry in working.entries[: working.n_shown]]
    return _bare(working, f"{position} {working.step.name}")._replace(lines=lines, remarks=remarks)


def _listed(argument: Any) -> str:
    """An argument's first numbers. A matrix is listed by column, since each column gives one result."""
    parts = [argument.top, argument.bottom] if isinstance(argument, Quotient) else [argument]
    parts = [np.atleast_1d(np.asarray(part, float).squeeze()) for part in parts]
    if parts[0].ndim > 1:
        pieces = zip(*(part.T[:MOST_TERMS] for part in parts), strict=True)
        texts = [f"({_listed(Quotient(*piece) if len(piece) == 2 else piece[0])})" for piece in pieces]
        return and_more(texts, parts[0].shape[-1])
    entries = zip(*(part[:MOST_TERMS] for part in parts), strict=True)
    return and_more(["/".join(map(exact, entry)) for entry in entries], len(parts[0]))
