import math
import re

import numpy as np
import pytest
from pytest import approx

import scratchforest as sf
from scratchforest.worksheets import AuditError
from tests.worksheets.as_printed import assert_sound

pytestmark = pytest.mark.filterwarnings("ignore::scratchforest.ScratchforestWarning")
PARTS = [sf.WeightedDistanceCost(), sf.WeightedDistanceCost("A"), sf.EuclideanCost(), sf.InformationGain()]


@pytest.mark.parametrize("part", PARTS, ids=repr)
@pytest.mark.parametrize(
    "shape",
    [{}, {"n_nominal": 2, "missing": 0.2}, {"n_classes": 5, "ratio": 2, "missing": 0.1}, {"n_features": 40}],
    ids=str,
)
def test_every_kind_of_data_can_be_redone_as_printed(part, shape):
    data = sf.make_imbalanced(150, **({"n_features": 3, "decimals": 2} | shape), random_state=1)
    fitted = sf.clone(part).fit(data.X, data.y)
    for column in (None, -1):
        assert_sound(sf.audit(fitted, data.X, data.y, column=column), at_least=4, most_lines=150)


@pytest.mark.parametrize("part", PARTS, ids=repr)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0, None], [1, None]] * 4, [0, 0, 0, 0, 0, 0, 1, 1]),  # the centres coincide
        ([[0, 1]] * 4 + [[1, 2]] * 3 + [[0.4, None]], list("aaaabbbc")),  # a cost is raised
    ],
)
def test_guards_and_empty_columns(part, X, y):
    for column in (0, 1):
        assert sf.audit(sf.clone(part).fit(X, y), X, y, column=column).check()


def test_the_cost_ratio_of_page_blocks_follows_from_the_printed_table():
    data = sf.load_dataset("page_blocks")
    sheet = sf.audit(sf.WeightedDistanceCost().fit(data.X, data.y), data.X, data.y)
    rows = [re.search(rf"^    {name} +(.*)", str(sheet), re.M)[1].split() for name in data.X.names]
    delta2_0, w_0, delta2_1, w_1 = np.array(rows, dtype=float).T
    cost_0 = 5472 / 4913 * math.sqrt(w_0 @ delta2_0) / math.sqrt(delta2_0.sum())
    cost_1 = 5472 / 559 * math.sqrt(w_1 @ delta2_1) / math.sqrt(delta2_1.sum())
    assert cost_1 / cost_0 == approx(sheet.values()["cost ratio"], abs=0.01)


@pytest.mark.parametrize(
    ("part", "attribute"),
    [
        *(
            (PARTS[0], name)
            for name in ["matrix_", "gains_", "squared_offsets_", "class_centres_", "centre_"]
        ),
        *((PARTS[0], name) for name in ["distances_", "weighted_distances_", "factors_", "raw_costs_"]),
        (sf.FixedCost({0: 2, 1: 9}), "matrix_"),
        (sf.InformationGain(), "feature_importances_"),
    ],
)
def test_a_corrupted_number_is_caught(part, attribute):
    data = sf.make_imbalanced(60, 3, random_state=0)
    fitted = sf.clone(part).fit(data.X, data.y)
    assert sf.audit(fitted, data.X, data.y).check()
    getattr(fitted, attribute)[-1] *= 1.001
    with pytest.raises(AuditError):
        sf.audit(fitted, data.X, data.y).check()
