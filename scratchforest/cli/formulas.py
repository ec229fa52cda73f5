"""List every formula, with its source, its status, its function and its hand-computed test.

A status is "standard" (textbook), "reconstructed" (by us, from a paper's prose) or "ours".
"""

import argparse
import itertools
from collections.abc import Iterator

from scratchforest.cli.options import add_format_option
from scratchforest.core.errors import InputError, listing
from scratchforest.core.texttable import TextTable
from scratchforest.worksheets.index import Listing, listing_of, tagged_functions

EXAMPLES = """
scratchforest formulas
scratchforest formulas gain
scratchforest formulas "Ren," reconstructed --format latex
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="list only the entries that have every word")
    add_format_option(parser)


def run(args: argparse.Namespace) -> None:
    entries = [
        entry
        for entry in map(listing_of, tagged_functions())
        if all(word.casefold() in " ".join(entry).casefold() for word in args.words)
    ]
    if not entries:
        raise InputError(
            f'No formula mentions {listing(args.words)}. "scratchforest formulas" lists them all.'
        )
    if args.format == "text":  # a table would be far wider than a terminal
        print("\n".join(_as_text(entries)).rstrip())
    else:
        print(TextTable(Listing._fields, entries).render(args.format))


def _as_text(entries: list[Listing]) -> Iterator[str]:
    for topic, group in itertools.groupby(entries, key=lambda entry: entry.topic):
        yield f"{topic}\n{'-' * len(topic)}"
        for entry in group:
            yield f"{entry.formula}\n    {entry.source}; {entry.status}\n    {entry.function}, {entry.test}\n"
