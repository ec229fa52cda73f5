"""Keep each finished fold in a file named after all that went into it, so that a run can resume."""

import hashlib
import inspect
import json
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from scratchforest.core.estimator import Estimator
from scratchforest.core.files import atomic_file, make_folder
from scratchforest.core.version import __version__
from scratchforest.experiments.trials import Outcome, Trial


class ForeignCode(Exception):
    """A setting that is not ours. Its code could change between runs without our knowing."""


class KeptFolds:
    """A folder of outcomes. Other data, settings, seed or code give another file name, so none goes stale."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = make_folder(folder)
        self.versions = (__version__, code_digest(), np.__version__)

    def path(self, trial: Trial) -> Path | None:
        """Where the trial's outcome belongs; None if it may not be kept."""
        problem = trial.problem
        try:
            settings = described([trial.model, problem.positive, problem.data.class_order])
        except ForeignCode:
            return None
        about = (
            self.versions,
            problem.digest,
            problem.data.X.named,
            settings,
            trial.seed,
            trial.train_scores,
        )
        digest = hashlib.sha256(repr(about).encode() + trial.split.test.tobytes())
        return self.folder / f"{digest.hexdigest()[:32]}.npz"

    def load(self, trial: Trial) -> Outcome | None:
        """The kept outcome. None if there is none or it is damaged: the fold is then simply run again."""
        if (path := self.path(trial)) is None:
            return None
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
                measures, warnings = json.loads(stored["words"].item())
                return Outcome(measures, stored["predicted"], stored["scores"], tuple(warnings), reused=True)
        except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
            return None

    def save(self, trial: Trial, outcome: Outcome) -> None:
        """Keep the outcome, unless it is a failure, which deserves another try."""
        if outcome.error is None and (path := self.path(trial)) is not None:
            words = json.dumps([outcome.measures, outcome.warnings])
            with atomic_file(path) as file:
                np.savez(file, words=words, predicted=outcome.predicted, scores=outcome.scores)


def described(value: Any) -> Any:
    """A model or a setting as plain values that fix it wholly. Raises `ForeignCode` if none can."""
    if isinstance(value, np.ndarray | np.generic):
        return described(value.tolist())
    if value is None or type(value) in (bool, int, float, str, bytes):
        return value
    if type(value) is dict:
        return {"dict": described(list(value.items()))}
    if isinstance(value, Estimator) and _is_ours(type(value)):
        settings = value.get_params(deep=False)
        return {type(value).__name__: {name: described(one) for name, one in settings.items()}}
    if isinstance(value, list | tuple) and (type(value) in (list, tuple) or _is_ours(type(value))):
        return {type(value).__name__: [described(item) for item in value]}
    if inspect.isfunction(value) and _is_ours(value) and "<" not in value.__qualname__:
        return {"function": f"{value.__module__}.{value.__qualname__}"}
    raise ForeignCode


def code_digest() -> str:
    """The SHA-256 of the package's source: a student who edits a formula has another version."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        digest.update(name.encode() + (package / name).read_bytes())
    return digest.hexdigest()


def _is_ours(code: Any) -> bool:
    # A user's wrapper may have borrowed the name of one of ours, with functools.wraps.
    return code.__module__.startswith("scratchforest.") and not hasattr(code, "__wrapped__")
