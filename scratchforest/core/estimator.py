"""The base of everything that is fitted: settings, copying, and the start of a fit.

scikit-learn's tools accept these classes by their shape alone; nothing here imports it.
"""

import copy
import functools
import hashlib
import inspect
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np

from scratchforest.core.errors import InputError, NotFittedError, unknown_name
from scratchforest.core.inputs import as_table, match_columns
from scratchforest.core.labels import encode_labels
from scratchforest.core.table import Table

Part = TypeVar("Part")
Method = TypeVar("Method", bound=Callable[..., Any])


class Estimator:
    """Something with settings. Its constructor only stores them, and what it learns ends in `_`."""

    role: ClassVar[str | None] = None  # "classifier", "sampler", "transformer" or "clusterer"

    @classmethod
    @functools.cache
    def _defaults(cls) -> dict[str, Any]:
        _, *arguments = inspect.signature(cls.__init__).parameters.values()
        return {
            one.name: one.default
            for one in arguments
            if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        }

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. With `deep`, those of the parts too, as `sampler__alpha`."""
        settings = {name: getattr(self, name) for name in self._defaults()}
        for name, part in list(settings.items()):
            if deep and has_settings(part):
                settings |= {f"{name}__{inner}": value for inner, value in part.get_params().items()}
        return settings

    def set_params(self, **settings: Any) -> Self:
        """Change settings by name; `sampler__alpha` reaches into a part."""
        for path, value in sorted(settings.items(), key=lambda item: item[0].count("__")):
            name, _, inner = path.partition("__")
            if name not in self._defaults() or (inner and not has_settings(getattr(self, name))):
                raise unknown_name(f"{type(self).__name__} setting", path, self.get_params())
            if inner:
                getattr(self, name).set_params(**{inner: value})
            else:
                setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        settings = self.get_params(deep=False)
        changed = [
            name for name, default in self._defaults().items() if repr(settings[name]) != repr(default)
        ]
        return f"{type(self).__name__}({', '.join(f'{name}={settings[name]!r}' for name in changed)})"

    def _learn_columns(self, X: Any) -> Table:
        """Check the training rows, and remember their columns."""
        table = as_table(X, getattr(self, "categorical_features", None))
        self.columns_ = table.columns
        self.n_features_in_ = len(table.columns)
        if table.named:
            self.feature_names_in_ = np.array(table.names, dtype=object)
        return table

    def _learn_data(self, X: Any, y: Any) -> tuple[Table, np.ndarray]:
        """Check labelled training rows. Returns them, and (n_rows,) each label's position in `classes_`."""
        table = self._learn_columns(X)
        self.classes_, labels = encode_labels(y, len(table))
        self.data_hash_ = data_hash(table.values, labels)
        return table, labels

    def _match_columns(self, X: Any) -> Table:
        """Check new rows against the columns seen in `fit`."""
        self._check_fitted()
        return match_columns(X, self.columns_, hasattr(self, "feature_names_in_"), type(self).__name__)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit(X, y) first.")

    def __sklearn_is_fitted__(self) -> bool:
        return any(name.endswith("_") for name in vars(self))

    def __sklearn_tags__(self) -> SimpleNamespace:
        from scratchforest.core.tags import sklearn_tags

        return sklearn_tags(self.role)


def all_or_nothing(fit: Method) -> Method:
    """Make a `fit` start from a clean object, and leave the object as it was if the fit fails."""

    @functools.wraps(fit)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        before = vars(self).copy()
        self.__dict__ = {name: value for name, value in before.items() if not name.endswith("_")}
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            self.__dict__ = before
            raise

    return cast(Method, guarded)


def clone(part: Part) -> Part:
    """An unfitted copy with the same settings. An object without `get_params` is copied whole."""
    if isinstance(part, list | tuple) and type(part) in (list, tuple):
        return cast(Part, type(part)(clone(item) for item in part))
    if not has_settings(part):
        return copy.deepcopy(part)
    settings = cast(Estimator, part).get_params(deep=False)
    return type(part)(**{name: clone(value) for name, value in settings.items()})


def seeded_clone(part: Part, seed: int) -> Part:
    """A clone that takes `seed` if its own `random_state` is None."""
    if isinstance(part, type):
        raise InputError(f"Pass an object, {part.__name__}(), not the class {part.__name__}.")
    copied = clone(part)
    if getattr(copied, "random_state", 0) is None:
        cast(Any, copied).random_state = seed
    return copied


def data_hash(*arrays: np.ndarray) -> str:
    """A digest by which an audit recognises the training data without the model keeping it."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(array, dtype=np.float64).data)
    return digest.hexdigest()


def has_settings(part: Any) -> bool:
    """Whether `part` is an object with `get_params`, ours or another library's."""
    return hasattr(part, "get_params") and not isinstance(part, type)
