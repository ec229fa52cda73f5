"""Check the significance tests against SciPy. Exits non-zero on a mismatch."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import stats

from scratchforest.metrics import distributions, significance

Pairs = Iterator[tuple[float, float]]


def tails(rng: np.random.Generator) -> Pairs:
    for df in (1, 2, 3, 4, 9, 24, 49, 99, 999):
        for x in (0, 0.1, 1, 2.5, 6, 30):
            yield distributions.student_tails(x, df), 2 * stats.t.sf(x, df)
            yield distributions.chi_square_tail(x * df, df), stats.chi2.sf(x * df, df)


def ranges(rng: np.random.Generator) -> Pairs:
    for k in (2, 3, 5, 8, 20, 50):
        for alpha in (0.01, 0.05, 0.1):
            yield distributions.range_quantile(k, alpha), stats.studentized_range.isf(alpha, k, np.inf)


def corrected_t(rng: np.random.Generator) -> Pairs:
    """SciPy has the plain paired test, whose t the correction divides by sqrt(1 + J * n_test / n_train)."""
    for n_folds in (2, 5, 10, 50, 100):
        a, b = rng.normal(size=(2, n_folds)) + [[0.5], [0]]
        t = stats.ttest_rel(a, b).statistic / math.sqrt(1 + n_folds / 4)
        ours = significance.corrected_t_test(a, b, n_train=400, n_test=100)
        yield from zip(ours, (t, 2 * stats.t.sf(abs(t), n_folds - 1)), strict=True)


def wilcoxon(rng: np.random.Generator) -> Pairs:
    for n, method in [(5, "exact"), (12, "exact"), (40, "exact"), (500, "asymptotic")]:
        a, b = rng.normal(size=(2, n)) + [[0.2], [0]]
        yield from zip(significance.wilcoxon_test(a, b), stats.wilcoxon(a, b, method=method), strict=True)
    # With ties and draws, SciPy is exact only when it tries every choice of signs.
    for n, method in [(7, stats.PermutationMethod()), (11, stats.PermutationMethod()), (900, "asymptotic")]:
        a, b = rng.integers(0, 5, size=(2, n))
        yield from zip(significance.wilcoxon_test(a, b), stats.wilcoxon(a, b, method=method), strict=True)


def friedman(rng: np.random.Generator) -> Pairs:
    for shape in [(5, 3), (14, 4), (30, 9)]:
        for scores in (rng.normal(size=shape), rng.integers(0, 4, size=shape)):
            ours = significance.friedman_test(scores)
            yield from zip(ours[:2], stats.friedmanchisquare(*scores.T), strict=True)
            yield from zip(ours.mean_ranks, stats.rankdata(-scores, axis=1).mean(axis=0), strict=True)


def holm(rng: np.random.Generator) -> Pairs:
    """SciPy has no Holm, so use its definition: a test is rejected once all smaller p-values have been."""
    p = rng.uniform(0, 0.2, size=9)
    for ours, own in zip(significance.holm(p), p, strict=True):
        yield ours, min(1, max(smaller * (p >= smaller).sum() for smaller in p[p <= own]))


def main() -> int:
    failed = False
    for check in (tails, ranges, corrected_t, wilcoxon, friedman, holm):
        ours, theirs = np.array(list(check(np.random.default_rng(0)))).T
        same = np.allclose(ours, theirs, rtol=1e-7, atol=1e-14)
        failed |= not same
        gap = np.abs(ours - theirs).max()
        print(
            f"{check.__name__:12} {len(ours):3} values, largest gap {gap:.1e}: {'ok' if same else 'MISMATCH'}"
        )
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
