"""Random forests for imbalanced data, written from first principles in NumPy.

Each public name is imported from its package on first use, so a script pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # so that editors and type checkers see the names
    from scratchforest.core import *  # noqa: F403
    from scratchforest.cost import *  # noqa: F403
    from scratchforest.data import *  # noqa: F403
    from scratchforest.ensemble import *  # noqa: F403
    from scratchforest.experiments import *  # noqa: F403
    from scratchforest.report import *  # noqa: F403
    from scratchforest.sampling import *  # noqa: F403
    from scratchforest.selection import *  # noqa: F403
    from scratchforest.tree import *  # noqa: F403
    from scratchforest.worksheets import AuditError, Worksheet, audit, explain  # noqa: F401

_PUBLIC = {
    "core": "Column Criterion Estimator InputError NotFittedError ScratchforestWarning Table clone equation",
    "tree": "C45Tree",
    "sampling": """ADASYN Bootstrap BorderlineSMOTE ClusterSMOTE EditedNearestNeighbours HybridSampler KMeans
        KMeansSMOTE NoBagging RandomOverSampler RandomUnderSampler SMOTE SMOTEENN SMOTETomek TomekLinks""",
    "selection": "InformationGain RandomFeatures ReliefF RotatedFeatures TieredFeatures",
    "cost": "EuclideanCost FixedCost WeightedDistanceCost",
    "metrics": "",
    "data": "Dataset load_dataset make_imbalanced make_two_class read_table",
    "ensemble": """AUCVote Forest HighestScore MajorityVote OOBAccuracyVote ProbabilityVote TunedThreshold
        balanced_rf cost_rf hf_rf hsrf load make_pipeline r_rf recommended rf save weighted_cost_rf""",
    "experiments": "compare reproduce sweep",
    "worksheets": "AuditError Quotient Step Worksheet audit explain",
    "report": "plot_tree",
}
_HOME = {name: package for package, names in _PUBLIC.items() for name in names.split()}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module(f"{__name__}.core.version").__version__
    if name in _PUBLIC:
        return import_module(f"{__name__}.{name}")
    if name in _HOME:
        return getattr(import_module(f"{__name__}.{_HOME[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_PUBLIC, "__version__"]
