"""`C45Tree`: Quinlan's C4.5, with the rules of WEKA's J48."""

import math
from typing import Any, Self

import numpy as np

from scratchforest.core.cells import fold
from scratchforest.core.classifier import Classifier
from scratchforest.core.criterion import Criterion
from scratchforest.core.errors import InputError, listing, warn
from scratchforest.core.estimator import all_or_nothing, data_hash
from scratchforest.core.impurity import information
from scratchforest.core.inputs import as_weights
from scratchforest.core.limits import MAX_TOTAL_WEIGHT
from scratchforest.core.segments import blocks
from scratchforest.core.settings import flag, real_number, whole_number
from scratchforest.core.table import Table
from scratchforest.tree.criteria import find_criterion
from scratchforest.tree.descent import probabilities
from scratchforest.tree.growth import Grower
from scratchforest.tree.importance import impurity_decrease, shares_of
from scratchforest.tree.nodes import Nodes
from scratchforest.tree.printing import Tree, readable
from scratchforest.tree.pruning import Pruner, collapse
from scratchforest.tree.ranks import rank_table
from scratchforest.tree.routes import Routes
from scratchforest.tree.rules import EPSILON, Rules, first_best_of_each
from scratchforest.tree.walking import Rows

ROWS_AT_ONCE = 2**14


class C45Tree(Classifier):
    """A C4.5 decision tree for numeric, nominal and missing values.

    Parameters
    ----------
    criterion : "gain_ratio", "entropy", "gini", "hellinger" or a `Criterion`.
    max_depth : the most tests on a path; None for no limit.
    min_samples_leaf : the least weight in two branches of a split (J48's -M).
    mdl : charge a numeric feature for choosing among its cuts. Applies to the criteria that count bits.
    prune : prune pessimistically. An unpruned tree is still collapsed, as J48's is.
    confidence : smaller values prune more (J48's -C).
    subtree_raising : let pruning put a node's heaviest branch in its place.
    min_gap : values closer than this are never cut apart. 1e-5 gives J48's trees; with 0 no unit matters.
    class_order : a file's declared classes. They break ties, and their number is C4.5's K.
    categorical_features : names or positions of numeric columns to treat as nominal.

    Examples
    --------
    >>> tree = C45Tree().fit([[1], [2], [3], [7], [8], [9]], ["no", "no", "no", "yes", "yes", "yes"])
    >>> print(tree.to_rules(), end="")
    IF x0 <= 3 THEN no (3.0)
    IF x0 > 3 THEN yes (3.0)
    """

    def __init__(
        self,
        criterion: str | Criterion = "gain_ratio",
        max_depth: int | None = None,
        min_samples_leaf: int = 2,
        mdl: bool = True,
        prune: bool = True,
        confidence: float = 0.25,
        subtree_raising: bool = True,
        min_gap: float = 0.0,
        class_order: Any = None,
        categorical_features: Any = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.mdl = mdl
        self.prune = prune
        self.confidence = confidence
        self.subtree_raising = subtree_raising
        self.min_gap = min_gap
        self.class_order = class_order
        self.categorical_features = categorical_features

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow, collapse and prune. A weight counts as that many rows, so weights should average about 1."""
        table, labels = self._learn_data(X, y)
        weights = as_weights(sample_weight, len(table))
        self.weights_hash_ = data_hash(weights)
        self.tie_order_ = self._tie_order()
        confidence = real_number("confidence", self.confidence, 1e-6, 1)
        raising = flag("subtree_raising", self.subtree_raising)
        rules = self.rules()
        _check_total_weight(weights, rules.min_leaf)
        if not weights.all():
            table, labels, weights = table[weights > 0], labels[weights > 0], weights[weights > 0]
        self.nodes_ = collapse(self.grow(table, labels, weights))
        if flag("prune", self.prune):
            self.nodes_ = Pruner(table, labels, weights, confidence, raising).prune(self.nodes_)
        inner = self.nodes_.feature >= 0
        decrease = impurity_decrease(self.nodes_, rules.criterion)[inner]
        self.feature_importances_ = shares_of(
            np.bincount(self.nodes_.feature[inner], decrease, table.shape[1])
        )
        return self

    def rules(self) -> Rules:
        """The settings, checked, as rules of growth."""
        criterion = find_criterion(self.criterion, len(self.classes_))
        return Rules(
            criterion,
            min_leaf=whole_number("min_samples_leaf", self.min_samples_leaf),
            max_depth=math.inf if self.max_depth is None else whole_number("max_depth", self.max_depth),
            c45=True,
            mdl=flag("mdl", self.mdl) and criterion.impurity is information,
            min_gap=real_number("min_gap", self.min_gap, low=0),
            n_classes=len(self.classes_ if self.class_order is None else self.class_order),
        )

    def grow(self, X: Table, labels: np.ndarray, weights: np.ndarray) -> Nodes:
        """The tree as it is before collapse and pruning, from checked rows with positive weights."""
        grower = Grower(rank_table(X.values, X.n_categories), self.rules(), np.arange(X.shape[1]))
        nodes = grower.grow([(np.arange(len(X)), weights)], labels, len(self.classes_))
        for feature in np.unique(nodes.feature[nodes.threshold == 0]):  # J48 shows the first zero's sign
            column = X.values[:, feature]
            nodes.threshold[(nodes.threshold == 0) & (nodes.feature == feature)] = column[column == 0][0]
        return nodes

    def predict_proba(self, X: Any) -> np.ndarray:
        """(n_rows, n_classes) the class shares of each row's leaf."""
        table = self._match_columns(X)
        routes, ready, parts = Routes(self.nodes_, table.n_categories), Rows.of(table), []
        for block in blocks(len(table), ROWS_AT_ONCE):
            rows = np.arange(block.start, block.stop)
            parts.append(probabilities(routes, ready, rows, np.zeros_like(rows)).T)
        return np.concatenate(parts)

    def predict(self, X: Any) -> np.ndarray:
        """(n_rows,) the likeliest class of each row; of equals, the first in `class_order`."""
        likeliest = self._likeliest(self.predict_proba(X).T)
        return self.classes_[likeliest]

    def tree(self) -> Tree:
        """The fitted tree with its names, for reading and drawing."""
        self._check_fitted()
        title = f"J48 {'pruned' if self.prune else 'unpruned'} tree"
        tree = readable(self.nodes_, self.columns_, self._likeliest, self.classes_, title)
        return tree._replace(j48_digits=self.min_gap > 0)

    def to_text(self) -> str:
        """The tree as J48 prints it."""
        return self.tree().to_text()

    def to_rules(self) -> str:
        """One if-then rule for each leaf."""
        return self.tree().to_rules()

    def to_graphviz(self) -> str:
        """The tree in Graphviz's DOT language."""
        return self.tree().to_graphviz()

    @property
    def n_nodes_(self) -> int:
        """J48's size of the tree, which counts a leaf for each category that no row took."""
        return self.tree().nodes.n_nodes

    @property
    def n_leaves_(self) -> int:
        """J48's number of leaves, the empty ones included."""
        return int(np.count_nonzero(self.tree().nodes.feature < 0))

    def __str__(self) -> str:
        return self.to_text() if self.__sklearn_is_fitted__() else repr(self)

    def _likeliest(self, shares: np.ndarray) -> np.ndarray:
        """(n,) the first best class of each column of (n_classes, n) `shares`."""
        n_classes, n = shares.shape
        best, _ = first_best_of_each(shares[self.tie_order_].T.ravel(), np.full(n, n_classes), EPSILON)
        return self.tie_order_[best % n_classes]

    def _tie_order(self) -> np.ndarray:
        """(n_classes,) positions in `classes_`, in the declared order."""
        if self.class_order is None:
            return np.arange(len(self.classes_))
        if np.ndim(self.class_order) != 1:
            raise InputError(f"class_order must be a list of the classes, not {self.class_order!r}.")
        declared = [fold(label) for label in self.class_order]
        undeclared = [label for label in self.classes_.tolist() if fold(label) not in declared]
        if undeclared:
            raise InputError(f"y has the class {listing(undeclared)}, which class_order lacks.")
        return np.argsort([declared.index(fold(label)) for label in self.classes_.tolist()], kind="stable")


def _check_total_weight(weights: np.ndarray, min_leaf: int) -> None:
    """C4.5 counts a weight as that many rows, so their scale matters."""
    advice = "C4.5 counts a weight as that many rows: divide sample_weight by its mean."
    if weights.max() > MAX_TOTAL_WEIGHT or weights.sum() > MAX_TOTAL_WEIGHT:
        raise InputError(f"The weights add up to more than {MAX_TOTAL_WEIGHT:.0e}. {advice}")
    if weights.sum() + EPSILON < 2 * min_leaf <= np.count_nonzero(weights):
        warn(f"The weights add up to {weights.sum():g}, too little for any split. {advice}")
