"""Any measure, with each class in turn as the positive one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from scratchforest.core.errors import InputError
from scratchforest.core.labels import as_labels
from scratchforest.metrics.of_scores import auc, average_precision, brier


def per_class(
    metric: Callable[..., float], y_true: Any, output: Any, classes: Any = None
) -> dict[Any, float]:
    """`metric` of each class in `y_true` against the rest. `output` is the labels or scores that it takes.

    >>> from scratchforest.metrics import recall
    >>> per_class(recall, ["a", "a", "b", "c"], ["a", "b", "b", "b"])
    {'a': 0.5, 'b': 1.0, 'c': 0.0}
    """
    truth = as_labels(y_true)
    if metric in (auc, average_precision, brier) and np.shape(output)[1:] in ((), (1,)):
        raise InputError("Every class needs scores of its own. Pass all the columns of predict_proba(X).")
    return {label: metric(truth, output, label, classes) for label in np.unique(truth).tolist()}
