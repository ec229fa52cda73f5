"""Is a difference between models more than noise?

Two models on the folds of one data set: `corrected_t_test`. Two models over several data sets:
`wilcoxon_test`. Many models over several data sets: `friedman_test`. Several tests at once: `holm`.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.segments import starts_of
from scratchforest.core.settings import real_number
from scratchforest.metrics import distributions

MOST_EXACT_PAIRS = 200  # the exact signed-rank count takes n ** 3 steps; by here the normal curve fits it


class Significance(NamedTuple):
    """A test's statistic, and the chance of one as extreme, either way, if the models were equally good."""

    statistic: float
    p_value: float


class Ranking(NamedTuple):
    """Friedman's test. Two of the (n_models,) `mean_ranks` differ if they are `critical_difference` apart."""

    statistic: float
    p_value: float
    mean_ranks: np.ndarray
    critical_difference: float


@equation("s2 = sum((d - mean(d)) ** 2) / (J - 1)", source="Sample variance", status="standard")
def sample_variance(d: np.ndarray, J: int) -> np.ndarray:
    """The variance of the (J,) values `d`, corrected for their mean having been estimated from them."""
    return np.sum((d - np.mean(d, axis=0)) ** 2, axis=0) / (J - 1)


@equation(
    "t = mean(d) / sqrt((1 / J + n_test / n_train) * s2)",
    source="Nadeau and Bengio, corrected resampled t-test",
    status="standard",
)
def corrected_t(d: np.ndarray, s2: float, J: int, n_test: float, n_train: float) -> np.ndarray:
    """The t of the (J,) differences `d` between two models, fold by fold, whose variance is `s2`.

    The folds share training rows, so they are not J independent trials. `n_test / n_train` allows for
    that: without it, repeating the folds often enough makes any difference look real.
    """
    return np.mean(d, axis=0) / np.sqrt((1 / J + n_test / n_train) * s2)


@equation("r = n_below + (n_equal + 1) / 2", source="Ranks with ties", status="standard")
def mid_rank(n_below: np.ndarray, n_equal: np.ndarray) -> np.ndarray:
    """The mean of the places that `n_equal` tied values share above `n_below` smaller ones."""
    return n_below + (n_equal + 1) / 2


@equation("W = min(sum(r * (d > 0)), sum(r * (d < 0)))", source="Wilcoxon, signed ranks", status="standard")
def signed_rank_sum(d: np.ndarray, r: np.ndarray) -> np.ndarray:
    """The ranks `r` of the (n,) differences' sizes, summed over wins or over losses, whichever is less."""
    return np.minimum(np.sum(r * (d > 0), axis=0), np.sum(r * (d < 0), axis=0))


@equation("z = (sum(r) / 2 - W) / sqrt(sum(r ** 2) / 4)", source="Wilcoxon, many pairs", status="standard")
def signed_rank_z(W: float, r: np.ndarray) -> np.ndarray:
    """How many standard deviations `W` lies below the half of the (n,) ranks that chance would give it."""
    return (np.sum(r, axis=0) / 2 - W) / np.sqrt(np.sum(r**2, axis=0) / 4)


@equation("p_holm = min(1, max(p_before, (m - i + 1) * p))", source="Holm, step-down", status="standard")
def holm_step(p: float, i: int, m: int, p_before: float) -> float:
    """The `i`-th smallest of `m` p-values, adjusted. It may not fall below the adjusted one before it."""
    return min(1.0, max(p_before, (m - i + 1) * p))


@equation(
    "C = 1 - sum(n_tied ** 3 - n_tied) / (N * (k ** 3 - k))", source="Friedman, ties", status="standard"
)
def tie_correction(n_tied: np.ndarray, N: int, k: int) -> np.ndarray:
    """The share of the ranks' variance that is left, given the size of each group of tied scores."""
    return 1 - np.sum(n_tied**3 - n_tied, axis=0) / (N * (k**3 - k))


@equation(
    "chi2 = 12 * N / (k * (k + 1)) * sum((R - (k + 1) / 2) ** 2) / C",
    source="Friedman, ranks of k models on N data sets",
    status="standard",
)
def friedman_chi_square(R: np.ndarray, N: int, k: int, C: float) -> np.ndarray:
    """How far the (k,) mean ranks `R` lie from the middle rank, which equally good models would share."""
    return 12 * N / (k * (k + 1)) * np.sum((R - (k + 1) / 2) ** 2, axis=0) / C


@equation("CD = q * sqrt(k * (k + 1) / (12 * N))", source="Nemenyi, critical difference", status="standard")
def critical_difference(q: float, k: int, N: int) -> float:
    """The gap between two mean ranks that is more than noise. `q` is the studentised range of `k` values.

    Tables for this test often list q / sqrt(2), and then have 6 in place of 12.
    """
    return q * math.sqrt(k * (k + 1) / (12 * N))


def corrected_t_test(a: Any, b: Any, n_train: float, n_test: float) -> Significance:
    """Compare two models by their (n_folds,) scores on the same folds, of the given mean sizes.

    >>> round(corrected_t_test([0.9, 0.8, 0.9], [0.8, 0.6, 0.6], n_train=200, n_test=100).p_value, 3)
    0.16
    """
    d = _differences(a, b, least=2)
    n_train, n_test = real_number("n_train", n_train, low=1), real_number("n_test", n_test, low=1)
    s2 = float(sample_variance(d, len(d)))
    if s2 == 0:
        return Significance(math.copysign(math.inf, d[0]), 0.0) if d[0] else Significance(0.0, 1.0)
    t = float(corrected_t(d, s2, len(d), n_test, n_train))
    return Significance(t, distributions.student_tails(t, len(d) - 1))


def wilcoxon_test(a: Any, b: Any) -> Significance:
    """Compare two models by their (n_datasets,) scores. Sets on which they tie are left out.

    Even a clean sweep of five sets gives p = 2 / 2 ** 5 = 0.0625, so the test needs six or more.
    """
    d = _differences(a, b, least=1)
    d = d[d != 0]
    r = ranks(np.abs(d))
    W = float(signed_rank_sum(d, r))
    if len(d) <= MOST_EXACT_PAIRS:
        tail = distributions.signed_rank_tail(W, r)
    else:
        tail = distributions.normal_tail(float(signed_rank_z(W, r)))
    return Significance(W, min(1.0, 2 * tail))


def holm(p_values: Any) -> np.ndarray:
    """(n_tests,) p-values raised so that the chance of any false alarm among them stays at the level used.

    >>> holm([0.04, 0.01, 0.03])
    array([0.06, 0.03, 0.06])
    """
    p = _scores(p_values, "p_values", "one for each test", ndim=1)
    if ((p < 0) | (p > 1)).any():
        raise InputError("p_values must lie between 0 and 1.")
    adjusted, p_before = np.empty(len(p)), 0.0
    for i, position in enumerate(np.argsort(p, kind="stable"), start=1):
        adjusted[position] = p_before = holm_step(p[position], i, len(p), p_before)
    return adjusted


def friedman_test(scores: Any, alpha: float = 0.05) -> Ranking:
    """Rank models on each row of the (n_datasets, n_models) `scores`. The highest score has rank 1."""
    table = _scores(scores, "scores", "a row for each data set and a column for each model", ndim=2)
    N, k = table.shape
    if N < 2 or k < 2:
        raise InputError(f"Friedman's test needs two or more data sets and models, not {N} and {k}.")
    R = np.mean([ranks(-row) for row in table], axis=0)
    n_tied = np.concatenate([np.unique(row, return_counts=True)[1] for row in table])
    C = float(tie_correction(n_tied, N, k))
    chi2 = float(friedman_chi_square(R, N, k, C)) if C > 0 else 0.0
    q = distributions.range_quantile(k, real_number("alpha", alpha, 1e-6, 0.5))
    return Ranking(chi2, distributions.chi_square_tail(chi2, k - 1), R, critical_difference(q, k, N))


def ranks(values: np.ndarray) -> np.ndarray:
    """(n,) the place of each value, from 1 for the smallest. Tied values share the mean of their places."""
    _, which, n_equal = np.unique(values, return_inverse=True, return_counts=True)
    return mid_rank(starts_of(n_equal), n_equal)[which]


def _differences(a: Any, b: Any, least: int) -> np.ndarray:
    first, second = (_scores(one, "The scores", "in one list for each model", ndim=1) for one in (a, b))
    if len(first) != len(second) or len(first) < least:
        raise InputError(
            f"The test needs {least} or more pairs of scores, but has {len(first)} and {len(second)} scores."
        )
    return first - second


def _scores(values: Any, name: str, layout: str, ndim: int) -> np.ndarray:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        array = np.array(np.nan)
    if array.ndim != ndim or not np.isfinite(array).all():
        raise InputError(f"{name} must be finite numbers, {layout}.")
    return array
