"""Whatever a user passes as models becomes a dict by name, and each fold gets a fresh, seeded copy."""

from collections.abc import Iterator, Mapping
from typing import Any

from scratchforest.core.errors import InputError
from scratchforest.core.estimator import Estimator, clone, has_settings
from scratchforest.core.settings import choice
from scratchforest.ensemble.recipes import MODELS
from scratchforest.experiments.problems import Problem
from scratchforest.experiments.wording import numbered

LONGEST_NAME = 40


def named_models(models: Any) -> dict[str, Any]:
    """A dict, a list or a single one of models or their names; None for C4.5 and every recipe."""
    if isinstance(models, Mapping):
        names, chosen = [str(name) for name in models], [as_model(model) for model in models.values()]
    else:
        given = list(MODELS) if models is None else models if isinstance(models, list | tuple) else [models]
        chosen = [as_model(model) for model in given]
        names = [one if isinstance(one, str) else _name(one) for one in given]
    if not chosen:
        raise InputError("There are no models to compare.")
    return dict(zip(numbered(names), chosen, strict=True))


def as_model(model: Any) -> Any:
    """The model of that name, or the object itself if it can be fitted and asked."""
    if isinstance(model, str):
        return MODELS[choice("model", model, MODELS)]()
    if isinstance(model, type) or (callable(model) and hasattr(model, "__name__")):
        raise InputError(f"Pass a model, {model.__name__}(), and not {model.__name__} itself.")
    lacking = [name for name in ("fit", "predict", "predict_proba") if not hasattr(model, name)]
    if lacking:
        raise InputError(
            f"A model needs fit, predict and predict_proba, but {type(model).__name__} has no "
            f"{' or '.join(lacking)}. The models come first, and then the data."
        )
    return model


def prepared(model: Any, problem: Problem, seed: int) -> Any:
    """An unfitted copy. Wherever it leaves them open, it gets the seed and the problem's classes."""
    fresh = clone(model)
    _fill_seeds(fresh, seed % 2**32)  # the most that scikit-learn takes
    # Otherwise a forest would take the rarer of its own training rows, which a fold or a sampler can change.
    settled = {"positive": problem.positive, "class_order": problem.data.class_order}
    for part in parts(fresh):
        for name, value in settled.items():
            if isinstance(part, Estimator) and getattr(part, name, 0) is None:
                setattr(part, name, value)
    return fresh


def parts(model: Any) -> Iterator[Any]:
    """The model and everything among its settings, however deep."""
    yield model
    for inner in _inside(model):
        yield from parts(inner)


def _fill_seeds(part: Any, seed: int) -> None:
    if getattr(part, "random_state", 0) is None:
        part.random_state = seed
    seeds_its_own_parts = type(part).__module__.startswith("scratchforest.") and hasattr(part, "random_state")
    if not seeds_its_own_parts:
        for inner in _inside(part):
            _fill_seeds(inner, seed)


def _inside(part: Any) -> list[Any]:
    if isinstance(part, list | tuple):
        return list(part)
    return list(part.get_params(deep=False).values()) if has_settings(part) else []


def _name(model: Any) -> str:
    """The call that makes the model from the nearest recipe, if that is short; otherwise its class."""
    calls = []
    for name, make in MODELS.items():
        if type(recipe := make()) is type(model):
            usual, own = recipe.get_params(deep=False), model.get_params(deep=False)
            changed = [
                f"{setting}={value!r}"
                for setting, value in own.items()
                if repr(value) != repr(usual[setting])
                and setting not in ("random_state", "n_jobs", "progress")
            ]
            calls.append((len(changed), f"{name}({', '.join(changed)})" if changed else name))
    nearest = min(calls)[1] if calls else ""
    return nearest if 0 < len(nearest) <= LONGEST_NAME else type(model).__name__
