"""A paper's claim, and the verdict that the results give it by one rule fixed in advance."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from scratchforest.core.texttable import Cell, TextTable
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.differences import ALPHA, fold_test
from scratchforest.experiments.document import Block
from scratchforest.experiments.problems import Problem
from scratchforest.experiments.tables import points
from scratchforest.experiments.wording import in_words, label
from scratchforest.metrics.significance import holm

RULE = (
    "The claims are paraphrased from the papers' prose, and the methods are our reconstructions. A * marks "
    "a difference beyond noise: the corrected resampled t-test at the 5% level, with Holm's correction over "
    'the data sets. A claim "holds" if it is beyond noise on more than half of the sets and reversed on '
    'none, and "holds in part" if it is beyond noise on more sets than it is reversed. It is "not shown" if '
    'every difference is within noise. Otherwise it "fails".'
)


class Gain(NamedTuple):
    """A mean gain on one data set, as a share of 1, and whether it is beyond noise."""

    mean: float
    significant: bool

    def cell(self) -> Cell:
        """The gain in percentage points, with a * if it is beyond noise."""
        shown = points(self.mean)
        return shown._replace(text=shown.text and shown.text + ("*" if self.significant else " "))


class Claim(NamedTuple):
    """What a paper says, with the gain on each data set. A positive gain supports it."""

    text: str
    gains: dict[str, Gain]

    @property
    def verdict(self) -> str:
        """As `RULE` puts it in words."""
        if not self.gains:
            return "not tested"
        support = sum(gain.significant and gain.mean > 0 for gain in self.gains.values())
        reversals = sum(gain.significant and gain.mean < 0 for gain in self.gains.values())
        if support + reversals == 0:
            return "not shown"
        if support > len(self.gains) / 2 and reversals == 0:
            return "holds"
        return "holds in part" if support > reversals else "fails"


def judged(gains: Mapping[str, tuple[np.ndarray, Problem]]) -> dict[str, Gain]:
    """Test each data set's (n_folds,) gains. A set on which a model failed is left out."""
    known = {name: pair for name, pair in gains.items() if np.isfinite(pair[0]).all()}
    p_values = holm([fold_test(*pair).p_value for pair in known.values()])
    return {
        name: Gain(float(by_fold.mean()), bool(p < ALPHA))
        for (name, (by_fold, _)), p in zip(known.items(), p_values, strict=True)
    }


def fold_gains(found: Comparison, dataset: str, metric: str, first: str, second: str) -> np.ndarray:
    """(n_folds,) by how much the `first` model is ahead of the `second`."""
    return found.result(first, dataset).values(metric) - found.result(second, dataset).values(metric)


def gains_over(found: Comparison, metric: str, first: str, second: str) -> dict[str, Gain]:
    """The gain of the `first` model over the `second` on each data set."""
    return judged(
        {
            name: (fold_gains(found, name, metric, first, second), found.on(name)[0].problem)
            for name in found.datasets
        }
    )


def claims_table(claims: list[Claim], datasets: list[str]) -> TextTable:
    """Each claim with its verdict and its evidence."""
    rows = [[claim.text, claim.verdict, *_cells(claim.gains, datasets)] for claim in claims]
    return TextTable(["claim", "verdict", *datasets], rows, "Claims, with the gain in percentage points")


def ablation_blocks(
    found: Comparison, whole: str, ablations: list[str], metrics: list[str]
) -> Iterator[Block]:
    """What each part earns: the `whole` model's gain over the same model with that one part taken out."""
    earned = {
        (name, metric): gains_over(found, metric, whole, name) for metric in metrics for name in ablations
    }
    rows = [[name, label(metric), *_cells(gains, found.datasets)] for (name, metric), gains in earned.items()]
    title = f"Ablations: the gain of {whole}, in percentage points, over itself with one part changed"
    yield TextTable([whole, "measure", *found.datasets], rows, title)
    sentences = []
    for metric in metrics:
        worse = [name for name in ablations if Claim(name, earned[name, metric]).verdict.startswith("holds")]
        finding = f"{whole} does worse {in_words(worse)}" if worse else "no part earns a gain beyond noise"
        sentences.append(f"By {label(metric)}, {finding}.")
    yield " ".join(sentences)


def _cells(gains: dict[str, Gain], datasets: list[str]) -> list[Cell]:
    return [gains[name].cell() if name in gains else Cell(None) for name in datasets]
