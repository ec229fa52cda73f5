"""Worksheets: the equations with a user's own numbers in them, to read, to set as a lab, and to check.

`dispatch.py` (audit) and `explanation.py` (explain) are the ways in, and `index.py` lists the formulas.

The engine knows no algorithm. `sheet.py` collects the blocks of `blocks.py`. For each step, `working.py` has
`formula.py` read the formula and `substitute.py` put the numbers in; `typeset.py` and `notation.py` write it,
`printing.py` keeps or hides the answers, and `documents.py` and `page.py` lay it out.

Every other module writes the worksheet of one algorithm, or one stage of it: `dispatch.WRITERS` says where
each begins.
"""

from scratchforest.core.step import Quotient, Step, Total
from scratchforest.worksheets.comparison import AuditError, Comparison
from scratchforest.worksheets.dispatch import audit
from scratchforest.worksheets.explanation import explain
from scratchforest.worksheets.sheet import Worksheet

__all__ = ["AuditError", "Comparison", "Quotient", "Step", "Total", "Worksheet", "audit", "explain"]
