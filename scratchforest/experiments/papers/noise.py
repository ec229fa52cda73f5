"""Mislabel some training rows, to see which models mind."""

from typing import Any

import numpy as np

from scratchforest.core.containers import labels_like
from scratchforest.core.estimator import Estimator, all_or_nothing
from scratchforest.core.settings import real_number, resolve_seed


class LabelNoise(Estimator):
    """A pipeline step that gives a `share` of the training rows, drawn at random, another class.

    Like any sampler it acts in `fit` alone, so the test rows keep their true labels.

    >>> X, y = LabelNoise(0.25, random_state=0).fit_resample([[1], [2], [3], [4]], ["a", "a", "b", "b"])
    >>> sum(new != old for new, old in zip(y, "aabb"))
    1
    """

    role = "sampler"

    def __init__(
        self, share: float = 0.1, categorical_features: Any = None, random_state: Any = None
    ) -> None:
        self.share = share
        self.categorical_features = categorical_features
        self.random_state = random_state

    @all_or_nothing
    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """`X` as it is, and `y` with the noise."""
        _, labels = self._learn_data(X, y)
        self.seed_ = resolve_seed(self.random_state)
        rng, n_classes = np.random.default_rng(self.seed_), len(self.classes_)
        n_changed = round(real_number("share", self.share, 0, 1) * len(labels))
        changed = rng.choice(len(labels), n_changed, replace=False)
        labels[changed] = (labels[changed] + rng.integers(1, n_classes, n_changed)) % n_classes
        return X, labels_like(y, self.classes_[labels])
