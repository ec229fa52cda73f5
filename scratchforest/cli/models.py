"""Build the models that the command line names, with the settings of --seed, --jobs and --set."""

import argparse
import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import scratchforest
from scratchforest.core.errors import InputError, listing, unknown_name
from scratchforest.core.estimator import Estimator, clone
from scratchforest.core.settings import resolve_jobs, whole_number
from scratchforest.data import Dataset

Makers = Mapping[str, Callable[..., Any]]
WORDS = {"true": True, "false": False, "none": None}


def build_models(
    names: Iterable[str], args: argparse.Namespace, data: Dataset | None = None, makers: Makers | None = None
) -> dict[str, Any]:
    """Unfitted models by name, from `makers` (by default the recipes and c45).

    Each --set goes to every model that has the setting, and one that none has is refused.
    With `data`, the models that take them get its positive class and its declared order of classes.
    """
    from scratchforest.ensemble.recipes import MODELS

    known = MODELS if makers is None else makers
    resolve_jobs(args.jobs)
    general = {"random_state": whole_number("--seed", args.seed, low=0), "n_jobs": args.jobs}
    if data is not None:
        general |= {"positive": data.positive, "class_order": data.class_order}
    settings = dict(map(parse_setting, args.settings))
    models, offered = {}, set()
    for name in (_spelled(name, known) for name in names):
        models[name], its_settings = _build(known[name], general | settings)
        offered |= its_settings
    for setting in settings:
        if setting not in offered:
            raise unknown_name(f"{' or '.join(models)} setting", setting, sorted(offered))
    return models


def build_model(
    name: str, args: argparse.Namespace, data: Dataset | None = None, makers: Makers | None = None
) -> Any:
    """One unfitted model, as `build_models` makes them."""
    (model,) = build_models([name], args, data, makers).values()
    return model


def parse_setting(text: str) -> tuple[str, Any]:
    """The name and the value in NAME=VALUE.

    >>> parse_setting("max_depth=3"), parse_setting("criterion=gini"), parse_setting("prune=false")
    (('max_depth', 3), ('criterion', 'gini'), ('prune', False))
    """
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise InputError(f'--set takes NAME=VALUE, such as n_estimators=50, not "{text}".')
    return name.strip().replace("-", "_"), parse_value(value.strip())


def parse_value(text: str) -> Any:
    """A Python literal, one of our parts such as `SMOTE(k_neighbors=3)`, or else the text. No code is run."""
    try:
        return _value(ast.parse(text, mode="eval").body)
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return text


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.Name):
        is_part = node.id.lower() in _parts()
        return _part(node.id, [], {}) if is_part else WORDS.get(node.id.lower(), node.id)
    if isinstance(node, ast.Tuple | ast.List):
        items = [_value(item) for item in node.elts]
        return tuple(items) if isinstance(node, ast.Tuple) else items
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        keywords = {str(keyword.arg): _value(keyword.value) for keyword in node.keywords}
        return _part(node.func.id, [_value(one) for one in node.args], keywords)
    return ast.literal_eval(node)


def _part(name: str, arguments: list[Any], keywords: dict[str, Any]) -> Estimator:
    part = _parts().get(name.lower())
    if part is None:
        raise unknown_name("part", name, [one.__name__ for one in _parts().values()])
    try:
        return part(*arguments, **keywords)
    except TypeError:
        raise InputError(f"{part.__name__} takes {listing(inspect.signature(part).parameters)}.") from None


def _parts() -> dict[str, type[Estimator]]:
    """The classes that can fill a forest's slots, by their names in small letters."""
    packages = [scratchforest.sampling, scratchforest.selection, scratchforest.cost, scratchforest.ensemble]
    found = [getattr(package, name) for package in packages for name in package.__all__]
    return {
        one.__name__.lower(): one for one in found if isinstance(one, type) and issubclass(one, Estimator)
    }


def _spelled(name: str, known: Makers) -> str:
    """The known name that `name` means: "HF-RF" is hf_rf, and "C4.5" is c45."""

    def bare(text: str) -> str:
        return "".join(filter(str.isalnum, text)).lower()

    for candidate in known:
        if bare(candidate) == bare(name):
            return candidate
    raise unknown_name("model", name, known)


def _build(maker: Callable[..., Any], settings: dict[str, Any]) -> tuple[Any, set[str]]:
    """A model with those of the `settings` that it has, and the names of all that it has."""
    named = [one.name for one in inspect.signature(maker).parameters.values() if one.kind != one.VAR_KEYWORD]
    own = {*named, *maker().get_params(deep=False)}
    model = maker(**{name: clone(value) for name, value in settings.items() if name in own})
    # Outer settings first, since one may put in the very part that an inner one reaches into.
    for name in sorted(settings.keys() - own, key=lambda path: path.count("__")):
        if name in model.get_params():
            model.set_params(**{name: clone(settings[name])})
    return model, own | model.get_params().keys()
