"""Pictures, tables and pages. Every plot is a free function that takes an `ax` and returns it."""

from scratchforest.report.curves import plot_confusion, plot_precision_recall, plot_roc
from scratchforest.report.folder import write_report
from scratchforest.report.forests import plot_oob_error, plot_tree_weights
from scratchforest.report.leak import plot_leak
from scratchforest.report.regions import plot_decision_regions
from scratchforest.report.sampling import plot_kmeans, plot_synthetic
from scratchforest.report.scores import plot_critical_difference, plot_metric, plot_sweep
from scratchforest.report.thresholds import plot_calibration, plot_threshold
from scratchforest.report.trees import plot_tree
from scratchforest.report.weights import plot_tiers

__all__ = [
    "plot_calibration",
    "plot_confusion",
    "plot_critical_difference",
    "plot_decision_regions",
    "plot_kmeans",
    "plot_leak",
    "plot_metric",
    "plot_oob_error",
    "plot_precision_recall",
    "plot_roc",
    "plot_sweep",
    "plot_synthetic",
    "plot_threshold",
    "plot_tiers",
    "plot_tree",
    "plot_tree_weights",
    "write_report",
]
