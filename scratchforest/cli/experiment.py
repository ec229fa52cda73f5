"""What `compare` and `reproduce` share: the options for folds, and the folder of --out."""

import argparse
from pathlib import Path
from typing import Any

from scratchforest.cli.console import note
from scratchforest.cli.options import add_fit_options, add_format_option
from scratchforest.core.settings import whole_number
from scratchforest.experiments import Comparison, Reproduction
from scratchforest.report.folder import check_folder, write_report

KEPT_FOLDS = "kept-folds"
SOME_MODEL_FAILED = 1


def add_arguments(parser: argparse.ArgumentParser, repeats: int = 1, jobs: int | None = None) -> None:
    """The options, with the command's own defaults."""
    parser.add_argument("--folds", type=int, metavar="K", help="stratified folds (default: 5)")
    parser.add_argument(
        "--repeats", type=int, default=repeats, metavar="R", help=f"with fresh folds (default: {repeats})"
    )
    parser.add_argument(
        "--out", metavar="DIR", help="write tables, plots and report.html here; run again to resume"
    )
    add_format_option(parser)
    add_fit_options(parser, jobs)


def options(args: argparse.Namespace, inputs: list[Any]) -> dict[str, Any]:
    """The keywords for `compare` or `reproduce`. A folder that cannot be used is refused before any work."""
    if args.out is not None:
        check_folder(args.out, inputs)
    return {
        "folds": 5 if args.folds is None else args.folds,
        "repeats": args.repeats,
        "random_state": whole_number("--seed", args.seed, low=0),
        "n_jobs": args.jobs,
        "cache": None if args.out is None else Path(args.out) / KEPT_FOLDS,
    }


def finish(result: Comparison | Reproduction, args: argparse.Namespace, inputs: list[Any]) -> int:
    """Print the result, write the report if one is wanted, and give the exit status."""
    comparisons = result.experiments.values() if isinstance(result, Reproduction) else [result]
    reused = [outcome.reused for found in comparisons for one in found for outcome in one.outcomes]
    if any(reused):
        note(f"Resumed: {sum(reused):,} of the {len(reused):,} fits were kept from an earlier run.")
    try:
        print(result.render(args.format), flush=True)
    finally:  # a reader who has closed the pipe still wants the files
        if args.out is not None:
            note(f"Wrote {write_report(result, args.out, inputs, vars(args))}, with its tables and figures.")
    return SOME_MODEL_FAILED if result.failures else 0
