import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import scratchforest as sf
from scratchforest.experiments import kept
from scratchforest.experiments.workers import CannotTravel, Workers
from scratchforest.tree.criteria import CRITERIA
from tests.experiments.helpers import FirstColumn, G, scores_of

DATA = G(60, 20, d=3, shift=1.5)


def run(cache, **changes):
    return sf.compare(**({"models": sf.hf_rf(3), "data": DATA, "folds": 2, "cache": cache} | changes))


def n_reused(comparison):
    return sum(outcome.reused for result in comparison for outcome in result.outcomes)


def test_scores_are_the_same_on_workers_and_on_an_executor():
    class Local(sf.C45Tree):
        """No worker can import this class."""

    models = [sf.hf_rf(5), sf.recommended(n_estimators=10), Local()]
    expected = scores_of(run(None, models=models))
    assert scores_of(run(None, models=models, n_jobs=2)) == expected
    with ThreadPoolExecutor(2) as executor:
        assert scores_of(run(None, models=models, executor=executor)) == expected


def test_an_executor_that_refuses_is_reported():
    with ThreadPoolExecutor(1) as executor:
        pass
    with pytest.raises(sf.InputError, match="after shutdown"):
        run(None, executor=executor)


def test_workers_are_other_processes_and_one_that_dies_is_replaced():
    with Workers(1) as workers:
        assert workers.submit(os.getpid).result() != os.getpid()
        assert workers.submit(partial(print, "this must not spoil the reply")).result() is None
        with pytest.raises(CannotTravel):
            workers.submit(lambda: 1).result()
        with pytest.raises(sf.InputError, match="worker process died"):
            workers.submit(partial(os._exit, 1)).result()
        assert workers.submit(partial(max, 1, 2)).result() == 2
        workers.submit(partial(time.sleep, 3600))
    assert all(process.returncode is not None for process in workers._processes)


def test_jobs_work_from_a_script_with_no_main_guard(tmp_path):
    script = tmp_path / "student.py"
    script.write_text(
        "import scratchforest as sf\n"
        "class Mine(sf.C45Tree): pass\n"
        "print('started')\n"
        "found = sf.compare([Mine(), 'c45'], 'new_thyroid', n_jobs=2)\n"
        "print(found.mean('auc', 'Mine') == found.mean('auc', 'c45'))\n",
        encoding="utf-8",
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["started", "True"], "")


def test_a_second_run_reuses_every_fold(tmp_path):
    first, second = run(tmp_path), run(tmp_path)
    assert (n_reused(first), n_reused(second)) == (0, 2)
    assert first.render("json") == second.render("json")
    assert np.array_equal(first.on()[0].outcomes[0].scores, second.on()[0].outcomes[0].scores)
    assert n_reused(run(tmp_path, repeats=2)) == 2


@pytest.mark.parametrize(
    "change",
    [
        {"data": (DATA[0] + (np.arange(80) == 5)[:, None] * 1e-9, DATA[1])},
        {"data": (DATA[0], np.where(np.arange(80) == 5, 1, DATA[1]))},
        {"data": (DATA[0], DATA[1] + 1)},
        {"models": sf.hf_rf(4)},
        {"models": sf.hf_rf(3, sampler=sf.HybridSampler(over_sampler=sf.ClusterSMOTE(n_clusters=2)))},
        {"random_state": 1},
        {"folds": 3},
        {"positive": 0},
        {"groups": np.arange(80) // 2},
        {"train_scores": True},
    ],
)
def test_nothing_is_reused_after_a_change(tmp_path, change):
    run(tmp_path)
    assert n_reused(run(tmp_path, **change)) == 0


@pytest.mark.parametrize(("name", "value"), [("__version__", "99"), ("code_digest", lambda: "edited")])
def test_nothing_is_reused_by_other_code(tmp_path, monkeypatch, name, value):
    run(tmp_path)
    monkeypatch.setattr(kept, name, value)
    assert n_reused(run(tmp_path)) == 0


def test_a_model_with_the_users_code_is_never_kept(tmp_path):
    class Sampler(sf.SMOTE):
        pass

    gini = CRITERIA["gini"]
    own_criterion = sf.Criterion(lambda *counts: gini[0](*counts), *gini[1:])
    models = [FirstColumn(), sf.rf(2, sampler=Sampler()), sf.make_pipeline(Sampler(), sf.rf(2))]
    assert not run(tmp_path, models=[*models, sf.rf(2, criterion=own_criterion)]).failures
    assert not list(tmp_path.iterdir())


def test_settings_that_print_alike_are_told_apart():
    large = np.ones((40, 40))
    assert kept.described(sf.FixedCost(large)) != kept.described(sf.FixedCost(large + np.eye(40) * 1e-12))
    assert repr(kept.described(sf.rf(max_features=1))) != repr(kept.described(sf.rf(max_features=1.0)))


def test_a_damaged_fold_is_run_again(tmp_path):
    expected = scores_of(run(tmp_path))
    first, second = tmp_path.iterdir()
    first.write_bytes(first.read_bytes()[:100])
    second.write_bytes(b"")
    again = run(tmp_path)
    assert scores_of(again) == expected and n_reused(again) == 0


def test_a_killed_run_resumes_with_the_same_scores(tmp_path):
    options = {"models": ["hf_rf"], "data": "new_thyroid", "repeats": 3}
    code = "import json, sys, scratchforest as sf; sf.compare(**json.loads(sys.argv[1]))"
    long_run = json.dumps(options | {"repeats": 200, "n_jobs": 2, "cache": str(tmp_path)})
    with subprocess.Popen([sys.executable, "-c", code, long_run]) as process:
        while process.poll() is None and len(list(tmp_path.glob("*.npz"))) < 3:
            time.sleep(0.005)
        process.kill()
    resumed = sf.compare(**options, cache=tmp_path)
    assert n_reused(resumed) >= 3
    assert scores_of(resumed) == scores_of(sf.compare(**options))


def test_the_bar_goes_to_standard_error_and_only_when_wanted(capsys):
    run(None)
    assert capsys.readouterr() == ("", "")
    run(None, progress=True)
    out, err = capsys.readouterr()
    assert not out and "0/2" in err
