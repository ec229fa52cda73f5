"""Where a synthetic row lies: on the line between its two parents."""

from collections.abc import Callable

import numpy as np

from scratchforest.core.equations import equation
from scratchforest.core.table import Table
from scratchforest.sampling.origin import Origin

BLOCK_CELLS = 2**14  # rows are made in blocks of this many cells, so that the temporaries stay in cache

Line = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


@equation("x_new = x + u * (x_nn - x)", source="Wang and Liu, eq. 2 (Chawla's SMOTE)", status="standard")
def toward_neighbour(x: np.ndarray, x_nn: np.ndarray, u: np.ndarray) -> np.ndarray:
    """A new row between row `x` (at `u` = 0) and its neighbour `x_nn` (at `u` = 1).

    `x`, `x_nn` and the result are (n_new, n_columns); `u` is (n_new, 1), in [0, 1).
    """
    return x + u * (x_nn - x)


@equation("x_new = c + u * (x - c)", source="Wang and Liu, eq. 3", status="reconstructed")
def toward_member(c: np.ndarray, x: np.ndarray, u: np.ndarray) -> np.ndarray:
    """A new row between the centre `c` (at `u` = 0) and a member `x` of its cluster; shapes as above.

    The paper's prose puts new rows on that line, so we draw one `u` for a row. One for each column
    would fill a box instead.
    """
    return c + u * (x - c)


@equation("x_new = x if u < 0.5 else x_nn", source="SMOTE for categories and gaps", status="ours")
def nearer_parent(x: np.ndarray, x_nn: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The value of the nearer parent, for cells with nothing in between: two categories, or a gap.

    New rows then have categories and gaps as often as their parents do.
    """
    return np.where(u < 0.5, x, x_nn)


def rows_between_neighbours(table: Table, origin: Origin) -> np.ndarray:
    """(n_out, n_columns) the rows of `origin`, each synthetic one between two rows of `table`."""
    rows, nominal = table.values.take(origin.source, axis=0), table.nominal
    for block in _synthetic_blocks(origin, table.shape[1]):
        x, u = rows[block], origin.u[block, None]
        x_nn = table.values.take(origin.partner[block], axis=0)
        new, undefined = _on_line(toward_neighbour, x, x_nn, u, nominal)
        rows[block] = new if undefined is None else np.where(undefined, nearer_parent(x, x_nn, u), new)
    return rows


def rows_from_centres(table: Table, centres: np.ndarray, origin: Origin) -> np.ndarray:
    """(n_out, n_columns) the rows of `origin`, each synthetic one between a centre and a row of `table`.

    A new row has its member's categories and gaps.
    """
    rows, nominal = table.values.take(origin.source, axis=0), table.nominal
    for block in _synthetic_blocks(origin, table.shape[1]):
        x, u = rows[block], origin.u[block, None]
        c = centres.take(origin.partner[block] - len(table), axis=0)
        new, undefined = _on_line(toward_member, c, x, u, nominal)
        rows[block] = new if undefined is None else np.where(undefined, x, new)
    return rows


def _synthetic_blocks(origin: Origin, n_columns: int) -> list[slice]:
    """The synthetic rows, which stand in long runs, as slices: those cost no copy."""
    synthetic = np.concatenate([[False], origin.synthetic, [False]])
    runs = np.flatnonzero(synthetic[1:] != synthetic[:-1]).reshape(-1, 2).tolist()
    size = max(1, BLOCK_CELLS // n_columns)
    return [slice(at, min(at + size, stop)) for start, stop in runs for at in range(start, stop, size)]


def _on_line(
    line: Line, start: np.ndarray, end: np.ndarray, u: np.ndarray, nominal: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """The points of `line`, and a mask of the cells where it means nothing (None if there are none)."""
    try:
        with np.errstate(over="raise"):
            new = line(start, end, u)
    except FloatingPointError:
        # From -1e308 to 1e308 is further than a float can say, but half of it is not.
        new = 2 * line(start / 2, end / 2, u)
    undefined = np.isnan(new) | nominal if nominal.any() else np.isnan(new)
    return new, undefined if undefined.any() else None
