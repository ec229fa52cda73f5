import math

import numpy as np
import pytest

import scratchforest as sf
from tests.worksheets.as_printed import assert_sound


def test_the_t_test_by_its_worksheet():
    sheet = sf.audit(sf.metrics.corrected_t_test, [0.9, 0.8, 0.9], [0.8, 0.6, 0.6], n_train=200, n_test=100)
    # 0.2 / sqrt((1/3 + 1/2) * 0.01)
    assert sheet.values()["corrected t"] == pytest.approx(math.sqrt(4.8))
    assert_sound(sheet, at_least=2)


def test_wilcoxon_by_its_worksheet():
    sheet = sf.audit(sf.metrics.wilcoxon_test, [5, 1, 9, 4, 7], [5, 3, 7, 3, 2])
    # The sizes 2, 2, 1, 5 have ranks 2.5, 2.5, 1, 4, and the only loss is the first.
    assert sheet.values()["signed-rank sum"] == 2.5
    assert_sound(sheet)


def test_long_and_level_scores():
    a, b = np.random.default_rng(0).random((2, 50)).round(2)
    assert_sound(sf.audit(sf.metrics.corrected_t_test, a, b, n_train=9, n_test=1))
    assert_sound(sf.audit(sf.metrics.wilcoxon_test, a, b))
    assert sf.audit(sf.metrics.wilcoxon_test, a, a).values()["p"] == 1
    assert sf.audit(sf.metrics.corrected_t_test, a, a, n_train=9, n_test=1).values()["p"] == 1
