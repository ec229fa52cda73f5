"""Which columns to use: ReliefF, information gain, and the ways in which a forest draws them."""

from scratchforest.selection.information_gain import InformationGain
from scratchforest.selection.random_features import RandomFeatures
from scratchforest.selection.relieff import ReliefF
from scratchforest.selection.rotation import RotatedFeatures
from scratchforest.selection.selector import Selector
from scratchforest.selection.tiers import TieredFeatures

__all__ = ["InformationGain", "RandomFeatures", "ReliefF", "RotatedFeatures", "Selector", "TieredFeatures"]
