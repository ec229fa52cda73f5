"""The exact nearest-neighbour search that serves every sampler and ReliefF.

It gives what sorting all the distances of `core.distance` would give, without computing most of them:

    space.py        the rows, and the units in which they are measured
    duplicates.py   identical rows ask once, and only the first few of them can be an answer
    kdtree.py       regions that are too far from a query are never looked at
    estimates.py    within a region, distances are estimated quickly, each with a bound on its error
                    (euclidean.py for the samplers, manhattan.py for ReliefF)
    shortlist.py    rows that may be among the nearest are kept; exact distances decide every close call
    ties.py         distances that only rounding parts are equal, and the lower row comes first
    search.py       puts these together
"""

from scratchforest.core.neighbours.search import nearest_neighbours
from scratchforest.core.neighbours.space import Space

__all__ = ["Space", "nearest_neighbours"]
