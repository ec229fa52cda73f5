"""The two ways in which costs enter a split."""

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.cost.criteria import cost_criteria, cost_mass, least_total_risk
from scratchforest.tree.rules import Rules
from scratchforest.tree.textbook import gain_of

X = np.array([[0, 0], [0, 0], [0, 0], [0, 10], [1, 0], [1, 0], [1, 0], [1, 10]])
Y = np.array([0, 0, 0, 0, 0, 0, 1, 1])
COSTS = np.array([[0.0, 1], [5, 0]])
# [class, branch, split]: x0 gives (4, 0) and (2, 2); x1 gives (5, 1) and (1, 1).
BRANCHES = np.array([[[4, 5], [2, 1]], [[0, 1], [2, 1]]])


def test_cost_mass_by_hand():
    assert cost_mass(3, np.array([5, 0, 2])) == 21  # 3 rows whose mistakes cost 5 and 2


def test_least_total_risk_by_hand():
    assert least_total_risk(np.array([10, 6, 7])) == 6


def test_the_worked_cost_split_by_gini():
    # The root's masses are 6 and 2 * 5, so G = 1 - (36 + 100) / 256 = 15/32.
    # x0: masses (4, 0) and (2, 10): 15/32 - 12/16 * (1 - 104/144) = 25/96.
    # x1: masses (5, 5) and (1, 5): 15/32 - 10/16 * 1/2 - 6/16 * (1 - 26/36) = 5/96.
    gains = gain_of(BRANCHES, np.array([6, 2]), Rules(cost_criteria(COSTS)["cost_gini"]))
    assert gains == pytest.approx([25 / 96, 5 / 96])


def test_the_worked_cost_split_by_risk():
    # The root costs min(2 * 5, 6 * 1) = 6. x0 leaves 0 + 2, and x1 leaves 5 + 1. Gains are per row, of 8.
    gains = gain_of(BRANCHES, np.array([6, 2]), Rules(cost_criteria(COSTS)["risk"]))
    assert gains * 8 == pytest.approx([4, 0])


@pytest.mark.parametrize("criterion", ["cost_gini", "risk"])
def test_a_forest_makes_the_worked_split_and_labels_by_risk(criterion):
    settings = {"bagging": sf.NoBagging(), "max_features": None, "max_depth": 1, "min_samples_leaf": 1}
    forest = sf.Forest(1, criterion=criterion, cost=sf.FixedCost(COSTS), **settings).fit(X, Y)
    assert forest.tree().to_rules() == "IF x0 <= 0.5 THEN 0 (4.0)\nIF x0 > 0.5 THEN 1 (4.0/2.0)\n"
