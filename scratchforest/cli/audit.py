"""Fit a model, sampler or selector on DATA, and show the fit step by step, with numbers in the formulas.

Everything is also recomputed and compared with what the fit stored. A mismatch gives exit status 1.
Rows, trees and nodes count from 0.
"""

import argparse
from typing import Any

import scratchforest as sf
from scratchforest.cli.console import check_output
from scratchforest.cli.models import build_model
from scratchforest.cli.options import add_data_options, add_fit_options
from scratchforest.cli.sheets import add_sheet_options, show
from scratchforest.cli.sources import load_data
from scratchforest.data.reading.formats import files_read
from scratchforest.ensemble.recipes import MODELS
from scratchforest.worksheets import audit

EXAMPLES = """
scratchforest audit weather --model c45
scratchforest audit page_blocks --model weighted_cost_rf --part cost
scratchforest audit loans.csv --model rf --tree 3 --node 2
scratchforest audit new_thyroid --model cluster_smote --no-answers --out lab.html
"""
# What --model may name beside the tree and the forests.
OTHERS: dict[str, Any] = {
    "smote": sf.SMOTE,
    "borderline_smote": sf.BorderlineSMOTE,
    "adasyn": sf.ADASYN,
    "cluster_smote": sf.ClusterSMOTE,
    "kmeans_smote": sf.KMeansSMOTE,
    "smote_tomek": sf.SMOTETomek,
    "smote_enn": sf.SMOTEENN,
    "tomek_links": sf.TomekLinks,
    "edited_nearest_neighbours": sf.EditedNearestNeighbours,
    "enn": sf.EditedNearestNeighbours,
    "random_over_sampler": sf.RandomOverSampler,
    "random_under_sampler": sf.RandomUnderSampler,
    "hybrid_sampler": sf.HybridSampler,
    "kmeans": sf.KMeans,
    "relieff": sf.ReliefF,
    "information_gain": sf.InformationGain,
    "tiered_features": sf.TieredFeatures,
    "weighted_distance_cost": sf.WeightedDistanceCost,
    "euclidean_cost": sf.EuclideanCost,
}
DEEPER = ("part", "tree", "node", "row", "column", "iteration", "removed", "thorough")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a bundled set or a file")
    parser.add_argument(
        "--model", default="c45", metavar="NAME", help=f"{', '.join(MODELS | OTHERS)} (default: c45)"
    )
    group = parser.add_argument_group("going deeper")
    group.add_argument(
        "--part", metavar="SLOT", help="of a forest: sampler, features, cost, bagging, voting, decision"
    )
    group.add_argument("--tree", type=int, metavar="T", help="a tree of a forest")
    group.add_argument("--node", type=int, metavar="N", help="a node of that tree; 0 is the root")
    group.add_argument("--row", type=int, metavar="R", help="a row to follow")
    group.add_argument("--column", metavar="NAME", help="the column to work in full")
    group.add_argument("--iteration", type=int, metavar="N", help="a pass of k-means, from 1")
    group.add_argument("--removed", type=int, metavar="R", help="a row that smote_tomek or smote_enn removed")
    parser.add_argument(
        "--thorough", action="store_const", const=True, help="search every node of a large forest"
    )
    parser.add_argument(
        "--no-check", action="store_true", help="skip the comparison, which is slow on large data"
    )
    add_sheet_options(parser)
    add_fit_options(parser)
    add_data_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.out is not None:
        check_output(args.out, files_read(args.data))
    data = load_data(args.data, args)
    model = build_model(args.model, args, data, MODELS | OTHERS)
    (model.fit_resample if hasattr(model, "fit_resample") else model.fit)(data.X, data.y)
    options = {name: getattr(args, name) for name in DEEPER if getattr(args, name) is not None}
    return show(audit(model, data.X, data.y, **options), args, check=not args.no_check)
