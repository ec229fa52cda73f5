"""Changing which rows a model sees: bags, k-means, the SMOTE family, cleaning and hybrid sampling."""

from scratchforest.sampling.bagging import Bootstrap, NoBagging
from scratchforest.sampling.borderline import ADASYN, BorderlineSMOTE
from scratchforest.sampling.cleaning import EditedNearestNeighbours, TomekLinks
from scratchforest.sampling.cluster_smote import ClusterSMOTE
from scratchforest.sampling.combined import SMOTEENN, SMOTETomek
from scratchforest.sampling.hybrid import HybridSampler
from scratchforest.sampling.kmeans import KMeans
from scratchforest.sampling.kmeans_smote import KMeansSMOTE
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.random_rows import RandomOverSampler, RandomUnderSampler
from scratchforest.sampling.smote import SMOTE

__all__ = [
    "Bootstrap",
    "NoBagging",
    "ADASYN",
    "SMOTE",
    "SMOTEENN",
    "BorderlineSMOTE",
    "ClusterSMOTE",
    "EditedNearestNeighbours",
    "HybridSampler",
    "KMeans",
    "KMeansSMOTE",
    "Origin",
    "RandomOverSampler",
    "RandomUnderSampler",
    "SMOTETomek",
    "TomekLinks",
]
