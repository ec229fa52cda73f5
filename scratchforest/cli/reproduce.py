"""Rerun the experiments of Ren and of Wang and Liu, and give a verdict on each of their claims.

Four of the five data sets are bundled. Debrecen is read from --data-dir, or fetched with --download.
Both papers together take a few minutes.
"""

import argparse

from scratchforest.cli import experiment
from scratchforest.cli.console import note
from scratchforest.cli.models import parse_setting
from scratchforest.experiments import reproduce
from scratchforest.experiments.papers import debrecen

EXAMPLES = """
scratchforest reproduce --out papers
scratchforest reproduce wang-liu --download --repeats 3
scratchforest reproduce ren --data-dir data --set n_estimators=20
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paper", nargs="?", metavar="PAPER", help="ren or wang-liu (default: both)")
    parser.add_argument("--data-dir", metavar="DIR", help=f"holds {' or '.join(debrecen.FILE_NAMES)}")
    parser.add_argument("--download", action="store_true", help="fetch Debrecen from the UCI repository")
    experiment.add_arguments(parser, repeats=2, jobs=-1)


def run(args: argparse.Namespace) -> int:
    found = debrecen.find_debrecen(args.data_dir)
    inputs = [] if found is None else [found]
    options = experiment.options(args, inputs)
    if found is None and not args.download:
        note(debrecen.HOW_TO_GET_IT)
    paper = None if args.paper is None else args.paper.lower().replace("_", "-")
    settings = dict(map(parse_setting, args.settings))
    result = reproduce(paper, data_dir=args.data_dir, download=args.download, settings=settings, **options)
    return experiment.finish(result, args, inputs)
