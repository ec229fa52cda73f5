"""HF_RF evaluated the wrong way on purpose, beside the honest figures and the few that the paper gives."""

import math
from collections.abc import Iterator
from dataclasses import replace

from scratchforest.core.texttable import TextTable
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.differences import ALPHA, fold_test
from scratchforest.experiments.document import Block
from scratchforest.experiments.papers.claims import fold_gains
from scratchforest.experiments.papers.study import Bench
from scratchforest.experiments.tables import percent
from scratchforest.experiments.wording import label, p_text
from scratchforest.sampling import HybridSampler

LEAK = "hf_rf (LEAK)"
# The only figures that survive in the paper's prose. The first two are of page blocks.
REPORTED_R_RF_F1, REPORTED_HF_RF_F1, REPORTED_BEST_AUC = 0.793, 0.923, 0.956
REPORTED_RISE = REPORTED_HF_RF_F1 - REPORTED_R_RF_F1
WARNING = (
    "LEAK marks a wrong method, shown only as a warning. Resampling before the split puts synthetic kin "
    "of the training rows among the test rows, and makes the test rows balanced. Never report such a "
    "figure. The paper does not say how it validated, so none of this shows that it leaked."
)


def resampled_first(bench: Bench) -> Comparison:
    """THE WRONG WAY: resample each whole set, and only then deal it into folds."""
    balanced = []
    for data in bench.by_row:
        X, y = HybridSampler(random_state=bench.seed).fit_resample(data.X, data.y)
        balanced.append(replace(data, X=X, y=y))
    return bench.compare({LEAK: bench.model("hf_rf")}, balanced)


def blocks(honest: Comparison, leaked: Comparison, metrics: tuple[str, ...]) -> Iterator[Block]:
    """The two ways side by side."""
    if "page_blocks" in honest.datasets and not honest.only(["r_rf", "hf_rf"]).failures:
        yield _reported_table(honest, leaked)
        yield _verdict_on_rise(honest)
    runs = ((honest, "hf_rf"), (leaked, LEAK))
    rows = [
        [name, *(percent(run.mean(metric, model, name)) for metric in metrics for run, model in runs)]
        for name in honest.datasets
    ]
    header = ["data set", *(label(metric) + mark for metric in metrics for mark in ("", ", LEAK"))]
    yield TextTable(header, rows, "HF_RF in %: honest, and resampled before the split")
    yield WARNING


def _reported_table(honest: Comparison, leaked: Comparison) -> TextTable:
    r_rf, hf_rf = (honest.mean("f1", model, "page_blocks") for model in ("r_rf", "hf_rf"))
    leaked_f1 = leaked.mean("f1", LEAK, "page_blocks")
    best = [max(result.mean("auc") for result in run) for run in (honest.only(["hf_rf"]), leaked)]
    figures = {
        "F1 of R_RF on page blocks": [REPORTED_R_RF_F1, r_rf, math.nan],  # it resamples nothing
        "F1 of HF_RF on page blocks": [REPORTED_HF_RF_F1, hf_rf, leaked_f1],
        "The rise from R_RF to HF_RF": [REPORTED_RISE, hf_rf - r_rf, leaked_f1 - r_rf],
        "HF_RF's best AUC": [REPORTED_BEST_AUC, *best],
    }
    rows = [[name, *map(percent, values)] for name, values in figures.items()]
    return TextTable(["figure", "the paper", "honest", "LEAK"], rows, "The paper's surviving figures, in %")


def _verdict_on_rise(honest: Comparison) -> str:
    rises = fold_gains(honest, "page_blocks", "f1", "hf_rf", "r_rf")
    test = fold_test(rises - REPORTED_RISE, honest.on("page_blocks")[0].problem)
    if test.p_value >= ALPHA:
        verdict = "is within noise of ours"
    else:
        verdict = "does not reproduce" if test.statistic < 0 else "is exceeded"
    return (
        f"The paper's rise in F1 {verdict} ({p_text(test.p_value)}). Its minority class and its folds are "
        "unknown, so its figures need not be of the same task."
    )
