"""The standard tools for imbalanced data, each as a function from training and test rows to a `Verdict`."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from imblearn.ensemble import BalancedRandomForestClassifier, EasyEnsembleClassifier
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from lightgbm import LGBMClassifier
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from scratchforest.ensemble.objectives import NAMED, Expected
from scratchforest.metrics.ranking import threshold_counts


class Verdict(NamedTuple):
    scores: np.ndarray  # of the positive class, for each test row
    cuts: dict[str, float]  # for each of F1, G-mean and MCC, the score from which a row is called positive


Method = Callable[[np.ndarray, np.ndarray, np.ndarray], Verdict]


def cut_at_half(make: Callable[[], Any], X: np.ndarray, y: np.ndarray, new: np.ndarray) -> Verdict:
    return Verdict(make().fit(X, y).predict_proba(new)[:, 1], dict.fromkeys(NAMED, np.nextafter(0.5, 1)))


def tuned_cut(kind: type, X: np.ndarray, y: np.ndarray, new: np.ndarray) -> Verdict:
    """300 entropy trees, cut for each measure where it is best out of bag."""
    forest = kind(300, criterion="entropy", bootstrap=True, oob_score=True, random_state=0).fit(X, y)
    levels, found, alarms = threshold_counts(y == 1, forest.oob_decision_function_[:, 1])
    measures = Expected(levels, found, alarms, found[-1] - found, alarms[-1] - alarms).measures()
    cuts = {name: np.append(levels, 0)[measures[name].argmax() :][:2].mean() for name in NAMED}
    return Verdict(forest.predict_proba(new)[:, 1], cuts)


def smote_forest() -> Any:
    return make_pipeline(SMOTE(random_state=0), RandomForestClassifier(random_state=0))


def at_half(kind: Callable[..., Any], **settings: Any) -> Method:
    return partial(cut_at_half, partial(kind, random_state=0, **settings))


FOREST_OF_300 = "scikit-learn forest of 300"
PEERS: dict[str, Method] = {
    "scikit-learn forest": at_half(RandomForestClassifier),
    FOREST_OF_300: at_half(RandomForestClassifier, n_estimators=300),
    'forest, `class_weight="balanced"`': at_half(RandomForestClassifier, class_weight="balanced"),
    "SMOTE, then the forest": partial(cut_at_half, smote_forest),
    "BalancedRandomForest": at_half(BalancedRandomForestClassifier),
    "EasyEnsemble": at_half(EasyEnsembleClassifier),
    "LightGBM, balanced": at_half(LGBMClassifier, class_weight="balanced", verbose=-1, n_jobs=1),
    "forest of 300, entropy, tuned cut": partial(tuned_cut, RandomForestClassifier),
    "extra trees, 300, entropy, tuned cut": partial(tuned_cut, ExtraTreesClassifier),
}
