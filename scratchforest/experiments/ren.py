"""Ren's experiments: C4.5, the plain forest, and the traditional and optimised cost-sensitive forests."""

from collections.abc import Iterator

from scratchforest.cost import EuclideanCost
from scratchforest.ensemble import MajorityVote, make_pipeline
from scratchforest.experiments.claims import Claim, ablation_blocks, claims_table, gains_over, judged
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.document import Block
from scratchforest.experiments.noise import LabelNoise
from scratchforest.experiments.study import Bench, Study, joined, measure_table, note_on_groups, time_table
from scratchforest.experiments.tables import metric_table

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
    voters = {"AUC votes": models[OPTIMISED], "equal votes": ablations[EQUAL_VOTES]}
    noisy_voters = {name: make_pipeline(LabelNoise(NOISE), model) for name, model in voters.items()}
    noisy = bench.compare(noisy_voters, bench.by_row)

    clean = joined(main, ablated)
    claims = _claims(clean, noisy)
    blocks = [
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
    return [
        Claim("The optimised costs raise minority accuracy", gains_over(clean, "recall", OPTIMISED, "rf")),
        Claim("They give up some majority accuracy", gains_over(clean, "specificity", "rf", OPTIMISED)),
        Claim(
            "Optimised beats traditional: minority accuracy",
            gains_over(clean, "recall", OPTIMISED, "cost_rf"),
        ),
        Claim("Optimised beats traditional: AUC", gains_over(clean, "auc", OPTIMISED, "cost_rf")),
        Claim("C4.5 overfits: training F1 above test F1", judged(gaps)),
        Claim("The forest beats C4.5 on new rows: F1", gains_over(clean, "f1", "rf", "c45")),
        Claim("AUC votes resist label noise: AUC", gains_over(noisy, "auc", "AUC votes", "equal votes")),
        Claim("AUC votes resist label noise: F1", gains_over(noisy, "f1", "AUC votes", "equal votes")),
    ]


def _overfitting(clean: Comparison) -> Iterator[Block]:
    columns = {
        "training accuracy": "train_accuracy",
        "test accuracy": "accuracy",
        "training F1": "train_f1",
        "test F1": "f1",
        "nodes": "nodes",
    }
    yield measure_table(
        clean.only(["c45", "rf"]), columns, "Overfitting: scores in %, and the size of the model"
    )
    yield "A gap between training and test scores does no harm in itself. The test score is the one that counts."


def _noise(clean: Comparison, noisy: Comparison) -> Iterator[Block]:
    both = joined(clean.only([OPTIMISED, EQUAL_VOTES]), noisy)
    for metric in ("auc", "f1"):
        table = metric_table(
            both.grid, metric, f"{metric.upper()} in %, with {NOISE:.0%} of the training labels flipped"
        )
        table.header = [
            "data set",
            "clean, AUC votes",
            "clean, equal votes",
            "noisy, AUC votes",
            "noisy, equal votes",
        ]
        yield table
