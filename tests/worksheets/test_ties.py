import pytest

import scratchforest as sf
from tests.exact_distances import tied_table
from tests.sampling.tables import SAMPLERS, seeded


@pytest.mark.filterwarnings("ignore::scratchforest.core.errors.ScratchforestWarning")
@pytest.mark.parametrize("maker", [*SAMPLERS, sf.ReliefF, sf.KMeans])
def test_the_plain_twins_settle_ties_as_the_fit_does(maker):
    for seed in (1, 12, 13, 319):
        _, X, y = tied_table(seed)
        sf.audit(seeded(maker).fit(X, y), X, y).check()


@pytest.mark.parametrize("seed", [0, 2, 21])
def test_the_audit_orders_columns_of_equal_weight_as_the_fit_does(seed):
    data = sf.load_dataset("german_credit")  # two nominal columns then weigh the same, but for rounding
    forest = sf.hf_rf(2, random_state=seed).fit(data.X, data.y)
    assert sf.audit(forest, data.X, data.y).check() > 0
