"""The data of most edge cases."""

import numpy as np


def G(a, b, d=2, shift=0.0, seed=0):
    """`a` majority rows, then `b` minority rows moved by `shift`. With no shift the labels are noise."""
    X = np.random.default_rng(seed).normal(size=(a + b, d))
    X[a:] += shift
    return X, np.repeat([0, 1], [a, b])
