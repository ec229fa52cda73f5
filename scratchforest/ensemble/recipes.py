"""Each method as a choice of parts. A recipe takes any argument of `Forest`, which overrides its own."""

from collections.abc import Callable
from typing import Any

from scratchforest.cost import EuclideanCost, WeightedDistanceCost
from scratchforest.ensemble.decision import TunedThreshold
from scratchforest.ensemble.forest import Forest
from scratchforest.ensemble.voting import AUCVote, OOBAccuracyVote, ProbabilityVote
from scratchforest.sampling import Bootstrap, HybridSampler
from scratchforest.selection import RotatedFeatures, TieredFeatures
from scratchforest.tree import C45Tree


def rf(n_estimators: int = 100, **settings: Any) -> Forest:
    """Breiman's random forest, of fully grown C4.5 trees with one vote each."""
    return Forest(n_estimators, **settings)


def balanced_rf(n_estimators: int = 100, **settings: Any) -> Forest:
    """Every bag draws the rarest class's number of rows from each class. It is in neither paper."""
    return _forest(n_estimators, settings, bagging=Bootstrap(balanced=True))


def cost_rf(n_estimators: int = 100, **settings: Any) -> Forest:
    """Ren's traditional baseline, as we reconstruct it: costs from plain distances, and equal votes."""
    return _forest(n_estimators, settings, cost=EuclideanCost())


def weighted_cost_rf(n_estimators: int = 100, **settings: Any) -> Forest:
    """Ren's forest, as we reconstruct it: costs from gain-weighted distances, and votes weighted by AUC."""
    return _forest(n_estimators, settings, cost=WeightedDistanceCost(), voting=AUCVote())


def hsrf(n_estimators: int = 100, **settings: Any) -> Forest:
    """Wang and Liu's baseline with hybrid sampling, which we reconstruct as HF_RF's sampling alone."""
    return _forest(n_estimators, settings, sampler=HybridSampler())


def r_rf(n_estimators: int = 100, **settings: Any) -> Forest:
    """Wang and Liu's baseline with ReliefF, which we reconstruct as HF_RF's selection alone."""
    return _forest(n_estimators, settings, features=TieredFeatures())


def hf_rf(n_estimators: int = 100, **settings: Any) -> Forest:
    """Wang and Liu's HF_RF, as we reconstruct it: hybrid sampling, ReliefF tiers and OOB-weighted votes."""
    parts = {"sampler": HybridSampler(), "features": TieredFeatures(), "voting": OOBAccuracyVote()}
    return _forest(n_estimators, settings, **parts)


def recommended(objective: Any = "f1", **settings: Any) -> Forest:
    """Our own forest: varied trees, calibrated probabilities, and a threshold chosen for the `objective`.

    The objective is "f1", "gmean", "mcc", ("recall", 0.9), or costs in any form that `FixedCost` takes.
    """
    return _forest(
        settings.pop("n_estimators", 300),
        settings,
        criterion="entropy",
        random_thresholds=0.5,
        smoothing=3.0,
        features=RotatedFeatures(),
        bagging=Bootstrap(stratified=True),
        voting=ProbabilityVote(),
        decision=TunedThreshold(objective),
    )


def _forest(n_estimators: int, settings: dict[str, Any], **parts: Any) -> Forest:
    return Forest(n_estimators, **(parts | settings))


RECIPES = (rf, balanced_rf, cost_rf, weighted_cost_rf, hsrf, r_rf, hf_rf, recommended)
MODELS: dict[str, Callable[..., Any]] = {"c45": C45Tree} | {recipe.__name__: recipe for recipe in RECIPES}
