"""What the reproductions of the two papers share: a `Bench` to work on, and the `Study` that comes of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from scratchforest.core.texttable import TextTable
from scratchforest.data import Dataset
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.document import Block
from scratchforest.experiments.models import as_model
from scratchforest.experiments.papers.claims import Claim

TIME_TITLE = "Seconds to fit one fold"


@dataclass(frozen=True)
class Bench:
    """The data, the folds and the settings that every experiment of a reproduction uses.

    compare : `compare`, with its folds, seed and way of running filled in.
    settings : changes to every one of the papers' models that has the setting.
    """

    data: list[Dataset]
    compare: Callable[..., Comparison]
    seed: int
    settings: dict[str, Any]
    extra_models: dict[str, Any]

    @property
    def by_row(self) -> list[Dataset]:
        """The sets with their groups ignored. The papers do not mention groups."""
        return [replace(data, groups=None) for data in self.data]

    @property
    def both_ways(self) -> list[Dataset]:
        """Every set split by row, and then those with groups split by group."""
        grouped = [data for data in self.data if data.groups is not None]
        unit = {"musk2": "molecule"}
        return self.by_row + [
            replace(one, name=f"{one.name} by {unit.get(one.name, 'group')}") for one in grouped
        ]

    @property
    def names(self) -> list[str]:
        """The names of the data sets."""
        return [data.name for data in self.data]

    def model(self, recipe: str, **changes: Any) -> Any:
        """The named model with the user's settings, and then with an experiment's own `changes`."""
        model = as_model(recipe)
        own = {name: value for name, value in self.settings.items() if name in model.get_params()}
        return model.set_params(**(own | changes))

    def models(self, *recipes: str) -> dict[str, Any]:
        """The named models, joined by the user's own."""
        return {recipe: self.model(recipe) for recipe in recipes} | self.extra_models


@dataclass(frozen=True)
class Study:
    """One paper, reproduced.

    experiments : every comparison that was run, by name. "main" holds the paper's own models.
    plotted : the measures that the paper plots.
    blocks : its tables and sentences, in reading order.
    """

    title: str
    experiments: dict[str, Comparison]
    claims: list[Claim]
    plotted: tuple[str, ...]
    blocks: list[Block]


def joined(first: Comparison, second: Comparison) -> Comparison:
    """The models of both side by side, on the data sets of the `second`. They must share their folds."""
    others = first.only([model for model in first.models if model not in second.models])
    return replace(second, grid=[others.on(name) + second.on(name) for name in second.datasets])


def time_table(found: Comparison) -> TextTable:
    """The seconds that each model takes to fit one fold."""
    rows = [[results[0].dataset, *(one.mean("fit_seconds") for one in results)] for results in found.grid]
    return TextTable(["data set", *found.models], rows, TIME_TITLE)


def note_on_groups(bench: Bench) -> Iterator[str]:
    """Why a set with groups stands in the tables twice."""
    for grouped in bench.both_ways[len(bench.data) :]:
        yield (
            f'"{grouped.name}" keeps each group of rows in one fold. Split by row, near copies of a test row '
            "are among the training rows, which flatters every model. The claims are judged by row, since "
            "the papers mention no groups."
        )
