"""Wang and Liu's use of the weights: drop useless columns, rank the rest in tiers, draw from every tier."""

from typing import Any, Self

import numpy as np

from scratchforest.core.draws import deal
from scratchforest.core.equations import equation
from scratchforest.core.errors import InputError
from scratchforest.core.estimator import Estimator, all_or_nothing, seeded_clone
from scratchforest.core.settings import flag, resolve_seed, whole_number
from scratchforest.selection.relieff import ReliefF
from scratchforest.selection.selector import best_first, check_share, holding_share

RELIEFF_SETTINGS = ("n_neighbors", "n_probes", "share", "recursive")


@equation("n_t = ceil((n - t) / T)", source="Wang and Liu, even tiers", status="reconstructed")
def tier_share(n: int, t: np.ndarray, T: int) -> np.ndarray:
    """How many of `n` columns fall to tier `t` of `T`. Tier 0 is the highest; higher tiers take the extras.

    The paper divides the features evenly by weight. We read that as equal counts, because equal
    intervals of weight can leave a tier empty.

    >>> tier_share(8, np.arange(3), 3)
    array([3, 3, 2])
    """
    return np.ceil((n - t) / T).astype(np.intp)


@equation("m = min(d, max(T, m_0))", source="Wang and Liu, the draw from the tiers", status="reconstructed")
def tiered_draw_size(d: int, T: int, m_0: int) -> int:
    """Columns tried at a node: the forest's usual `m_0`, but one for each of `T` tiers, and at most `d`."""
    return min(d, max(T, m_0))


def tier_names(n_tiers: int) -> list[str]:
    """What to call the tiers, from the highest down."""
    words = {1: ["kept"], 2: ["high", "low"], 3: ["high", "middle", "low"]}
    return words.get(n_tiers, [f"tier {tier}" for tier in range(n_tiers)])


class TieredFeatures(Estimator):
    """A forest's `features` part: every node tries strong, middling and weak columns in equal numbers.

    Parameters
    ----------
    ranker : anything with `fit` and `feature_importances_`; None is ReliefF. Its `get_support` says which
        columns survive. If it has none, those with `share` of the positive weight do.
    n_tiers : 1 keeps the selection, without the tiers.
    drop : False keeps the tiers, without the selection.
    n_neighbors, n_probes, share, recursive : settings of the default ranker; see `ReliefF`. With a fixed
        number of probes, the cost grows only linearly with the rows.

    Attributes
    ----------
    ranker_ : the fitted ranker.
    feature_importances_ : (n_columns,) its weights.
    kept_ : (n_kept,) positions of the columns that trees may use, best first.
    tier_ : (n_columns,) each column's tier, 0 being the highest; -1 if it was dropped.
    """

    uses_labels = True

    def __init__(
        self,
        ranker: Any = None,
        n_tiers: int = 3,
        drop: bool = True,
        n_neighbors: int = 10,
        n_probes: int | None = 1000,
        share: float = 0.95,
        recursive: bool = False,
        categorical_features: Any = None,
        random_state: Any = None,
    ) -> None:
        self.ranker = ranker
        self.n_tiers = n_tiers
        self.drop = drop
        self.n_neighbors = n_neighbors
        self.n_probes = n_probes
        self.share = share
        self.recursive = recursive
        self.categorical_features = categorical_features
        self.random_state = random_state

    @all_or_nothing
    def fit(self, X: Any, y: Any) -> Self:
        """Weigh the columns, drop the useless ones, and cut the rest into tiers."""
        table, labels = self._learn_data(X, y)
        n_tiers = whole_number("n_tiers", self.n_tiers, high=100_000)
        drop = flag("drop", self.drop)
        self.seed_ = resolve_seed(self.random_state)
        self.ranker_ = seeded_clone(self._ranker(), self.seed_)
        self.ranker_.fit(table, self.classes_[labels])
        self.feature_importances_ = _weights_of(self.ranker_, table.shape[1])
        self.kept_ = self._survivors() if drop else best_first(self.feature_importances_)
        tiers = np.arange(n_tiers)
        self.tier_ = np.full(table.shape[1], -1)
        self.tier_[self.kept_] = np.repeat(tiers, tier_share(len(self.kept_), tiers, n_tiers))
        return self

    @property
    def tiers_(self) -> list[np.ndarray]:
        """The columns of each tier that has any, from the highest tier down, best first."""
        self._check_fitted()
        return [self.kept_[self.tier_[self.kept_] == tier] for tier in range(self.tier_.max() + 1)]

    def draw(self, n_nodes: int, n_tried: int, rng: np.random.Generator) -> np.ndarray:
        """(n_nodes, m) different columns for each node to try, drawn evenly from the tiers."""
        tiers = self.tiers_
        m = tiered_draw_size(len(self.kept_), len(tiers), n_tried)
        shares = tier_share(m, np.arange(len(tiers)), len(tiers))
        return np.hstack([deal(tier, n_nodes, n, rng) for tier, n in zip(tiers, shares, strict=True)])

    def _ranker(self) -> Any:
        settings = {name: getattr(self, name) for name in RELIEFF_SETTINGS}
        if self.ranker is None:
            return ReliefF(**settings)
        if not hasattr(self.ranker, "fit"):
            raise InputError(f"ranker must be an object such as InformationGain(), not {self.ranker!r}.")
        if not hasattr(self.ranker, "get_support"):
            del settings["share"]  # it is applied here, as this ranker selects nothing itself
        for name, value in settings.items():
            if value != self._defaults()[name]:
                raise InputError(f"{name} is a setting of the default ranker. Set it on your own instead.")
        return self.ranker

    def _survivors(self) -> np.ndarray:
        if not hasattr(self.ranker_, "get_support"):
            return holding_share(self.feature_importances_, check_share(self.share))
        order = best_first(self.feature_importances_)
        kept = order[np.asarray(self.ranker_.get_support(), dtype=bool)[order]]
        if len(kept) == 0:
            raise InputError(f"The ranker {type(self.ranker_).__name__} kept no column for the trees to use.")
        return kept


def _weights_of(ranker: Any, n_columns: int) -> np.ndarray:
    weights = np.array(getattr(ranker, "feature_importances_", ()), dtype=np.float64)
    if weights.shape != (n_columns,) or not np.isfinite(weights).all():
        raise InputError(
            f"The ranker {type(ranker).__name__} must set feature_importances_ in fit: "
            f"one finite weight for each of the {n_columns:,} columns."
        )
    return weights
