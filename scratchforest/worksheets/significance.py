"""Worksheets of the tests that compare two models."""

from collections.abc import Callable
from typing import Any

import numpy as np

from scratchforest.metrics import significance
from scratchforest.worksheets.digits import number
from scratchforest.worksheets.sheet import Worksheet


def write_t_test(
    sheet: Worksheet, test: Callable[..., Any], a: Any, b: Any, *, n_train: Any = None, n_test: Any = None
) -> None:
    """From the folds' scores to t."""
    reported = test(a, b, n_train, n_test)
    d = np.subtract(a, b, dtype=np.float64)
    sheet.stage("Differences")
    sheet.table(["fold", "a", "b", "d"], zip(range(len(d)), a, b, d, strict=True), given=3)
    s2 = sheet.step("variance of the differences", significance.sample_variance, d=d, J=len(d))
    sheet.stage("The test")
    if s2 > 0:
        sizes = {"J": len(d), "n_test": n_test, "n_train": n_train}
        sheet.step("corrected t", significance.corrected_t, d=d, s2=s2, **sizes, stored=reported.statistic)
    else:
        sheet.finding("The difference is the same in every fold, so there is no noise to measure it against.")
    sheet.note(f"Look t up in a two-sided table of Student's t, with {len(d) - 1} degrees of freedom.")
    _write_p(sheet, reported.p_value)


def write_wilcoxon(sheet: Worksheet, test: Callable[..., Any], a: Any, b: Any) -> None:
    """From the data sets' scores to the signed-rank sum."""
    reported = test(a, b)
    differences = np.subtract(a, b, dtype=np.float64)
    sets = np.flatnonzero(differences)
    d = differences[sets]
    r = np.array([significance.mid_rank(np.sum(abs(d) < size), np.sum(abs(d) == size)) for size in abs(d)])
    sheet.stage("Ranks")
    sheet.note(
        "Draws are left out. The rest are ranked by the size of d = a - b; ties share their mean rank."
    )
    if len(d):
        rows = zip(sets, np.take(a, sets), np.take(b, sets), d, r, strict=True)
        sheet.table(["data set", "a", "b", "d", "rank"], rows, given=3, most=12)
        sheet.stage("The test")
        sheet.step("signed-rank sum", significance.signed_rank_sum, d=d, r=r, stored=reported.statistic)
    sheet.note("p is the chance of so small a sum, on either side, if each sign were the toss of a coin.")
    _write_p(sheet, reported.p_value)


def _write_p(sheet: Worksheet, p: float) -> None:
    sheet.record("p", p)
    sheet.finding(f"p = {number(p)}.")
