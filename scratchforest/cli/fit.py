"""Fit one model on all of DATA, save it, and print its out-of-bag scores where those are honest."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

import scratchforest
from scratchforest.cli.console import check_output, note
from scratchforest.cli.models import build_model, parse_value
from scratchforest.cli.options import add_data_options, add_fit_options, add_format_option
from scratchforest.cli.sources import load_data
from scratchforest.core.errors import InputError, warn
from scratchforest.core.texttable import TextTable
from scratchforest.data import Dataset
from scratchforest.data.reading.formats import files_read
from scratchforest.ensemble import Forest, TunedThreshold
from scratchforest.ensemble.objectives import check_objective
from scratchforest.ensemble.recipes import MODELS
from scratchforest.metrics.named import OF_LABELS, OF_SCORES

EXAMPLES = """
scratchforest fit loans.csv --target default --out loans.npz
scratchforest fit loans.csv --objective recall=0.9 --positive yes --out loans.npz
scratchforest fit page_blocks --model hf_rf --set n_estimators=200 --out blocks.npz
"""
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".arff", ".dat", ".data", ".test", ".names", ".xlsx", ".xls")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, or a bundled set")
    parser.add_argument("--out", required=True, metavar="MODEL", help="the model file to write, as x.npz")
    parser.add_argument(
        "--model", default="recommended", metavar="NAME", help=f"{', '.join(MODELS)} (the default)"
    )
    parser.add_argument(
        "--objective",
        metavar="NAME",
        help='of the threshold: f1 (the default), gmean, mcc, recall=0.9, or costs as "[[0,1],[9,0]]"',
    )
    add_format_option(parser)
    add_data_options(parser)
    add_fit_options(parser)


def run(args: argparse.Namespace) -> None:
    check_output(args.out, files_read(args.data))
    if Path(args.out).suffix.lower() in TABLE_SUFFIXES:
        raise InputError("fit writes a model, not a table. Give --out a name such as model.npz.")
    build_model(args.model, args)  # so that a mistyped name is met before a long read
    data = load_data(args.data, args)
    model = build_model(args.model, args, data)
    if isinstance(model, Forest):
        model.progress = model.progress or sys.stderr.isatty()
    if args.objective is not None:
        if not isinstance(model, Forest):
            raise InputError("--objective needs a forest, whose out-of-bag rows settle the threshold.")
        model.decision = TunedThreshold(_objective(args.objective, data))
    model.fit(data.X, data.y)
    if data.groups is not None and isinstance(getattr(model, "decision_", None), TunedThreshold):
        warn("The probabilities were calibrated by row, not by group, and may be too sure of new groups.")
    scratchforest.save(model, args.out)
    note(f"Saved the model to {args.out}.{_threshold(model)}")
    if reason := _why_no_scores(model, data):
        note(
            f"There are no out-of-bag scores: {reason}.\nscratchforest compare measures it on held-out rows."
        )
        if args.format == "json":
            print("[]")
    else:
        print(_scores(model, data, args.model).render(args.format))


def _objective(text: str, data: Dataset) -> Any:
    """The objective as Python spells it, checked before any tree is grown."""
    level = re.fullmatch(r"recall(?:[=:, ](.*))?", text.strip().lower())
    if level and not level[1]:
        raise InputError("--objective recall needs the level to reach, as in recall=0.9.")
    objective = ("recall", parse_value(level[1].strip())) if level else parse_value(text.strip())
    objective = objective.lower().replace("-", "") if isinstance(objective, str) else objective
    check_objective(objective, np.unique(data.y))
    return objective


def _threshold(model: Any) -> str:
    threshold = getattr(getattr(model, "decision_", None), "threshold_", None)
    if threshold is None:
        return ""
    return f' It predicts "{model.classes_[model.positive_]}" from a probability of {threshold:.3f}.'


def _why_no_scores(model: Any, data: Dataset) -> str | None:
    if not isinstance(model, Forest):
        return "a single tree has seen every row"
    if model.oob_refusal_:
        return model.oob_refusal_
    if data.groups is not None:
        return "bags are drawn by row, so the trees have seen other rows of each row's group"
    if not model.oob_coverage_.all():
        return "some class has no row that a tree left out"
    return None


def _scores(model: Forest, data: Dataset, name: str) -> TextTable:
    proba = model.oob_decision_function_
    covered = ~np.isnan(proba[:, 0])
    y, proba = data.y[covered], proba[covered]
    predicted = model.classes_[model.decision_.choose(proba)]
    positive = model.classes_[model.positive_] if len(model.classes_) == 2 else model.positive
    scores = {measure: function(y, predicted, positive) for measure, function in OF_LABELS.items()}
    scores |= {measure: function(y, proba, positive) for measure, function in OF_SCORES.items()}
    about = "averaged over the classes" if positive is None else f'for the class "{positive}"'
    title = f"Out-of-bag scores on {len(y):,} of {len(data.y):,} rows, {about}"
    return TextTable(["dataset", "model", *scores], [[data.name, name, *scores.values()]], title)
