"""Our estimators in scikit-learn's and imbalanced-learn's tools, and theirs in ours.

    python scripts/checks/sklearn_interop.py

It then runs `check_estimator`, and lists each check that we fail with the reason. A failure that has no
reason here, or a tool that does not work, gives exit status 1.
"""

import sys
import warnings
from collections import defaultdict
from typing import Any

import imblearn.over_sampling
import imblearn.pipeline
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import scratchforest as sf
from scratchforest.ensemble.recipes import MODELS

NO_IMPORT = "It asks for one of scikit-learn's own classes, and we never import scikit-learn."
NO_WEIGHTS = "sample_weight is refused beside a sampler that synthesises rows: they have no weight."
# Each check that we fail on purpose: the reason, and the estimators that may fail it (none named: any).
EXPECTED = {
    "check_valid_tag_types": (NO_IMPORT + " Our tags have the same fields.", ""),
    "check_estimators_unfitted": (NO_IMPORT + " Our error is a ValueError and an AttributeError too.", ""),
    "check_supervised_y_2d": (NO_IMPORT + " A column of labels is accepted, without the warning.", ""),
    "check_transformer_data_not_an_array": (
        "A list of rows comes back as a list.",
        "ReliefF InformationGain",
    ),
    "check_classifiers_train": (
        "predict follows the tuned threshold, not the likeliest class.",
        "recommended",
    ),
    "check_sample_weight_equivalence_on_dense_data": (
        "A bootstrap of weighted rows is not one of repeated rows, and a synthetic row has no weight.",
        "rf weighted_cost_rf recommended hf_rf pipeline",
    ),
    **dict.fromkeys(
        [
            "check_sample_weights_pandas_series",
            "check_sample_weights_not_an_array",
            "check_sample_weights_list",
            "check_sample_weights_shape",
            "check_sample_weights_not_overwritten",
            "check_classifiers_one_label_sample_weights",
        ],
        (NO_WEIGHTS, "hf_rf"),
    ),
}
SAMPLERS = [
    name for name in sf.__all__ if getattr(getattr(sf.sampling, name, None), "role", None) == "sampler"
]
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def small(name: str) -> Any:
    return MODELS[name]() if name == "c45" else MODELS[name](n_estimators=15, random_state=0)


def auc_of(model: Any, X: Any, y: Any) -> float:
    return cross_val_score(model, X, y, cv=FOLDS, scoring="roc_auc", error_score="raise").mean()


def tools() -> dict[str, bool]:
    """Whether each tool works. The classes are easy to tell apart, so a muddle would show in the AUC."""
    numeric = sf.make_imbalanced(240, 4, separation=3, decimals=3, random_state=0)
    mixed = sf.make_imbalanced(240, 4, n_nominal=1, separation=3, decimals=3, random_state=0)
    X, frame = np.asarray(numeric.X), pd.DataFrame(mixed.X.to_rows(), columns=mixed.X.names)
    y, words = numeric.y, pd.Series(np.array(["well", "ill"])[mixed.y])
    nominal = [column.name for column in mixed.X.columns if column.categories]
    one_hot = make_column_transformer((OneHotEncoder(), nominal), remainder="passthrough", sparse_threshold=0)
    their_smote = imblearn.over_sampling.SMOTE(random_state=0)
    aucs = {f"cross_val_score: {name} on a frame": auc_of(small(name), frame, words) for name in MODELS}
    for name in SAMPLERS:
        pipeline = imblearn.pipeline.make_pipeline(getattr(sf, name)(), small("rf"))
        aucs[f"imbalanced-learn's Pipeline: {name}"] = auc_of(pipeline, frame, words)
    aucs |= {
        "cross_val_score: a Table": auc_of(small("hf_rf"), mixed.X, mixed.y),
        "Pipeline": auc_of(make_pipeline(StandardScaler(), sf.ReliefF(), small("rf")), X, y),
        "CalibratedClassifierCV": auc_of(CalibratedClassifierCV(small("cost_rf"), cv=3), frame, words),
        "our pipeline: their scaler and SMOTE": auc_of(
            sf.make_pipeline(StandardScaler(), their_smote, small("rf")), numeric.X, y
        ),
        "our pipeline: their encoder and classifier": auc_of(
            sf.make_pipeline(sf.SMOTE(), one_hot, LogisticRegression()), frame, words
        ),
        "our Forest: their SMOTE": auc_of(sf.rf(15, sampler=their_smote), X, y),
    }
    return {name: auc > 0.8 for name, auc in aucs.items()} | clones_and_searches(X, y)


def clones_and_searches(X: np.ndarray, y: np.ndarray) -> dict[str, bool]:
    fitted = small("hf_rf").fit(X, y)
    worked = {"clone": np.array_equal(clone(fitted).fit(X, y).predict_proba(X), fitted.predict_proba(X))}
    pipeline = sf.make_pipeline(sf.HybridSampler(), small("rf"), random_state=0)
    for model, setting in [(small("hf_rf"), "sampler__alpha"), (pipeline, "hybridsampler__alpha")]:
        search = GridSearchCV(model, {setting: [0.0, 1.0]}, scoring="neg_brier_score", cv=FOLDS).fit(X, y)
        scores = search.cv_results_["mean_test_score"]
        worked[f"GridSearchCV: {setting}"] = np.isfinite(scores).all() and scores[0] != scores[1]
    return worked


def conformance() -> int:
    """Print what `check_estimator` finds. Returns how many failures have no reason."""
    estimators = {name: small(name) for name in ["c45", "rf", "weighted_cost_rf", "hf_rf", "recommended"]}
    estimators |= {
        name: getattr(sf, name)() for name in ["ReliefF", "InformationGain", "SMOTE", "TomekLinks"]
    }
    estimators |= {"KMeans": sf.KMeans(3), "pipeline": sf.make_pipeline(sf.SMOTE(), small("rf"))}
    failed, n_unexplained = defaultdict(dict), 0
    for name, estimator in estimators.items():
        results = [one for one in check_estimator(estimator, on_fail=None) if one["status"] != "skipped"]
        n_passed = sum(one["status"] == "passed" for one in results)
        print(f"check_estimator: {name} passes {n_passed} of {len(results)}")
        for result in results:
            if result["status"] == "failed":
                failed[result["check_name"]][name] = result["exception"]
    for check, errors in failed.items():
        reason, allowed = EXPECTED.get(check, ("", "nobody"))
        print(f"\n{check} fails for {', '.join(errors)}.\n  {reason}")
        for name in errors.keys() - set(allowed.split() or errors):
            print(f"  UNEXPLAINED for {name}: {errors[name]!r}")
            n_unexplained += 1
    return n_unexplained


def main() -> int:
    warnings.simplefilter("ignore")
    worked = tools()
    for name, works in worked.items():
        print("ok    " if works else "FAILED", name)
    return 1 if conformance() or not all(worked.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
