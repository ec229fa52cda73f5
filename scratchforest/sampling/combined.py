"""SMOTE followed by a cleaner, which removes old and new rows alike where the classes overlap."""

from typing import Any

import numpy as np

from scratchforest.core.table import Table
from scratchforest.sampling.base import OverSampler, Sampler
from scratchforest.sampling.cleaning import Cleaner, EditedNearestNeighbours, TomekLinks
from scratchforest.sampling.origin import Origin
from scratchforest.sampling.smote import SMOTE


class SMOTEThenClean(Sampler):
    """After a fit, `smote_` and `cleaner_` are the fitted stages. The cleaner counts `smote_`'s rows."""

    def make_rows(self, table: Table, origin: Origin) -> np.ndarray:
        return self.smote_.make_rows(table, origin)

    def _plan(self, table: Table, labels: np.ndarray) -> Origin:
        self.smote_: OverSampler = self._new_part(
            "smote", SMOTE(), OverSampler, ["sampling_strategy", "scale"]
        )
        self.cleaner_ = self._new_cleaner()
        grown = self.smote_._fit(table, labels)
        kept = self.cleaner_._fit(table.with_values(self.make_rows(table, grown)), labels[grown.source])
        return grown.take(kept.source)

    def _new_cleaner(self) -> Cleaner:
        raise NotImplementedError


class SMOTETomek(SMOTEThenClean):
    """SMOTE, then the removal of both ends of every Tomek link.

    `sampling_strategy` and `scale` are as for `SMOTE`, and the sizes hold before the cleaning.
    `smote` and `tomek` replace the stages, `SMOTE()` and `TomekLinks("all")`.
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        smote: OverSampler | None = None,
        tomek: TomekLinks | None = None,
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state
        self.smote = smote
        self.tomek = tomek
        self.scale = scale
        self.categorical_features = categorical_features

    def _new_cleaner(self) -> Cleaner:
        return self._new_part("tomek", TomekLinks("all"), TomekLinks, ["scale"])


class SMOTEENN(SMOTEThenClean):
    """SMOTE, then the removal of every row that has another class among its three nearest neighbours.

    `sampling_strategy` and `scale` are as for `SMOTE`, and the sizes hold before the cleaning.
    `smote` and `enn` replace the stages, `SMOTE()` and `EditedNearestNeighbours("all")`.
    """

    def __init__(
        self,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        smote: OverSampler | None = None,
        enn: EditedNearestNeighbours | None = None,
        scale: bool = True,
        categorical_features: Any = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state
        self.smote = smote
        self.enn = enn
        self.scale = scale
        self.categorical_features = categorical_features

    def _new_cleaner(self) -> Cleaner:
        return self._new_part("enn", EditedNearestNeighbours("all"), EditedNearestNeighbours, ["scale"])
