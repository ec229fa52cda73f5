"""Data to learn from: the user's files, the bundled sets and made-up tables."""

from scratchforest.data.bundled import catalogue, dataset_names, load_dataset
from scratchforest.data.dataset import Dataset
from scratchforest.data.generated import make_imbalanced
from scratchforest.data.reading.labelled import read_table
from scratchforest.data.reading.new_rows import NewRows, read_rows, read_test_table
from scratchforest.data.two_class import make_two_class

__all__ = [
    "Dataset",
    "NewRows",
    "catalogue",
    "dataset_names",
    "load_dataset",
    "make_imbalanced",
    "make_two_class",
    "read_rows",
    "read_table",
    "read_test_table",
]
