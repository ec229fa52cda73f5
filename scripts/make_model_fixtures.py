"""Write the model files that every later release must open, and the predictions that they must give.

    python -m scripts.make_model_fixtures

It writes tests/ensemble/fixtures/v<N>/ for the present format version. Run it after raising that version.
The folder of a version that has been released is never written again.
"""

import json
import warnings
from pathlib import Path
from typing import Any

import scratchforest as sf
from scratchforest.ensemble.model_files.archive import VERSION

FIXTURES = Path(__file__).parents[1] / "tests" / "ensemble" / "fixtures"


def training_data(n_classes: int) -> Any:
    return sf.make_imbalanced(
        60, 3, n_classes=n_classes, ratio=2, n_nominal=1, missing=0.1, decimals=1, random_state=0
    )


def fitted_models() -> dict[str, tuple[Any, Any]]:
    """Small models that between them hold every class that a file can name, each with its data."""
    small: dict[str, Any] = {"n_estimators": 3, "random_state": 0}
    samplers = [
        sf.RandomOverSampler({1: 25}),
        sf.SMOTEENN(),
        sf.BorderlineSMOTE(),
        sf.SMOTETomek(),
        sf.ADASYN(),
    ]
    samplers += [sf.KMeansSMOTE(), sf.RandomUnderSampler()]
    fixed = {"cost": sf.FixedCost({1: 4}), "voting": sf.ProbabilityVote(), "bagging": sf.NoBagging()}
    two_classes = {
        "hf_rf": sf.hf_rf(**small),
        "weighted_cost_rf": sf.weighted_cost_rf(**small),
        "recommended": sf.recommended(**small),
        "pipeline": sf.make_pipeline(
            *samplers, sf.InformationGain(), sf.Forest(**small, **fixed), random_state=0
        ),
    }
    three_classes = {
        "c45": sf.C45Tree(class_order=[2, 0, 1]),
        "cost_rf": sf.cost_rf(**small),
        "recommended_multiclass": sf.recommended("gmean", **small),
    }
    with warnings.catch_warnings(action="ignore", category=sf.ScratchforestWarning):
        return {
            name: (model.fit(data.X, data.y), data)
            for models, data in [(two_classes, training_data(2)), (three_classes, training_data(3))]
            for name, model in models.items()
        }


def main() -> None:
    folder = FIXTURES / f"v{VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, (model, data) in fitted_models().items():
        rows = data.X[::3].to_rows()
        expected = {
            "rows": rows,
            "labels": model.predict(rows).tolist(),
            "proba": model.predict_proba(rows).tolist(),
        }
        sf.save(model, folder / f"{name}.npz")
        (folder / f"{name}.json").write_text(
            json.dumps(expected).replace("NaN", "null") + "\n", encoding="utf-8"
        )


if __name__ == "__main__":
    main()
