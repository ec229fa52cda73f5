"""The tail areas that turn a test statistic into a p-value, in place of a book of tables."""

import math

import numpy as np


def normal_tail(z: float) -> float:
    """P(Z >= z) for a standard normal Z."""
    return math.erfc(z / math.sqrt(2)) / 2


def student_tails(t: float, df: int) -> float:
    """P(|T| >= |t|) for Student's T with `df` degrees of freedom.

    With T = sqrt(df) tan(angle), the density is proportional to cos(angle) ** (df - 1) on a finite range.

    >>> round(student_tails(2.776, 4), 4)
    0.05
    """
    areas = []
    for start in (math.atan(abs(t) / math.sqrt(df)), 0.0):
        angles, widths = _quadrature(start, math.pi / 2)
        areas.append(float(widths @ np.cos(angles) ** (df - 1)))
    return min(1.0, areas[0] / areas[1])


def chi_square_tail(x: float, df: int) -> float:
    """P(X >= x) for a chi-square X. Every two further degrees of freedom add one term.

    >>> round(chi_square_tail(7.815, 3), 4)
    0.05
    """
    if x <= 0:
        return 1.0
    tail = 2 * normal_tail(math.sqrt(x)) if df % 2 else 0.0
    for k in range(df % 2, df, 2):
        tail += math.exp(k / 2 * math.log(x / 2) - x / 2 - math.lgamma(k / 2 + 1))
    return min(1.0, tail)


def signed_rank_tail(W: float, ranks: np.ndarray) -> float:
    """P(rank sum <= W) if each of the (n,) `ranks` is counted or not on the toss of a coin.

    >>> signed_rank_tail(1, np.array([1.0, 2.0, 3.0]))  # sums 0 and 1, of 8 equally likely choices
    0.25
    """
    # Tied ranks end in a half, so everything is counted in halves.
    chance = np.zeros(round(2 * W) + 1)
    chance[0] = 1.0
    for halves in np.rint(2 * ranks).astype(int):
        chance[halves:] = chance[halves:] + chance[:-halves]
        chance /= 2
    return float(chance.sum())


def range_quantile(k: int, alpha: float) -> float:
    """The range that `k` standard normal values exceed with probability `alpha`.

    >>> round(range_quantile(4, 0.05), 3)
    3.633
    """
    lowest, widths = _quadrature(-9.0, 9.0)
    density = np.exp(-(lowest**2) / 2) / math.sqrt(2 * math.pi)
    tail = np.vectorize(normal_tail)
    low, high = 0.0, 20.0
    for _ in range(40):
        middle = (low + high) / 2
        # Any of the k values may be the lowest, and the other k - 1 lie within `middle` above it.
        within = k * widths @ (density * (tail(lowest) - tail(lowest + middle)) ** (k - 1))
        low, high = (middle, high) if within < 1 - alpha else (low, middle)
    return high


def _quadrature(start: float, end: float) -> tuple[np.ndarray, np.ndarray]:
    """Points and widths such that `widths @ f(points)` is the integral of a smooth f from start to end."""
    # Gauss-Legendre's rule of 16 points, on each of 32 equal pieces.
    points, widths = np.polynomial.legendre.leggauss(16)
    piece = (end - start) / 32
    places = (np.arange(32)[:, None] + (points + 1) / 2).ravel()  # counted in pieces
    return start + piece * places, np.tile(widths, 32) * piece / 2
