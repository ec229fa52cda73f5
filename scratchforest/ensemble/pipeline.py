"""Join samplers, selectors and a classifier into one model that resamples its training rows only."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from scratchforest.core.classifier import Classifier
from scratchforest.core.errors import InputError, listing, unknown_name
from scratchforest.core.estimator import Estimator, all_or_nothing, seeded_clone
from scratchforest.core.inputs import as_weights, find_by_name, is_frame
from scratchforest.core.labels import positive_position
from scratchforest.core.settings import choice, resolve_seed, whole_number
from scratchforest.ensemble.forest import Forest
from scratchforest.ensemble.steps import as_input, checked_steps, is_sampler, resampled_weights, takes_tables


def make_pipeline(
    *steps: Any, positive: Any = None, categorical_features: Any = None, random_state: Any = None
) -> "Pipeline":
    """A `Pipeline` of samplers and selectors, then a classifier. Each is named after its class.

    >>> from scratchforest import C45Tree, SMOTE
    >>> make_pipeline(SMOTE(), C45Tree()).set_params(smote__k_neighbors=3)
    Pipeline(steps=[('smote', SMOTE(k_neighbors=3)), ('c45tree', C45Tree())])
    """
    kinds = [type(step).__name__.lower() for step in steps]
    repeated = Counter(kinds)
    names = [
        f"{kind}-{kinds[: i + 1].count(kind)}" if repeated[kind] > 1 else kind for i, kind in enumerate(kinds)
    ]
    return Pipeline(
        checked_steps(list(zip(names, steps, strict=True))), positive, categorical_features, random_state
    )


class Pipeline(Classifier):
    """Steps that are fitted in turn. Samplers act in `fit` alone, so no test row is ever resampled.

    Parameters
    ----------
    steps : (name, step) pairs. A step has `fit_resample`, or `fit` and `transform`; the last has `fit` and
        `predict`. They are copied, not changed. Those of scikit-learn and imbalanced-learn work too.
    positive, random_state : handed to each step that has such a setting and leaves it None.

    Attributes
    ----------
    steps_ : the fitted (name, step) pairs. `pipeline["smote"]` and `pipeline[-1]` pick one.
    """

    def __init__(
        self, steps: Any, positive: Any = None, categorical_features: Any = None, random_state: Any = None
    ) -> None:
        self.steps = steps
        self.positive = positive
        self.categorical_features = categorical_features
        self.random_state = random_state

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit each step on what the one before it made."""
        table, labels = self._learn_data(X, y)
        weights = None if sample_weight is None else as_weights(sample_weight, len(table))
        self.seed_ = resolve_seed(self.random_state)
        self.steps_ = self._fresh_steps(np.bincount(labels))
        # Another library's step may pick a frame's columns by name, or encode its text.
        self.passes_frames_ = is_frame(X) and not all(takes_tables(step) for _, step in self.steps_)
        rows, y = X if self.passes_frames_ else table, self.classes_[labels]
        for _, step in self.steps_[:-1]:
            rows = as_input(rows, step)
            if is_sampler(step):
                rows, y = step.fit_resample(rows, y)
                weights = resampled_weights(weights, step)
            else:
                step.fit(rows, y)
                rows = step.transform(rows)
        if len(lost := np.setdiff1d(self.classes_, y)):
            raise InputError(f"The pipeline's samplers left no row of class {listing(lost)}.")
        self[-1].fit(as_input(rows, self[-1]), y, **({} if weights is None else {"sample_weight": weights}))
        self._withhold_oob(self[-1])
        return self

    def predict(self, X: Any) -> np.ndarray:
        """(n_rows,) the predicted labels, as the user's own values."""
        rows = self.final_rows(X)
        return np.asarray(self[-1].predict(rows))

    def predict_proba(self, X: Any) -> np.ndarray:
        """(n_rows, n_classes) the classifier's probabilities, in the order of `classes_`."""
        rows = self.final_rows(X)
        return np.asarray(self[-1].predict_proba(rows))

    def final_rows(self, X: Any) -> Any:
        """New rows as the classifier receives them: transformed by each step that is not a sampler."""
        rows: Any = self._match_columns(X)
        # A sampler that turned the training rows into an array must do that much to new rows too.
        steps = [step for _, step in self.steps_ if not (self.passes_frames_ and is_sampler(step))]
        if self.passes_frames_ and not all(map(takes_tables, steps)):
            if not is_frame(X) and rows.nominal.any():
                raise InputError("This pipeline was fitted on a data frame with categories. Pass it a frame.")
            rows = X.iloc[:, self._frame_positions(X)] if is_frame(X) else rows
        for step in steps[:-1]:
            rows = as_input(rows, step)
            if not is_sampler(step):
                rows = step.transform(rows)
        return as_input(rows, self[-1])

    @property
    def named_steps(self) -> dict[str, Any]:
        """The steps by name: the fitted copies after `fit`, and before it the ones that were given."""
        return dict(getattr(self, "steps_", self.steps))

    def __getitem__(self, key: int | str) -> Any:
        steps = self.named_steps
        if isinstance(key, str):
            return steps[choice("step", key, steps)]
        return list(steps.values())[whole_number("A step's position", key, -len(steps), len(steps) - 1)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.named_steps.values())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. With `deep`, each step and its settings too, as `smote__k_neighbors`."""
        settings = super().get_params(deep=False)
        for name, step in self.steps if deep else ():
            inner = step.get_params() if hasattr(step, "get_params") else {}
            settings |= {name: step} | {f"{name}__{key}": value for key, value in inner.items()}
        return settings

    def set_params(self, **settings: Any) -> Self:
        """Change settings by name. `smote=ADASYN()` replaces a step; `smote__k_neighbors` reaches into it."""
        super().set_params(**{name: settings.pop(name) for name in self._defaults() if name in settings})
        for path, value in sorted(settings.items(), key=lambda item: item[0].count("__")):
            name, _, inner = path.partition("__")
            steps = dict(self.steps)
            if name not in steps or (inner and not hasattr(steps[name], "set_params")):
                raise unknown_name("Pipeline setting", path, self.get_params())
            if inner:
                steps[name].set_params(**{inner: value})
            else:
                self.steps = list((steps | {name: value}).items())
        return self

    def _frame_positions(self, frame: Any) -> Any:
        """Where the training columns stand in a new frame, since other libraries may go by position."""
        if not hasattr(self, "feature_names_in_") or list(frame.columns) == list(range(frame.shape[1])):
            return slice(None)
        return find_by_name(self.feature_names_in_.tolist(), [str(name) for name in frame.columns])

    def _fresh_steps(self, class_counts: np.ndarray) -> list[tuple[str, Any]]:
        named = checked_steps(self.steps)
        seeds = np.random.SeedSequence(self.seed_).generate_state(len(named)).tolist()
        steps = [(name, seeded_clone(step, seed)) for (name, step), seed in zip(named, seeds, strict=True)]
        if any(is_sampler(step) for _, step in steps) and _tunes_out_of_bag(steps[-1][1]):
            raise InputError(
                "After a sampler, the forest would calibrate itself on resampled rows. "
                "Drop the sampler, or move it into the bags: bagging=Bootstrap(sampler=...)."
            )
        # Settled now, because after resampling no class need be the rarer one.
        if len(class_counts) == 2 or self.positive is not None:
            positive = self.classes_[positive_position(self.classes_, class_counts, self.positive)].item()
            for _, step in steps:
                if isinstance(step, Estimator) and getattr(step, "positive", "absent") is None:
                    step.set_params(positive=positive)
        return steps

    def _withhold_oob(self, classifier: Any) -> None:
        """An earlier step has seen every row and its label, so no row of a forest is out of bag."""
        seen_by = [name for name, step in self.steps_[:-1] if getattr(step, "uses_labels", True)]
        while isinstance(classifier, Pipeline):
            classifier = classifier[-1]
        if not seen_by or not hasattr(classifier, "__dict__"):
            return
        for name in [name for name in vars(classifier) if name.startswith("oob_") and name.endswith("_")]:
            delattr(classifier, name)
        if isinstance(classifier, Forest):
            classifier.oob_refusal_ = f"the pipeline's step {listing(seen_by)} ran before the bags were drawn"


def _tunes_out_of_bag(classifier: Any) -> bool:
    while isinstance(classifier, Pipeline):
        classifier = classifier[-1]
    return isinstance(classifier, Forest) and getattr(classifier.decision, "needs_out_of_bag", False)
