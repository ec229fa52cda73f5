"""The options that several commands share."""

import argparse
from collections.abc import Sequence
from typing import Any

from scratchforest.cli.console import use_utf8_output
from scratchforest.core.texttable import FORMATS


def add_data_options(parser: argparse.ArgumentParser) -> None:
    """Say how DATA is to be read. The command declares DATA itself, since it may take one or many."""
    group = parser.add_argument_group("reading DATA", "A COLUMN is a name, or a number counted from 1.")
    several: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMNS"}
    group.add_argument("--target", metavar="COLUMN", help="the column of labels (default: the last)")
    group.add_argument("--positive", metavar="CLASS", help="the class of interest (default: the rarest)")
    group.add_argument("--nominal", **several, help="columns to take as categories, as a,b")
    group.add_argument("--numeric", **several, help="row numbers or ISO dates to keep, as numbers")
    group.add_argument("--drop", **several, help="columns to leave out")
    group.add_argument("--groups", metavar="COLUMN", help='rows that share its value share a fold; or "none"')
    group.add_argument("--multiclass", action="store_true", help="keep a bundled set's original classes")
    add_file_options(group)


def add_file_options(parser: Any) -> None:
    """Settle what a file cannot say about itself."""
    parser.add_argument("--encoding", metavar="NAME", help="of a file that is not UTF-8, such as cp1252")
    parser.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a row of names comes first"
    )
    parser.add_argument("--decimal", choices=["point", "comma"], help="the mark in a number such as 1,234")


def add_fit_options(parser: argparse.ArgumentParser, jobs: int | None = None) -> None:
    """--seed, --jobs and --set, which `models.build_models` reads."""
    group = parser.add_argument_group("fitting")
    group.add_argument("--seed", type=int, default=0, metavar="N", help="fixes every draw (default: 0)")
    group.add_argument(
        "--jobs", type=int, default=jobs, metavar="N", help=f"cores to use; -1 for all (default: {jobs or 1})"
    )
    group.add_argument(
        "--set",
        action="append",
        default=[],
        dest="settings",
        metavar="NAME=VALUE",
        help="change a setting: n_estimators=50, sampler=SMOTE, sampler__k_neighbors=3",
    )


def add_format_option(parser: argparse.ArgumentParser, formats: tuple[str, ...] = FORMATS) -> None:
    """--format, which defaults to the first of `formats`."""

    def chosen(name: str) -> str:
        if name.lower() != "text":  # argparse passes the default through here too
            use_utf8_output()
        return name.lower()

    parser.add_argument("--format", type=chosen, choices=formats, default=formats[0], help="of the result")


def comma_separated(lists: Sequence[str]) -> list[str]:
    """The names in an option that may be repeated, and may hold several.

    >>> comma_separated(["a, b,", "c"])
    ['a', 'b', 'c']
    """
    return [name.strip() for names in lists for name in names.split(",") if name.strip()]
