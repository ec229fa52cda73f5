"""How far each class's centre lies from the centre of all the data, column by column and in total."""

import numpy as np

from scratchforest.core.equations import equation


@equation("mu = total / n", source="Ren, centres", status="reconstructed")
def mean_centre(total: np.ndarray, n: np.ndarray) -> np.ndarray:
    """The mean of `n` scaled values that add up to `total`; for a category, its share of the rows."""
    return total / n


@equation("delta2 = (mu_i - mu)**2", source="Ren, class centre to data centre", status="reconstructed")
def squared_offset(mu_i: np.ndarray, mu: np.ndarray) -> np.ndarray:
    """The squared distance, along one numeric column, from (n_classes,) centres `mu_i` to the data's."""
    return (mu_i - mu) ** 2


@equation("delta2 = sum((f_i - f)**2) / 2", source="Class centre to data centre, nominal", status="ours")
def nominal_squared_offset(f_i: np.ndarray, f: np.ndarray) -> np.ndarray:
    """The same for a nominal column, whose centres are (n_categories, ...) shares.

    Halving makes two categories behave as one column of 0 and 1 does.
    """
    return np.sum((f_i - f) ** 2, axis=0) / 2


@equation("e = sqrt(sum(delta2))", source="Ren, Euclidean distance", status="reconstructed")
def centre_distance(delta2: np.ndarray) -> np.ndarray:
    """(...) the distance between two centres, from their (n_columns, ...) squared offsets."""
    return np.sqrt(np.sum(delta2, axis=0))


@equation("d = sqrt(sum(w * delta2))", source="Ren, weighted distance", status="reconstructed")
def weighted_centre_distance(w: np.ndarray, delta2: np.ndarray) -> np.ndarray:
    """(...) that distance when each column counts by its gain `w`. Both arguments are (n_columns, ...).

    The paper's prose says that gains weight the distance, not how. We weight the squares, and do not
    normalise the gains: normalised, they hardly change the costs.
    """
    return np.sqrt(np.sum(w * delta2, axis=0))


def numeric_centres(scaled: np.ndarray, labels: np.ndarray, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """(n_classes,) each class's centre along one column of known values, and the centre of them all.

    A class with no known value is put at the data's centre.
    """
    totals, sizes = np.bincount(labels, scaled, n_classes), np.bincount(labels, minlength=n_classes)
    centre = mean_centre(np.asarray(totals.sum()), np.asarray(sizes.sum()))
    return np.where(sizes > 0, mean_centre(totals, np.maximum(sizes, 1)), centre), centre


def nominal_centres(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same from a nominal column's (n_categories, n_classes) counts: that shape and (n_categories, 1)."""
    sizes = counts.sum(axis=0)
    centre = mean_centre(counts.sum(axis=1, keepdims=True), sizes.sum())
    return np.where(sizes > 0, mean_centre(counts, np.maximum(sizes, 1)), centre), centre
