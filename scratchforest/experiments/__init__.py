"""Honest experiments: folds, `compare`, `sweep`, and the reproduction of the two papers."""

from scratchforest.experiments.comparing import compare
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.folds import Split, make_splits
from scratchforest.experiments.papers.noise import LabelNoise
from scratchforest.experiments.papers.reproduction import Reproduction, reproduce
from scratchforest.experiments.results import Result
from scratchforest.experiments.sweeping import Sweep, sweep

__all__ = [
    "Comparison",
    "LabelNoise",
    "Reproduction",
    "Result",
    "Split",
    "Sweep",
    "compare",
    "make_splits",
    "reproduce",
    "sweep",
]
