"""What every classifier shares."""

from typing import Any

import numpy as np

from scratchforest.core.estimator import Estimator
from scratchforest.core.inputs import as_weights
from scratchforest.core.labels import as_labels


class Classifier(Estimator):
    """An estimator with `fit`, `predict`, `predict_proba` and sorted `classes_`."""

    role = "classifier"

    def predict(self, X: Any) -> np.ndarray:
        """(n_rows,) the predicted labels, as the user's own values."""
        raise NotImplementedError

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted rightly. On imbalanced data, prefer the measures in `metrics`."""
        predicted = self.predict(X)
        right = predicted == as_labels(y, len(predicted))
        return float(np.average(right, weights=as_weights(sample_weight, len(right))))
