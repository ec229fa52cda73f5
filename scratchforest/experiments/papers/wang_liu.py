"""Wang and Liu's experiments: HSRF, R_RF and HF_RF."""

from collections.abc import Iterator

from scratchforest.core.texttable import TextTable
from scratchforest.data import Dataset
from scratchforest.ensemble import MajorityVote
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.document import Block
from scratchforest.experiments.papers import imbalance, leak, redundancy
from scratchforest.experiments.papers.claims import Claim, ablation_blocks, claims_table, gains_over
from scratchforest.experiments.papers.study import Bench, Study, joined, note_on_groups, time_table
from scratchforest.experiments.tables import metric_table
from scratchforest.experiments.wording import label
from scratchforest.sampling import SMOTE, HybridSampler

MEASURES = ("recall", "f1", "auc")
PLAIN_SMOTE = "with plain SMOTE"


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
    leaked = leak.resampled_first(bench)
    thinned, growth_claims, growth_blocks = imbalance.trial(bench, main)
    selection_claims, selection_blocks = redundancy.trial(bench, main)

    honest = joined(main, ablated)
    claims = [*_claims(honest), *selection_claims, *growth_claims]
    blocks: list[Block] = [
        _data_table(bench.data),
        claims_table(claims, bench.names),
        *leak.blocks(honest, leaked, MEASURES),
        *(metric_table(main.grid, metric) for metric in MEASURES),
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
            gains = gains_over(honest, metric, "hf_rf", rival)
            yield Claim(f"HF_RF beats {rival.upper()}: {label(metric)}", gains)
    yield Claim("Cluster SMOTE beats plain SMOTE: F1", gains_over(honest, "f1", "hf_rf", PLAIN_SMOTE))


def _data_table(datasets: list[Dataset]) -> TextTable:
    rows = []
    for data in datasets:
        minority, majority = sorted(data.class_counts().values())
        rows.append([data.name, *data.X.shape, majority, minority, majority / minority])
    header = ["data set", "rows", "columns", "majority", "minority", "ratio"]
    return TextTable(header, rows, "The data sets; the minority classes are our choice", digits=1)
