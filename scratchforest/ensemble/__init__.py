"""One `Forest` made of parts, the recipes that choose them, pipelines and model files."""

from scratchforest.ensemble.decision import HighestScore, TunedThreshold
from scratchforest.ensemble.forest import Forest
from scratchforest.ensemble.model_files import load, save
from scratchforest.ensemble.pipeline import Pipeline, make_pipeline
from scratchforest.ensemble.recipes import (
    balanced_rf,
    cost_rf,
    hf_rf,
    hsrf,
    r_rf,
    recommended,
    rf,
    weighted_cost_rf,
)
from scratchforest.ensemble.voting import AUCVote, MajorityVote, OOBAccuracyVote, ProbabilityVote

__all__ = [
    "AUCVote",
    "Forest",
    "HighestScore",
    "MajorityVote",
    "OOBAccuracyVote",
    "Pipeline",
    "ProbabilityVote",
    "TunedThreshold",
    "balanced_rf",
    "cost_rf",
    "hf_rf",
    "hsrf",
    "load",
    "make_pipeline",
    "r_rf",
    "recommended",
    "rf",
    "save",
    "weighted_cost_rf",
]
