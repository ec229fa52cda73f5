"""`Comparison`: what `compare` found, as numbers, tables and sentences."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from scratchforest.core.errors import InputError
from scratchforest.core.settings import choice
from scratchforest.core.texttable import FORMATS
from scratchforest.experiments import differences, tables
from scratchforest.experiments.document import Block, render_blocks
from scratchforest.experiments.results import Result
from scratchforest.experiments.wording import in_words

NO_TEST = "A single hold-out cannot tell a real difference from noise. Cross-validate for that."
HOW_TESTED = (
    "± is the standard deviation over the folds. Noise is judged at the 5% level, by the corrected "
    "resampled t-test with Holm's correction over all pairs. Repeating the folds sharpens it."
)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Every model on every data set. Print it, or ask it for numbers.

    grid : the `Result`s, by data set and then by model.
    metrics : those by which the summary judges.
    settings : the seed, the models, the versions and the data's hashes: what a repeat needs.
    """

    grid: list[list[Result]]
    metrics: tuple[str, ...]
    settings: dict[str, Any]

    @property
    def datasets(self) -> list[str]:
        """The names of the data sets, in order."""
        return [results[0].dataset for results in self.grid]

    @property
    def models(self) -> list[str]:
        """The names of the models, in order."""
        return [result.model for result in self.grid[0]]

    @property
    def failures(self) -> list[str]:
        """A sentence for each way in which models failed."""
        failed: dict[str, list[Result]] = {}
        for result in self:
            if result.error is not None:
                failed.setdefault(result.error, []).append(result)
        return [
            f"{in_words(one.model for one in some)} failed on {in_words(one.dataset for one in some)}: {why}"
            for why, some in failed.items()
        ]

    def on(self, dataset: str | None = None) -> list[Result]:
        """Every model's result on a data set, which need not be named if there is only one."""
        if dataset is None and len(self.grid) > 1:
            raise InputError(f'There are several data sets: name one, as in dataset="{self.datasets[0]}".')
        name = self.datasets[0] if dataset is None else choice("data set", dataset, self.datasets)
        return self.grid[self.datasets.index(name)]

    def result(self, model: str, dataset: str | None = None) -> Result:
        """One model's folds on one data set."""
        return self.on(dataset)[self.models.index(choice("model", model, self.models))]

    def mean(self, measure: str, model: str, dataset: str | None = None) -> float:
        """A measure's mean over the folds; NaN if the model failed."""
        return self.result(model, dataset).mean(measure)

    def only(self, models: Iterable[str] | None = None, datasets: Iterable[str] | None = None) -> Self:
        """The same comparison with only these models and data sets."""
        kept = self.models if models is None else list(models)
        names = self.datasets if datasets is None else datasets
        return replace(self, grid=[[self.result(model, name) for model in kept] for name in names])

    def records(self) -> list[dict[str, Any]]:
        """The means and spreads of each data set and model. `pandas.DataFrame` takes the list as it is."""
        return [result.record() for result in self]

    def fold_records(self) -> list[dict[str, Any]]:
        """The measures of each data set, model and fold."""
        return [record for result in self for record in result.fold_records()]

    def summary(self, dataset: str | None = None) -> list[str]:
        """Sentences on which differences are more than noise: on the named data set, or over all of them."""
        if dataset is None and len(self.grid) > 1:
            verdicts = [differences.verdict_over_sets(self.grid, metric) for metric in self.metrics]
        elif (results := self.on(dataset))[0].problem.held_out:
            verdicts = [NO_TEST] if len(results) > 1 else []
        else:
            verdicts = [differences.verdict_on_one_set(results, metric) for metric in self.metrics]
        return list(filter(None, verdicts))

    def blocks(self) -> Iterator[Block]:
        """The tables and sentences that `print` shows."""
        for results in self.grid:
            yield tables.scores_table(results, with_spread=self.metrics)
            if len(results[0].problem.classes) > 2:
                yield tables.per_class_table(results)
            if sentences := self.summary(results[0].dataset):
                yield " ".join(sentences)
        if len(self.grid) > 1 and self.summary():
            yield tables.rank_table(self.grid, self.metrics)
            yield from self.summary()
        yield from self.failures
        if len(self.models) > 1 and not self.grid[0][0].problem.held_out:
            yield HOW_TESTED

    def render(self, format: str = "text") -> str:
        """As text, Markdown, LaTeX or HTML, in percent; or the `records` as JSON or CSV, in shares of 1."""
        if choice("format", format, FORMATS) not in ("json", "csv"):
            return render_blocks(self.blocks(), format)
        text = tables.records_table(self.records()).render(format)
        if format == "csv":
            return text
        records = json.loads(text)
        for record, result in zip(records, self, strict=True):
            if len(result.problem.classes) > 2 and result.error is None:
                record["per_class"] = {str(name): scores for name, scores in result.per_class.items()}
        return json.dumps(records, indent=2)

    def __iter__(self) -> Iterator[Result]:
        return (result for results in self.grid for result in results)

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return self.render("html")
