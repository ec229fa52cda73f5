"""What a report holds, in reading order: headings, sentences, tables and pictures."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from scratchforest.experiments import Comparison, Reproduction, Sweep, differences, tables
from scratchforest.experiments.comparison import HOW_TESTED
from scratchforest.experiments.document import Block, Heading
from scratchforest.experiments.trials import METRICS
from scratchforest.experiments.wording import label, numbered
from scratchforest.report import curves, leak, scores, style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDE = (7.2, 4.0)  # inches, with room for a legend on the right


class Picture(NamedTuple):
    """A figure yet to be drawn. `name` is its file's, without the ending."""

    name: str
    caption: str
    draw: Callable[..., Any]  # takes `ax`
    size: tuple[float, float] = WIDE


Item = Block | Picture


def contents(result: Comparison | Reproduction) -> list[Item]:
    """Everything in the report of a comparison, a sweep or a reproduction."""
    return list(_of_reproduction(result) if isinstance(result, Reproduction) else _of_comparison(result))


def _of_comparison(found: Comparison) -> Iterator[Item]:
    yield from found.failures
    if isinstance(found, Sweep):
        yield Picture("sweep", f"The scores against {found.parameter}.", partial(scores.plot_sweep, found))
    if len(found.grid) > 1 and found.summary():
        yield from _over_sets(found)
    for results, stem in zip(found.grid, file_stems(found.datasets), strict=True):
        name = results[0].dataset
        yield Heading(name)
        yield tables.scores_table(results)
        yield from found.summary(name)
        if len(results[0].problem.classes) > 2:
            yield tables.per_class_table(results)
        yield from _set_pictures(found, name, stem)
        for metric in found.metrics:
            if tests := differences.on_one_set(results, metric):
                yield tables.tests_table(
                    tests, "t", f"{name}: corrected resampled t-tests of {label(metric)}"
                )
    yield Heading("Each measure")
    if not found.grid[0][0].problem.held_out:
        yield HOW_TESTED
    if len(found.grid) > 1:
        yield from (tables.metric_table(found.grid, metric) for metric in METRICS)
    yield from (_metric_picture(found, metric, metric) for metric in METRICS)


def _over_sets(found: Comparison) -> Iterator[Item]:
    yield Heading("Over all data sets")
    yield tables.rank_table(found.grid, found.metrics)
    yield from found.summary()
    for metric in found.metrics:
        draw = partial(scores.plot_critical_difference, found, metric)
        caption = f"Mean ranks by {label(metric)}. Rank 1 is best."
        yield Picture(
            f"critical-difference-{metric}", caption, draw, (WIDE[0], 1.6 + 0.3 * len(found.models))
        )
    for metric in found.metrics:
        title = f"Wilcoxon signed-rank tests of {label(metric)} over the data sets"
        yield tables.tests_table(differences.over_sets(found.grid, metric), "W", title)


def _of_reproduction(reproduction: Reproduction) -> Iterator[Item]:
    yield from reproduction.preface()
    for paper, study in reproduction.studies.items():
        yield from [Heading(study.title), *study.blocks]
        main = study.experiments["main"]
        yield from (_metric_picture(main, metric, f"{paper}-{metric}") for metric in study.plotted)
        if "leak" in study.experiments:
            caption = "HF_RF's F1, honestly and with a leak."
            yield Picture(f"{paper}-leak", caption, partial(leak.plot_leak, reproduction), leak.SIZE)
    for paper, study in reproduction.studies.items():
        yield Heading(f"{study.title}, set by set")
        main = study.experiments["main"]
        for name, stem in zip(main.datasets, file_stems(main.datasets), strict=True):
            yield from _set_pictures(main, name, f"{paper}-{stem}")


def _metric_picture(found: Comparison, metric: str, name: str) -> Picture:
    caption = f"Mean {label(metric)}, with its standard deviation over the folds."
    return Picture(name, caption, partial(scores.plot_metric, found, metric), _size(found))


def _set_pictures(found: Comparison, dataset: str, stem: str) -> Iterator[Picture]:
    results = found.on(dataset)
    if not (models := [result.model for result in results if result.error is None]):
        return
    yield Picture(
        f"roc-{stem}", f"{dataset}: ROC curves.", partial(curves.plot_roc, found, dataset), _size(found)
    )
    draw = partial(curves.plot_precision_recall, found, dataset)
    yield Picture(f"precision-recall-{stem}", f"{dataset}: precision against recall.", draw, _size(found))
    classes = results[0].problem.classes.tolist()
    side = min(6.0, 1.8 + 0.22 * len(classes) + 0.06 * max(len(str(name)) for name in classes))
    n_rows = math.ceil(len(models) / max(2, int(12 / side)))
    shape = (n_rows, math.ceil(len(models) / n_rows))
    caption = f"{dataset}: the test rows of all folds and repeats, by true and predicted class."
    panels = partial(_confusion_panels, found, dataset, models, shape)
    yield Picture(f"confusion-{stem}", caption, panels, (side * shape[1], side * shape[0]))


def _size(found: Comparison) -> tuple[float, float]:
    """Wider, if the legend of the models' names needs it."""
    column = 1.0 + 0.06 * max(map(len, found.models))
    return max(WIDE[0], 5 + column * math.ceil(len(found.models) / style.LEGEND_ROWS)), WIDE[1]


def _confusion_panels(
    found: Comparison, dataset: str, models: list[str], shape: tuple[int, int], ax: Axes
) -> None:
    figure = ax.figure
    ax.remove()
    for place, model in enumerate(models, start=1):
        curves.plot_confusion(found, model, dataset, figure.add_subplot(*shape, place))


def file_stems(names: list[str]) -> list[str]:
    """Names that any file system takes, and that differ even where it ignores case.

    >>> file_stems(["../My data", "my/data", "?"])
    ['my-data', 'my-data-2', 'data']
    """
    plain = [re.sub(r"\W+", "-", name.lower()).strip("-")[:40] or "data" for name in names]
    return numbered(plain, "{}-{}")
