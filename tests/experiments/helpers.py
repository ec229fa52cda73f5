"""Small data and small models for the tests of experiments."""

import numpy as np


def G(a, b, d=2, shift=0.0, seed=0):
    """`a` majority rows, then `b` minority rows moved by `shift`. With no shift the labels are noise."""
    X = np.random.default_rng(seed).normal(size=(a + b, d))
    X[a:] += shift
    return X, np.repeat([0, 1], [a, b])


def scores_of(comparison):
    """Every fold's measures but the times."""
    return [{k: v for k, v in one.items() if "seconds" not in k} for one in comparison.fold_records()]


class FirstColumn:
    """A stranger's model: the first column is its score, and it calls a half or more class 1."""

    def fit(self, X, y):
        return self

    def predict_proba(self, X):
        return np.column_stack([1 - X[:, 0], X[:, 0]])

    def predict(self, X):
        return (X[:, 0] >= 0.5).astype(int)


class Broken(FirstColumn):
    def fit(self, X, y):
        return 1 / 0
