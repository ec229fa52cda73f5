"""Save a fitted classifier to a file that holds only data, and load it again.

`archive` reads and writes the .npz, `layout` turns a model into JSON and arrays and back, and `checks` makes
sure of everything that prediction trusts. docs/model-files.md describes the format.
"""

import os
from typing import Any

from scratchforest.core.errors import InputError
from scratchforest.core.version import __version__
from scratchforest.ensemble.model_files import archive, layout
from scratchforest.ensemble.model_files.checks import CLASSIFIERS, check_model


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted tree, forest or pipeline to `path`, whole or not at all.

    A part or criterion of your own is code, and is left out. If prediction needs it, the model is refused.
    """
    if type(model) not in CLASSIFIERS:
        raise InputError(
            f"save(model, path) takes a C45Tree, a Forest or a pipeline, but this is a {type(model).__name__}"
            ". A model file holds no code, so keep anything else, even a subclass, with pickle."
        )
    model._check_fitted()
    arrays: archive.Arrays = {}
    description = layout.describe(model, "model", arrays)
    try:
        check_model(layout.build(description, arrays))  # so that no file is written that would be refused
    except InputError as error:
        raise InputError(f"This {type(model).__name__} cannot be saved: {error}") from None
    archive.write(path, {"written_by": __version__, "model": description}, arrays)


def load(path: str | os.PathLike[str]) -> Any:
    """The model that `save` wrote to `path`, in this release or an earlier one. It runs no code."""
    document, arrays = archive.read(path)
    with archive.refusing(path):
        model = layout.build(document["model"], arrays)
        check_model(model)
    return model
