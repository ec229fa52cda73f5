"""Decision trees. Read `textbook.py` first; `growth.py` does the same for many nodes at once."""

from scratchforest.tree.c45 import C45Tree

__all__ = ["C45Tree"]
