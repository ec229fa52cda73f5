"""Worksheets: the equations with a user's own numbers in them, to read, to set as a lab, and to check."""

from scratchforest.core.step import Quotient, Step, Total
from scratchforest.worksheets.comparison import AuditError, Comparison
from scratchforest.worksheets.dispatch import audit
from scratchforest.worksheets.explanation import explain
from scratchforest.worksheets.sheet import Worksheet

__all__ = ["AuditError", "Comparison", "Quotient", "Step", "Total", "Worksheet", "audit", "explain"]
