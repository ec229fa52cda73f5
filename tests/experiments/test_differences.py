import math

import numpy as np
import pytest

from scratchforest.experiments import Comparison, Result, differences, problems
from scratchforest.experiments.papers.claims import Claim, Gain, gains_over
from scratchforest.experiments.trials import METRICS, TIMES, Outcome
from tests.experiments.helpers import G

BASE = np.array([0.5, 0.6, 0.7])


def comparison_of(*tables):
    """A comparison in which each model has the given scores, in three folds of 100 rows."""
    grid = []
    for number, table in enumerate(tables):
        data = problems.as_dataset(G(200, 100))
        problem = problems.cross_validated(type(data)(data.X, data.y, f"set {number}"), 3, 1, seed=0)
        grid.append(
            [
                Result(model, problem, [Outcome(dict.fromkeys(METRICS + TIMES, score)) for score in scores])
                for model, scores in table.items()
            ]
        )
    return Comparison(grid, ("auc",), {})


def test_pairs_are_tested_with_the_folds_sizes_and_holms_correction():
    found = comparison_of({"low": BASE, "high": BASE + [0.1, 0.2, 0.3], "same": BASE})
    first, _, level = differences.on_one_set(found.on(), "auc")
    # t ** 2 = 0.04 / ((1/3 + 100/200) * 0.01) = 4.8 on two degrees. The smallest of three p is tripled.
    p = 1 - math.sqrt(4.8 / 6.8)
    assert first[:2] == ("high", "low") and first[2:] == pytest.approx((0.2, math.sqrt(4.8), p, 3 * p))
    assert level.p_holm == 1
    assert found.summary() == ["By AUC, high has the best mean, but every gap to it is within noise."]


def test_the_summary_tells_real_leads_from_noise():
    found = comparison_of({"a": BASE, "b": BASE + [0.1, -0.2, 0], "c": BASE - [0.3, 0.301, 0.302]})
    assert found.summary() == ["By AUC, a is ahead of c (p < 0.001). Its lead over b is within noise."]
    assert comparison_of({"a": BASE, "b": BASE}).summary() == ["By AUC, the models are level."]
    assert comparison_of({"a": BASE}).summary() == []


def test_the_summary_over_data_sets():
    tables = [{"a": BASE, "b": BASE + 0.01 * gain} for gain in range(1, 7)]
    # A clean sweep of N sets has chi-square N; Wilcoxon's p is 2 / 2 ** N.
    assert "within noise (Friedman, p = 0.083)" in comparison_of(*tables[:3]).summary()[0]
    assert "needs 6 or more data sets" in comparison_of(*tables[:5]).summary()[0]
    assert "It leads a by more than" in comparison_of(*tables).summary()[0]
    assert comparison_of(*tables).summary()[0].endswith("tells b from a.")
    assert differences.over_sets(comparison_of(*tables).grid, "auc")[0].p_holm == 2 / 64


def test_a_claims_gains_are_tested_set_by_set():
    found = comparison_of(
        {"a": BASE + [0.2, 0.201, 0.202], "b": BASE}, {"a": BASE - [0.1, 0.2, 0.3], "b": BASE}
    )
    gains = gains_over(found, "auc", "a", "b")
    assert gains == {"set 0": (pytest.approx(0.201), True), "set 1": (pytest.approx(-0.2), False)}


@pytest.mark.parametrize(
    ("signs", "verdict"),
    [
        ("+++..", "holds"),
        ("++..", "holds in part"),
        ("++++-", "holds in part"),
        (".....", "not shown"),
        ("+-...", "fails"),
        ("-....", "fails"),
        ("", "not tested"),
    ],
)
def test_verdicts_follow_the_stated_rule(signs, verdict):
    gains = {str(i): Gain(-0.1 if sign == "-" else 0.1, sign != ".") for i, sign in enumerate(signs)}
    assert Claim("", gains).verdict == verdict
