"""`Forest`: one class, made of parts. Each paper is a choice of parts (see `recipes.py`)."""

from typing import Any, Self

import numpy as np

from scratchforest.core.classifier import Classifier
from scratchforest.core.criterion import Criterion
from scratchforest.core.errors import InputError, listing, warn
from scratchforest.core.estimator import all_or_nothing, data_hash
from scratchforest.core.inputs import as_weights
from scratchforest.core.labels import positive_position
from scratchforest.core.settings import flag, resolve_jobs, resolve_seed, whole_number
from scratchforest.core.table import Table
from scratchforest.ensemble.assembly import assemble
from scratchforest.ensemble.ballots import Voter
from scratchforest.ensemble.evidence import class_coverage, gather_evidence
from scratchforest.ensemble.harvest import harvest
from scratchforest.ensemble.importances import permutation_importances
from scratchforest.ensemble.planting import Training
from scratchforest.ensemble.polling import LastPoll
from scratchforest.ensemble.training import check_weights_fit, why_no_row_is_unseen
from scratchforest.ensemble.voting import complete_scores, vote_weights
from scratchforest.ensemble.wide_columns import fill_gap_categories, with_gap_categories
from scratchforest.tree.importance import shares_of
from scratchforest.tree.printing import Tree, readable


class Forest(Classifier):
    """A random forest of C4.5 trees, for numeric, nominal and missing values and any number of classes.

    Parameters
    ----------
    n_estimators : how many trees.
    criterion : "gain_ratio", "entropy", "gini", "hellinger", "cost_gini", "risk" or a `Criterion`.
        None is gain ratio, or cost-weighted Gini if there is a `cost`.
    max_depth : the most tests on a path; None for no limit.
    min_samples_leaf : the fewest distinct rows in a leaf. None is 1, or 5 with a `cost`.
    max_features : columns tried at each node: "sqrt", "log2" (WEKA's), a number, a share, or None for all.
    random_thresholds : the share of the trees that draw their thresholds. They get twice the columns.
    smoothing : how many imaginary rows, with the training rows' class shares, join each leaf.
    sampler, features, cost, bagging, voting, decision : the parts, copied and then fitted in this order.
        The defaults are none, `RandomFeatures`, none, `Bootstrap`, `MajorityVote` and `HighestScore`.
    positive : the class that a threshold is about; None for the rarest.
    categorical_features : names or positions of numeric columns to treat as nominal.
    random_state : fixes every bit of the result, whatever `n_jobs` is.
    n_jobs : threads; -1 for one on each core.
    progress : show a bar while growing.

    Attributes
    ----------
    nodes_ : every tree, in one table. Prediction keeps tables made from it, so edit a copy and assign that.
    tree_scores_, tree_weights_ : (n_trees,) each tree's score out of bag; the same as shares of 1.
    feature_importances_ : (n_columns,) each column's share of the fall in impurity.
    oob_decision_function_, oob_score_, oob_coverage_ : see each.
    sampler_, features_, cost_, bagging_, voting_, decision_ : the fitted parts.
    """

    # Set by `assemble`.
    sampler_: Any
    features_: Any
    cost_: Any
    bagging_: Any
    voting_: Any
    decision_: Any
    smoothing_: float
    prior_: np.ndarray

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str | Criterion | None = None,
        max_depth: int | None = None,
        min_samples_leaf: int | None = None,
        max_features: str | float | None = "sqrt",
        random_thresholds: float = 0.0,
        smoothing: float = 0.0,
        sampler: Any = None,
        features: Any = None,
        cost: Any = None,
        bagging: Any = None,
        voting: Any = None,
        decision: Any = None,
        positive: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_thresholds = random_thresholds
        self.smoothing = smoothing
        self.sampler = sampler
        self.features = features
        self.cost = cost
        self.bagging = bagging
        self.voting = voting
        self.decision = decision
        self.positive = positive
        self.categorical_features = categorical_features
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the parts, grow the trees, weigh them out of bag, and settle the decision."""
        table, labels = self._learn_data(X, y)
        weights = as_weights(sample_weight, len(table))
        if sample_weight is not None:
            check_weights_fit(self.sampler)
            check_weights_fit(getattr(self.bagging, "sampler", None))
        self.weights_hash_ = data_hash(weights)
        self.positive_ = positive_position(self.classes_, np.bincount(labels), self.positive)
        self.seed_ = resolve_seed(self.random_state)
        planting = assemble(self, table, labels, weights)
        grown = harvest(
            planting, self.voter(), self.voting_, resolve_jobs(self.n_jobs), flag("progress", self.progress)
        )
        self.nodes_, self._last_poll = grown.nodes, LastPoll()
        self.feature_importances_ = shares_of(grown.decrease)
        self.tree_scores_ = complete_scores(grown.tree_scores)
        self.tree_weights_ = vote_weights(self.tree_scores_)
        self._decide(planting.training, grown.ballots, user_rows=np.flatnonzero(weights), n_rows=len(table))
        return self

    def vote_shares(self, X: Any) -> np.ndarray:
        """(n_rows, n_classes) each class's weighted share of the trees' ballots, before the `decision`."""
        table = self._match_columns(X)
        last = vars(self).setdefault("_last_poll", LastPoll())  # a model file holds none
        poll = last.of(self.nodes_, self.features_, self.voter())
        return poll.count(table, self.tree_weights_, resolve_jobs(self.n_jobs))

    def predict_proba(self, X: Any) -> np.ndarray:
        """(n_rows, n_classes) the vote shares, calibrated if the `decision` is a `TunedThreshold`."""
        shares = self.vote_shares(X)
        return self.decision_.probabilities(shares)

    def predict(self, X: Any) -> np.ndarray:
        """(n_rows,) the class that the `decision` picks for each row."""
        proba = self.predict_proba(X)
        return self.classes_[self.decision_.choose(proba)]

    def threshold_for(self, objective: Any) -> float:
        """The probability at or above which a row is best called positive. Needs two classes and no refit."""
        self._check_fitted()
        if not hasattr(self.decision_, "threshold_for"):
            raise InputError(
                "A threshold needs calibrated probabilities. Fit with decision=TunedThreshold()."
            )
        return self.decision_.threshold_for(objective)

    @property
    def oob_decision_function_(self) -> np.ndarray:
        """(n_rows, n_classes) `predict_proba` from the trees that never saw each row; NaN if all did."""
        self._check_out_of_bag()
        return self.oob_proba_

    @property
    def oob_score_(self) -> float:
        """The accuracy of the out-of-bag predictions."""
        self._check_out_of_bag()
        if self.sampler_ is not None and (absent := self.classes_[self.oob_class_coverage_ == 0]).size:
            warn(f"oob_score_ leaves out the class {listing(absent)}, whose copies are in every bag.")
        return self.oob_accuracy_

    @property
    def oob_coverage_(self) -> np.ndarray:
        """(n_classes,) the share of each class's rows that have an out-of-bag prediction."""
        self._check_out_of_bag()
        return self.oob_class_coverage_

    def oob_permutation_importances(self, X: Any, y: Any, sample_weight: Any = None) -> np.ndarray:
        """(n_columns,) how far the trees' balanced accuracy out of bag falls when each column is shuffled.

        A model keeps no rows, so pass the training data again.
        """
        self._check_out_of_bag()
        return permutation_importances(self, X, y, sample_weight)

    def voter(self) -> Voter:
        """How the fitted trees turn leaves into ballots."""
        matrix = None if self.cost_ is None else np.asarray(self.cost_.matrix_, dtype=float)
        return Voter(self.smoothing_, self.prior_, matrix, bool(getattr(self.voting_, "soft", False)))

    def tree(self, number: int = 0) -> Tree:
        """One tree with its names. It has `to_text`, `to_rules` and `to_graphviz`."""
        self._check_fitted()
        number = whole_number("tree", number, 0, len(self.nodes_.roots) - 1)
        voter = self.voter()
        columns = self.columns_
        if hasattr(self.features_, "view"):
            columns = self.features_.view_columns(number // self.features_.group_size_)
        return readable(
            self.nodes_.tree(number), columns, voter.label_of_counts, self.classes_, f"Tree {number}"
        )

    def to_text(self, tree: int = 0) -> str:
        """One tree, printed as J48 would."""
        return self.tree(tree).to_text()

    def _learn_columns(self, X: Any) -> Table:
        table = super()._learn_columns(X)
        if not hasattr(self.features, "view"):  # a view has no gaps
            table = with_gap_categories(table)
            self.columns_ = table.columns
        return fill_gap_categories(table)

    def _match_columns(self, X: Any) -> Table:
        return fill_gap_categories(super()._match_columns(X))

    def _decide(self, training: Training, ballots: np.ndarray, user_rows: np.ndarray, n_rows: int) -> None:
        """Fit the decision on the (n_classes, n_scored) out-of-bag `ballots`, where they can be trusted."""
        reason = why_no_row_is_unseen(self.sampler_, self.features_)
        covered = np.asarray(ballots.any(axis=0))
        self.oob_refusal_ = reason or (None if covered.any() else "every row is in every tree's bag")
        if self.oob_refusal_ and getattr(self.decision_, "needs_out_of_bag", False):
            raise InputError(
                f"{type(self.decision_).__name__} learns from out-of-bag rows, but {self.oob_refusal_}."
            )
        covered &= reason is None
        self.decision_.fit(gather_evidence(self, training, ballots, covered))
        if self.oob_refusal_:
            return
        labels = training.scored_labels[covered]
        proba = self.decision_.probabilities(shares_of(ballots[:, covered]).T)
        self.oob_proba_ = np.full((n_rows, len(self.classes_)), np.nan)
        self.oob_proba_[user_rows[covered]] = proba
        self.oob_class_coverage_ = class_coverage(training.scored_labels, covered)
        # A sampler's copies keep the rare class in the bags, and the easy class would then set the score.
        stands_for = None if training.origin is None else 1 / self.oob_class_coverage_[labels]
        self.oob_accuracy_ = float(np.average(self.decision_.choose(proba) == labels, weights=stands_for))

    def _check_out_of_bag(self) -> None:
        self._check_fitted()
        if self.oob_refusal_:
            raise NoOutOfBagError(
                f"This forest has no honest out-of-bag scores: {self.oob_refusal_}, so no row is unseen. "
                "Use compare, which holds rows out before anything is fitted."
            )


class NoOutOfBagError(InputError, AttributeError):
    """Out-of-bag scores were asked of a forest for which they would mislead."""
