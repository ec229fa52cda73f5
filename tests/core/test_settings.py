import os

import numpy as np
import pytest

from scratchforest import InputError
from scratchforest.core.settings import choice, flag, real_number, resolve_jobs, resolve_seed, whole_number


def test_numpy_values_become_plain_ones():
    found = [whole_number("k", np.int8(3)), real_number("alpha", np.float32(1), 0, 1), flag("mdl", np.True_)]
    assert [(type(one), one) for one in found] == [(int, 3), (float, 1.0), (bool, True)]


@pytest.mark.parametrize(
    ("check", "values"),
    [
        (lambda value: whole_number("name", value, high=9), [0, 10, 2.0, True, "3", None]),
        (lambda value: real_number("name", value, 0, 1), [-0.1, 1.1, np.nan, True, "0.5", None, 10**400]),
        (lambda value: real_number("name", value), [np.inf]),
        (lambda value: flag("name", value), ["false", 0, None]),
        (lambda value: choice("name", value, ("a", "b")), ["c", ["a"], None]),
    ],
)
def test_a_bad_setting_is_refused_by_name(check, values):
    for value in values:
        with pytest.raises(InputError, match="name"):
            check(value)


@pytest.mark.parametrize("source", [np.random.default_rng, np.random.RandomState])
def test_seeds(source):
    assert resolve_seed(0) == 0
    assert resolve_seed(source(1)) == resolve_seed(source(1)) != resolve_seed(source(2))
    assert len({resolve_seed(None) for _ in range(5)}) > 1
    with pytest.raises(InputError, match="random_state"):
        resolve_seed(-1)


def test_jobs(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    assert [resolve_jobs(n_jobs) for n_jobs in (None, 3, -1, -2, -99)] == [1, 3, 8, 7, 1]
    with pytest.raises(InputError, match="n_jobs"):
        resolve_jobs(0)
