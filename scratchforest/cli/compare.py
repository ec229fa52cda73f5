"""Cross-validate several models on the same folds, and say which differences are more than noise.

With no arguments, C4.5 and every forest are compared on the page_blocks set.
"""

import argparse
from copy import copy
from typing import Any

from scratchforest.cli import experiment
from scratchforest.cli.models import build_models, parse_setting
from scratchforest.cli.options import add_data_options, comma_separated
from scratchforest.cli.sources import load_data, load_test_data
from scratchforest.core.errors import InputError
from scratchforest.data.reading.formats import files_read
from scratchforest.ensemble.recipes import MODELS
from scratchforest.experiments import compare

EXAMPLES = """
scratchforest compare
scratchforest compare loans.csv --target default --models rf,hf_rf,recommended --repeats 3
scratchforest compare train.csv --test test.csv --format json
scratchforest compare glass ecoli yeast haberman vehicle spectf --jobs -1 --out results
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", nargs="*", metavar="DATA", help="bundled sets or files (default: page_blocks)"
    )
    parser.add_argument("--models", action="append", metavar="A,B", help=f"default: {', '.join(MODELS)}")
    parser.add_argument("--test", metavar="FILE", help="a hold-out file to test on, in place of folds")
    parser.add_argument(
        "--metrics", default="f1,auc", metavar="A,B", help="by which the summary judges (default: f1,auc)"
    )
    experiment.add_arguments(parser)
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    sources = args.data or ["page_blocks"]
    if args.test is not None and (len(sources) > 1 or args.folds is not None):
        raise InputError(
            "--test takes the place of folds, for one DATA. Leave out --folds and any other DATA."
        )
    models = _models(args)
    inputs = [file for source in filter(None, [*sources, args.test]) for file in files_read(source)]
    options = experiment.options(args, inputs)
    datasets = [load_data(source, args) for source in sources]
    test = None if args.test is None else load_test_data(args.test, datasets[0], args)
    metrics = tuple(name.lower() for name in comma_separated([args.metrics]))
    return experiment.finish(compare(models, datasets, test=test, metrics=metrics, **options), args, inputs)


def _models(args: argparse.Namespace) -> dict[str, Any]:
    """The models, with their seeds and cores left open: `compare` gives those out fold by fold."""
    one_core = copy(args)
    one_core.jobs = None
    models = build_models(MODELS if args.models is None else comma_separated(args.models), one_core)
    if "random_state" not in dict(map(parse_setting, args.settings)):
        for model in models.values():
            if hasattr(model, "random_state"):
                model.random_state = None
    return models
