"""Seeded tables, and lists of the samplers, for the tests of sampling."""

import numpy as np

import scratchforest as sf

SYNTHESISERS = [sf.SMOTE, sf.BorderlineSMOTE, sf.ADASYN, sf.ClusterSMOTE, sf.KMeansSMOTE]
OVER_SAMPLERS = [*SYNTHESISERS, sf.RandomOverSampler]
CLEANERS = [sf.TomekLinks, sf.EditedNearestNeighbours]
SAMPLERS = [*OVER_SAMPLERS, *CLEANERS, sf.SMOTETomek, sf.SMOTEENN, sf.RandomUnderSampler, sf.HybridSampler]
KINDS = ["numeric", "mixed", "nominal", "missing", "multi-class"]


def seeded(kind, seed=0, **settings):
    """A sampler of this class, with a seed if it takes one."""
    sampler = kind(**settings)
    return sampler.set_params(random_state=seed) if hasattr(sampler, "random_state") else sampler


def gaussians(a, b, d=2, shift=0.0):
    """`a` rows of class 0, then `b` rows of class 1 moved by `shift`."""
    X = np.random.default_rng(0).normal(size=(a + b, d))
    X[a:] += shift
    return X, np.repeat([0, 1], [a, b])


def table_of(kind, seed=0, sizes=(60, 18)):
    """A shuffled `Table` of four columns in different units, and text labels."""
    rng = np.random.default_rng(seed)
    sizes = (*sizes, 31, 9) if kind == "multi-class" else sizes
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    values = (rng.normal(size=(len(labels), 4)) + 0.8 * labels[:, None]) * [1, 1, 100, 0.01]
    n_nominal = {"numeric": 0, "nominal": 4}.get(kind, 2)
    values[:, :n_nominal] = (rng.integers(3, size=(len(labels), n_nominal)) + labels[:, None]) % 4
    if kind in ("missing", "multi-class"):
        values[rng.random(values.shape) < 0.2] = np.nan
    columns = [sf.Column(name, tuple("pqrs") if j < n_nominal else None) for j, name in enumerate("wxyz")]
    return sf.Table(values, columns), np.array(list("bdac"))[labels]


def plain_distances(rows, others, nominal):
    """(n_rows, n_others) squared distances, written without the package."""
    diff = np.abs(rows[:, None] - others[None])
    diff[..., nominal] = np.minimum(diff[..., nominal], 1)
    known = np.sum(~np.isnan(diff), axis=2)
    return np.where(known > 0, np.nansum(diff**2, axis=2) * len(nominal) / np.maximum(known, 1), np.inf)


def plain_neighbours(table, k, among=None):
    """(n_rows, k) each row's nearest others in the scaled table, written without the package."""
    low, high = np.nanmin(table.values, axis=0), np.nanmax(table.values, axis=0)
    z = np.where(table.nominal, table.values, (table.values - low) / (high - low))
    distances = plain_distances(z, z, table.nominal)
    np.fill_diagonal(distances, np.nan)
    if among is not None:
        distances[:, ~among] = np.nan
    return np.argsort(distances, axis=1, kind="stable")[:, :k]
