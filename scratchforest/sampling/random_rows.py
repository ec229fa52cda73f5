"""The two simplest samplers: repeat rows at random, or drop rows at random."""

from typing import Any

import numpy as np

from scratchforest.core.settings import flag
from scratchforest.core.table import Table
from scratchforest.sampling.base import OverSampler, Sampler
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.strategy import cut_counts


class RandomOverSampler(OverSampler):
    """Grow the small classes with copies of their own rows, drawn with replacement.

    >>> RandomOverSampler().fit_resample([[1], [2], [3], [9]], ["a", "a", "a", "b"])
    ([[1.0], [2.0], [3.0], [9.0], [9.0], [9.0]], ['a', 'a', 'a', 'b', 'b', 'b'])
    """

    only_copies = True
    synthesises = False

    def __init__(
        self, sampling_strategy: Any = "auto", random_state: Any = None, categorical_features: Any = None
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state
        self.categorical_features = categorical_features

    def _add(
        self, table: Table, labels: np.ndarray, growing: dict[int, int], rng: np.random.Generator
    ) -> list[Origin]:
        return [Origin.copies(rng.choice(np.flatnonzero(labels == i), n_new)) for i, n_new in growing.items()]


class RandomUnderSampler(Sampler):
    """Cut the large classes down to rows drawn at random, without replacement unless `replacement`.

    >>> RandomUnderSampler().fit_resample([[1], [2], [3], [9]], ["a", "a", "a", "b"])[1]
    ['a', 'b']
    """

    only_copies = True
    synthesises = False

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        replacement: bool = False,
        categorical_features: Any = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state
        self.replacement = replacement
        self.categorical_features = categorical_features

    def _plan(self, table: Table, labels: np.ndarray) -> Origin:
        targets = cut_counts(self.sampling_strategy, self.classes_, labels)
        rng = np.random.default_rng(self.seed_)
        return Origin.copies(kept_rows(labels, targets, rng, flag("replacement", self.replacement)))


def kept_rows(
    labels: np.ndarray, targets: np.ndarray, rng: np.random.Generator, replacement: bool = False
) -> np.ndarray:
    """Positions, in order, of the rows left when each class above its target is cut to it at random."""
    kept = []
    for position, target in enumerate(targets):
        members = np.flatnonzero(labels == position)
        kept.append(rng.choice(members, target, replace=replacement) if len(members) > target else members)
    return np.sort(np.concatenate(kept))
