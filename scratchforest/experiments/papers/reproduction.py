"""`reproduce`: the experiments of both papers, run honestly, with a verdict on each claim."""

import json
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from scratchforest.core.errors import InputError, unknown_name
from scratchforest.core.settings import choice, flag, resolve_seed
from scratchforest.core.texttable import FORMATS
from scratchforest.data import Dataset, load_dataset, make_two_class
from scratchforest.experiments.comparing import as_datasets, compare
from scratchforest.experiments.comparison import Comparison
from scratchforest.experiments.document import Block, Heading, render_blocks
from scratchforest.experiments.models import as_model, named_models
from scratchforest.experiments.papers import debrecen, ren, wang_liu
from scratchforest.experiments.papers.claims import RULE, Claim
from scratchforest.experiments.papers.study import Bench, Study
from scratchforest.experiments.problems import named_sources
from scratchforest.experiments.tables import records_table
from scratchforest.experiments.wording import numbered

PAPERS = {"ren": ren.study, "wang-liu": wang_liu.study}
BUNDLED = ("new_thyroid", "musk2", "page_blocks", "satellite")  # from the most balanced to the least
PAPER_MODELS = ("c45", "rf", "cost_rf", "weighted_cost_rf", "hsrf", "r_rf", "hf_rf")
PARTS = ("sampler", "features", "cost", "bagging", "voting", "decision")


@dataclass(frozen=True, eq=False, repr=False)
class Reproduction:
    """The `studies` by paper, with `notes` on what was left out."""

    studies: dict[str, Study]
    notes: list[str]

    @property
    def claims(self) -> list[Claim]:
        """Every claim of the papers, each with its `text`, `gains` and `verdict`."""
        return [claim for study in self.studies.values() for claim in study.claims]

    @property
    def experiments(self) -> dict[tuple[str, str], Comparison]:
        """Every comparison that was run, by paper and name."""
        return {
            (paper, name): one
            for paper, study in self.studies.items()
            for name, one in study.experiments.items()
        }

    @property
    def failures(self) -> list[str]:
        """A sentence for each way in which models failed."""
        return [sentence for found in self.experiments.values() for sentence in found.failures]

    @property
    def settings(self) -> dict[str, Any]:
        """What a repeat needs: what all the experiments share, and then the models and data of each."""
        each = {f"{paper}: {name}": found.settings for (paper, name), found in self.experiments.items()}
        shared = {
            key: value for key, value in next(iter(each.values())).items() if key not in ("models", "data")
        }
        return shared | {
            "experiments": {name: {key: own[key] for key in ("models", "data")} for name, own in each.items()}
        }

    def records(self) -> list[dict[str, Any]]:
        """The means and spreads of every experiment."""
        return [_place(*key) | one for key, found in self.experiments.items() for one in found.records()]

    def fold_records(self) -> list[dict[str, Any]]:
        """Every fold of every experiment."""
        return [_place(*key) | one for key, found in self.experiments.items() for one in found.fold_records()]

    def preface(self) -> Iterator[Block]:
        """How the papers were tested."""
        folds, repeats, seed = (self.settings[key] for key in ("folds", "repeats", "seed"))
        repeated = f", repeated {repeats} times" if repeats > 1 else ""
        yield (
            f"Scores are means over {folds} stratified folds{repeated}, "
            f"from seed {seed}; ± is their standard deviation. {RULE}"
        )
        yield from [*self.notes, *self.failures]

    def blocks(self) -> Iterator[Block]:
        """The tables and sentences that `print` shows."""
        yield from self.preface()
        for study in self.studies.values():
            yield from [Heading(study.title), *study.blocks]

    def render(self, format: str = "text") -> str:
        """As text, Markdown, LaTeX or HTML; the `records` as CSV; or the claims and the records as JSON."""
        if choice("format", format, FORMATS) not in ("json", "csv"):
            return render_blocks(self.blocks(), format)
        records = records_table(self.records()).render(format)
        if format == "csv":
            return records
        claims = [
            {"paper": paper, "claim": claim.text, "verdict": claim.verdict}
            | {"gains": {name: gain._asdict() for name, gain in claim.gains.items()}}
            for paper, study in self.studies.items()
            for claim in study.claims
        ]
        return json.dumps({"claims": claims, "results": json.loads(records), "notes": self.notes}, indent=2)

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return self.render("html")


def reproduce(
    paper: str | None = None,
    *,
    data_dir: str | os.PathLike[str] | None = None,
    download: bool = False,
    extra_models: Any = None,
    data: Any = None,
    settings: Mapping[str, Any] | None = None,
    folds: int = 5,
    repeats: int = 2,
    random_state: Any = 0,
    n_jobs: int | None = None,
    executor: Executor | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
) -> Reproduction:
    """Rerun the experiments of "ren", of "wang-liu", or by default of both.

    Parameters
    ----------
    data_dir : a folder that holds the Debrecen set, as debrecen.csv or messidor_features.arff.
    download : fetch that set from the UCI repository if it is not at hand. Without it, the other four run.
    extra_models : your own, in any form that `compare` takes. They join the papers' tables and plots.
    data : other two-class sets, in place of the papers' five.
    settings : changes to the papers' trees, such as {"n_estimators": 20} for a quick look.

    The other arguments are those of `compare`. The folds are repeated, as five scores are few to judge by.
    """
    papers = list(PAPERS) if paper is None else [choice("paper", paper, PAPERS)]
    changes = _checked(settings or {})
    extras = _extras(extra_models)
    seed = resolve_seed(random_state)
    notes = []
    if data is None:
        found = debrecen.load_debrecen(data_dir, flag("download", download))
        notes = [debrecen.HOW_TO_GET_IT] if found is None else []
        data = [*([] if found is None else [found]), *map(load_dataset, BUNDLED)]
    running: dict[str, Any] = {"n_jobs": n_jobs, "executor": executor, "cache": cache, "progress": progress}
    run = partial(compare, folds=folds, repeats=repeats, random_state=seed, **running)
    bench = Bench([_two_class(one) for one in as_datasets(named_sources(data))], run, seed, changes, extras)
    return Reproduction({name: PAPERS[name](bench) for name in papers}, notes)


def _checked(settings: Mapping[str, Any]) -> dict[str, Any]:
    known = {name: None for model in PAPER_MODELS for name in as_model(model).get_params(deep=False)}
    for name in settings:
        if name.partition("__")[0] in PARTS:
            raise InputError(
                f"{name} cannot be set: the parts are what the papers test. Use compare for that."
            )
        if name not in known:
            raise unknown_name("model setting", name, known)
    return dict(settings)


def _extras(models: Any) -> dict[str, Any]:
    """The user's models, under names that none of the papers' models has."""
    if models is None or (isinstance(models, list | tuple | dict) and not models):
        return {}
    named = named_models(models)
    return dict(zip(numbered([*PAPER_MODELS, *named])[len(PAPER_MODELS) :], named.values(), strict=True))


def _two_class(data: Dataset) -> Dataset:
    """The set with its positive class settled, which it could not be once it has been balanced."""
    if len(data.class_counts()) > 2 and data.positive is None:
        raise InputError(f"The papers need two classes, and {data.name} has more. See make_two_class.")
    return replace(make_two_class(data), notes=data.notes)


def _place(paper: str, experiment: str) -> dict[str, str]:
    return {"paper": paper, "experiment": experiment}
