"""Wang and Liu's experiments: HSRF, R_RF and HF_RF, honestly and with the leak that would flatter them."""

from collections.abc import Iterator
from dataclasses import replace

from scratchforest.core.texttable import TextTable
from scratchforest.data import Dataset
from scratchforest.ensemble import MajorityVote
from scratchforest.experiments import imbalance, redundancy
from scratchforest.experiments.claims import Claim, ablation_blocks, claims_table, gains_over
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.differences import label
from scratchforest.experiments.document import Block
from scratchforest.experiments.study import Bench, Study, joined, note_on_groups, time_table
from scratchforest.experiments.tables import metric_table, percent
from scratchforest.sampling import SMOTE, HybridSampler

MEASURES = ("recall", "f1", "auc")
PLAIN_SMOTE = "with plain SMOTE"
LEAK = "hf_rf (LEAK)"
# The only figures that survive in the paper's prose.
REPORTED_F1 = {"r_rf": 0.793, "hf_rf": 0.923}  # on page blocks
REPORTED_BEST_AUC = 0.956


def study(bench: Bench) -> Study:
    """Run the paper's comparison, the ablations, the leak and the trials of its other claims."""
    main = bench.compare(bench.models("hsrf", "r_rf", "hf_rf"), bench.both_ways)
    ablations = {
        "without sampling": bench.model("hf_rf", sampler=None),
        "without selection": bench.model("hf_rf", features=None),
        "with equal votes": bench.model("hf_rf", voting=MajorityVote()),
        PLAIN_SMOTE: bench.model("hf_rf", sampler=HybridSampler(over_sampler=SMOTE())),
    }
    ablated = bench.compare(ablations, bench.by_row)
    leaked = bench.compare(
        {LEAK: bench.model("hf_rf")}, [_resampled_first(data, bench) for data in bench.by_row]
    )
    thinned, growth_claims, growth_blocks = imbalance.trial(bench, main)
    selection_claims, selection_blocks = redundancy.trial(bench, main)

    honest = joined(main, ablated)
    claims = [*_claims(honest), *selection_claims, *growth_claims]
    blocks = [
        _data_table(bench.data),
        claims_table(claims, bench.names),
        *_leak(honest, leaked),
        *(metric_table(main.grid, metric, f"{label(metric)} in %") for metric in MEASURES),
        *note_on_groups(bench),
        time_table(main),
        *selection_blocks,
        *growth_blocks,
        *ablation_blocks(honest, "hf_rf", list(ablations), list(MEASURES)),
    ]
    experiments = {"main": main, "ablations": ablated, "leak": leaked} | thinned
    return Study("Wang and Liu: HF_RF", experiments, claims, MEASURES, blocks)


def _claims(honest: Comparison) -> Iterator[Claim]:
    for rival in ("r_rf", "hsrf"):
        for metric in MEASURES:
            yield Claim(
                f"HF_RF beats {rival.upper()}: {label(metric)}", gains_over(honest, metric, "hf_rf", rival)
            )
    yield Claim("Cluster SMOTE beats plain SMOTE: F1", gains_over(honest, "f1", "hf_rf", PLAIN_SMOTE))


def _resampled_first(data: Dataset, bench: Bench) -> Dataset:
    """THE WRONG WAY, on purpose: the whole set is resampled, so its test folds hold kin of the training rows."""
    X, y = HybridSampler(random_state=bench.seed).fit_resample(data.X, data.y)
    return replace(data, X=X, y=y)


def _data_table(datasets: list[Dataset]) -> TextTable:
    rows = []
    for data in datasets:
        minority, majority = sorted(data.class_counts().values())
        rows.append([data.name, *data.X.shape, majority, minority, majority / minority])
    header = ["data set", "rows", "columns", "majority", "minority", "ratio"]
    return TextTable(
        header, rows, "The data sets. The paper's table is lost, so the minority classes are our choice", 1
    )


def _leak(honest: Comparison, leaked: Comparison) -> Iterator[Block]:
    if "page_blocks" in honest.datasets:
        yield _reported_table(honest, leaked)
    runs = ((honest, "hf_rf"), (leaked, LEAK))
    rows = [
        [name, *(percent(run.mean(metric, model, name)) for metric in MEASURES for run, model in runs)]
        for name in honest.datasets
    ]
    header = ["data set", *(label(metric) + mark for metric in MEASURES for mark in ("", ", LEAK"))]
    yield TextTable(header, rows, "HF_RF in %: honest, and resampled before the split")
    yield (
        "LEAK marks a wrong method, shown only as a warning. Resampling before the split puts synthetic kin of "
        "the training rows among the test rows, and makes the test rows balanced. Never report such a figure. "
        "The paper does not say how it validated, so this does not show that it leaked."
    )


def _reported_table(honest: Comparison, leaked: Comparison) -> TextTable:
    r_rf, hf_rf = (honest.mean("f1", model, "page_blocks") for model in REPORTED_F1)
    best = [
        max(run.mean("auc", model, name) for name in run.datasets)
        for run, model in [(honest, "hf_rf"), (leaked, LEAK)]
    ]
    leaked_f1 = leaked.mean("f1", LEAK, "page_blocks")
    figures = {
        "F1 of R_RF on page blocks": [REPORTED_F1["r_rf"], r_rf, float("nan")],  # it resamples nothing
        "F1 of HF_RF on page blocks": [REPORTED_F1["hf_rf"], hf_rf, leaked_f1],
        "The rise from R_RF to HF_RF": [
            REPORTED_F1["hf_rf"] - REPORTED_F1["r_rf"],
            hf_rf - r_rf,
            leaked_f1 - r_rf,
        ],
        "HF_RF's best AUC": [REPORTED_BEST_AUC, *best],
    }
    rows = [[name, *map(percent, values)] for name, values in figures.items()]
    return TextTable(["figure", "the paper", "honest", "LEAK"], rows, "The paper's surviving figures, in %")
