"""What several packages need: tables, input checks, the estimator base and tagged equations."""

from scratchforest.core.criterion import Criterion
from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError, NotFittedError, ScratchforestWarning
from scratchforest.core.estimator import Estimator, clone
from scratchforest.core.step import Quotient, Step
from scratchforest.core.table import Column, Table

__all__ = [
    "Column",
    "Criterion",
    "Estimator",
    "InputError",
    "NotFittedError",
    "Quotient",
    "ScratchforestWarning",
    "Step",
    "Table",
    "clone",
    "equation",
]
