"""Ren's experiments: C4.5, the plain forest, and the traditional and optimised cost-sensitive forests."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from scratchforest.core.texttable import TextTable
from scratchforest.cost import EuclideanCost
from scratchforest.ensemble import MajorityVote, make_pipeline
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.document import Block
from scratchforest.experiments.papers.claims import Claim, ablation_blocks, claims_table, gains_over, judged
from scratchforest.experiments.papers.noise import LabelNoise
from scratchforest.experiments.papers.study import Bench, Study, joined, note_on_groups, time_table
from scratchforest.experiments.tables import metric_table, percent
from scratchforest.experiments.wording import label

OPTIMISED = "weighted_cost_rf"
EQUAL_VOTES = "with equal votes"
NOISE = 0.2  # the share of training labels that is flipped
MEASURES = {
    "auc": "AUC",
    "recall": "Minority accuracy (recall)",
    "specificity": "Majority accuracy (specificity)",
}


def study(bench: Bench) -> Study:
    """Run the paper's comparison, the ablations and the trial of label noise, and judge the claims."""
    models = bench.models("c45", "rf", "cost_rf", OPTIMISED)
    main = bench.compare(models, bench.both_ways, train_scores=True)
    ablations = {
        "without costs": bench.model(OPTIMISED, cost=None, criterion="gini", min_samples_leaf=5),
        "with Euclidean costs": bench.model(OPTIMISED, cost=EuclideanCost()),
        EQUAL_VOTES: bench.model(OPTIMISED, voting=MajorityVote()),
    }
    ablated = bench.compare(ablations, bench.by_row)
    voters = {"noisy, AUC votes": models[OPTIMISED], "noisy, equal votes": ablations[EQUAL_VOTES]}
    noisy_voters = {name: make_pipeline(LabelNoise(NOISE), model) for name, model in voters.items()}
    noisy = bench.compare(noisy_voters, bench.by_row)

    clean = joined(main, ablated)
    claims = _claims(clean, noisy)
    blocks: list[Block] = [
        "The paper names no data, so it is tested on the sets of Wang and Liu. cost_rf is the traditional "
        f"cost-sensitive forest, and {OPTIMISED} is the paper's optimised one.",
        claims_table(claims, bench.names),
        *(metric_table(main.grid, metric, f"{title} in %") for metric, title in MEASURES.items()),
        *note_on_groups(bench),
        time_table(main),
        *_overfitting(clean),
        *_noise(clean, noisy),
        *ablation_blocks(clean, OPTIMISED, list(ablations), ["recall", "specificity", "auc"]),
    ]
    experiments = {"main": main, "ablations": ablated, "label noise": noisy}
    return Study("Ren: a cost-sensitive forest", experiments, claims, tuple(MEASURES), blocks)


def _claims(clean: Comparison, noisy: Comparison) -> list[Claim]:
    trees = [clean.result("c45", name) for name in clean.datasets]
    gaps = {one.dataset: (one.values("train_f1") - one.values("f1"), one.problem) for one in trees}
    gains = {
        "The optimised costs raise minority accuracy": gains_over(clean, "recall", OPTIMISED, "rf"),
        "They give up some majority accuracy": gains_over(clean, "specificity", "rf", OPTIMISED),
        "Optimised beats traditional: minority accuracy": gains_over(clean, "recall", OPTIMISED, "cost_rf"),
        "Optimised beats traditional: AUC": gains_over(clean, "auc", OPTIMISED, "cost_rf"),
        "C4.5 overfits: training F1 above test F1": judged(gaps),
        "The forest beats C4.5 on new rows: F1": gains_over(clean, "f1", "rf", "c45"),
        "AUC votes resist label noise: AUC": gains_over(noisy, "auc", *noisy.models),
        "AUC votes resist label noise: F1": gains_over(noisy, "f1", *noisy.models),
    }
    return [Claim(*pair) for pair in gains.items()]


def _overfitting(clean: Comparison) -> Iterator[Block]:
    measures = ("train_accuracy", "accuracy", "train_f1", "f1")
    rows = [
        [one.dataset, one.model, *(percent(one.mean(name)) for name in measures), one.mean("nodes")]
        for one in clean.only(["c45", "rf"])
    ]
    header = ["data set", "model", "training accuracy", "test accuracy", "training F1", "test F1", "nodes"]
    yield TextTable(header, rows, "Overfitting: scores in %, and the size of the model", digits=0)
    yield "A gap between training and test scores does no harm in itself. Only the test score counts."


def _noise(clean: Comparison, noisy: Comparison) -> Iterator[Block]:
    both = joined(clean.only([OPTIMISED, EQUAL_VOTES]), noisy)
    for metric in ("auc", "f1"):
        title = f"{label(metric)} in %, with {NOISE:.0%} of the training labels flipped"
        header = ["data set", "clean, AUC votes", "clean, equal votes", *noisy.models]
        yield replace(metric_table(both.grid, metric, title), header=header)
    yield _changed_predictions(noisy)


def _changed_predictions(noisy: Comparison) -> str:
    n_rows = n_changed = n_tied = 0
    for weighted, equal in noisy.grid:
        for one, other in zip(weighted.outcomes, equal.outcomes, strict=True):
            if one.error is None and other.error is None:
                changed = one.predicted != other.predicted
                n_rows, n_changed = n_rows + len(changed), n_changed + changed.sum()
                n_tied += np.isclose(other.scores[changed, 0], 0.5).sum()
    return (
        f"With the noise, the weights change {n_changed:,} of {n_rows:,} predictions. In {n_tied:,} of those "
        "the equal votes are tied, and go to the majority class."
    )
