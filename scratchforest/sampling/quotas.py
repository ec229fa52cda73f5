"""Share a number of new rows out by weight, so that the whole numbers add up exactly."""

import numpy as np

from scratchforest.core.equations import equation


@equation("g = G * w / W", source="He et al., ADASYN; Douzas et al., k-means SMOTE", status="standard")
def fair_share(G: int, w: np.ndarray, W: float) -> np.ndarray:
    """The part of `G` new rows, before rounding, that is due to weight `w` out of a total weight `W`."""
    return G * w / W


def whole_quotas(n_new: int, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """(n,) whole numbers that sum to `n_new`, in proportion to `weights`.

    Rounding each share would miss the total. So all are rounded down, and the rows left over go to the
    largest remainders. Equal remainders are common, and lots are drawn so as not to favour early rows.
    """
    shares = fair_share(n_new, weights, weights.sum())
    quotas = np.floor(shares).astype(np.intp)
    lots = rng.permutation(len(weights))
    by_remainder = lots[np.argsort((quotas - shares)[lots], kind="stable")]
    quotas[by_remainder[: n_new - quotas.sum()]] += 1
    return quotas
