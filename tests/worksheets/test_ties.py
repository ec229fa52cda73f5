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
