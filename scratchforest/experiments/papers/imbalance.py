"""Does HF_RF gain more as the imbalance grows?

The five sets differ in much besides their imbalance, so a set is also thinned to several ratios.
"""

from dataclasses import replace

from scratchforest.core.texttable import TextTable
from scratchforest.data import Dataset, make_two_class
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.document import Block
from scratchforest.experiments.papers.claims import Claim, fold_gains, judged
from scratchforest.experiments.papers.study import Bench
from scratchforest.experiments.tables import points
from scratchforest.experiments.wording import label

RATIOS = (2, 8, 32)
MEASURES = ("recall", "f1")
FEWEST_MINORITY_ROWS = 100  # at the highest ratio; fewer would measure only noise
MOST_SETS = 2


def trial(bench: Bench, main: Comparison) -> tuple[dict[str, Comparison], list[Claim], list[Block]]:
    """The experiment that was run, if any set is large enough for one; the claims; and their tables."""
    by_ratio = sorted(bench.by_row, key=_ratio)
    blocks: list[Block] = [_gain_table(main, by_ratio, "as the sets come")]
    chosen = [data for data in by_ratio if _can_be_thinned(data)][-MOST_SETS:]
    texts = {metric: f"The gain over R_RF grows with imbalance: {label(metric)}" for metric in MEASURES}
    if not chosen:
        return {}, [Claim(text, {}) for text in texts.values()], blocks
    thinned = [
        replace(make_two_class(data, ratio=ratio, random_state=bench.seed), name=_name(data, ratio))
        for data in chosen
        for ratio in RATIOS
    ]
    found = bench.compare({model: bench.model(model) for model in ("r_rf", "hf_rf")}, thinned)
    claims = []
    for metric, text in texts.items():
        growth = {}
        for data in chosen:
            low, high = (
                fold_gains(found, _name(data, RATIOS[end]), metric, "hf_rf", "r_rf") for end in (0, -1)
            )
            growth[data.name] = (high - low, found.on(_name(data, RATIOS[-1]))[0].problem)
        claims.append(Claim(text, judged(growth)))
    blocks += [
        _gain_table(found, thinned, "with rows left out to set the ratio"),
        f"The claim on imbalance is judged by the gain at {RATIOS[-1]}:1 less the gain at {RATIOS[0]}:1.",
    ]
    return {"imbalance": found}, claims, blocks


def _gain_table(found: Comparison, datasets: list[Dataset], which: str) -> TextTable:
    rows = [
        [data.name, _ratio(data)]
        + [points(fold_gains(found, data.name, metric, "hf_rf", "r_rf").mean()) for metric in MEASURES]
        for data in datasets
    ]
    title = f"The gain of HF_RF over R_RF in percentage points, {which}"
    return TextTable(["data set", "ratio", *map(label, MEASURES)], rows, title, digits=1)


def _ratio(data: Dataset) -> float:
    sizes = data.class_counts().values()
    return max(sizes) / min(sizes)


def _can_be_thinned(data: Dataset) -> bool:
    minority, majority = sorted(data.class_counts().values())
    return min(minority, majority / RATIOS[-1]) >= FEWEST_MINORITY_ROWS


def _name(data: Dataset, ratio: int) -> str:
    return f"{data.name} {ratio}:1"
